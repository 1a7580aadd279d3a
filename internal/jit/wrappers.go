package jit

import (
	"sync/atomic"
	"time"
	"unsafe"

	"gojava/internal/frame"
	"gojava/internal/jit/abi"
	"gojava/internal/jit/amd64"
	"gojava/internal/jit/wrapper"
)

// wrap gives a method that calls C its native wrapper, and reports whether it is such a method. The
// caller holds c.compiling.
func (c *Compiler) wrap(r request) bool {
	start := time.Now()
	code := wrapper.Make(r.code)
	if code == nil {
		return false
	}
	if address, ok := c.code.installWrapper(code); ok {
		atomic.StoreUintptr(&r.code.Compiled, address)
		c.printUnit(&unit{request: r, number: int(c.count.Add(1)), address: address, size: len(code)}, code, "", start)
	}
	return true
}

// installWrapper returns the address of the one copy of a wrapper, if there is room for it.
func (c *codeCache) installWrapper(code []byte) (address uintptr, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if address, ok = c.wrappers[string(code)]; ok {
		return address, true
	}
	if address, ok = c.space.install(code, nil); ok {
		if c.wrappers == nil {
			c.wrappers = map[string]uintptr{}
		}
		c.wrappers[string(code)] = address
	}
	return address, ok
}

// callsPerAdmission makes the cost of an admission small. More would have Go's scheduler take busy
// threads for blocked ones, and give their processors away.
const callsPerAdmission = 128

// serveWrapper serves a native wrapper that has stopped.
func (r *runner) serveWrapper() bool {
	w := &r.cx.Wrapper
	if w.Need != abi.Admission {
		return r.finishNative(nil)
	}
	side := r.interpreter.EnterC()
	if side == nil {
		return r.finishNative(nil) // The interpreter meets the same obstacle, and throws if it must.
	}
	r.admit(side)
	if w.Need == abi.RestOfCall {
		return r.finishNative(side)
	}
	side.Leave()
	return r.Serve()
}

// admit runs compiled code that may call C, until it needs more of Go than another admission.
func (r *runner) admit(side frame.CSide) {
	cx, w := &r.cx, &r.cx.Wrapper
	w.Env, w.Direct = side.Direct(unsafe.Pointer(cx))
	for w.Need == abi.Admission {
		w.Need, w.CallsLeft = abi.NoNeed, callsPerAdmission
		cx.Target = w.Resume
		amd64.RunAsSystemCall(cx)
	}
	w.CallsLeft = 0
}

// finishNative has the interpreter take over from a wrapper. The side is nil unless C has been called.
func (r *runner) finishNative(side frame.CSide) bool {
	cx, stack := &r.cx, r.stack
	need, sp := cx.Wrapper.Need, cx.SP
	cx.Wrapper.Need = abi.NoNeed
	r.thread.EnterJava()
	if side != nil {
		side.TakeOver()
	}
	call := stack.Position
	isSimple := call.PC == call.Top.Code.Entry && !stack.IsEntry(sp) // Then all that is left is to return.
	switch {
	case need == abi.RestOfMethod:
	case !isSimple:
		r.interpreter.Step()
	case r.interpreter.CallNative():
		cx.Result = *call.FP.At(call.PC.A)
		r.goOn(cx.Stubs.Return, sp, call.FP)
		return true
	}
	return r.interpreter.Interpret(false)
}

// readyForWrappers tells wrappers where the thread's state is.
func (r *runner) readyForWrappers() {
	w := &r.cx.Wrapper
	w.Position, w.Caller = &r.stack.Position, r.stack.CompiledCaller()
	w.InJava, w.Stopping = r.thread.SafepointFlags()
	w.Asked = r.interpreter.Asked()
}
