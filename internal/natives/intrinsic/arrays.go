package intrinsic

import (
	"bytes"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
)

func arrayTables() []native.Table {
	return []native.Table{
		{Class: "java/util/Arrays", Intrinsics: []native.Intrinsic{
			{Method: "fill([ZZ)V", Func: fill[byte]},
			{Method: "fill([BB)V", Func: fill[byte]},
			{Method: "fill([CC)V", Func: fill[uint16]},
			{Method: "fill([SS)V", Func: fill[uint16]},
			{Method: "fill([II)V", Func: fill[uint32]},
			{Method: "fill([FF)V", Func: fill[uint32]},
			{Method: "fill([JJ)V", Func: fill[uint64]},
			{Method: "fill([DD)V", Func: fill[uint64]},
			{Method: "fill([ZIIZ)V", Func: fillRange[byte]},
			{Method: "fill([BIIB)V", Func: fillRange[byte]},
			{Method: "fill([CIIC)V", Func: fillRange[uint16]},
			{Method: "fill([SIIS)V", Func: fillRange[uint16]},
			{Method: "fill([IIII)V", Func: fillRange[uint32]},
			{Method: "fill([FIIF)V", Func: fillRange[uint32]},
			{Method: "fill([JIIJ)V", Func: fillRange[uint64]},
			{Method: "fill([DIID)V", Func: fillRange[uint64]},
			// Floating-point arrays are left out: their NaNs are equal whatever their bits.
			{Method: "equals([B[B)Z", Func: equalArrays},
			{Method: "equals([C[C)Z", Func: equalArrays},
			{Method: "equals([S[S)Z", Func: equalArrays},
			{Method: "equals([I[I)Z", Func: equalArrays},
			{Method: "equals([J[J)Z", Func: equalArrays},
			{Method: "hashCode([B)I", Func: hashOf[int8](1)},
			{Method: "hashCode([C)I", Func: hashOf[uint16](1)},
			{Method: "hashCode([S)I", Func: hashOf[int16](1)},
			{Method: "hashCode([I)I", Func: hashOf[int32](1)},
		}},
		{Class: "jdk/internal/util/ArraysSupport", Intrinsics: []native.Intrinsic{
			{Method: "mismatch([BI[BII)I", Func: mismatch[byte]},
			{Method: "mismatch([CI[CII)I", Func: mismatch[uint16]},
			{Method: "mismatch([II[III)I", Func: mismatch[uint32]},
			{Method: "mismatch([JI[JII)I", Func: mismatch[uint64]},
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

func fill[T element](t *java.Env, a java.Args) (heap.Value, bool) {
	s, ok := whole[T](t, a[0])
	setAll(s, T(a[1]))
	return heap.Void, ok
}

func fillRange[T element](t *java.Env, a java.Args) (heap.Value, bool) {
	s, ok := part[T](t, a[0], a[1].Int(), a[2].Int()-a[1].Int())
	setAll(s, T(a[3]))
	return heap.Void, ok
}

func equalArrays(t *java.Env, a java.Args) (heap.Value, bool) {
	x, hasX := whole[byte](t, a[0])
	y, hasY := whole[byte](t, a[1])
	return heap.Bool(bytes.Equal(x, y)), hasX && hasY
}

func hashOf[T element](initial int32) java.Intrinsic {
	return func(t *java.Env, a java.Args) (heap.Value, bool) {
		s, ok := whole[T](t, a[0])
		return hash(initial, s), ok
	}
}

func mismatch[T element](t *java.Env, a java.Args) (heap.Value, bool) {
	x, hasX := part[T](t, a[0], a[1].Int(), a[4].Int())
	y, hasY := part[T](t, a[2], a[3].Int(), a[4].Int())
	i := common(x, y)
	if i == len(x) {
		i = -1
	}
	return index(i), hasX && hasY
}
