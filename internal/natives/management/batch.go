package management

import (
	"gojava/internal/heap"
	"gojava/internal/java"
)

// A batch makes the arguments of one call, and remembers the first failure among them.
type batch struct {
	t   *java.Env
	err error
}

// ref takes the result of making one argument.
func (b *batch) ref(made heap.Ref, err error) heap.Value {
	if b.err == nil {
		b.err = err
	}
	return made.Value()
}

// array returns an array of a class of the bootstrap loader.
func (b *batch) array(component string, elements ...heap.Ref) heap.Value {
	c, err := b.t.BootClass(component)
	if err != nil {
		return b.ref(heap.Null, err)
	}
	return b.ref(b.t.NewArrayOf(c, elements...))
}

func (b *batch) construct(className, descriptor string, args ...heap.Value) (heap.Ref, error) {
	if b.err != nil {
		return heap.Null, b.err
	}
	return b.t.New(className, descriptor, args...)
}

func (b *batch) call(receiver heap.Ref, method string, args ...heap.Value) error {
	if b.err == nil {
		_, b.err = b.t.CallVirtual(receiver, method, args...)
	}
	return b.err
}
