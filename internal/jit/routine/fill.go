package routine

import x "gojava/internal/jit/amd64"

// fill is Arrays.fill, of a whole array or of a range.
func (b *builder) fill() {
	const array, from, end argument = 0, 1, 2
	const to, size = x.DI, x.BX
	w, value := b.elementWidth(array), argument(len(b.parameters)-1)
	if value == from {
		b.whole(to, array, size)
	} else {
		b.between(size, from, end, w)
		b.slice(to, array, from, w, size)
	}
	b.fillBytes(to, size, value, w, inHeap)
}

func (b *builder) setMemory() {
	const base, length, value argument = 1, 3, 4
	const to, size = x.DI, x.BX
	b.Move(size, length.home())
	b.limit(size)
	b.address(to, base, size)
	b.fillBytes(to, size, value, x.W8, anywhere)
}

// broadcasts returns the instruction that fills a vector with an element.
func broadcasts(w x.Width) x.VexOp {
	return [...]x.VexOp{x.PBROADCASTB, x.PBROADCASTW, x.PBROADCASTD, x.PBROADCASTQ}[w]
}

// fillBytes fills a range with an argument, and returns.
func (b *builder) fillBytes(to, size x.Reg, value argument, w x.Width, r reach) {
	b.need(x.HasAVX2)
	b.Vex2(broadcasts(w), x.XMM, v0, value.home())
	b.Vex2(x.MOVQStore, x.XMM, v0, x.R(x.AX))
	bothEnds := func(m mover) {
		if m.unit == ymmSize {
			b.Vex2(x.PBROADCASTQ, x.YMM, v0, x.R(v0))
		}
		m.write(x.At(to, 0), 0)
		m.write(plus(to, size, -m.unit), 0)
	}
	m := b.bySize(size, r, bothEnds, b.Ret)
	bothEnds(m)
	const last = x.CX
	b.Do(x.Lea, x.W64, last, plus(to, size, -m.unit))
	b.Imm(x.And, x.W64, x.R(to), -m.unit)
	b.advance(m.unit, to)
	next := b.Here()
	m.write(x.At(to, 0), 0)
	b.advance(m.unit, to)
	b.when(to, x.Below, x.R(last), next)
	m.end()
	b.Ret()
}
