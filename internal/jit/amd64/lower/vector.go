package lower

import (
	"encoding/binary"
	"math/bits"

	"gojava/internal/class"
	"gojava/internal/classfile"
	x "gojava/internal/jit/amd64"
	"gojava/internal/jit/regalloc"
	"gojava/internal/jit/ssa"
)

// VectorBytes returns the size of the vectors that loops may use, or 0.
func (m *Machine) VectorBytes() int {
	if m.features.Has(x.HasAVX2) {
		return int(x.YMM.Bytes())
	}
	return 0
}

// vector counts down from the last register, as the allocator gives those out last.
func vector(v ssa.Vector) x.Reg { return x.X0 + 15 - x.Reg(v) }

func vectorConstraints(k *ssa.Kernel) regalloc.Constraints {
	c := regalloc.Constraints{Destroys: cx, Early: true}
	for v := range ssa.Vector(k.Registers) {
		c.Destroys |= 1 << vector(v)
	}
	return c
}

// vectorLoop has the number of the turn in AX, negated if the kernel descends. Each vector costs the budget one turn.
func (e *emitter) vectorLoop() {
	k, turns := e.in.Kernel, e.reg(0)
	e.steps(k.Setup, k.Lanes)
	e.Move(x.CX, x.R(turns))
	e.Shift(x.Shr, x.W32, x.CX, log2(k.Lanes))
	e.Do(x.Sub, x.W64, x.BudgetReg, x.R(x.CX))
	e.Const(x.AX, 0)
	direction := int32(1)
	if k.Descends {
		direction = -1
	}
	rest := e.NewLabel()
	e.MulImm(x.W64, x.CX, x.R(x.CX), direction*int32(k.Lanes))
	e.Do(x.Test, x.W32, x.CX, x.R(x.CX))
	e.JumpIf(x.Equal, rest)
	e.Align()
	again := e.Here()
	e.steps(k.Body, k.Lanes)
	e.Imm(x.Add, x.W64, x.R(x.AX), direction*int32(k.Lanes))
	e.Do(x.Cmp, x.W32, x.AX, x.R(x.CX))
	e.JumpIf(x.NotEqual, again)
	e.Bind(rest)
	for lanes := k.Lanes / 2; lanes >= k.FewestLanes; lanes /= 2 {
		skip := e.NewLabel()
		e.Const(x.CX, int64(lanes))
		e.Do(x.Test, x.W32, x.CX, x.R(turns))
		e.JumpIf(x.Equal, skip)
		e.steps(k.Body, lanes)
		e.Imm(x.Add, x.W64, x.R(x.AX), direction*int32(lanes))
		e.Bind(skip)
	}
	if k.Reduce.Op != ssa.Invalid {
		e.reduce(k.Reduce, k.Lanes)
	}
	e.ZeroUpper()
}

func log2(n int) uint8 { return uint8(bits.TrailingZeros(uint(n))) }

// lengthOf returns the shortest length that has room for some lanes. Whatever is beyond them is ignored.
func lengthOf(lanes int, shift uint8) x.Length {
	if lanes<<shift > int(x.XMM.Bytes()) {
		return x.YMM
	}
	return x.XMM
}

// laneOps has the instructions for lanes of 1, 2, 4 and 8 bytes, and then for floats and doubles.
var laneOps = map[ssa.Op][6]x.VexOp{
	ssa.Add:   {x.PADDB, x.PADDW, x.PADDD, x.PADDQ, x.ADDPS, x.ADDPD},
	ssa.Sub:   {x.PSUBB, x.PSUBW, x.PSUBD, x.PSUBQ, x.SUBPS, x.SUBPD},
	ssa.Mul:   {1: x.PMULLW, x.PMULLD, 4: x.MULPS, x.MULPD},
	ssa.Div:   {4: x.DIVPS, x.DIVPD},
	ssa.Sqrt:  {4: x.SQRTPS, x.SQRTPD},
	ssa.And:   {x.PAND, x.PAND, x.PAND, x.PAND, x.ANDPS, x.ANDPS},
	ssa.Or:    {x.POR, x.POR, x.POR, x.POR},
	ssa.Xor:   {x.PXOR, x.PXOR, x.PXOR, x.PXOR, x.XORPS, x.XORPS},
	ssa.Shl:   {1: x.PSLLWImm, x.PSLLDImm, x.PSLLQImm},
	ssa.Shr:   {1: x.PSRAWImm, x.PSRADImm},
	ssa.Ushr:  {1: x.PSRLWImm, x.PSRLDImm, x.PSRLQImm},
	ssa.Min:   {2: x.PMINSD},
	ssa.Max:   {2: x.PMAXSD},
	ssa.Abs:   {2: x.PABSD},
	ssa.Eq:    {x.PCMPEQB, x.PCMPEQW, x.PCMPEQD, x.PCMPEQQ},
	ssa.Lt:    {x.PCMPGTB, x.PCMPGTW, x.PCMPGTD, x.PCMPGTQ},
	ssa.Param: {x.PBROADCASTB, x.PBROADCASTW, x.PBROADCASTD, x.PBROADCASTQ, x.BROADCASTSS, x.BROADCASTSD},
}

