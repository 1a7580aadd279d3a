package loop

import (
	"math"
	"slices"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/jit/ssa"
)

const (
	fewestLanes = 4
	longestBody = 64 // In instructions of the turn.
	wholeInt    = 2  // The shift of lanes that have all of an int.
)

// A kernel is one that is being translated from a turn. Until its registers are allocated, each value has a Vector of its own.
type kernel struct {
	ssa.Kernel
	*mainLoop
	arguments []*ssa.Value // After the count: invariants, phis, and the leaders among the accesses for their addresses.

	intShift uint8 // Of the lanes that hold ints.
	vectors  map[*ssa.Value]ssa.Vector
	count    int
	counters []ssa.Step // What ends the body. Each adds its Aux for every lane to a counter's vector.
	failed   bool
}

// translate returns nil if the turn has no kernel. It tries the narrowest lanes first: where only the low bytes of ints
// are stored, and no op lets the high ones affect them, those need not be computed.
func (m *mainLoop) translate(accesses []*access, vectorBytes int) *kernel {
	if len(m.turn) > longestBody {
		return nil
	}
	var shift uint8
	for _, a := range accesses {
		if ssa.TypeOf(a.Kind) == ssa.Int {
			shift = max(shift, class.SizeShift(a.Kind))
		}
	}
	for ; shift <= wholeInt; shift++ {
		k := &kernel{mainLoop: m, intShift: shift, vectors: map[*ssa.Value]ssa.Vector{}}
		k.translateAccesses(accesses)
		k.translateReduction()
		if !k.failed && k.chooseLanes(vectorBytes) && k.allocate() {
			return k
		}
	}
	return nil
}

func (k *kernel) need(holds bool) { k.failed = k.failed || !holds }

func (k *kernel) shiftOf(t ssa.Type) uint8 {
	switch {
	case t == ssa.Int:
		return k.intShift
	case t.IsWide():
		return wholeInt + 1
	}
	return wholeInt
}

// append adds a step to the setup or the body, with a new vector for its result.
func (k *kernel) append(steps *[]ssa.Step, s ssa.Step) ssa.Vector {
	k.count++
	k.need(k.count <= math.MaxUint8 && s.Type != ssa.Ref)
	s.To, s.Shift = ssa.Vector(k.count), k.shiftOf(s.Type)
	*steps = append(*steps, s)
	return s.To
}

func (k *kernel) binary(op ssa.Op, t ssa.Type, x, y ssa.Vector) ssa.Vector {
	return k.append(&k.Body, ssa.Step{Op: op, Type: t, X: x, Y: y})
}

func (k *kernel) shift(op ssa.Op, t ssa.Type, x ssa.Vector, by int64) ssa.Vector {
	k.need(k.shiftOf(t) > 0)
	return k.append(&k.Body, ssa.Step{Op: op, Type: t, X: x, Aux: by})
}

func (k *kernel) constant(t ssa.Type, bits int64) ssa.Vector { return k.vectorOf(k.f.Const(t, bits)) }

// argument returns the index that a value has among those of the VectorLoop.
func (k *kernel) argument(v *ssa.Value) int {
	if !slices.Contains(k.arguments, v) {
		k.arguments = append(k.arguments, v)
	}
	return 1 + slices.Index(k.arguments, v)
}

func (k *kernel) translateAccesses(accesses []*access) {
	for _, a := range accesses {
		s := ssa.Step{Op: a.Op, Type: ssa.TypeOf(a.Kind), Kind: a.Kind, Argument: k.argument(a.leader.Value), Aux: a.offset}
		if a.Op == ssa.StoreElement {
			s.X = k.vectorOf(withoutNarrowing(a.Args[2], a.Kind))
		}
		k.vectors[a.Value] = k.append(&k.Body, s)
	}
}

// withoutNarrowing returns a value that is the same once it is stored as a kind.
func withoutNarrowing(v *ssa.Value, kind classfile.Kind) *ssa.Value {
	for v = v.Base(); v.Op == ssa.Narrow && class.SizeShift(v.Kind) >= class.SizeShift(kind); {
		v = v.Args[0].Base()
	}
	return v
}

func (k *kernel) vectorOf(v *ssa.Value) ssa.Vector {
	v = v.Base()
	vector, known := k.vectors[v]
	switch {
	case known, k.failed:
		return vector
	case v.IsConst():
		vector = k.append(&k.Setup, ssa.Step{Op: ssa.Const, Type: v.Type, Aux: v.Aux})
	case k.isOutside(v):
		vector = k.append(&k.Setup, ssa.Step{Op: ssa.Param, Type: v.Type, Argument: k.argument(v)})
	case v.Op == ssa.Phi:
		vector = k.translateCounter(v)
	case v.Op == ssa.Convert, v.Op == ssa.Narrow, v.Op == ssa.Bitcast:
		vector = k.translateConversion(v)
	case v.Type.IsFloating():
		vector = k.translateFloating(v)
	default:
		vector = k.translateInteger(v)
	}
	k.vectors[v] = vector
	return vector
}

