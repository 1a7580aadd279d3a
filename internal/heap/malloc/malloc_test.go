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

// eachAllocator runs a test on an Arena, and on the allocator of this build.
func eachAllocator(t *testing.T, test func(*testing.T, Allocator)) {
	usual, err := New()
	if err != nil {
		t.Fatal(err)
	}
	t.Run("arena", func(t *testing.T) { test(t, new(Arena)) })
	t.Run("usual", func(t *testing.T) { test(t, usual) })
}

func TestBlocksKeepTheirContent(t *testing.T) { eachAllocator(t, testContent) }

func testContent(t *testing.T, a Allocator) {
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

// freeBlocks returns the blocks in an Arena's lists.
func freeBlocks(a *Arena) (all []block) {
	for _, b := range a.lists {
		for ; b != 0; b = b.header().next {
			all = append(all, b)
		}
	}
	return all
}

func TestMemoryFreedAtOneSizeServesAnother(t *testing.T) {
	a, random := new(Arena), rand.New(rand.NewPCG(1, 0))
	for size := int64(1); size <= maxSmall; size += size/2 + 1 {
		addresses := make([]int64, chunkSize/2/sizeFor(size))
		for i := range addresses {
			addresses[i] = a.Malloc(size)
		}
		random.Shuffle(len(addresses), func(i, j int) { addresses[i], addresses[j] = addresses[j], addresses[i] })
		for _, address := range addresses {
			a.Free(address)
		}
		if all := freeBlocks(a); len(all) != 1 || all[0].header().size != wholeChunk {
			t.Fatalf("after blocks of %d bytes, %d blocks are free, and not one whole chunk", size, len(all))
		}
	}
}

func TestFreedMemoryGoesBackToTheSystem(t *testing.T) {
	const size, mark, chunks = 10_000, 0xAA, 40
	a := new(Arena)
	addresses := make([]int64, chunks*chunkSize/size)
	for i := range addresses {
		addresses[i] = a.Malloc(size)
		copy(content(addresses[i], size), bytes.Repeat([]byte{mark}, size))
	}
	survives := func(i int) bool { return i < len(addresses)/2 && i%50 == 0 } // These pin half of the chunks.
	for i, address := range addresses {
		if !survives(i) {
			a.Free(address)
		}
	}
	var mappedBytes, residentBytes int64
	for _, b := range freeBlocks(a) {
		mappedBytes += b.header().size
		residentBytes += int64(bytes.Count(content(int64(b), b.header().size), []byte{mark})) // A page that is given back reads as zeros.
	}
	if mappedBytes > (chunks/2+1)*chunkSize+mostIdle || residentBytes > mostIdle+chunkSize {
		t.Errorf("of the free memory, %d bytes are mapped and %d resident", mappedBytes, residentBytes)
	}
	for i, address := range addresses {
		if survives(i) && bytes.Count(content(address, size), []byte{mark}) != size {
			t.Fatalf("block %d is damaged", i)
		}
	}
}

func TestImpossibleSizesFailAndLoseNothing(t *testing.T) { eachAllocator(t, testImpossibleSizes) }

func testImpossibleSizes(t *testing.T, a Allocator) {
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
	a := new(Arena)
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

func BenchmarkSmallBlock(b *testing.B) {
	usual, err := New()
	if err != nil {
		b.Fatal(err)
	}
	for name, a := range map[string]Allocator{"arena": new(Arena), "usual": usual} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				a.Free(a.Malloc(64))
			}
		})
	}
}
