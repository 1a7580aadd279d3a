package intrinsic

import (
	"bytes"

	"gojava/internal/heap"
	"gojava/internal/object"
)

func arrayRows() []group {
	return []group{
		{"java/util/Arrays", []Row{
			{Method: "fill([ZZ)V", ID: Fill, Leaf: fill[byte]},
			{Method: "fill([BB)V", ID: Fill, Leaf: fill[byte]},
			{Method: "fill([CC)V", ID: Fill, Leaf: fill[uint16]},
			{Method: "fill([SS)V", ID: Fill, Leaf: fill[uint16]},
			{Method: "fill([II)V", ID: Fill, Leaf: fill[uint32]},
			{Method: "fill([FF)V", ID: Fill, Leaf: fill[uint32]},
			{Method: "fill([JJ)V", ID: Fill, Leaf: fill[uint64]},
			{Method: "fill([DD)V", ID: Fill, Leaf: fill[uint64]},
			{Method: "fill([ZIIZ)V", ID: Fill, Leaf: fillRange[byte]},
			{Method: "fill([BIIB)V", ID: Fill, Leaf: fillRange[byte]},
			{Method: "fill([CIIC)V", ID: Fill, Leaf: fillRange[uint16]},
			{Method: "fill([SIIS)V", ID: Fill, Leaf: fillRange[uint16]},
			{Method: "fill([IIII)V", ID: Fill, Leaf: fillRange[uint32]},
			{Method: "fill([FIIF)V", ID: Fill, Leaf: fillRange[uint32]},
			{Method: "fill([JIIJ)V", ID: Fill, Leaf: fillRange[uint64]},
			{Method: "fill([DIID)V", ID: Fill, Leaf: fillRange[uint64]},
			// Floating-point arrays are left out: their NaNs are equal whatever their bits.
			{Method: "equals([B[B)Z", ID: EqualArrays, Leaf: equalArrays},
			{Method: "equals([C[C)Z", ID: EqualArrays, Leaf: equalArrays},
			{Method: "equals([S[S)Z", ID: EqualArrays, Leaf: equalArrays},
			{Method: "equals([I[I)Z", ID: EqualArrays, Leaf: equalArrays},
			{Method: "equals([J[J)Z", ID: EqualArrays, Leaf: equalArrays},
			{Method: "hashCode([B)I", ID: HashArray, Leaf: hashOf[int8](1)},
			{Method: "hashCode([C)I", ID: HashArray, Leaf: hashOf[uint16](1)},
			{Method: "hashCode([S)I", ID: HashArray, Leaf: hashOf[int16](1)},
			{Method: "hashCode([I)I", ID: HashArray, Leaf: hashOf[int32](1)},
		}},
		{"jdk/internal/util/ArraysSupport", []Row{
			{Method: "mismatch([BI[BII)I", ID: Mismatch, Leaf: mismatch[byte]},
			{Method: "mismatch([CI[CII)I", ID: Mismatch, Leaf: mismatch[uint16]},
			{Method: "mismatch([II[III)I", ID: Mismatch, Leaf: mismatch[uint32]},
			{Method: "mismatch([JI[JII)I", ID: Mismatch, Leaf: mismatch[uint64]},
			{Method: "mismatch([SI[SII)I", ID: Mismatch, Leaf: mismatch[uint16]},
			{Method: "mismatch([B[BI)I", ID: Mismatch},
			{Method: "mismatch([C[CI)I", ID: Mismatch},
			{Method: "mismatch([S[SI)I", ID: Mismatch},
			{Method: "mismatch([I[II)I", ID: Mismatch},
			{Method: "mismatch([J[JI)I", ID: Mismatch},
			{Method: "vectorizedMismatch(Ljava/lang/Object;JLjava/lang/Object;JII)I", ID: MismatchMemory},
		}},
	}
}

func setAll[T element](s []T, v T) {
	if v == 0 {
		clear(s)
		return
	}
	for i := range s {
		s[i] = v
	}
}

func fill[T element](t *object.Mutator, a Args) (heap.Value, bool) {
	s, ok := whole[T](t, a[0])
	setAll(s, T(a[1]))
	return heap.Void, ok
}

func fillRange[T element](t *object.Mutator, a Args) (heap.Value, bool) {
	s, ok := part[T](t, a[0], a[1].Int(), a[2].Int()-a[1].Int())
	setAll(s, T(a[3]))
	return heap.Void, ok
}

func equalArrays(t *object.Mutator, a Args) (heap.Value, bool) {
	x, hasX := whole[byte](t, a[0])
	y, hasY := whole[byte](t, a[1])
	return heap.Bool(bytes.Equal(x, y)), hasX && hasY
}

func hashOf[T element](initial int32) Leaf {
	return func(t *object.Mutator, a Args) (heap.Value, bool) {
		s, ok := whole[T](t, a[0])
		return hash(initial, s), ok
	}
}

func mismatch[T element](t *object.Mutator, a Args) (heap.Value, bool) {
	x, hasX := part[T](t, a[0], a[1].Int(), a[4].Int())
	y, hasY := part[T](t, a[2], a[3].Int(), a[4].Int())
	i := common(x, y)
	if i == len(x) {
		i = -1
	}
	return index(i), hasX && hasY
}
