package interp

import (
	"errors"

	"gojava/internal/heap"
	"gojava/internal/ir"
	"gojava/internal/loader"
	"gojava/internal/thread"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// throwableLayout is what the VM needs to throw when it can run no Java code.
type throwableLayout struct {
	outOfMemory, stackOverflow *loader.Class
	longs                      *loader.Class
	message, backtrace, depth  heap.Offset // JDK 8 has no depth.
}

func (t *Thread) loadThrowables() (err error) {
	l := &t.Machine.throwables
	if l.longs, err = t.BootClass("[J"); err != nil {
		return err
	}
	if l.stackOverflow, err = t.BootClass(string(throw.StackOverflowError)); err != nil {
		return err
	}
	if l.outOfMemory, err = t.BootClass(string(throw.OutOfMemoryError)); err != nil {
		return err
	}
	spare, err := t.Allocate(l.outOfMemory)
	if err != nil {
		return err
	}
	fields := t.Object(spare, "java/lang/Throwable")
	l.message, l.backtrace = fields.Offset("detailMessage"), fields.Offset("backtrace")
	if fields.Has("depth") {
		l.depth = fields.Offset("depth")
	}
	message, err := t.NewString("Java heap space")
	t.Heap.Store(spare, l.message, message)
	t.Machine.outOfMemory = spare
	return err
}

// Throwable returns the object for an error, kept on the thread. If making it fails, that failure
// is what is thrown. An error that is no Java exception is a fault of ours: an InternalError.
func (t *Thread) Throwable(err error) *loader.Thrown {
	e, described := errors.AsType[*throw.Exception](err)
	if !described {
		if thrown, ok := errors.AsType[*loader.Thrown](err); ok {
			t.Keep(thrown.Ref)
			return thrown
		}
		e = throw.New(throw.InternalError, err.Error())
	}
	switch l := &t.Machine.throwables; e.Class {
	case throw.OutOfMemoryError:
		return t.bareError(l.outOfMemory, e.Message)
	case throw.StackOverflowError:
		return t.bareError(l.stackOverflow, e.Message)
	}
	t.follower.Failed(e)
	object, err := t.construct(e)
	if err != nil {
		return t.Throwable(err)
	}
	return &loader.Thrown{Ref: object, Class: t.Classes.ClassOf(object)}
}

// construct runs an exception's constructor, in the stack's slack if need be.
func (t *Thread) construct(e *throw.Exception) (object heap.Ref, err error) {
	if t.constructing++; t.constructing > deepestConstruction {
		panic("cannot create " + e.Error())
	}
	defer func(limit uintptr) { t.stack.Limit, t.constructing = limit, t.constructing-1 }(t.stack.Limit)
	t.stack.Limit = t.StackSize + thread.StackSlack/2

	class, err := t.BootClass(string(e.Class))
	if err != nil {
		return heap.Null, err
	}
	var message heap.Ref
	if e.Message != "" {
		if message, err = t.NewString(e.Message); err != nil {
			return heap.Null, err
		}
	}
	if message == heap.Null && class.DeclaredMethod("<init>", "()V") != nil {
		object, err = t.Construct(class, "()V")
	} else {
		object, err = t.Construct(class, "(Ljava/lang/String;)V", message.Value())
	}
	if err == nil && e.Cause != nil {
		t.Object(object, "java/lang/Throwable").SetRef("cause", t.Throwable(e.Cause).Ref)
	}
	return object, err
}

// deepestConstruction ends the regress when the library is too broken to make any exception.
const deepestConstruction = 100

// bareError makes an error without its constructor, for which there may be no stack or memory.
func (t *Thread) bareError(class *loader.Class, message string) *loader.Thrown {
	m := t.Machine
	object, err := t.Allocate(class)
	if err == nil && message != "" {
		var text heap.Ref
		text, err = t.NewString(message)
		t.Heap.Store(object, m.throwables.message, text)
	}
	if err != nil {
		return &loader.Thrown{Ref: m.outOfMemory, Class: m.throwables.outOfMemory}
	}
	_ = t.recordBacktrace(object, false) // Better without a trace than not at all.
	return &loader.Thrown{Ref: object, Class: class}
}

// unwind goes to the handler of an exception (JVMS §2.10). If no frame since the last call from Go
// has one, it returns the exception.
func (t *Thread) unwind(err error) *loader.Thrown {
	thrown := t.Throwable(err)
	for {
		code := t.stack.Top.Code
		if len(code.Handlers) > 0 {
			var target int
			if target, thrown = t.findHandler(code, thrown); target >= 0 {
				t.stack.PC, *t.stack.FP.At(code.Locals) = &code.Insns[target], thrown.Ref.Value()
				return nil
			}
		}
		if t.Machine.isWatched(code.Method) {
			t.follower.LeaveLoadClass(thrown)
		}
		if !t.stack.Unwind() {
			return thrown
		}
	}
}

// findHandler returns the first handler that applies in the innermost frame, or -1. An error in
// resolving a catch type takes the exception's place, and goes to the later handlers.
func (t *Thread) findHandler(code *loader.Code, thrown *loader.Thrown) (int, *loader.Thrown) {
	bci := code.Info[code.IndexOf(t.stack.PC)].BCI
	for _, h := range code.Handlers {
		if !h.Covers(bci) {
			continue
		}
		if h.CatchType == 0 {
			return h.Target, thrown
		}
		caught, err := t.catchType(code.Method.Class, h)
		if err != nil {
			thrown = t.Throwable(err)
		} else if thrown.Class.IsSubtypeOf(caught) {
			return h.Target, thrown
		}
	}
	return -1, thrown
}

// catchType resolves a handler's class in the stack's slack, so that it can catch a StackOverflowError.
func (t *Thread) catchType(c *loader.Class, h ir.Handler) (*loader.Class, error) {
	limit := t.stack.Limit
	t.stack.Limit = t.StackSize + thread.StackSlack/2
	caught, err := t.ResolveClass(c, h.CatchType, trace.Catch)
	t.stack.Limit = limit
	return caught, err
}
