package malloc

import (
	"bytes"
	"math"
	"math/rand/v2"
	"sync"
	"testing"

	"gojava/internal/sys/pages"
)

func content(address, size int64) []byte { return pages.Bytes(Pointer(address), uintptr(size)) }

func TestBlocksKeepTheirContent(t *testing.T) {
	a := New()
	var group sync.WaitGroup
	for seed := range uint64(4) {
		group.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			var blocks [32]struct {
				address int64
				want    []byte
			}
			for range 2000 {
				b, size := &blocks[random.IntN(len(blocks))], random.Int64N(1<<random.IntN(20))
				if random.IntN(3) == 0 {
					a.Free(b.address)
					b.address, b.want = 0, nil
				}
				b.address = a.Realloc(b.address, size)
				kept := min(size, int64(len(b.want)))
				if b.address == 0 || b.address%16 != 0 || !bytes.Equal(content(b.address, kept), b.want[:kept]) {
					t.Errorf("a block resized from %d to %d, at %#x, is misplaced or damaged", len(b.want), size, b.address)
					return
				}
				b.want = bytes.Repeat([]byte{byte(random.Uint32())}, int(size))
				copy(content(b.address, size), b.want)
			}
		})
	}
	group.Wait()
}

func TestSizeClassesAreStable(t *testing.T) {
	capacities := map[int]int64{}
	for n := range int64(maxSmall + 1) {
		class, capacity := sizeClass(n)
		if known, ok := capacities[class]; class >= numClasses || capacity < n || capacity > maxSmall || ok && known != capacity {
			t.Fatalf("sizeClass(%d) = %d, %d", n, class, capacity)
		}
		capacities[class] = capacity
	}
}

func TestImpossibleSizesFailAndLoseNothing(t *testing.T) {
	a := New()
	for _, held := range []int64{8, 1 << 20} {
		address := a.Malloc(held)
		content(address, 1)[0] = 7
		for _, n := range []int64{-1, maxSize, math.MaxInt64} {
			if a.Malloc(n) != 0 || a.Realloc(address, n) != 0 || content(address, 1)[0] != 7 {
				t.Errorf("size %d succeeded, or damaged the block", n)
			}
		}
	}
}

func TestFreeTwicePanics(t *testing.T) {
	a := New()
	address := a.Malloc(100)
	a.Free(address)
	if again := a.Malloc(100); again != address {
		t.Fatal("a freed block was not reused")
	}
	a.Free(address)
	defer func() {
		if recover() == nil {
			t.Error("the second Free passed")
		}
	}()
	a.Free(address)
}
