package ir

import (
	"slices"

	"gojava/internal/classfile"
)

// A block is code that something branches to. It is translated only if it is reached.
type block struct {
	bci     int
	reached bool
	start   int     // Its first instruction, or -1 until it is translated.
	stack   []value // On entry.
}

// blocks tracks which blocks are still to translate, and the branches that wait for their address.
type blocks struct {
	numbers  []int32 // By bci: one more than the index in list of the block that starts there.
	list     []block
	cursor   int   // Reached blocks from here on are found in order,
	behind   []int // and those before it here.
	guarding []bool
	branches []branch
	trailing int // The last instruction, if it is a Goto that falling through could replace; else -1.
}

// A branch is an instruction that goes to the given number of instructions past a block's start.
type branch struct{ insn, bci, past int }

func (b *blocks) resetBlocks(codeLength, handlers int) {
	b.numbers, b.guarding = zeroed(b.numbers, codeLength+1), zeroed(b.guarding, handlers)
	b.list, b.behind, b.branches, b.cursor, b.trailing = b.list[:0], b.behind[:0], b.branches[:0], 0, -1
	b.startBlock(0)
}

func (b *blocks) startBlock(bci int) {
	if bci >= 0 && bci < len(b.numbers) && b.numbers[bci] == 0 {
		b.list = append(b.list, block{bci: bci, start: -1})
		b.numbers[bci] = int32(len(b.list))
	}
}

func (b *blocks) blockAt(bci int) *block {
	if b.numbers[bci] == 0 {
		return nil
	}
	return &b.list[b.numbers[bci]-1]
}

// reach notes that control gets to a block with a settled stack.
func (b *blocks) reach(bci int, stack []value) {
	if target := b.blockAt(bci); !target.reached {
		target.reached, target.stack = true, slices.Clone(stack)
		if bci < b.cursor {
			b.behind = append(b.behind, bci)
		}
	}
}

func (b *blocks) nextBlock() *block {
	if n := len(b.behind); n > 0 {
		bci := b.behind[n-1]
		b.behind = b.behind[:n-1]
		return b.blockAt(bci)
	}
	for b.cursor < len(b.numbers) {
		next := b.blockAt(b.cursor)
		b.cursor++
		if next != nil && next.reached {
			return next
		}
	}
	return nil
}

func (t *Translator) translateBlocks() {
	t.reach(0, nil)
	for more := true; more; more = t.reachReturnPoints() {
		for next := t.nextBlock(); next != nil; next = t.nextBlock() {
			t.translateBlock(next)
		}
	}
	t.translateReturns()
}

func (t *Translator) translateBlock(b *block) {
	if n := len(t.branches) - 1; t.trailing >= 0 && t.branches[n].bci == b.bci {
		t.branches = t.branches[:n]
		t.dropLast()
	}
	t.trailing, t.fresh, b.start = -1, len(t.insns), len(t.insns)
	t.stack = append(t.stack[:0], b.stack...)
	bci := b.bci
	for {
		t.bci = bci
		var length int
		var goesOn bool
		if t.debuggable {
			length, goesOn = t.probed(bci)
		} else {
			length, goesOn = t.instruction(bci)
		}
		bci += length
		if !goesOn {
			break
		}
		if t.blockAt(bci) != nil {
			t.jump(bci)
			break
		}
	}
	for i, h := range t.code.Handlers {
		if !t.guarding[i] && int(h.Start) < bci && b.bci < int(h.End) {
			t.guarding[i] = true
			t.reach(int(h.Target), []value{{kind: classfile.Reference, reg: t.temporary(0)}})
		}
	}
}

// branchTo emits a branch to a block. The stack must be settled.
func (t *Translator) branchTo(in Insn, bci int) {
	t.reach(bci, t.stack)
	t.branches = append(t.branches, branch{insn: len(t.insns), bci: bci})
	t.emit(in, classfile.Void)
}

// jump ends a block by going to another. It returns at once if that is all the other does.
func (t *Translator) jump(bci int) {
	if op := t.opcode(bci); classfile.OpIreturn <= op && op <= classfile.OpReturn && !t.debuggable {
		t.leave(op != classfile.OpReturn)
		return
	}
	t.settleFrom(0)
	t.trailingGoto(t.repeatTest(bci))
}

func (t *Translator) trailingGoto(bci int) {
	t.trailing = len(t.insns)
	t.branchTo(Insn{Op: Goto}, bci)
}

// longestTest is how many instructions of a loop's test are worth copying to save a Goto per turn.
const longestTest = 4

// repeatTest inverts a loop. If the block at bci starts with a short test, it emits a negated copy
// that branches back into the loop's body, and returns where the loop exits to; else it returns bci.
func (t *Translator) repeatTest(bci int) int {
	start := t.blockAt(bci).start
	if start < 0 || len(t.stack) > 0 {
		return bci
	}
	longest := longestTest
	if t.debuggable {
		longest *= 2
	}
	for i := start; i < min(start+longest, len(t.insns)); i++ {
		op := t.insns[i].Op
		if !op.FallsThrough() || op == LookupSwitch {
			break
		}
		if !op.IsConditional() {
			continue
		}
		n, _ := slices.BinarySearchFunc(t.branches, i, func(b branch, i int) int { return b.insn - i })
		exit := t.branches[n]
		if exit.past != 0 || len(t.blockAt(exit.bci).stack) > 0 {
			break
		}
		t.insns, t.info = append(t.insns, t.insns[start:i+1]...), append(t.info, t.info[start:i+1]...)
		last := len(t.insns) - 1
		t.insns[last].Op, t.info[last].Op = op.Negated(), op.Negated()
		t.branches = append(t.branches, branch{insn: last, bci: bci, past: i + 1 - start})
		return exit.bci
	}
	return bci
}

func (t *Translator) patchBranches() {
	for _, b := range t.branches {
		t.insns[b.insn].X = int32(t.blockAt(b.bci).start+b.past-b.insn) * InsnSize
	}
}

func (t *Translator) translateSwitch(bci int) {
	key := t.popReg()
	t.settleFrom(0)
	otherwise, cases := t.switchCases(bci)
	if t.opcode(bci) == classfile.OpTableswitch {
		t.emit(Insn{Op: TableSwitch, B: key, X: cases[0].key, Y: int32(len(cases))}, classfile.Void)
		for _, c := range cases {
			t.branchTo(Insn{Op: Goto}, c.target)
		}
	} else {
		t.emit(Insn{Op: LookupSwitch, B: key, Y: int32(len(cases))}, classfile.Void)
		for _, c := range cases {
			t.branchTo(Insn{Op: IfEqK, B: key, Y: c.key}, c.target)
		}
	}
	t.branchTo(Insn{Op: Goto}, otherwise)
}
