package interp

import (
	"math/rand/v2"
	"unsafe"

	"gojava/internal/heap"
	"gojava/internal/ir"
	"gojava/internal/jit"
	"gojava/internal/loader"
)

// This file passes control between the interpreter and compiled code.
//
// Among the records, a run of compiled frames looks like this, from old to new:
//
//	the record of the first frame, which the interpreter called or was running
//	the return address of jit's Enter
//	a return address for each call that compiled code has made, which stands for a jit.Site
//	the record of an interpreted callee, whose caller is Machine.resume
//
// Go code other than this file's sees only stacks whose innermost frame is interpreted.

// UseCompiler has hot methods compiled. It must come before any thread is made. If it fails, the
// machine works without.
func (m *Machine) UseCompiler(options jit.Options, processors int) (err error) {
	options.Patched = m.Patched
	background := m.Registry
	if processors == 1 {
		background = nil
	}
	m.compiler, err = jit.New(m.Classes, &m.handles.HandleLayout, background, options)
	return err
}

const addressSize = 8

func returnAddress(sp unsafe.Pointer) *uintptr { return (*uintptr)(sp) }

func (f frame) shifted(registers int) frame { return frame{unsafe.Add(f.p, registers*8)} }

// compiledActivations yields a run of compiled frames, given the return address and window of the
// method that they called. It returns the record and window of the oldest, or nil if told to stop.
func (t *Thread) compiledActivations(sp unsafe.Pointer, fp frame, yield func(activation) bool) (*record, frame) {
	for c := t.Machine.compiler; !c.Entered(*returnAddress(sp)); sp = unsafe.Add(sp, addressSize) {
		site := c.SiteAt(*returnAddress(sp))
		fp = fp.shifted(-int(site.Window))
		for s, i := site.Scope, site.Index; s != nil; s, i = s.Caller, s.Call {
			if !yield(activation{s.Code, &s.Code.Insns[i], fp.shifted(int(s.Base)), true, s.Live(i)}) {
				return nil, fp
			}
		}
	}
	return (*record)(unsafe.Add(sp, addressSize)), fp
}

// enterCompiled hands a frame that has just been called to its compiled code, if there is any.
func (t *Thread) enterCompiled() bool {
	t.arrived = false
	c, code := t.Machine.compiler, t.top.code
	if c == nil {
		return false
	}
	if code.Compiled == t.Classes.Uncompiled {
		if c.Called(code); code.Compiled == t.Classes.Uncompiled {
			return false
		}
	}
	t.handOver(unsafe.Pointer(t.top), t.fp).Enter(code, code.Compiled)
	return true
}

// sample tells the compiler where the thread is, and hands over the frame if it is at a compiled loop.
func (t *Thread) sample() bool {
	code := t.top.code
	t.budget -= rand.IntN(64) // Or the ticks might never fall on a loop's top.
	address := t.Machine.compiler.Sample(code, indexOf(code, t.pc))
	if address != 0 {
		t.handOver(unsafe.Pointer(t.top), t.fp).Enter(code, address)
	}
	return address != 0
}

func (t *Thread) handOver(sp unsafe.Pointer, fp frame) *jit.Context {
	cx := t.cx
	if cx == nil {
		cx = t.Machine.compiler.NewContext(t.Thread)
		t.cx, cx.Serve, cx.Intrinsic = cx, t.serve, t.offer
	}
	cx.SP, cx.FP, cx.Limit, cx.Self = sp, fp.p, t.limit, t.Self
	return cx
}

func (t *Thread) returnToCompiled(sp unsafe.Pointer, fp frame, result heap.Value) {
	cx := t.handOver(sp, fp)
	cx.Result = result
	cx.Return()
}

// serve takes over when compiled code has stopped. It reports what interpret does.
func (t *Thread) serve() bool {
	cx := t.cx
	sp, fp := cx.SP, frame{cx.FP}
	switch cx.Reason {
	case jit.Returned:
		t.top, t.fp = (*record)(sp), fp
		t.pop()
		*t.fp.at(t.pc.A), t.pc = cx.Result, next(t.pc)
		if t.pc != &t.Machine.exit[1] && t.pc != &t.Machine.resume[1] {
			t.Machine.compiler.Called(t.top.code)
		}
	case jit.Calling:
		if t.serveCall(sp, fp, cx.Callee) {
			return true
		}
	case jit.Faulted:
		site, expected := t.Machine.compiler.FaultSite(*returnAddress(sp))
		if site != nil {
			t.takeOverAt(site, sp, fp)
		}
		if !expected {
			panic("a memory fault in compiled code")
		}
	default:
		if t.serveExit(sp, fp) {
			return true
		}
	}
	return t.interpret()
}

