package lower

import (
	"math/rand/v2"

	"gojava/internal/frame"
	"gojava/internal/jit/abi"
	a "gojava/internal/jit/arm64"
	"gojava/internal/jit/ssa"
)

func (e *emitter) control() {
	switch e.in.Op {
	case ssa.Guard:
		failure := e.failure()
		e.mayFailAtRandom(failure)
		e.jumpOn(e.in.Negated, failure)
	case ssa.Poll:
		poll, done := e.detour(frame.Poll)
		e.spendBudget(poll)
		e.Bind(done)
	case ssa.Lock:
		slow, done := e.detour(frame.Lock)
		e.MonitorEnter(e.reg(0), slow)
		e.Bind(done)
	case ssa.Unlock:
		e.MonitorExit(e.reg(0), e.failure())
	case ssa.Dispatch:
		e.Field(a.W32, a.T0, e.reg(0), abi.ObjectShape)
		e.mayFault()
		e.ClassByID(a.T0)
		e.Const(a.W32, a.T1, e.in.Aux)
		e.ProbeCache(e.failure())
		e.At(a.Load, a.W64, e.result(), a.T0, abi.EntryCode)
	case ssa.Member:
		receiver := a.ZR
		if len(e.in.Args) > 1 {
			receiver = e.reg(1)
		}
		e.MemberCode(e.f.Classes.Known.Handles, e.in.Aux != 0, e.reg(0), receiver, e.failure())
		e.resultFrom(a.T0)
	case ssa.Call:
		e.call()
	case ssa.Caught:
		e.resultFrom(a.X0)
	case ssa.Count:
		e.Const(a.W64, a.T0, e.in.Aux)
		e.Count(0, 1)
	case ssa.CountType:
		e.fetch(0)
		e.Const(a.W64, a.T0, e.in.Aux)
		e.CallStub(abi.StubCountType)
	}
}

func (e *emitter) terminate() {
	switch b := e.in.Block; e.in.Op {
	case ssa.Jump, ssa.Catch:
		e.goTo(b.Succs[0])
	case ssa.If:
		outcome, taken, other := e.f.Branch(e.in)
		e.jumpOn(outcome, e.f.LabelOf(taken))
		e.goTo(other)
	case ssa.Switch:
		labels := make([]a.Label, len(e.in.Cases.Keys))
		for i, target := range e.in.Cases.Targets {
			labels[i] = e.f.LabelOf(b.Succs[target])
		}
		e.Switch(e.reg(0), e.in.Cases.Keys, labels, e.f.LabelOf(b.Succs[0]))
	case ssa.Return:
		if len(e.in.Args) > 0 {
			e.fetch(0)
		}
		e.Return()
	case ssa.Throw:
		e.fetch(0)
		e.exit(frame.Throw).Layout.Uncaught = e.in.Reason == frame.NoTrap
	case ssa.Deoptimize:
		e.exit(frame.Deoptimize)
	}
}

func (e *emitter) goTo(b *ssa.Block) {
	if !e.f.FallsInto(b) {
		e.Jump(e.f.LabelOf(b))
	}
}

// mayFailAtRandom takes the budget for a random number. A branch's state is true only if its guard has failed.
func (e *emitter) mayFailAtRandom(failure a.Label) {
	if e.FailBelow != 0 && e.in.Reason != frame.UnexpectedBranch {
		e.CompareImm(a.W64, a.BudgetReg, int64(rand.Int32N(e.FailBelow)))
		e.JumpIf(a.Equal, failure)
	}
}

// detour returns a label that has the runtime do something with the instruction's argument, if it has one, and goes on at done.
func (e *emitter) detour(action frame.Action) (detour, done a.Label) {
	done = e.NewLabel()
	return e.Aside(func() {
		if len(e.in.Args) > 0 {
			e.fetch(0)
		}
		e.exit(action)
		e.Jump(done)
	}), done
}

func (e *emitter) call() {
	if e.in.Code != nil {
		e.Const(a.W64, a.X0, abi.Address(e.in.Code))
	} else {
		e.Move(a.X0, a.Reg(convention.Callee))
	}
	entry := abi.CodeDirect
	if e.in.Aux == ssa.ArgumentsInWindow {
		entry = abi.CodeCompiled
	}
	e.moveWindow(a.Add, e.in.Exit.Window)
	e.At(a.Load, a.W64, a.LR, a.X0, entry)
	e.CallVia(a.LR)
	e.f.Mark(e.in, frame.Call, e.Here())
	e.moveWindow(a.Sub, e.in.Exit.Window)
	e.resultFrom(a.X0)
}
