package heap

import (
	"math/rand/v2"
	"testing"
	"unsafe"
)

func TestBitmapAgreesWithALookAtEachCell(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for class := uint8(1); class < NumSizeClasses; class++ {
		var words [2 * blockUnits / 64]uint64
		b, units := bitmap{unsafe.Pointer(&words)}, cellUnitsOf(class)
		all := blockID(1).cells(units)
		cells, runs, last := 0, 0, all.End
		for ref, odds := all.Next, 1+random.IntN(9); ref < all.End; ref += units {
			if random.IntN(10) < odds {
				b.set(ref)
				cells++
				if last != ref-units || units > 64 {
					runs++
				}
				last = ref
			}
		}
		if gotCells, gotRuns := b.census(1, units); gotCells != cells || gotRuns != runs || b.previous(all.Next, all.End) != last {
			t.Fatalf("class %d: %d cells in %d runs, want %d in %d, the last at %d", class, gotCells, gotRuns, cells, runs, last)
		}
	}
}
