package arm64

import (
	"encoding/binary"
	"errors"
)

// An Assembler collects code in sections, so that rare paths can be written where they arise and are laid out
// last. It keeps its memory for the next use. Call Reset first.
type Assembler struct {
	sections [4][]uint32
	section  uint8
	labels   []place
	jumps    []jump
}

// A Label is a place in the code. The zero Label is none.
type Label int32

type place struct {
	section uint8
	index   int32
}

// A jump is an instruction that has yet to get the distance to a label.
type jump struct {
	place
	target Label
}

const (
	instructionSize = 4
	branch          = 0x14000000
)

// Reset discards the code.
func (a *Assembler) Reset() {
	for i := range a.sections {
		a.sections[i] = a.sections[i][:0]
	}
	a.section, a.labels, a.jumps = 0, append(a.labels[:0], place{}), a.jumps[:0]
}

func (a *Assembler) emit(word uint32) { a.sections[a.section] = append(a.sections[a.section], word) }

func (a *Assembler) here() place { return place{a.section, int32(len(a.sections[a.section]))} }

// NewLabel returns a label that is yet to be bound.
func (a *Assembler) NewLabel() Label {
	a.labels = append(a.labels, place{index: -1})
	return Label(len(a.labels) - 1)
}

// Bind puts a label here.
func (a *Assembler) Bind(l Label) { a.labels[l] = a.here() }

// Here returns a new label that is bound here.
func (a *Assembler) Here() Label {
	l := a.NewLabel()
	a.Bind(l)
	return l
}

// Last returns a new label that is bound to the instruction just emitted.
func (a *Assembler) Last() Label {
	l := a.Here()
	a.labels[l].index--
	return l
}

// Aside returns the label of some code that is out of the way of what surrounds it. It must not fall through.
func (a *Assembler) Aside(emit func()) Label {
	a.section++
	l := a.Here()
	emit()
	a.section--
	return l
}

func (a *Assembler) refer(word uint32, l Label) {
	a.jumps = append(a.jumps, jump{a.here(), l})
	a.emit(word)
}

// Jump emits a jump.
func (a *Assembler) Jump(l Label) { a.refer(branch, l) }

// JumpIf emits a conditional jump.
func (a *Assembler) JumpIf(c Cond, l Label) { a.refer(0x54000000|uint32(c), l) }

// JumpIfZero jumps if a general register is zero.
func (a *Assembler) JumpIfZero(w Width, r Reg, l Label) { a.refer(Op(0x34000000).sized(w)|r.at(0), l) }

// JumpUnlessZero jumps unless a general register is zero.
func (a *Assembler) JumpUnlessZero(w Width, r Reg, l Label) {
	a.refer(Op(0x35000000).sized(w)|r.at(0), l)
}

// AddressOf gives the address of a label.
func (a *Assembler) AddressOf(to Reg, l Label) { a.refer(0x10000000|to.at(0), l) }

// JumpVia jumps to the address in a register.
func (a *Assembler) JumpVia(r Reg) { a.emit(0xD61F0000 | r.at(5)) }

// CallVia calls the address in a register, which may be the link register.
func (a *Assembler) CallVia(r Reg) { a.emit(0xD63F0000 | r.at(5)) }

// Ret returns to the address in the link register.
func (a *Assembler) Ret() { a.emit(0xD65F0000 | LR.at(5)) }

// Offset returns where a label is, once all the code has been emitted.
func (a *Assembler) Offset(l Label) int { return a.offset(a.labels[l]) }

func (a *Assembler) offset(p place) int {
	if p.index < 0 {
		panic("arm64: a label is not bound")
	}
	index := int(p.index)
	for _, earlier := range a.sections[:p.section] {
		index += len(earlier)
	}
	return index * instructionSize
}

// largest is how far a conditional jump reaches.
const largest = 1 << 20

var errTooLarge = errors.New("too much code")

// Finish ends the code, and returns it.
func (a *Assembler) Finish() ([]byte, error) {
	last := uint8(len(a.sections) - 1)
	if a.offset(place{last, int32(len(a.sections[last]))}) >= largest {
		return nil, errTooLarge
	}
	return a.finish(), nil
}

// finish is Finish for code that is sure to be short.
func (a *Assembler) finish() (code []byte) {
	for _, j := range a.jumps {
		word, distance := &a.sections[j.section][j.index], uint32((a.Offset(j.target)-a.offset(j.place))/instructionSize)
		if *word == branch {
			*word |= distance & (1<<26 - 1)
		} else {
			*word |= distance & (1<<19 - 1) << 5
		}
	}
	for _, section := range a.sections {
		for _, word := range section {
			code = binary.LittleEndian.AppendUint32(code, word)
		}
	}
	return code
}
