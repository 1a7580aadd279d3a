// Package object is Go's view of Java objects: it allocates them, and reads and writes strings, fields
// by name, mirrors and exceptions. It loads no class and runs no Java code, so package loader can use it.
//
// The collector does not see references in Go's variables. Whatever a [Mutator] allocates is therefore
// kept on its thread, as a JNI local reference would be, until the native method returns.
package object

import (
	"errors"
	"strconv"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/jdk"
	"gojava/internal/thread"
	"gojava/internal/throw"
)

// ThreadClass is java.lang.Thread.
const ThreadClass = "java/lang/Thread"

// An ExhaustionHandler is told the message of an OutOfMemoryError before it is thrown.
type ExhaustionHandler interface {
	Exhausted(message string)
}

// A Mutator is a thread as the heap sees it: one that allocates and changes objects.
type Mutator struct {
	*thread.Thread
	Classes *class.Universe
	Heap    *heap.Heap
	Self    heap.Ref // The object that Thread.currentThread returns, or null.

	strings *StringTable
	handler ExhaustionHandler
}

// NewMutator returns the mutator of a thread. The handler may be nil.
func NewMutator(t *thread.Thread, u *class.Universe, strings *StringTable, handler ExhaustionHandler) Mutator {
	return Mutator{Thread: t, Classes: u, Heap: u.Heap, strings: strings, handler: handler}
}

// Name returns the thread's name.
func (t *Mutator) Name() string {
	if t.Self != heap.Null {
		if name := FieldsOf(t.Classes, t.Self, ThreadClass).Ref("name"); t.Classes.Known.String.IsInstance(name) {
			return t.GoString(name)
		}
	}
	return "main"
}

// OutOfMemory returns the OutOfMemoryError with a message, after telling the handler.
func (t *Mutator) OutOfMemory(message string) error {
	if t.handler != nil {
		t.handler.Exhausted(message)
	}
	return throw.New(throw.OutOfMemoryError, message)
}

// allocated keeps a new object on the thread, or turns a failure into an OutOfMemoryError.
func (t *Mutator) allocated(ref heap.Ref, err error) (heap.Ref, error) {
	switch {
	case err == nil:
		if heap.WeaklyOrdered { // A thread that finds the object through a race must see its header.
			new(heap.Fence).Order()
		}
		t.Keep(ref)
		return ref, nil
	case errors.Is(err, heap.ErrArrayTooLarge):
		return heap.Null, t.OutOfMemory("Requested array size exceeds VM limit")
	}
	return heap.Null, t.OutOfMemory("Java heap space")
}

// Allocate returns a zeroed instance of an initialised class.
func (t *Mutator) Allocate(c *class.Class) (heap.Ref, error) {
	return t.allocated(t.Allocator.New(c.ID, c.Size))
}

// Clone returns a shallow copy of an object or array.
func (t *Mutator) Clone(original heap.Ref) (heap.Ref, error) {
	return t.allocated(t.Allocator.Clone(original))
}

// AllocateArray returns a zeroed array of an array class.
func (t *Mutator) AllocateArray(c *class.Class, length int32) (heap.Ref, error) {
	if length < 0 {
		return heap.Null, t.NegativeSize(length)
	}
	return t.allocated(t.Allocator.NewArray(c.ID, length))
}

// AllocateArrays returns nested arrays of the given lengths, as multianewarray does.
func (t *Mutator) AllocateArrays(c *class.Class, lengths []int32) (heap.Ref, error) {
	for _, length := range lengths {
		if length < 0 {
			return heap.Null, t.NegativeSize(length)
		}
	}
	array, err := t.AllocateArray(c, lengths[0])
	if err != nil || len(lengths) == 1 {
		return array, err
	}
	mark := t.Mark()
	for i := range int(lengths[0]) {
		inner, err := t.AllocateArrays(c.Component, lengths[1:])
		if err != nil {
			return heap.Null, err
		}
		t.Heap.SetElement(array, i, inner)
		t.ReleaseTo(mark)
	}
	return array, nil
}

// NewBytes returns a byte[] with a copy of b.
func (t *Mutator) NewBytes(b []byte) (heap.Ref, error) {
	array, err := t.AllocateArray(t.Classes.Known.Bytes, int32(len(b)))
	if err == nil {
		copy(t.Heap.Bytes(array), b)
	}
	return array, err
}

// Unbox returns the value in a wrapper object. The kind is Reference for any other object.
func (t *Mutator) Unbox(box heap.Ref) (classfile.Kind, heap.Value) {
	c := t.Classes.ClassOf(box)
	if kind := c.Unwrapped(); kind != classfile.Reference {
		return kind, c.DeclaredField("value", "").Get(box)
	}
	return classfile.Reference, box.Value()
}

var (
	negativeSize = jdk.Wording{
		{Since: 9, Class: throw.NegativeArraySizeException, Text: "${length}"},
		{Since: 8, Class: throw.NegativeArraySizeException},
	}
	outOfBounds = jdk.Wording{
		{Since: 9, Class: throw.ArrayIndexOutOfBoundsException, Text: "Index ${index} out of bounds for length ${length}"},
		{Since: 8, Class: throw.ArrayIndexOutOfBoundsException, Text: "${index}"},
	}
)

// NegativeSize returns the exception for a negative array length.
func (t *Mutator) NegativeSize(length int32) error {
	return negativeSize.New(t.Classes.Release, jdk.Parts{"length": strconv.Itoa(int(length))})
}

// OutOfBounds returns the exception for a bad index into an array.
func (t *Mutator) OutOfBounds(index, length int32) error {
	return outOfBounds.New(t.Classes.Release, jdk.Parts{"index": strconv.Itoa(int(index)), "length": strconv.Itoa(int(length))})
}
