package ir

import (
	"slices"

	"gojava/internal/classfile"
)

// subroutines translates jsr and ret (JVMS §4.10.2.5) without copying code. A return address is the
// bci after the jsr, and a ret compares it with each that can be in its slot. Those are known only
// when all else is translated, so a ret is at first a Goto to comparisons that come last.
type subroutines struct {
	hasSubroutines bool
	callers        map[BCI][]int // By subroutine, the return addresses of the jsr instructions reached.
	stored         map[int][]BCI // By slot, the subroutines whose return addresses it receives.
	rets           []ret
}

type ret struct {
	insn, bci, slot int
	stack           []value
}

func (t *Translator) callSubroutine(bci, returnTo int) {
	target := t.branchTarget(bci)
	if t.callers == nil {
		t.callers, t.stored = map[BCI][]int{}, map[int][]BCI{}
	}
	t.callers[BCI(target)] = append(t.callers[BCI(target)], returnTo)
	t.push(value{kind: returnAddress, constant: true, bits: int64(returnTo), origin: BCI(target)})
	t.settleFrom(0)
	t.trailingGoto(target)
}

func (t *Translator) noteReturnAddress(slot int, subroutine BCI) {
	if !slices.Contains(t.stored[slot], subroutine) {
		t.stored[slot] = append(t.stored[slot], subroutine)
	}
}

func (t *Translator) returnFromSubroutine(slot int) {
	t.settleFrom(0)
	t.rets = append(t.rets, ret{len(t.insns), t.bci, slot, slices.Clone(t.stack)})
	t.emit(Insn{Op: Goto}, classfile.Void)
}

// returnPoints lists where a ret may go. Subroutines that share a slot but leave different stacks
// cannot be each other's, which verification has shown.
func (t *Translator) returnPoints(r ret) []int {
	var points []int
	for _, subroutine := range t.stored[r.slot] {
		for _, bci := range t.callers[subroutine] {
			point := t.blockAt(bci)
			if bci < len(t.code.Bytes) && (!point.reached || slices.EqualFunc(point.stack, r.stack, sameShape)) {
				points = append(points, bci)
			}
		}
	}
	return points
}

func sameShape(a, b value) bool {
	return side(a.kind) == side(b.kind) && isWide(a.kind) == isWide(b.kind)
}

// reachReturnPoints reports whether the rets so far reach any new block.
func (t *Translator) reachReturnPoints() bool {
	for _, r := range t.rets {
		for _, bci := range t.returnPoints(r) {
			t.reach(bci, r.stack)
		}
	}
	return len(t.behind) > 0
}

func (t *Translator) translateReturns() {
	for _, r := range t.rets {
		t.insns[r.insn].X = int32(len(t.insns)-r.insn) * InsnSize
		t.bci, t.stack = r.bci, append(t.stack[:0], r.stack...)
		points := t.returnPoints(r)
		for i, bci := range points {
			test := Insn{Op: IfEqK, B: t.register(r.slot, returnAddress), Y: int32(bci)}
			if i == len(points)-1 {
				test = Insn{Op: Goto}
			}
			t.branchTo(test, bci)
		}
		if len(points) == 0 {
			t.insns[r.insn].X = 0 // Nothing can get here.
		}
	}
}
