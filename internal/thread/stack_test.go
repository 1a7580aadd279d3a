package thread

import (
	"slices"
	"testing"
)

func TestEmptyChunksOfStacksAreUnmapped(t *testing.T) {
	const size = 1 << 20
	var p stackPool
	p.warm = slices.Repeat([]stack{{chunk: new(stackChunk)}}, maxWarmStacks) // These leave no room for others.
	var stacks []stack
	for range 500 {
		s, err := p.get(size)
		if err != nil {
			t.Fatal(err)
		}
		stacks = append(stacks, s)
	}
	for _, s := range stacks {
		p.put(s)
	}
	if c := p.classes[stackClass(size)]; len(c.roomy) != 1 || c.mapped != c.roomy[0].stacks {
		t.Errorf("%d chunks with %d stacks are left", len(c.roomy), c.mapped)
	}
}
