package ir

import (
	"encoding/binary"
	"slices"

	"gojava/internal/classfile"
)

// locals maps the JVM's local variable slots to registers. Only slots in use get one.
//
// In a method with subroutines a slot has one register for references, which is null from the
// start, and another for all else. A slot may hold either while a subroutine runs, depending on the
// caller (JVMS §4.10.2.5); keeping them apart gives each instruction one reference map all the same.
type locals struct {
	slots        []slot
	references   []Reg // The reference registers that are no parameter.
	count        int
	synchronized bool
	lock         Reg // Holds the object that a synchronized method locked.
}

// A slot has the registers for other values and for references, in that order.
type slot struct {
	used [2]bool
	regs [2]Reg
	has  [2]bool
}

func side(kind classfile.Kind) int {
	if kind == classfile.Reference {
		return 1
	}
	return 0
}

func (l *locals) register(slot int, kind classfile.Kind) Reg { return l.slots[slot].regs[side(kind)] }

// scan finds where blocks start and gives the locals their registers.
func (t *Translator) scan(parameters []classfile.Kind, synchronized bool) {
	t.slots = zeroed(t.slots, max(int(t.code.MaxLocals), 2*len(parameters)))
	t.resetBlocks(len(t.code.Bytes), len(t.code.Handlers))
	for _, h := range t.code.Handlers {
		t.startBlock(int(h.Target))
	}
	for bci := 0; bci < len(t.code.Bytes); {
		length := classfile.InstructionLength(t.code.Bytes, bci)
		if length == 0 {
			break // Dead code: verification has seen the rest.
		}
		t.scanInstruction(bci, length)
		bci += length
	}
	t.assignRegisters(parameters)
	t.synchronized = synchronized
	if synchronized {
		t.lock = Reg(t.count)
		t.count++
	}
}

func (t *Translator) scanInstruction(bci, length int) {
	switch op := t.opcode(bci); {
	case op < classfile.OpIstore:
	case op <= classfile.OpAstore:
		t.useSlot(t.u8(bci+1), op)
	case op <= classfile.OpAstore3:
		n := op - classfile.OpIstore0
		t.useSlot(int(n%4), classfile.OpIstore+n/4)
	case op == classfile.OpWide:
		t.useSlot(t.u16(bci+2), t.opcode(bci+1))
	case op == classfile.OpJsr, op == classfile.OpJsrW:
		t.hasSubroutines = true
		t.startBlock(bci + length)
		fallthrough
	case classfile.OpIfeq <= op && op <= classfile.OpGoto, classfile.OpIfnull <= op && op <= classfile.OpGotoW:
		t.startBlock(t.branchTarget(bci))
	case op == classfile.OpTableswitch, op == classfile.OpLookupswitch:
		otherwise, cases := t.switchCases(bci)
		t.startBlock(otherwise)
		for _, c := range cases {
			t.startBlock(c.target)
		}
	}
}

func (t *Translator) useSlot(slot int, op classfile.Opcode) {
	if slot < len(t.slots) {
		t.slots[slot].used[0] = true // astore may store a return address.
		t.slots[slot].used[1] = t.slots[slot].used[1] || op == classfile.OpAstore
	}
}

func (t *Translator) assignRegisters(parameters []classfile.Kind) {
	next := 0
	for r, kind := range parameters {
		s := &t.slots[next]
		s.regs, s.has[side(kind)] = [2]Reg{Reg(r), Reg(r)}, true
		next++
		if isWide(kind) {
			next++
		}
	}
	t.count, t.references = len(parameters), t.references[:0]
	for i := range t.slots {
		s := &t.slots[i]
		if !t.hasSubroutines {
			if s.used[0] && s.has == [2]bool{} {
				s.regs = [2]Reg{Reg(t.count), Reg(t.count)}
				t.count++
			}
			continue
		}
		for side, used := range s.used {
			if used && !s.has[side] {
				s.regs[side] = Reg(t.count)
				t.count++
			}
		}
		if s.used[1] && !s.has[1] {
			t.references = append(t.references, s.regs[1])
		}
	}
}

// zeroed returns n zero elements, in the memory of s if it has room.
func zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

func (t *Translator) opcode(at int) classfile.Opcode { return classfile.Opcode(t.code.Bytes[at]) }
func (t *Translator) u8(at int) int                  { return int(t.code.Bytes[at]) }
func (t *Translator) u16(at int) int                 { return int(binary.BigEndian.Uint16(t.code.Bytes[at:])) }
func (t *Translator) s32(at int) int32               { return int32(binary.BigEndian.Uint32(t.code.Bytes[at:])) }
func (t *Translator) index(at int) classfile.Index   { return classfile.Index(t.u16(at)) }

func (t *Translator) branchTarget(bci int) int {
	if op := t.opcode(bci); op == classfile.OpGotoW || op == classfile.OpJsrW {
		return bci + int(t.s32(bci+1))
	}
	return bci + int(int16(t.u16(bci+1)))
}

type switchCase struct {
	key    int32
	target int
}

func (t *Translator) switchCases(bci int) (otherwise int, cases []switchCase) {
	at := (bci + 4) &^ 3
	if t.opcode(bci) == classfile.OpTableswitch {
		low := t.s32(at + 4)
		cases = make([]switchCase, t.s32(at+8)-low+1)
		for i := range cases {
			cases[i] = switchCase{low + int32(i), bci + int(t.s32(at+12+4*i))}
		}
	} else {
		cases = make([]switchCase, t.s32(at+4))
		for i := range cases {
			cases[i] = switchCase{t.s32(at + 8 + 8*i), bci + int(t.s32(at+12+8*i))}
		}
	}
	return bci + int(t.s32(at)), cases
}
