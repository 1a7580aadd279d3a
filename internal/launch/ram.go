package launch

import (
	"math"
	"strconv"

	"gojava/internal/config"
	"gojava/internal/sys"
)

// ramFlags size the heap by the machine's memory, as is usual in containers.
const ramFlags = `AggressiveHeap ErgoHeapSizeLimit InitialRAMFraction InitialRAMPercentage MaxRAM MaxRAMFraction
	MaxRAMPercentage MinHeapSize MinRAMFraction MinRAMPercentage`

// sizeHeap fills in the sizes that -Xmx and -Xms left open, by HotSpot's rule.
func (b *builder) sizeHeap() {
	const smallHeap = 126 << 20 // Below this MinRAMPercentage decides, despite its name.
	if !b.hasAnyFlag(ramFlags) {
		return
	}
	total := b.sizeFlag("MaxRAM")
	if total == 0 {
		total = config.Bytes(sys.MachineMemory())
	}
	share := func(kind string, percent float64) config.Bytes {
		if given, ok := b.Flags.Number(kind + "RAMPercentage"); ok {
			percent = given
		} else if fraction, ok := b.Flags.Number(kind + "RAMFraction"); ok {
			percent = 100 / fraction
		}
		return config.Bytes(float64(total) * percent / 100)
	}
	least := b.sizeFlag("MinHeapSize")
	if b.MaxHeap == 0 {
		usual := 25.0
		if b.Flags.On("AggressiveHeap") {
			usual = 50
		}
		b.MaxHeap = share("Min", 50)
		if b.MaxHeap >= smallHeap {
			b.MaxHeap = max(share("Max", usual), smallHeap)
		}
		if limit := b.sizeFlag("ErgoHeapSizeLimit"); limit > 0 {
			b.MaxHeap = min(b.MaxHeap, limit)
		}
		b.MaxHeap = max(b.MaxHeap, b.InitialHeap, least, minMaxHeap)
	}
	if initial := max(share("Initial", 0), least); b.InitialHeap == 0 && initial >= minInitialHeap {
		b.InitialHeap = min(initial, b.MaxHeap)
	}
}

func (b *builder) hasAnyFlag(list string) bool {
	for name := range b.Flags {
		if listed(list, name) {
			return true
		}
	}
	return false
}

// sizeFlag returns zero for a flag that was not given.
func (b *builder) sizeFlag(name string) config.Bytes {
	size, _ := b.Flags.Number(name)
	return config.Bytes(min(size, math.MaxInt64/2))
}

// recordSize notes the flag that an option such as -Xmx is short for.
func (b *builder) recordSize(name string, size config.Bytes) {
	b.Flags[name] = strconv.FormatInt(int64(size), 10)
}
