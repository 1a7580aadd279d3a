package jit

import (
	"unsafe"

	x "gojava/internal/jit/amd64"
)

// stubs are the addresses of the routines that all compiled code shares.
type stubs struct {
	exit      uintptr // Called at a Site.
	interpret uintptr // Stands for a method that is not compiled.
	subtype   uintptr // See subtypeStub.
	help      uintptr // Called for a job.
	helped    uintptr
	faulted   uintptr // Where the signal handler sends a thread.
	fromGo    uintptr
	enter     uintptr
	returned  uintptr // Where enter's call returns to.
	restore   uintptr
	ret       uintptr
}

func (c *Compiler) makeStubs() {
	var cx Context
	a, s := &c.work, &c.stubs
	a.Reset()
	labels := map[*uintptr]x.Label{}
	toGo := a.NewLabel()
	stop := func(reason Reason) {
		a.Imm(x.Store, x.W32, inContext(unsafe.Offsetof(cx.Reason)), int32(reason))
		a.Jump(toGo)
	}
	machine := [...]struct {
		reg        x.Reg
		ours, inGo uintptr
	}{
		{x.SP, unsafe.Offsetof(cx.SP), unsafe.Offsetof(cx.goSP)},
		{frameReg, unsafe.Offsetof(cx.FP), unsafe.Offsetof(cx.goBP)},
	}

	// Run jumps here, with where to come back to in AX. Go's stack may have moved since the last time.
	labels[&s.fromGo] = a.Here()
	a.Put(x.W64, inContext(unsafe.Offsetof(cx.goPC)), x.AX)
	for _, m := range machine {
		a.Put(x.W64, inContext(m.inGo), m.reg)
		a.Move(m.reg, inContext(m.ours))
	}
	a.Move(budgetReg, inContext(unsafe.Offsetof(cx.budget)))
	a.Move(heapReg, inContext(unsafe.Offsetof(cx.base)))
	a.Unary(x.JumpVia, x.W32, inContext(unsafe.Offsetof(cx.target)))

	labels[&s.enter] = a.Here()
	a.Move(x.AX, inContext(unsafe.Offsetof(cx.Callee)))
	a.Unary(x.Call, x.W32, inContext(unsafe.Offsetof(cx.entry)))
	labels[&s.returned] = a.Here()
	a.Put(x.W64, inContext(unsafe.Offsetof(cx.Result)), x.AX)
	stop(Returned)

	labels[&s.restore] = a.Here()
	for r := range allocatable.all {
		a.Move(r, saved(r))
	}
	labels[&s.ret] = a.Here()
	a.Move(x.AX, inContext(unsafe.Offsetof(cx.Result)))
	a.Ret()

	save := func(registers regSet) {
		for r := range registers.all {
			a.Put(x.W64, saved(r), r)
		}
	}
	labels[&s.exit] = a.Here()
	save(allocatable)
	stop(Exited)

	labels[&s.faulted] = a.Here()
	a.Unary(x.Push, x.W32, inContext(unsafe.Offsetof(cx.fault)))
	save(allocatable)
	stop(Faulted)

	labels[&s.helped] = a.Here()
	for r := range general.all {
		a.Move(r, saved(r))
	}
	a.Move(x.AX, inContext(unsafe.Offsetof(cx.Result)))
	a.Imm(x.Cmp, x.W8, inContext(unsafe.Offsetof(cx.done)), 1)
	a.Ret()

	labels[&s.help] = a.Here()
	save(general | 1<<x.AX | 1<<x.CX | 1<<x.DX)
	stop(helping)

	labels[&s.interpret] = a.Here()
	a.Put(x.W64, inContext(unsafe.Offsetof(cx.Callee)), x.AX)
	stop(Calling)

	a.Bind(toGo)
	a.Put(x.W64, inContext(unsafe.Offsetof(cx.budget)), budgetReg)
	for _, m := range machine {
		a.Put(x.W64, inContext(m.ours), m.reg)
		a.Move(m.reg, inContext(m.inGo))
	}
	a.Unary(x.JumpVia, x.W32, inContext(unsafe.Offsetof(cx.goPC)))

	labels[&s.subtype] = a.Here()
	a.subtypeStub()

	start := c.installStubs()
	for address, label := range labels {
		*address = start + uintptr(a.Offset(label))
	}
}

// installStubs returns the address of the code so far, which is no method's and is never freed.
func (c *Compiler) installStubs() uintptr {
	u := &unit{size: c.work.Layout()}
	c.space.install(u, &c.work.Assembler)
	c.shared = append(c.shared, u)
	return u.address
}