func (k *kernel) translateCounter(phi *ssa.Value) ssa.Vector {
	t, stride := phi.Type, k.strideOf(phi)
	k.need(stride != 0)
	first := k.append(&k.Setup, ssa.Step{Op: ssa.Param, Type: t, Argument: k.argument(phi)})
	ramp := k.append(&k.Setup, ssa.Step{Op: ssa.Phi, Type: t, Aux: stride})
	vector := k.append(&k.Setup, ssa.Step{Op: ssa.Add, Type: t, X: first, Y: ramp})
	k.counters = append(k.counters, ssa.Step{Op: ssa.Add, Type: t, Shift: k.shiftOf(t), To: vector, X: vector, Aux: stride})
	return vector
}

func (k *kernel) translateConversion(v *ssa.Value) ssa.Vector {
	x, from := k.vectorOf(v.Args[0]), v.Args[0].Type
	if v.Op == ssa.Narrow {
		switch excess := int64(8<<k.intShift - 8<<class.SizeShift(v.Kind)); {
		case excess <= 0:
			return x
		case v.Kind == classfile.Char:
			return k.binary(ssa.And, ssa.Int, x, k.constant(ssa.Int, math.MaxUint16))
		default:
			return k.shift(ssa.Shr, ssa.Int, k.shift(ssa.Shl, ssa.Int, x, excess), excess)
		}
	}
	k.need(k.intShift == wholeInt)
	if v.Op == ssa.Bitcast {
		return x
	}
	k.need(from == ssa.Int || from.IsInteger() == v.Type.IsInteger())
	kind := [...]classfile.Kind{ssa.Int: classfile.Int, ssa.Long: classfile.Long, ssa.Float: classfile.Float, ssa.Double: classfile.Double}[from]
	return k.append(&k.Body, ssa.Step{Op: ssa.Convert, Type: v.Type, Kind: kind, X: x})
}

func (k *kernel) translateFloating(v *ssa.Value) ssa.Vector {
	t, sign := v.Type, int64(-1)<<(8<<k.shiftOf(v.Type)-1)
	switch v.Op {
	case ssa.Add, ssa.Sub, ssa.Mul, ssa.Div:
		return k.binary(v.Op, t, k.vectorOf(v.Args[0]), k.vectorOf(v.Args[1]))
	case ssa.Sqrt:
		return k.binary(v.Op, t, k.vectorOf(v.Args[0]), 0)
	case ssa.Neg:
		return k.binary(ssa.Xor, t, k.vectorOf(v.Args[0]), k.constant(t, sign))
	case ssa.Abs:
		return k.binary(ssa.And, t, k.vectorOf(v.Args[0]), k.constant(t, ^sign))
	}
	k.failed = true
	return 0
}

// supports reports whether the lanes of an integer type have an op, and all the bits that it needs.
func (k *kernel) supports(op ssa.Op, t ssa.Type) bool {
	switch shift := k.shiftOf(t); op {
	case ssa.Add, ssa.Sub, ssa.And, ssa.Or, ssa.Xor, ssa.Neg, ssa.Shl:
		return true
	case ssa.Mul:
		return shift > 0 && t == ssa.Int
	case ssa.Ushr, ssa.RotateLeft, ssa.Select:
		return shift >= wholeInt
	case ssa.Shr, ssa.Min, ssa.Max, ssa.Abs, ssa.Eq, ssa.Lt:
		return shift == wholeInt && t == ssa.Int
	}
	return false
}

func (k *kernel) translateInteger(v *ssa.Value) ssa.Vector {
	t, width := v.Type, int64(32)
	if t == ssa.Long {
		width = 64
	}
	k.need(t.IsInteger() && k.supports(v.Op, t))
	switch op := v.Op; {
	case k.failed:
		return 0
	case op.IsCondition():
		return k.shift(ssa.Ushr, t, k.mask(v, t), width-1)
	case op == ssa.Select:
		return k.append(&k.Body, ssa.Step{Op: op, Type: t, X: k.mask(v.Args[0], t), Y: k.vectorOf(v.Args[1]), Z: k.vectorOf(v.Args[2])})
	case op == ssa.Neg:
		return k.binary(ssa.Sub, t, k.constant(t, 0), k.vectorOf(v.Args[0]))
	case op == ssa.Abs:
		return k.binary(op, t, k.vectorOf(v.Args[0]), 0)
	case op >= ssa.Shl && op <= ssa.RotateLeft:
		k.need(v.Args[1].IsConst())
		x, by := k.vectorOf(v.Args[0]), v.Args[1].Aux&(width-1)
		if op == ssa.RotateLeft {
			return k.binary(ssa.Or, t, k.shift(ssa.Shl, t, x, by), k.shift(ssa.Ushr, t, x, width-by))
		}
		return k.shift(op, t, x, by)
	}
	return k.binary(v.Op, t, k.vectorOf(v.Args[0]), k.vectorOf(v.Args[1]))
}

