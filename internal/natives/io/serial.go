package io

import (
	"encoding/binary"
	"math"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
)

// Until JDK 11, serialization converts arrays of floating-point numbers natively. The arguments
// are the source and its offset, the destination and its offset, and a count, all in range.

func objectInputTable() native.Table {
	return native.Table{Class: "java/io/ObjectInputStream", Until: 11, Methods: []native.Method{
		{Method: "bytesToFloats([BI[FII)V", Func: decodeNumbers[float32]},
		{Method: "bytesToDoubles([BI[DII)V", Func: decodeNumbers[float64]},
	}}
}

func objectOutputTable() native.Table {
	return native.Table{Class: "java/io/ObjectOutputStream", Until: 11, Methods: []native.Method{
		{Method: "floatsToBytes([FI[BII)V", Func: encodeNumbers(math.Float32frombits(0x7fc << 20))},
		{Method: "doublesToBytes([DI[BII)V", Func: encodeNumbers(math.Float64frombits(0x7ff8 << 48))},
	}}
}

func decodeNumbers[T float32 | float64](t *java.Env, a java.Args) (heap.Value, error) {
	src, srcPos, dst, dstPos, count := a[0].Ref(), a[1].Int(), a[2].Ref(), a[3].Int(), a[4].Int()
	numbers := heap.Elements[T](t.Heap, dst)[dstPos:][:count]
	_, err := binary.Decode(t.Heap.Bytes(src)[srcPos:], binary.BigEndian, numbers)
	return heap.Void, err
}

// encodeNumbers writes every NaN as the canonical one.
func encodeNumbers[T float32 | float64](nan T) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) {
		src, srcPos, dst, dstPos, count := a[0].Ref(), a[1].Int(), a[2].Ref(), a[3].Int(), a[4].Int()
		numbers := append([]T(nil), heap.Elements[T](t.Heap, src)[srcPos:][:count]...)
		for i, x := range numbers {
			if math.IsNaN(float64(x)) {
				numbers[i] = nan
			}
		}
		_, err := binary.Encode(t.Heap.Bytes(dst)[dstPos:], binary.BigEndian, numbers)
		return heap.Void, err
	}
}
