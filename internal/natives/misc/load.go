package misc

import (
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/sys"
	"gojava/internal/throw"
)

func loadAverage(t *java.Env, a java.Args) (heap.Value, error) {
	array, n := a[1].Ref(), int(a[2].Int())
	if array == heap.Null {
		return heap.Void, native.NullPointer()
	}
	results := heap.Elements[float64](t.Heap, array)
	averages, err := sys.LoadAverages()
	if n < 0 || n > len(averages) || n > len(results) {
		return heap.Void, throw.New(throw.ArrayIndexOutOfBoundsException, "")
	}
	if err != nil {
		return heap.Int(-1), nil
	}
	copy(results, averages[:n])
	return heap.Int(int32(n)), nil
}
