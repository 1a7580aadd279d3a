package jni

import (
	"gojava/internal/class"
	"gojava/internal/class/ccall"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/sys/c"
)

// Call runs a native method in C, after binding it if need be. It implements [interp.CCaller].
func (vm *VM) Call(t *java.Env, code *class.Code, args java.Args) (heap.Value, error) {
	if e := TakenOver(t); e != nil {
		outer := e.begin()
		e.Finish()
		return e.result(code), e.end(outer)
	}
	m := code.Method
	function := c.Pointer(m.CFunction.Load())
	if function == 0 {
		var err error
		if function, err = vm.bind(t, m); err != nil {
			return heap.Void, err
		}
	}
	if code.CCall() == nil {
		code.SetCCall(planFor(code))
	}
	e, err := vm.Enter(t)
	if err != nil {
		return heap.Void, err
	}
	outer := e.begin()
	e.Invoke(function, e.pass(code, args))
	if !m.HasCalledC.Load() { // A library that installs a signal handler mostly does so in a method that is called once.
		m.HasCalledC.Store(true)
		c.MendHandlers()
	}
	return e.result(code), e.end(outer)
}

// result returns the value that a native method's function has returned.
func (e *Env) result(code *class.Code) heap.Value {
	switch kind := code.CCall().Result; {
	case e.pending != heap.Null: // Then C may return anything.
		return heap.Void
	case isFloat(kind):
		return e.fromC(kind, e.C.Frame.Floats[0])
	default:
		return e.fromC(kind, e.C.Frame.Ints[0])
	}
}

// A caller is the state of an Env outside the native method that is running. It is small enough for registers.
type caller struct {
	scope      scope
	firstFrame int
	pending    heap.Ref
}

// begin starts a native method, with no local references and no exception.
func (e *Env) begin() caller {
	outer := caller{e.locals.open(), e.firstFrame, e.pending}
	e.firstFrame = len(e.frames)
	if e.pending != heap.Null {
		e.Keep(e.pending)
		e.pending = heap.Null
	}
	return outer
}

// end undoes begin and Enter, and returns the exception that was pending.
func (e *Env) end(outer caller) (err error) {
	if len(e.frames) > e.firstFrame { // C need not pop what it has pushed.
		e.locals.scope = e.frames[e.firstFrame]
		e.frames = e.frames[:e.firstFrame]
	}
	e.firstFrame = outer.firstFrame
	e.locals.close(outer.scope)
	if e.pending != heap.Null {
		e.Keep(e.pending)
		err = e.Raise(e.pending)
	}
	e.pending = outer.pending
	e.Leave()
	return err
}

func isFloat(kind classfile.Kind) bool { return kind == classfile.Float || kind == classfile.Double }

// planFor gives each argument of a native method the next register of its sort, and when those run out a word of the stack.
func planFor(code *class.Code) *ccall.Plan {
	p := &ccall.Plan{IsJNI: true, Parameters: code.Parameters, Result: classfile.KindOf(classfile.ReturnType(code.Method.Descriptor))}
	ints, floats := 1, 0
	if code.Method.IsStatic() {
		ints++
	}
	for _, kind := range code.Parameters {
		switch {
		case isFloat(kind) && floats < len(c.Frame{}.Floats):
			p.Add(ccall.Location{Area: ccall.FloatRegister, Index: floats})
			floats++
		case !isFloat(kind) && ints < c.IntRegisters:
			p.Add(ccall.Location{Area: ccall.IntegerRegister, Index: ints})
			ints++
		default:
			p.Add(ccall.Location{Area: ccall.StackBytes, Index: 8 * p.StackWords})
		}
	}
	if isFloat(p.Result) {
		p.Results = []ccall.Location{{Area: ccall.FloatRegister}}
	} else if p.Result != classfile.Void {
		p.Results = []ccall.Location{{Area: ccall.IntegerRegister}}
	}
	return p
}

// pass puts a native method's arguments in registers, and returns those that go on the stack.
func (e *Env) pass(code *class.Code, args java.Args) (stack []uint64) {
	frame, plan := &e.C.Frame, code.CCall()
	frame.Ints[0] = uint64(e.pointer())
	if m := code.Method; m.IsStatic() {
		frame.Ints[1] = uint64(argument(m.Class.Mirror))
	}
	for i, at := range plan.Arguments {
		var bits uint64 // A register is read only as wide as it was written, or the processor would stall.
		switch plan.Parameters[i] {
		case classfile.Reference:
			bits = uint64(argument(args[i].Ref()))
		case classfile.Long, classfile.Double:
			bits = uint64(args[i])
		default:
			bits = uint64(args[i].Int())
		}
		switch at.Area {
		case ccall.FloatRegister:
			frame.Floats[at.Index] = bits
		case ccall.IntegerRegister:
			frame.Ints[at.Index] = bits
		default:
			stack = append(stack, bits)
		}
	}
	return stack
}

// fromC returns the value of a register, in which C leaves anything beyond the bits of the type.
func (e *Env) fromC(kind classfile.Kind, bits uint64) heap.Value {
	switch kind {
	case classfile.Reference:
		return e.deref(handle(bits)).Value()
	case classfile.Boolean:
		return heap.Bool(uint8(bits) != 0)
	case classfile.Byte:
		return heap.Int(int32(int8(bits)))
	case classfile.Char:
		return heap.Int(int32(uint16(bits)))
	case classfile.Short:
		return heap.Int(int32(int16(bits)))
	case classfile.Int, classfile.Float:
		return heap.Int(int32(bits))
	}
	return heap.Value(bits)
}

// toC adapts the result of a call or the value of a field to a function's.
func (e *Env) toC(kind classfile.Kind, v heap.Value, err error) (word, error) {
	switch {
	case err != nil:
		return 0, err
	case kind == classfile.Reference:
		return e.local(v.Ref(), nil)
	}
	return word(v), nil
}
