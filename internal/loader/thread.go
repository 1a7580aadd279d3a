package loader

import (
	"errors"
	"iter"
	"sync/atomic"

	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/ir"
	"gojava/internal/thread"
	"gojava/internal/throw"
)

// A Runner executes Java code on one thread.
type Runner interface {
	// Call runs a method. A reference that it returns or throws is kept on the thread.
	Call(m *Method, args ...heap.Value) (heap.Value, error)
	// Throwable returns the object for an error, with the current stack trace if it had none yet.
	Throwable(err error) *Thrown
	// Callers yields the thread's frames, innermost first.
	Callers() iter.Seq2[*Method, ir.BCI]
	// FramesOf yields those that a Throwable has recorded.
	FramesOf(thrown *Thrown) iter.Seq2[*Method, ir.BCI]
	// Name returns the thread's name.
	Name() string
}

// A Thread is a Java thread as class loading sees it.
type Thread struct {
	*thread.Thread
	Classes *Universe
	Heap    *heap.Heap
	Runner  Runner

	// Awaiting is the class whose initialisation by another thread this one is waiting for.
	Awaiting atomic.Pointer[Class]

	deriving  []derivation // The classes whose supertypes are being loaded, outermost first.
	asking    []question   // The calls of loadClass that are open on loaders that are not parallel capable.
	requests  []request    // What the VM is asking loaders for, kept only for a listener.
	depth     int          // How many steps of loading, linking and initialising are open.
	constants int          // The depth of dynamic constants being resolved.
}

// Thrown is a Throwable that already is an object. Whoever holds one must keep Ref rooted.
type Thrown struct {
	Ref   heap.Ref
	Class *Class
}

// Message returns the Throwable's detail message, without running Java code.
func (e *Thrown) Message() string {
	u := e.Class.Loader.universe
	return u.GoString(u.Object(e.Ref, "java/lang/Throwable").Ref("detailMessage"))
}

func (e *Thrown) Error() string { return e.describe().Error() }

func (e *Thrown) describe() *throw.Exception {
	return throw.New(throw.Class(e.Class.Name), e.Message())
}

// Is reports whether err stands for an instance of the given class or of a subclass.
func (t *Thread) Is(err error, class throw.Class) bool {
	var c *Class
	switch e := outermost(err).(type) {
	case *Thrown:
		c = e.Class
	case *throw.Exception:
		if e.Class == class {
			return true
		}
		c, _ = t.BootClass(string(e.Class))
	}
	return c != nil && c.Ancestor(string(class)) != nil
}

// A throwable is an error with nothing wrapped around it: an Exception or a Thrown, if it is Java's.
type throwable interface{ error }

// outermost returns the Java exception that err is, as opposed to its cause.
func outermost(err error) throwable {
	if e, ok := errors.AsType[*throw.Exception](err); ok {
		return e
	}
	if e, ok := errors.AsType[*Thrown](err); ok {
		return e
	}
	return err
}

// allocated keeps a new object on the thread, or turns a failure into an OutOfMemoryError.
func (t *Thread) allocated(ref heap.Ref, err error) (heap.Ref, error) {
	switch {
	case err == nil:
		t.Keep(ref)
		return ref, nil
	case errors.Is(err, heap.ErrArrayTooLarge):
		return heap.Null, t.outOf("Requested array size exceeds VM limit")
	}
	return heap.Null, t.outOf("Java heap space")
}

func (t *Thread) outOf(memory string) error {
	if exhausted := t.Classes.Exhausted; exhausted != nil {
		exhausted(t, memory)
	}
	return throw.New(throw.OutOfMemoryError, memory)
}

// Allocate returns a zeroed instance of an initialised class, kept on the thread.
func (t *Thread) Allocate(c *Class) (heap.Ref, error) {
	return t.allocated(t.Allocator.New(c.ID, c.Size))
}

// Clone returns a shallow copy of an object or array, kept on the thread.
func (t *Thread) Clone(original heap.Ref) (heap.Ref, error) {
	return t.allocated(t.Allocator.Clone(original))
}

// AllocateArray returns a zeroed array of an array class, kept on the thread.
func (t *Thread) AllocateArray(c *Class, length int32) (heap.Ref, error) {
	if length < 0 {
		return heap.Null, t.Classes.NegativeSize(length)
	}
	return t.allocated(t.Allocator.NewArray(c.ID, length))
}

// AllocateArrays returns nested arrays of the given lengths, as multianewarray does.
func (t *Thread) AllocateArrays(c *Class, lengths []int32) (heap.Ref, error) {
	for _, length := range lengths {
		if length < 0 {
			return heap.Null, t.Classes.NegativeSize(length)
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

// NewArrayOf returns an array of the given references.
func (t *Thread) NewArrayOf(component *Class, elements ...heap.Ref) (heap.Ref, error) {
	class, err := component.ArrayClass(t)
	if err != nil {
		return heap.Null, err
	}
	array, err := t.AllocateArray(class, int32(len(elements)))
	if err != nil {
		return heap.Null, err
	}
	for i, element := range elements {
		t.Heap.SetElement(array, i, element)
	}
	return array, nil
}

// Box returns a new wrapper object for a primitive value, and a reference as it is.
func (t *Thread) Box(kind classfile.Kind, v heap.Value) (heap.Ref, error) {
	if kind == classfile.Reference {
		return v.Ref(), nil
	}
	class, err := t.InitializedClass(primitiveOf(kind).wrapper)
	if err != nil {
		return heap.Null, err
	}
	box, err := t.Allocate(class)
	if err == nil {
		class.DeclaredField("value", "").Set(box, v)
	}
	return box, err
}

// Unbox returns the value in a wrapper object. The kind is Reference for any other object.
func (u *Universe) Unbox(box heap.Ref) (classfile.Kind, heap.Value) {
	class := u.ClassOf(box)
	if kind := class.Unwrapped(); kind != classfile.Reference {
		return kind, class.DeclaredField("value", "").Get(box)
	}
	return classfile.Reference, box.Value()
}