// mask returns the outcomes of a comparison of a type.
func (k *kernel) mask(condition *ssa.Value, t ssa.Type) ssa.Vector {
	k.need((condition.Op == ssa.Eq || condition.Op == ssa.Lt) && condition.Args[0].Type == t)
	if k.failed {
		return 0
	}
	return k.binary(condition.Op, t, k.vectorOf(condition.Args[0]), k.vectorOf(condition.Args[1]))
}

// translateReduction allows one phi that is no counter, if each turn combines it with other values by an op for
// which the order makes no difference. That rules out floating point. Each lane then has a total of its own.
// Any other use of the phi, or of a partial result, has failed in translateCounter or will.
func (k *kernel) translateReduction() {
	for _, phi := range k.phis {
		if k.strideOf(phi) != 0 {
			continue
		}
		t, op := phi.Type, phi.Args[1].Base().Op
		if op == ssa.Sub {
			op = ssa.Add
		}
		identity, isAssociative := map[ssa.Op]int64{
			ssa.Add: 0, ssa.Or: 0, ssa.Xor: 0, ssa.And: -1, ssa.Mul: 1, ssa.Min: math.MaxInt32, ssa.Max: math.MinInt32,
		}[op]
		k.need(isAssociative && t.IsInteger() && k.shiftOf(t) >= wholeInt && k.supports(op, t) && k.Reduce.Op == ssa.Invalid)
		if k.failed {
			return
		}
		total := k.append(&k.Setup, ssa.Step{Op: ssa.Const, Type: t, Aux: identity})
		k.Reduce = ssa.Step{Op: op, Type: t, Shift: k.shiftOf(t), X: total}
		k.need(k.accumulate(phi.Args[1].Base(), phi, deepest))
	}
}

// accumulate reports whether a value is a chain of the reduction's op that starts at its phi, and if so adds the steps.
func (k *kernel) accumulate(v, phi *ssa.Value, depth int) bool {
	if v == phi {
		return true
	}
	if depth == 0 || k.isOutside(v) || v.Op != k.Reduce.Op && (v.Op != ssa.Sub || k.Reduce.Op != ssa.Add) {
		return false
	}
	operand := v.Args[1]
	if !k.accumulate(v.Args[0].Base(), phi, depth-1) {
		if v.Op == ssa.Sub || !k.accumulate(operand.Base(), phi, depth-1) {
			return false
		}
		operand = v.Args[0]
	}
	s := k.Reduce
	s.Op, s.To, s.Y = v.Op, s.X, k.vectorOf(operand)
	k.Body = append(k.Body, s)
	return true
}

// chooseLanes fills a vector with the widest lanes. A vector that is carried from turn to turn rules out fewer at the end.
func (k *kernel) chooseLanes(vectorBytes int) bool {
	widest := slices.MaxFunc(slices.Concat(k.Setup, k.Body), func(a, b ssa.Step) int { return int(a.Shift) - int(b.Shift) })
	k.Lanes, k.FewestLanes = vectorBytes>>widest.Shift, fewestLanes
	if k.Reduce.Op != ssa.Invalid || k.counters != nil {
		k.FewestLanes = k.Lanes
	}
	for _, s := range k.counters {
		s.Y = k.constant(s.Type, s.Aux*int64(k.Lanes))
		k.Body = append(k.Body, s)
	}
	return k.Lanes >= fewestLanes && !k.failed
}

// allocate gives each vector a register, and reports whether there are enough, for the arguments too. Those that the
// setup leaves for the body keep theirs. Vector 0 stands for none.
func (k *kernel) allocate() bool {
	steps := slices.Concat(k.Setup, k.Body)
	lastUse, registers := make([]int, k.count+1), make([]ssa.Vector, k.count+1)
	isSetUp := make([]bool, k.count+1)
	for i, s := range steps {
		isSetUp[s.To] = isSetUp[s.To] || i < len(k.Setup)
		for _, v := range [...]ssa.Vector{s.X, s.Y, s.Z} {
			lastUse[v] = i
			if isSetUp[v] && i >= len(k.Setup) {
				lastUse[v] = len(steps)
			}
		}
	}
	var busyUntil []int // By register.
	for i := range steps {
		s := &steps[i]
		if s.To != s.X && s.Op != ssa.StoreElement {
			r := slices.IndexFunc(busyUntil, func(until int) bool { return until <= i })
			if r < 0 {
				r, busyUntil = len(busyUntil), append(busyUntil, 0)
			}
			registers[s.To], busyUntil[r] = ssa.Vector(r), lastUse[s.To]
		}
		s.To, s.X, s.Y, s.Z = registers[s.To], registers[s.X], registers[s.Y], registers[s.Z]
	}
	k.Setup, k.Body = steps[:len(k.Setup)], steps[len(k.Setup):]
	k.Reduce.X = registers[k.Reduce.X]
	k.Registers = len(busyUntil)
	floating := 0
	for _, v := range k.arguments {
		if v.Type.IsFloating() && k.isOutside(v) {
			floating++
		}
	}
	return k.Registers <= ssa.MostVectors && floating <= ssa.MostFloatingArguments && 1+len(k.arguments)-floating <= ssa.MostIntegerArguments
}
