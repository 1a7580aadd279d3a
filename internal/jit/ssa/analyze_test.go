package ssa_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gojava/internal/jit/ssa"
	"gojava/internal/jit/ssa/ssatest"
)

// reaches reports whether a path leads from one block to another without going through a third.
func reaches(from, to, avoided *ssa.Block) bool {
	for seen, i := []*ssa.Block{from}, 0; i < len(seen); i++ {
		if seen[i] == avoided {
			continue
		}
		if seen[i] == to {
			return true
		}
		for _, s := range seen[i].Succs {
			if !slices.Contains(seen, s) {
				seen = append(seen, s)
			}
		}
	}
	return false
}

func TestDominatorsAndLoopsAreAsDefined(t *testing.T) {
	for seed := range uint64(200) {
		f := ssatest.Random(rand.New(rand.NewPCG(seed, 0)), 3)
		if err := f.Check(); err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, f)
		}
		for _, b := range f.Blocks {
			for _, a := range f.Blocks {
				if a.Dominates(b) == reaches(f.Blocks[0], b, a) {
					t.Fatalf("seed %d: %s dominates %s: %v\n%s", seed, a, b, a.Dominates(b), f)
				}
			}
			for _, l := range f.Loops {
				header := l.Header()
				want := b == header || header.Dominates(b) && reaches(b, header.Preds[1], header)
				if l.Contains(b) != want {
					t.Fatalf("seed %d: the loop at %s has %s: %v\n%s", seed, header, b, !want, f)
				}
			}
		}
	}
}

func TestCheckFindsAUseThatIsNotDominated(t *testing.T) {
	b := ssatest.New()
	x := b.Param(ssa.Int)
	yes, no := b.If(b.Add(ssa.Lt, ssa.Int, x, x), 0.5)
	b.Block = yes
	sum := b.Add(ssa.Add, ssa.Int, x, x)
	b.Add(ssa.Return, ssa.Void, sum)
	b.Block = no
	b.Add(ssa.Deoptimize, ssa.Void).State = b.State(sum)
	b.Analyze()
	if err := b.Check(); err == nil || !strings.Contains(err.Error(), "is not dominated by "+sum.String()) {
		t.Errorf("got %v", err)
	}
}
