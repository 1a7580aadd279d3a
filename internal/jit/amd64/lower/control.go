package lower

import (
	"gojava/internal/frame"
	"gojava/internal/jit/abi"
	x "gojava/internal/jit/amd64"
	"gojava/internal/jit/ssa"
)

func (e *emitter) control() {
	switch b := e.in.Block; e.in.Op {
	case ssa.Guard:
		e.guard()
	case ssa.Poll:
		poll, done := e.detour(frame.Poll)
		e.Unary(x.Dec, x.W64, x.R(x.BudgetReg))
		e.JumpIf(x.Less, poll)
		e.Bind(done)
	case ssa.Lock:
		slow, done := e.detour(frame.Lock)
		e.MonitorEnter(e.reg(0), x.RegSet(e.in.InUse), slow)
		e.Bind(done)
	case ssa.Unlock:
		e.MonitorExit(e.reg(0), x.RegSet(e.in.InUse), e.failure())
	case ssa.Dispatch:
		miss := e.failure()
		e.mayFault()
		e.classOf(e.reg(0))
		e.ProbeCache(uint32(e.in.Aux), miss)
		e.Move(e.result(), x.CacheEntry(abi.EntryCode))
	case ssa.Member:
		e.member()
	case ssa.Call:
		e.call()
	case ssa.Caught:
		e.resultFrom(x.AX)
	case ssa.Jump, ssa.Catch:
		e.Jump(e.f.LabelOf(b.Succs[0]))
	case ssa.If:
		e.branch()
	case ssa.Switch:
		e.switchOn()
	case ssa.Return:
		if len(e.in.Args) > 0 {
			e.fetch(x.AX, 0)
		}
		e.Ret()
	case ssa.Throw:
		e.fetch(x.AX, 0)
		e.exit(frame.Throw).Layout.Uncaught = e.in.Reason == frame.NoTrap
	case ssa.Deoptimize:
		e.exit(frame.Deoptimize)
	default:
		panic("no code for " + e.in.Describe())
	}
}

func (e *emitter) guard() {
	failure := e.failure()
	e.mayFailAtRandom(failure)
	if e.in.Negated {
		e.ifTrue = failure
	} else {
		e.ifFalse = failure
	}
	cond := e.test(e.in.Test)
	if !e.in.Negated {
		cond = cond.Not()
	}
	e.JumpIf(cond, failure)
}

// detour returns a label that has the runtime do something with the instruction's argument, if it has one, and goes on at done.
func (e *emitter) detour(action frame.Action) (detour, done x.Label) {
	detour, done = e.NewLabel(), e.NewLabel()
	e.Aside(detour, func() {
		if len(e.in.Args) > 0 {
			e.fetch(x.AX, 0)
		}
		e.exit(action)
		e.Jump(done)
	})
	return detour, done
}

func (e *emitter) branch() {
	b := e.in.Block
	e.ifTrue, e.ifFalse = e.f.LabelOf(b.Succs[0]), e.f.LabelOf(b.Succs[1])
	cond := e.test(e.in.Test)
	outcome, taken, other := e.f.Branch(e.in)
	if !outcome {
		cond = cond.Not()
	}
	e.JumpIf(cond, e.f.LabelOf(taken))
	e.Jump(e.f.LabelOf(other))
}

// switchOn first tests for a key that is most of the cases.
func (e *emitter) switchOn() {
	b, cases := e.in.Block, e.in.Cases
	labels, keysOf := make([]x.Label, len(cases.Keys)), make([]int, len(b.Succs))
	for i, target := range cases.Targets {
		labels[i] = e.f.LabelOf(b.Succs[target])
		keysOf[target]++
	}
	for i, target := range cases.Targets {
		if keysOf[target] == 1 && b.Succs[target].Frequency*2 > b.Frequency && len(cases.Keys) > 1 {
			e.Imm(x.Cmp, x.W32, e.operand(0), cases.Keys[i])
			e.JumpIf(x.Equal, labels[i])
		}
	}
	e.Switch(e.reg(0), cases.Keys, labels, e.f.LabelOf(b.Succs[0]))
}

func (e *emitter) member() {
	receiver := x.NoReg
	if len(e.in.Args) > 1 {
		receiver = e.reg(1)
	}
	e.fetch(x.DX, 0)
	e.MemberCode(e.f.Classes.Known.Handles, e.in.Aux != 0, receiver, e.failure())
	e.Move(e.result(), x.R(x.AX))
}

func (e *emitter) call() {
	if e.in.Code != nil {
		e.Const(x.AX, abi.Address(e.in.Code))
	} else {
		e.Move(x.AX, x.R(x.Reg(convention.Callee)))
	}
	entry := abi.CodeDirect
	if e.in.Aux == ssa.ArgumentsInWindow {
		entry = abi.CodeCompiled
	}
	e.moveWindow(x.Add, e.in.Exit.Window)
	e.Unary(x.Call, x.W32, x.At(x.AX, entry))
	e.f.Mark(e.in, frame.Call, e.Here())
	e.moveWindow(x.Sub, e.in.Exit.Window)
	e.resultFrom(x.AX)
}
