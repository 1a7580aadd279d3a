package ir

import cf "gojava/internal/classfile"

// A debuggable translation has a Probe wherever a debugger could tell one moment from the next: at the
// start of a block or a line, and after each instruction that assigns a local, branches or may throw.
// A debugger cannot see the operand stack, so one probe stands for a whole run of bytecode, and the run
// is folded as usual. With x and y in registers 0 and 1, "x = f(x + y)" is:
//
//	Probe 0..6              iload x, iload y, iadd, invokestatic f
//	r2 = AddI r0, r1
//	r2 = InvokeStatic f
//	Probe 6..7              istore x
//	Move r0 = r2
//
// A probe compiles to nothing, so there is only one translation, and a running frame never has to
// change to another.

// The Aux of a Probe.
const (
	EntryProbe = 1 + iota // Runs once for each call, before the probe of bci 0.
	ExitProbe             // Stands for a return instruction, whose value is in B.
)

// Variables is what a debuggable translation knows of a method's local variables.
type Variables struct {
	slots  []slot
	scopes []scope
}

// A scope is the bytecode in which a register holds a variable of the source.
type scope struct {
	start, end int
	register   Reg
}

// Register returns the register of a local variable slot that holds a value of some kind.
func (v *Variables) Register(slot int, kind cf.Kind) (Reg, bool) {
	if slot < 0 || slot >= len(v.slots) {
		return 0, false
	}
	s := v.slots[slot]
	return s.regs[side(kind)], s.used[0] || s.has != [2]bool{}
}

// keepVariables makes live what a debugger may ask for before instruction i.
func (b *Body) keepVariables(i int, live Set) {
	for r := range b.Parameters {
		live.put(Reg(r), true)
	}
	bci := int(b.Info[i].BCI)
	for _, s := range b.Variables.scopes {
		if s.start <= bci && bci < s.end {
			live.put(s.register, true)
		}
	}
}

// probes is the translator's state for a debuggable method.
type probes struct {
	debuggable bool
	lineStarts []bool // By bci.
	open       int    // The probe whose run the next bytecode instruction can join, or -1.
}

// startProbes follows the prologue.
func (t *Translator) startProbes(body *Body) {
	body.Variables = &Variables{slots: append([]slot(nil), t.slots...)}
	for _, v := range t.code.Variables() {
		if r, ok := body.Variables.Register(v.Slot, cf.KindOf(v.Descriptor)); ok {
			body.Variables.scopes = append(body.Variables.scopes, scope{v.Start, v.Start + v.Length, r})
		}
	}
	if len(t.code.Bytes) == 0 {
		return
	}
	t.lineStarts = zeroed(t.lineStarts, len(t.code.Bytes))
	for _, line := range t.code.Lines() {
		if line.Start < len(t.lineStarts) {
			t.lineStarts[line.Start] = true
		}
	}
	t.bci = 0
	t.emit(Insn{Op: Probe, Aux: EntryProbe, Y: 1}, cf.Void)
}

// probed is instruction for a debuggable method.
func (t *Translator) probed(bci int) (length int, goesOn bool) {
	op := t.opcode(bci)
	returns := cf.OpIreturn <= op && op <= cf.OpReturn
	if t.open < 0 || returns || t.lineStarts[bci] || t.blockAt(bci) != nil {
		probe := Insn{Op: Probe, X: int32(bci)}
		t.detachAll()
		if returns {
			probe.Aux = ExitProbe
		}
		if returns && op != cf.OpReturn {
			t.settle(len(t.stack) - 1)
			probe.B = t.temporary(len(t.stack) - 1)
		}
		t.open = len(t.insns)
		t.emit(probe, cf.Void)
	}
	if cf.OpInvokevirtual <= op && op <= cf.OpInvokedynamic {
		t.detachAll()
	}
	length, goesOn = t.instruction(bci)
	t.insns[t.open].Y = int32(bci + length)
	last := t.insns[len(t.insns)-1].Op
	assigns := cf.OpIstore <= op && op <= cf.OpAstore3 || op == cf.OpIinc || op == cf.OpWide
	if assigns || last.IsBranch() || last != Probe && last.MayThrow() {
		t.open = -1
	}
	return length, goesOn
}

// detachAll copies the locals that are on the operand stack, as a debugger may assign any of them.
func (t *Translator) detachAll() {
	for i, v := range t.stack {
		if !v.constant && int(v.reg) < t.count {
			t.settle(i)
		}
	}
}

// IsDebuggable reports whether the body has probes.
func (b *Body) IsDebuggable() bool { return b.Variables != nil }

// Size returns the number of instructions, less those that only serve a debugger.
func (b *Body) Size() int { return b.SizeOf(0, len(b.Insns)) }

// SizeOf is Size for the instructions from start up to end.
func (b *Body) SizeOf(start, end int) int {
	size := end - start
	if b.IsDebuggable() {
		for _, info := range b.Info[start:end] {
			if info.Op == Probe || info.Op.IsMove() {
				size--
			}
		}
	}
	return size
}
