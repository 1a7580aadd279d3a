package amd64

// An Assembler collects code as pieces, each a run of bytes with at most a jump at its end, and lays
// them out last. So rare paths can be written where they arise, code can be added to an earlier
// place, and jumps can be short. It keeps its memory for the next use. Call Reset first.
type Assembler struct {
	code    []byte
	pieces  []piece // The last is open, and ends where code does.
	labels  []int32 // The piece that each starts.
	order   []int32
	section uint8
}

// A Label is a place in the code. The zero Label is none.
type Label int32

// A Gap is a place for code that is not known yet.
type Gap int32

type piece struct {
	from, to int32
	target   Label
	offset   int32 // Where it starts, once laid out.
	cond     Cond
	section  uint8
	jumpSize uint8
	aligned  bool
}

// What can end a piece, besides a conditional jump.
const (
	always   Cond = 16 + iota
	distance      // Four bytes that say how far past them the target is.
)

const alignment = 16

// Reset discards the code.
func (a *Assembler) Reset() {
	a.code, a.pieces, a.labels, a.section = a.code[:0], append(a.pieces[:0], piece{}), append(a.labels[:0], 0), 0
}

// cut closes the open piece.
func (a *Assembler) cut(cond Cond, target Label) {
	last, end := &a.pieces[len(a.pieces)-1], int32(len(a.code))
	last.to, last.cond, last.target = end, cond, target
	a.pieces = append(a.pieces, piece{from: end, section: a.section})
}

// NewLabel returns a label that is yet to be bound.
func (a *Assembler) NewLabel() Label {
	a.labels = append(a.labels, -1)
	return Label(len(a.labels) - 1)
}

// Bind puts a label here.
func (a *Assembler) Bind(l Label) {
	if a.pieces[len(a.pieces)-1].from != int32(len(a.code)) {
		a.cut(0, 0)
	}
	a.labels[l] = int32(len(a.pieces) - 1)
}

// Alias binds a label where another is bound.
func (a *Assembler) Alias(l, bound Label) { a.labels[l] = a.labels[bound] }

// Here returns a new label that is bound here.
func (a *Assembler) Here() Label {
	l := a.NewLabel()
	a.Bind(l)
	return l
}

// Align pads the code, so that a loop which starts here takes as few fetches as it can.
func (a *Assembler) Align() {
	a.cut(0, 0)
	a.pieces[len(a.pieces)-1].aligned = true
}

// Jump emits a jump.
func (a *Assembler) Jump(l Label) { a.cut(always, l) }

// JumpIf emits a conditional jump.
func (a *Assembler) JumpIf(c Cond, l Label) { a.cut(c, l) }

// JumpTable jumps to the label whose index is in AX. It destroys AX and CX.
func (a *Assembler) JumpTable(labels []Label) {
	table := a.NewLabel()
	a.code = append(a.code, 0x48, 0x8D, 0x0D) // LEA CX, [RIP+distance]
	a.cut(distance, table)
	a.Do(Lea, W64, CX, Indexed(CX, AX, 2, 4))
	a.Do(SignExtend32, W64, AX, At(CX, -4))
	a.Do(Add, W64, AX, R(CX))
	a.Unary(JumpVia, W32, R(AX))
	a.Aside(table, func() {
		for _, l := range labels {
			a.cut(distance, l)
		}
	})
}

// Aside emits code at a label, out of the way of what surrounds it. It must not fall through.
func (a *Assembler) Aside(l Label, emit func()) {
	a.section++
	a.cut(0, 0)
	a.Bind(l)
	emit()
	a.section--
	a.cut(0, 0)
}

// Gap leaves a gap here.
func (a *Assembler) Gap() Gap {
	a.cut(0, 0)
	a.cut(0, 0)
	return Gap(len(a.pieces) - 2)
}

// Fill puts code with no jumps or labels in a gap.
func (a *Assembler) Fill(g Gap, emit func()) {
	a.cut(0, 0)
	from := int32(len(a.code))
	emit()
	to := int32(len(a.code))
	a.pieces[g].from, a.pieces[g].to, a.pieces[len(a.pieces)-1].from = from, to, to
}

// IsEmpty reports whether a function, which makes no jumps or labels, would emit nothing.
func (a *Assembler) IsEmpty(emit func()) bool {
	before := len(a.code)
	emit()
	empty := len(a.code) == before
	a.code = a.code[:before]
	return empty
}

// Layout ends the code, and returns its size.
func (a *Assembler) Layout() int {
	a.cut(0, 0)
	a.pieces[len(a.pieces)-1].to = int32(len(a.code))
	a.order = a.order[:0]
	for section := uint8(0); len(a.order) < len(a.pieces); section++ {
		for i := range a.pieces {
			if p := &a.pieces[i]; p.section == section {
				a.order, p.jumpSize = append(a.order, int32(i)), p.longJump()
			}
		}
	}
	// With everything at its largest, a jump that can be short stays so as the rest shrinks.
	a.place(func(offset int32) int32 { return offset + alignment - 1 })
	for i := range a.pieces {
		p := &a.pieces[i]
		if p.target == 0 || p.cond == distance {
			continue
		}
		if d := a.reach(p); d == 0 {
			p.jumpSize = 0
		} else if fitsByte(d) {
			p.jumpSize = 2
		}
	}
	return int(a.place(func(offset int32) int32 { return (offset + alignment - 1) &^ (alignment - 1) }))
}

func (p *piece) longJump() uint8 {
	switch {
	case p.target == 0:
		return 0
	case p.cond == distance:
		return 4
	case p.cond == always:
		return 5
	}
	return 6
}

func (p *piece) end() int32 { return p.offset + p.to - p.from + int32(p.jumpSize) }

func (a *Assembler) reach(p *piece) int32 { return int32(a.Offset(p.target)) - p.end() }

func (a *Assembler) place(align func(int32) int32) (size int32) {
	for _, i := range a.order {
		p := &a.pieces[i]
		if p.aligned {
			size = align(size)
		}
		p.offset = size
		size = p.end()
	}
	return size
}

// Offset returns where a label is, after Layout.
func (a *Assembler) Offset(l Label) int { return int(a.pieces[a.labels[l]].offset) }

// Append appends the code to an empty slice, after Layout.
func (a *Assembler) Append(out []byte) []byte {
	for _, i := range a.order {
		p := &a.pieces[i]
		out = append(pad(out, int(p.offset)), a.code[p.from:p.to]...)
		switch {
		case p.jumpSize == 2 && p.cond == always:
			out = append(out, 0xEB, byte(a.reach(p)))
		case p.jumpSize == 2:
			out = append(out, 0x70|byte(p.cond), byte(a.reach(p)))
		case p.jumpSize == 4:
			out = append32(out, a.reach(p))
		case p.jumpSize == 5:
			out = append32(append(out, 0xE9), a.reach(p))
		case p.jumpSize == 6:
			out = append32(append(out, 0x0F, 0x80|byte(p.cond)), a.reach(p))
		}
	}
	return out
}

// pad appends the no-ops that Intel recommends, up to a size.
func pad(out []byte, size int) []byte {
	for len(out) < size {
		out = append(out, [...]string{
			"\x90", "\x66\x90", "\x0F\x1F\x00", "\x0F\x1F\x40\x00", "\x0F\x1F\x44\x00\x00", "\x66\x0F\x1F\x44\x00\x00",
			"\x0F\x1F\x80\x00\x00\x00\x00", "\x0F\x1F\x84\x00\x00\x00\x00\x00",
		}[min(size-len(out), 8)-1]...)
	}
	return out
}
