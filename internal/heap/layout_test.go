package heap

import (
	"math"
	"slices"
	"testing"
)

func TestValuesIgnoreTheUpperHalf(t *testing.T) {
	const junk Value = 0xdeadbeef << 32
	if v := Int(-7) | junk; v.Int() != -7 {
		t.Errorf("Int = %d", v.Int())
	}
	if v := Float(-1.5) | junk; v.Float() != -1.5 {
		t.Errorf("Float = %v", v.Float())
	}
	if (Bool(false) | junk).Bool() || !Bool(true).Bool() || (Ref(9).Value()|junk).Ref() != 9 {
		t.Error("a boolean or reference changed")
	}
	if Long(math.MinInt64).Long() != math.MinInt64 || Double(math.Pi).Double() != math.Pi {
		t.Error("a wide value changed")
	}
}

func TestSizeClasses(t *testing.T) {
	for size := int64(8); size <= maxSmallSize; size++ {
		class, units, small := SizeClass(size)
		cell := int64(units) << RefShift
		if !small || class == 0 || class >= NumSizeClasses || cellUnitsOf(class) != units || cell < size || cell > size+max(7, size/8) {
			t.Fatalf("SizeClass(%d) = %d, %d, %v", size, class, units, small)
		}
		if u := (size + 7) / 8; u <= MaxTableUnits && (SizeClassByUnits[u] != class || Ref(CellUnitsByUnits[u]) != units) {
			t.Fatalf("the tables disagree with SizeClass(%d)", size)
		}
	}
	if _, _, small := SizeClass(maxSmallSize + 1); small {
		t.Error("a large size has a class")
	}
}

func TestCopyRefsAgreesWithCopy(t *testing.T) {
	f := newFixture(t, 8<<20)
	array := f.newRefs(48)
	got, want := Elements[Ref](f.Heap, array), make([]Ref, 48)
	for n := range 40 {
		for from := range 6 {
			for to := range 6 {
				for i := range want {
					got[i], want[i] = Ref(i+1), Ref(i+1)
				}
				copy(want[to:], want[from:from+n])
				f.CopyRefs(array, to, array, from, n)
				if !slices.Equal(got, want) {
					t.Fatalf("copying %d from %d to %d gave %v", n, from, to, got)
				}
			}
		}
	}
}

func TestSizeOfAndBytes(t *testing.T) {
	f := newFixture(t, 8<<20)
	longs := f.must(f.a.NewArray(f.shape(Shape{Array: true, ElementShift: 3}), 5))
	class := f.must(f.a.New(f.shape(Shape{Size: 12, TailCount: 8}), 32))
	*Field[int32](f.Heap, class, 8) = 4
	for ref, want := range map[Ref]int64{f.newNode(): 24, f.newBytes(1): 24, f.newRefs(0): 16, longs: 56, class: 32} {
		if got := f.SizeOf(ref); got != want {
			t.Errorf("SizeOf(object of shape %d) = %d, want %d", f.ShapeOf(ref), got, want)
		}
	}
	if got := len(f.Bytes(longs)); got != 40 {
		t.Errorf("five longs have %d bytes", got)
	}
}

func TestIdentityHashSpreadsRegularAddresses(t *testing.T) {
	var h Heap
	for _, stride := range []Ref{1, 3, 512, blockUnits} {
		var buckets [256]int
		for i := range Ref(256 * 100) {
			hash := h.IdentityHash((i + 1) * stride)
			if hash <= 0 {
				t.Fatalf("hash %d", hash)
			}
			buckets[hash&255]++
		}
		if least, most := slices.Min(buckets[:]), slices.Max(buckets[:]); least < 55 || most > 150 {
			t.Errorf("stride %d: buckets hold from %d to %d", stride, least, most)
		}
	}
}
