package heap

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestQueuedHolesAreTheUnmarkedCellsZeroed(t *testing.T) {
	f := newFixture(t, 64<<20)
	random := rand.New(rand.NewPCG(1, 2))
	for class := uint8(1); class < NumSizeClasses; class++ {
		for odds := range 6 { // Of five, that a cell is marked.
			units := cellUnitsOf(class)
			all := blockID(1).cells(units)
			cells := int(blockUnits / units)
			first := random.IntN(cells)
			in := Span{all.Next + Ref(first)*units, all.End - Ref(random.IntN(cells-first))*units}
			f.poison(all.Next, all.End)
			clear(f.marks.words(all.Next, all.End))
			var want []Span
			var wantBytes int64
			for ref := all.Next; ref < all.End; ref += units {
				switch {
				case random.IntN(5) < odds:
					f.marks.set(ref)
					continue
				case ref < in.Next || ref >= in.End:
					continue
				case len(want) == 0 || want[len(want)-1].End < ref:
					want = append(want, Span{Next: ref})
				}
				want[len(want)-1].End = ref + units
				wantBytes += int64(units) << RefShift
			}

			var queue Span
			bytes := f.queueHoles(&queue, in, units)
			var got []Span
			for queue.Next != Null {
				got = append(got, queue)
				link := f.link(queue)
				queue, *link = *link, Span{}
			}
			if !slices.Equal(got, want) || bytes != wantBytes {
				t.Fatalf("class %d: %d bytes in %v, want %d in %v", class, bytes, got, wantBytes, want)
			}
			var zeroed int64
			for _, word := range f.words(all.Next, all.End) {
				if word == 0 {
					zeroed += 1 << RefShift
				}
			}
			isDirty := func(s Span) bool { return slices.Max(f.words(s.Next, s.End)) != 0 }
			if zeroed != wantBytes || slices.ContainsFunc(got, isDirty) {
				t.Fatalf("class %d: %d bytes are zero, want the %d of the holes", class, zeroed, wantBytes)
			}
		}
	}
}
