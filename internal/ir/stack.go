package ir

import "gojava/internal/classfile"

// returnAddress is the kind of what jsr pushes.
const returnAddress classfile.Kind = 'R'

// A value is an entry of the symbolic operand stack: a constant, or whatever a register holds.
// The register is a local, the entry's own temporary, or that of an entry below which is in place.
type value struct {
	kind     classfile.Kind
	constant bool
	reg      Reg
	origin   BCI // For a return address, the subroutine that was called.
	bits     int64
}

func isWide(kind classfile.Kind) bool { return kind == classfile.Long || kind == classfile.Double }

func (t *Translator) temporary(position int) Reg { return Reg(t.count + position) }

func (t *Translator) push(v value) {
	t.stack = append(t.stack, v)
	t.depth = max(t.depth, len(t.stack))
}

func (t *Translator) pushConstant(kind classfile.Kind, bits int64) {
	t.push(value{kind: kind, constant: true, bits: bits})
}

func (t *Translator) pop() value {
	v := t.stack[len(t.stack)-1]
	t.stack = t.stack[:len(t.stack)-1]
	return v
}

// popReg pops the top entry and returns a register that holds it.
func (t *Translator) popReg() Reg {
	if top := len(t.stack) - 1; t.stack[top].constant {
		t.settle(top)
	}
	return t.pop().reg
}

// produce emits an instruction whose result, unless void, becomes the top of the stack.
func (t *Translator) produce(in Insn, kind classfile.Kind) {
	in.A = t.temporary(len(t.stack))
	t.emit(in, kind)
	if kind != classfile.Void {
		t.push(value{kind: kind, reg: in.A})
	}
}

// producer returns the latest instruction if its only effect on registers was to make the top entry.
func (t *Translator) producer() *Insn {
	top, last := t.stack[len(t.stack)-1], t.last()
	if last == nil || last.Op.IsMove() || top.constant || top.reg != t.temporary(len(t.stack)-1) {
		return nil
	}
	if !last.Op.has(writesA) || last.A != top.reg || t.info[len(t.info)-1].Kind == classfile.Void {
		return nil
	}
	return last
}

func (t *Translator) assign(to Reg, v value) {
	if v.constant {
		t.emit(Insn{Op: Const, A: to}.WithWide(v.bits), v.kind)
	} else {
		t.move(to, v.reg, v.kind)
	}
}

// settle puts an entry in its own temporary.
func (t *Translator) settle(position int) {
	v := &t.stack[position]
	t.assign(t.temporary(position), *v)
	v.constant, v.reg = false, t.temporary(position)
}

// settleFrom settles the entries from a position up: constants last, so that the moves merge.
func (t *Translator) settleFrom(position int) {
	for i := position; i < len(t.stack); i++ {
		if !t.stack[i].constant {
			t.settle(i)
		}
	}
	for i := position; i < len(t.stack); i++ {
		t.settle(i)
	}
}

// popArguments puts the top n entries in consecutive registers, pops them and returns the first.
func (t *Translator) popArguments(n int) Reg {
	first := len(t.stack) - n
	t.settleFrom(first)
	t.stack = t.stack[:first]
	return t.temporary(first)
}

// detach settles the entries below a position that read a local which is about to change.
func (t *Translator) detach(local Reg, below int) {
	for i, v := range t.stack[:below] {
		if !v.constant && v.reg == local {
			t.settle(i)
		}
	}
}

func (t *Translator) load(slot int, kind classfile.Kind) {
	t.push(value{kind: kind, reg: t.register(slot, kind)})
}

func (t *Translator) store(slot int) {
	top := t.stack[len(t.stack)-1]
	local := t.register(slot, top.kind)
	if top.kind == returnAddress {
		t.noteReturnAddress(slot, top.origin)
	}
	t.detach(local, len(t.stack)-1)
	if in := t.producer(); in != nil {
		in.A = local
		t.fresh = len(t.insns)
	} else {
		t.assign(local, top)
	}
	t.pop()
}

func (t *Translator) increment(slot int, by int32) {
	local := t.register(slot, classfile.Int)
	t.detach(local, len(t.stack))
	t.emit(Insn{Op: AddIK, A: local, B: local, X: by}, classfile.Int)
}

// entries returns how many entries below the given height make up a number of the JVM's stack slots.
func (t *Translator) entries(height, slots int) int {
	n := 0
	for ; slots > 0; slots-- {
		n++
		if isWide(t.stack[height-n].kind) {
			slots--
		}
	}
	return n
}

// duplicate copies the top slots to below the next ones: dup2_x1 is duplicate(2, 1).
func (t *Translator) duplicate(slots, under int) {
	height := len(t.stack)
	copied := t.entries(height, slots)
	skipped := t.entries(height-copied, under)
	for i := range copied {
		t.push(t.stack[height-copied+i])
	}
	if skipped == 0 {
		return
	}
	// Shift the group up, highest first so that no source is lost, then fill the gap from the top.
	bottom := height - copied - skipped
	for i := len(t.stack) - 1; i >= bottom+copied; i-- {
		t.place(i, t.stack[i-copied], bottom)
	}
	for i := range copied {
		t.place(bottom+i, t.stack[height+i], bottom)
	}
}

// place makes v the entry at a position, moving it there if it is in a temporary from bottom up.
func (t *Translator) place(position int, v value, bottom int) {
	t.stack[position] = v
	if !v.constant && v.reg >= t.temporary(bottom) {
		t.settle(position)
	}
}
