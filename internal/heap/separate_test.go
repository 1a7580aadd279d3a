package heap

import "testing"

func TestSeparateLeavesACacheLineBetween(t *testing.T) {
	f := newFixture(t, 16<<20)
	for _, size := range []Offset{16, 24, 400} {
		id, err := f.a.heap.AddShape(Shape{Size: size})
		if err != nil {
			t.Fatal(err)
		}
		next := func() Ref {
			ref, err := f.a.New(id, size)
			if err != nil {
				t.Fatal(err)
			}
			return ref
		}
		class, units, _ := SizeClass(int64(size))
		first := next()
		for s := &f.a.Spans[class]; s.End-s.Next < 8*units; { // The first spans are short.
			first = next()
		}
		allocated := f.a.Allocated()
		f.a.Separate(int64(size))
		if f.a.Allocated() != allocated {
			t.Errorf("size %d: the gap counts as allocated", size)
		}
		if gap := int(next()-first)<<RefShift - int(size); gap < 64 {
			t.Errorf("size %d: a gap of %d bytes", size, gap)
		}
	}
}
