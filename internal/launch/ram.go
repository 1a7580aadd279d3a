package launch

import (
	"cmp"
	"strconv"

	"gojava/internal/config"
	"gojava/internal/heap"
)

// ram holds the options that size the heap by the machine's memory, as is usual in containers.
type ram struct {
	total  config.Bytes       // -XX:MaxRAM
	shares map[string]float64 // Percentages, by the option's name.
}

func (r *ram) setShare(name, value string) error {
	percent, err := strconv.ParseFloat(value, 64)
	if inRange := percent >= 0 && percent <= 100; err != nil || !inRange {
		return optionError("Improperly specified VM option '%s=%s'", name, value)
	}
	if r.shares == nil {
		r.shares = map[string]float64{}
	}
	r.shares[name] = percent
	return nil
}

// sizeHeap fills in the sizes that -Xmx and -Xms left open, by HotSpot's rule.
func (r *ram) sizeHeap(c *config.Config) {
	const smallHeap = 126 << 20 // Below this MinRAMPercentage decides, despite its name.
	if r.total == 0 && r.shares == nil {
		return
	}
	total := cmp.Or(r.total, config.Bytes(heap.MachineMemory()))
	share := func(name string, usual float64) config.Bytes {
		if percent, given := r.shares[name]; given {
			usual = percent
		}
		return config.Bytes(float64(total) * usual / 100)
	}
	if c.MaxHeap == 0 {
		if c.MaxHeap = share("MinRAMPercentage", 50); c.MaxHeap >= smallHeap {
			c.MaxHeap = max(share("MaxRAMPercentage", 25), smallHeap)
		}
		c.MaxHeap = max(c.MaxHeap, c.InitialHeap, minMaxHeap)
	}
	if initial := share("InitialRAMPercentage", 0); c.InitialHeap == 0 && initial >= minInitialHeap {
		c.InitialHeap = min(initial, c.MaxHeap)
	}
}