func laneOp(op ssa.Op, s ssa.Step) x.VexOp {
	column := s.Shift
	if s.Type.IsFloating() {
		column += 2
	}
	instruction := laneOps[op][column]
	if instruction == 0 {
		panic("no vector instruction for " + op.String() + " of " + s.Type.String())
	}
	return instruction
}

func (e *emitter) steps(steps []ssa.Step, lanes int) {
	for _, s := range steps {
		l, to, first, second := lengthOf(lanes, s.Shift), vector(s.To), vector(s.X), vector(s.Y)
		switch s.Op {
		case ssa.Const:
			e.Const(x.AX, s.Aux)
			e.broadcast(s, l, x.AX)
		case ssa.Param:
			e.broadcast(s, l, e.reg(s.Argument))
		case ssa.Phi:
			e.ramp(s, lanes)
		case ssa.LoadElement:
			e.loadLanes(s, lanes)
		case ssa.StoreElement:
			e.storeLanes(s, lanes)
		case ssa.Convert:
			e.convertLanes(s, lanes)
		case ssa.Shl, ssa.Shr, ssa.Ushr:
			e.VexShift(laneOp(s.Op, s), l, to, first, uint8(s.Aux))
		case ssa.Abs, ssa.Sqrt:
			e.Vex2(laneOp(s.Op, s), l, to, x.R(first))
		case ssa.Lt:
			e.Vex(laneOp(s.Op, s), l, to, second, x.R(first))
		case ssa.Select:
			e.Vex(x.PBLENDVB, l, to, vector(s.Z), x.R(second))
			e.Imm8(uint8(first-x.X0) << 4)
		default:
			e.Vex(laneOp(s.Op, s), l, to, first, x.R(second))
		}
	}
}

func (e *emitter) broadcast(s ssa.Step, l x.Length, from x.Reg) {
	if !from.IsSSE() {
		e.Vex2(x.MOVQ, x.XMM, x.X0, x.R(from))
		from = x.X0
	}
	if l == x.XMM && s.Type == ssa.Double { // BROADCASTSD has no such form.
		s.Type = ssa.Long
	}
	e.Vex2(laneOp(ssa.Param, s), l, vector(s.To), x.R(from))
}

func (e *emitter) ramp(s ssa.Step, lanes int) {
	var data []byte
	for lane := range lanes {
		turn := lane
		if e.in.Kernel.Descends {
			turn = lanes - 1 - lane
		}
		data = binary.LittleEndian.AppendUint64(data, uint64(s.Aux*int64(turn)))[:(lane+1)<<s.Shift]
	}
	e.AddressOf(x.AX, e.Data(data))
	e.moveLanes(loads, len(data), vector(s.To), x.At(x.AX, 0))
}

// The instructions that move 4, 8, and more bytes.
var (
	loads  = [...]x.VexOp{x.MOVD, x.MOVQ, x.MOVDQU}
	stores = [...]x.VexOp{x.MOVDStore, x.MOVQStore, x.MOVDQUStore}
)

func (e *emitter) moveLanes(ops [3]x.VexOp, bytes int, r x.Reg, place x.Operand) {
	e.Vex2(ops[min(bytes/8, 2)], lengthOf(bytes, 0), r, place)
}

