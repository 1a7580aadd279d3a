package interp

import (
	"errors"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/ir"
	"gojava/internal/object"
	"gojava/internal/thread"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// throwableLayout is what the VM needs to throw when it can run no Java code.
type throwableLayout struct {
	outOfMemory, stackOverflow *class.Class
	longs                      *class.Class
	message, backtrace, depth  heap.Offset // JDK 8 has no depth.
}

func (t *Interpreter) loadThrowables() (err error) {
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
	fields := t.Fields(spare, "java/lang/Throwable")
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
func (t *Interpreter) Throwable(err error) *object.Thrown {
	if thrown, ok := err.(*object.Thrown); ok { //nolint:errorlint // The usual case, which need not be unwrapped.
		t.Keep(thrown.Ref)
		return thrown
	}
	e, described := errors.AsType[*throw.Exception](err)
	if !described {
		if thrown, ok := errors.AsType[*object.Thrown](err); ok {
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
	ref, err := t.construct(e)
	if err != nil {
		return t.Throwable(err)
	}
	return &object.Thrown{Ref: ref, Class: t.Classes.ClassOf(ref)}
}

// construct runs an exception's constructor, in the stack's slack if need be.
func (t *Interpreter) construct(e *throw.Exception) (ref heap.Ref, err error) {
	t.constructing++
	if t.constructing > deepestConstruction {
		panic("cannot create " + e.Error())
	}
	defer func(limit uintptr) { t.stack.Limit, t.constructing = limit, t.constructing-1 }(t.stack.Limit)
	t.stack.Limit = t.StackSize + thread.StackSlack/2

	c, err := t.BootClass(string(e.Class))
	if err != nil {
		return heap.Null, err
	}
	var message heap.Ref
	if e.Message != "" {
		if message, err = t.NewString(e.Message); err != nil {
			return heap.Null, err
		}
	}
	if message == heap.Null && c.DeclaredMethod("<init>", "()V") != nil {
		ref, err = t.Construct(c, "()V")
	} else {
		ref, err = t.Construct(c, "(Ljava/lang/String;)V", message.Value())
	}
	if err == nil && e.Cause != nil {
		t.Fields(ref, "java/lang/Throwable").SetRef("cause", t.Throwable(e.Cause).Ref)
	}
	return ref, err
}

// deepestConstruction ends the regress when the library is too broken to make any exception.
const deepestConstruction = 100

// bareError makes an error without its constructor, for which there may be no stack or memory.
func (t *Interpreter) bareError(c *class.Class, message string) *object.Thrown {
	m := t.Machine
	ref, err := t.Allocate(c)
	if err == nil && message != "" {
		var text heap.Ref
		text, err = t.NewString(message)
		t.Heap.Store(ref, m.throwables.message, text)
	}
	if err != nil {
		return &object.Thrown{Ref: m.outOfMemory, Class: m.throwables.outOfMemory}
	}
	_ = t.recordBacktrace(ref, false) // Better without a trace than not at all.
	return &object.Thrown{Ref: ref, Class: c}
}

// unwind goes to the handler of an exception (JVMS §2.10). If no frame since the last call from Go
// has one, it returns the exception.
func (t *Interpreter) unwind(err error) *object.Thrown {
	thrown := t.Throwable(err)
	if d := t.Machine.Debugger; d != nil && d.WatchesExceptions() && !t.reportThrow(thrown) {
		return nil
	}
	return t.seekHandler(thrown)
}

// seekHandler is unwind, unseen by a debugger.
func (t *Interpreter) seekHandler(thrown *object.Thrown) *object.Thrown {
	for unwinding := t.stack.IsInRuntime(); ; unwinding = true {
		if unwinding && !t.stack.Unwind(thrown.Ref) {
			return thrown
		}
		if t.stack.HasReturnedToCompiled() {
			return nil
		}
		code := t.stack.Top.Code
		if len(code.Handlers) > 0 {
			var target int
			target, thrown = t.findHandler(code, thrown)
			t.noteThrow(code, target)
			if target >= 0 {
				t.stack.PC, *t.stack.FP.At(code.Locals) = &code.Insns[target], thrown.Ref.Value()
				return nil
			}
		}
		if t.Machine.isWatched(code.Method) {
			t.follower.LeaveLoadClass(thrown)
		}
	}
}

// noteThrow tells the compiler which handlers are worth compiling.
func (t *Interpreter) noteThrow(code *class.Code, target int) {
	if t.Machine.Compiler == nil {
		return
	}
	sites := code.Profile().Sites
	sites[t.stack.Index()].Note(ir.Threw)
	if target >= 0 {
		sites[target].Note(ir.Handled)
	}
}

// findHandler returns the first handler that applies in the innermost frame, or -1. An error in
// resolving a catch type takes the exception's place, and goes to the later handlers.
func (t *Interpreter) findHandler(code *class.Code, thrown *object.Thrown) (int, *object.Thrown) {
	bci := code.Info[code.IndexOf(t.stack.PC)].BCI
	for _, h := range code.Handlers {
		if !h.Covers(bci) {
			continue
		}
		if h.CatchType == 0 {
			return h.Target, thrown
		}
		caught, err := t.catchType(code.Method.Version, h)
		if err != nil {
			thrown = t.Throwable(err)
		} else if thrown.Class.IsSubtypeOf(caught) {
			return h.Target, thrown
		}
	}
	return -1, thrown
}

// catchType resolves a handler's class in the stack's slack, so that it can catch a StackOverflowError.
func (t *Interpreter) catchType(c *class.Version, h ir.Handler) (*class.Class, error) {
	limit := t.stack.Limit
	t.stack.Limit = t.StackSize + thread.StackSlack/2
	caught, err := t.ResolveClass(c, h.CatchType, trace.Catch)
	t.stack.Limit = limit
	return caught, err
}
