package opt_test

import (
	"testing"

	"gojava/internal/jit/ssa"
	"gojava/internal/jit/ssa/opt"
	"gojava/internal/jit/ssa/ssatest"
)

func TestStoresThatNothingObserves(t *testing.T) {
	s := ssatest.NewSketch(t)
	cell := s.NewCell(s.Int(0)) // It goes.
	s.Store(s.Old, s.N, s.Int(1))
	s.Guard()
	s.Store(s.Old, s.N, s.Int(2)) // It goes.
	s.Store(s.Old, s.N, s.Int(3))
	s.Store(s.Old, s.Next, cell)
	s.Guard()
	s.Store(cell, s.Next, s.Null())
	s.Run(s.X, opt.RemoveStores)
	stores := s.Expect(4, ssa.StoreField)
	s.Require(stores[0].Args[1].Is(1) && stores[1].Args[1].Is(3) && stores[3].Args[0] == cell, "a store")
}