// elements returns the place of the lowest element that an access has in this turn.
func (e *emitter) elements(s ssa.Step, lanes int) x.Operand {
	offset, shift := int32(s.Aux), class.SizeShift(s.Kind)
	if e.in.Kernel.Descends {
		offset -= int32(lanes - 1)
	}
	return x.Indexed(e.reg(s.Argument), x.AX, shift, offset<<shift)
}

func (e *emitter) loadLanes(s ssa.Step, lanes int) {
	to, from, shift := vector(s.To), e.elements(s, lanes), class.SizeShift(s.Kind)
	if shift == s.Shift || lanes<<s.Shift < int(x.XMM.Bytes()) { // Widening from memory would read too much.
		e.moveLanes(loads, lanes<<shift, to, from)
		from = x.R(to)
	}
	l := lengthOf(lanes, s.Shift)
	switch {
	case shift == s.Shift:
	case s.Kind == classfile.Char:
		e.Vex2(x.PMOVZXWD, l, to, from)
	case s.Kind == classfile.Short:
		e.Vex2(x.PMOVSXWD, l, to, from)
	case s.Shift == 1:
		e.Vex2(x.PMOVSXBW, l, to, from)
	default:
		e.Vex2(x.PMOVSXBD, l, to, from)
	}
}

// storeLanes narrows lanes by packing. That saturates, so it first clears the bytes that are to go.
func (e *emitter) storeLanes(s ssa.Step, lanes int) {
	from, shift := vector(s.X), class.SizeShift(s.Kind)
	if shift < s.Shift {
		l, excess := lengthOf(lanes, s.Shift), uint8(8<<s.Shift-8<<shift)
		e.VexShift(laneOp(ssa.Shl, s), l, x.X0, from, excess)
		e.VexShift(laneOp(ssa.Ushr, s), l, x.X0, x.X0, excess)
		from = x.X0
		upper := e.upperHalf(l, x.X0)
		for now := s.Shift; now > shift; now-- {
			e.Vex([...]x.VexOp{1: x.PACKUSWB, x.PACKUSDW}[now], x.XMM, x.X0, x.X0, x.R(upper))
		}
	}
	e.moveLanes(stores, lanes<<shift, from, e.elements(s, lanes))
}

// upperHalf returns a register that has the second 16 bytes of a vector, if there are any.
func (e *emitter) upperHalf(l x.Length, r x.Reg) x.Reg {
	if l == x.XMM {
		return r
	}
	e.Vex2(x.EXTRACTI128, x.YMM, r, x.R(x.X1))
	e.Imm8(1)
	return x.X1
}

func (e *emitter) convertLanes(s ssa.Step, lanes int) {
	to, from := vector(s.To), vector(s.X)
	l := lengthOf(lanes, max(s.Shift, class.SizeShift(s.Kind)))
	switch s.Kind {
	case classfile.Int:
		e.Vex2([...]x.VexOp{ssa.Long: x.PMOVSXDQ, ssa.Float: x.CVTDQ2PS, ssa.Double: x.CVTDQ2PD}[s.Type], l, to, x.R(from))
	case classfile.Float:
		e.Vex2(x.CVTPS2PD, l, to, x.R(from))
	case classfile.Double:
		e.Vex2(x.CVTPD2PS, l, to, x.R(from))
	default:
		const evenLanes = 0b10_00_10_00
		e.Vex(x.SHUFPS, x.XMM, to, from, x.R(e.upperHalf(l, from)))
		e.Imm8(evenLanes)
	}
}

// reduce combines the halves of a vector until one lane is left.
func (e *emitter) reduce(s ssa.Step, lanes int) {
	r := vector(s.X)
	for half := lanes << s.Shift / 2; half >= 1<<s.Shift; half /= 2 {
		if half == int(x.XMM.Bytes()) {
			e.upperHalf(x.YMM, r)
		} else {
			e.VexShift(x.PSRLDQImm, x.XMM, x.X1, r, uint8(half))
		}
		e.Vex(laneOp(s.Op, s), x.XMM, r, r, x.R(x.X1))
	}
	e.moveLanes(stores, 1<<s.Shift, r, x.R(e.result()))
}
