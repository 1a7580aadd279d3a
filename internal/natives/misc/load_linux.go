package misc

import (
	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/throw"
)

func loadAverage(t *java.Env, a java.Args) (heap.Value, error) {
	if a[1].Ref() == heap.Null {
		return heap.Void, native.NullPointer()
	}
	var info unix.Sysinfo_t
	averages, n := heap.Elements[float64](t.Heap, a[1].Ref()), int(a[2].Int())
	if n < 0 || n > len(info.Loads) || n > len(averages) {
		return heap.Void, throw.New(throw.ArrayIndexOutOfBoundsException, "")
	}
	if unix.Sysinfo(&info) != nil {
		return heap.Int(-1), nil
	}
	for i := range n {
		averages[i] = float64(info.Loads[i]) / (1 << unix.SI_LOAD_SHIFT)
	}
	return heap.Int(int32(n)), nil
}