// serveCall starts a method that compiled code could not run. It reports whether that has also
// ended, and compiled code is to go on.
func (t *Thread) serveCall(sp unsafe.Pointer, fp frame, code *loader.Code) bool {
	c := t.Machine.compiler
	t.pc, t.fp = code.Entry, fp
	entered := c.Entered(*returnAddress(sp))
	if t.top = t.recordFor(sp, code); !entered && !t.fits(fp, code) {
		t.takeOver(sp, fp)
		t.finish(stackOverflow())
		return false
	}
	if t.arrived = t.cx.Spent(); t.poll() || t.arrived {
		return false
	}
	if code.Compiled == t.Classes.Uncompiled {
		c.Called(code)
		t.arrived = c.Eager
	}
	if entered || code.Info[0].Op != ir.Native {
		return false
	}
	t.arrived = false
	err := t.callNative(code, code.Entry)
	if t.finish(err); err == nil {
		t.returnToCompiled(sp, fp, *fp.at(code.Entry.A))
	}
	return err == nil
}

// recordFor returns a record for the frame whose return address is at sp.
func (t *Thread) recordFor(sp unsafe.Pointer, code *loader.Code) *record {
	if t.Machine.compiler.Entered(*returnAddress(sp)) {
		return (*record)(unsafe.Add(sp, addressSize))
	}
	return (*record)(sp).push(&t.Machine.resume[0], code)
}

// takeOver turns the compiled frame that stopped at the return address at sp, and the frames inlined
// in it, into interpreted ones.
func (t *Thread) takeOver(sp unsafe.Pointer, fp frame) {
	site := t.Machine.compiler.SiteAt(*returnAddress(sp))
	t.takeOverAt(site, sp, fp.shifted(-int(site.Window)))
}

func (t *Thread) takeOverAt(site *jit.Site, sp unsafe.Pointer, window frame) {
	site.Spill(window.p, &t.cx.Registers)
	t.pushRecords(site.Scope, unsafe.Add(sp, addressSize))
	t.pc, t.fp = &site.Code.Insns[site.Index], window.shifted(int(site.Base))
}

func (t *Thread) pushRecords(s *jit.Scope, sp unsafe.Pointer) {
	if s.Caller == nil {
		t.top = t.recordFor(sp, s.Code)
		return
	}
	t.pushRecords(s.Caller, sp)
	t.top = t.top.push(&s.Caller.Code.Insns[s.Call], s.Code)
}

// serveExit does what a site asks, and reports whether compiled code is to resume. That only takes
// putting back the two return addresses which the records may have replaced.
func (t *Thread) serveExit(sp unsafe.Pointer, fp frame) bool {
	c, cx := t.Machine.compiler, t.cx
	addresses, registers := *(*[2]uintptr)(sp), cx.Registers
	site := c.SiteAt(addresses[0])
	t.takeOverAt(site, sp, fp)
	if !c.Review(site) || site.Action == jit.Leave {
		return false
	}
	in := t.pc
	if site.Action == jit.Poll {
		cx.Spent()
		if t.Poll(); t.asked {
			return false // The reference maps allow for an exception only at the next branch.
		}
	} else {
		err := t.stepOver()
		if t.finish(err); err != nil {
			return false
		}
		cx.Result = *t.fp.at(in.A)
	}
	*(*[2]uintptr)(sp), cx.Registers = addresses, registers
	t.handOver(sp, fp).Resume()
	return true
}

// stepOver is step, but runs a call to its end.
func (t *Thread) stepOver() error {
	top, in := t.top, t.pc
	if err := t.step(); err != nil || t.top == top {
		return err
	}
	callee := t.top.code
	t.pop()
	result, err := t.Run(callee, t.fp.window(in.B, len(callee.Parameters))...)
	if err == nil {
		*t.fp.at(in.A) = result
	}
	return err
}
