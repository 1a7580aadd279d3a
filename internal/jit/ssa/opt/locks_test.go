package opt_test

import (
	"testing"

	"gojava/internal/jit/ssa"
	"gojava/internal/jit/ssa/opt"
	"gojava/internal/jit/ssa/ssatest"
)

func TestLocksWithNoStateBetween(t *testing.T) {
	for code, want := range map[string]int{"()()": 1, "()g()": 2, "(())": 1, "((g))": 2, "(g)(g)(g)": 1, ")(": 1} {
		t.Run(code, func(t *testing.T) {
			s := ssatest.NewSketch(t)
			for _, c := range code {
				if c == 'g' {
					s.Guard()
				} else {
					s.Lock(map[rune]ssa.Op{'(': ssa.Lock, ')': ssa.Unlock}[c], s.Old)
				}
			}
			s.Run(s.X, opt.RemoveLocks)
			s.Expect(want, ssa.Lock)
			s.Expect(want, ssa.Unlock)
		})
	}
}
