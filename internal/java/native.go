package java

import "gojava/internal/heap"

// Args are the arguments of a native method, one per parameter, after the receiver if there is one.
// They are the registers of its frame, so the references among them are roots.
type Args []heap.Value

// A Native is the body of a native method. What it allocates or gets back from Java code stays
// rooted until it returns.
type Native func(t *Env, a Args) (heap.Value, error)

// A Hook runs before a Java method of the bootstrap loader. If it reports done, it has taken the
// method's place; otherwise the method runs as usual.
type Hook func(t *Env, a Args) (result heap.Value, done bool, err error)
