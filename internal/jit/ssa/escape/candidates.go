package escape

import (
	"slices"

	"gojava/internal/class"
	"gojava/internal/jit/ssa"
)

// The largest objects that are replaced. Each field may take a register or a slot, and a place in each state.
const (
	mostFields   = 48
	mostElements = 16
)

// candidates are the allocations that may be removed, and the values that may refer to their objects.
type candidates struct {
	allocations []*ssa.Value
	fields      map[*class.Class][]*class.Field

	tracked []*ssa.Value
	numbers []int32  // By ID: one more than the index in tracked, or 0.
	liveIn  [][]bool // By block, and by index in tracked.
}

// findCandidates returns nil if there are none, which it finds out with little work.
func findCandidates(f *ssa.Func) *candidates {
	c := &candidates{fields: map[*class.Class][]*class.Field{}}
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if c.isReplaceable(v) {
				c.allocations = append(c.allocations, v)
			}
		}
	}
	if len(c.allocations) == 0 {
		return nil
	}
	c.track(f)
	c.dropEscaping(f)
	if !c.arePromising() {
		return nil
	}
	f.SplitCriticalEdges()
	c.track(f)
	c.findLiveness(f)
	return c
}

func (c *candidates) arePromising() bool {
	return slices.ContainsFunc(c.allocations, func(v *ssa.Value) bool { return !isConstantBox(v) })
}

func (c *candidates) isReplaceable(v *ssa.Value) bool {
	switch v.Op {
	case ssa.NewArray:
		length := v.Args[0].Base()
		return length.IsConst() && length.Aux >= 0 && length.Aux <= mostElements
	case ssa.New, ssa.Box:
		fields, known := c.fields[v.Class]
		if !known {
			fields = ssa.InstanceFields(v.Class)
			c.fields[v.Class] = fields
		}
		return len(fields) <= mostFields && !isKnownToVM(v.Class) && !slices.ContainsFunc(fields, func(f *class.Field) bool { return f.Injected })
	}
	return false
}

// isKnownToVM reports whether the collector treats a class's instances specially, or natives look for them in frames.
func isKnownToVM(c *class.Class) bool {
	if c.Finalizable {
		return true
	}
	for ; c != nil; c = c.Super {
		switch c.Name {
		case "java/lang/ref/Reference", "java/lang/Thread", "java/security/AccessControlContext", "java/lang/ScopedValue$Snapshot":
			return true
		}
	}
	return false
}

// track numbers the allocations, and the phis and loads that may give their objects.
func (c *candidates) track(f *ssa.Func) {
	c.tracked = nil
	c.numbers = make([]int32, f.NumValues())
	add := func(v *ssa.Value) {
		c.tracked = append(c.tracked, v)
		c.numbers[v.ID] = int32(len(c.tracked))
	}
	for _, v := range c.allocations {
		add(v)
	}
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if v.Type == ssa.Ref && (v.Op == ssa.Phi || v.Op == ssa.LoadField || v.Op == ssa.LoadElement) && c.isTracked(v.Args[0]) {
				add(v)
			}
		}
	}
}

func (c *candidates) isTracked(v *ssa.Value) bool { return c.numberOf(v.Base()) != 0 }

func (c *candidates) numberOf(v *ssa.Value) int {
	if int(v.ID) >= len(c.numbers) {
		return 0
	}
	return int(c.numbers[v.ID])
}

// isObject reports whether a value is one of the allocations, and so names an object.
func (c *candidates) isObject(v *ssa.Value) bool { return isAllocation(v) && c.numberOf(v) != 0 }

func isAllocation(v *ssa.Value) bool {
	return v.Op == ssa.New || v.Op == ssa.NewArray || v.Op == ssa.Box
}

// dropEscaping drops the allocations that plainly escape. It goes backwards, as a holder most often escapes after it is filled.
func (c *candidates) dropEscaping(f *ssa.Func) {
	var escaping []*ssa.Value
	for _, b := range slices.Backward(f.Blocks) {
		for _, v := range slices.Backward(b.Values) {
			for _, arg := range c.published(v) {
				object := arg.Base()
				if c.isObject(object) && b.Frequency >= usually*object.Block.Frequency {
					c.numbers[object.ID] = 0
					escaping = append(escaping, object)
				}
			}
		}
	}
	c.drop(escaping)
}

// published returns the arguments that an instruction is sure to let escape.
func (c *candidates) published(v *ssa.Value) []*ssa.Value {
	switch v.Op {
	case ssa.Call, ssa.Return, ssa.Throw, ssa.RawStore, ssa.RawSwap:
		return v.Args
	case ssa.StoreField, ssa.StoreElement:
		if !c.isTracked(v.Args[0]) {
			return v.Args[1:]
		}
	}
	return nil
}

func (c *candidates) drop(allocations []*ssa.Value) {
	for _, v := range allocations {
		c.numbers[v.ID] = 0
	}
	c.allocations = slices.DeleteFunc(c.allocations, func(v *ssa.Value) bool { return c.numbers[v.ID] == 0 })
}

// findLiveness takes one pass backwards. What is live at the header of a loop is then live in all of it.
func (c *candidates) findLiveness(f *ssa.Func) {
	c.liveIn = slices.Collect(slices.Chunk(make([]bool, len(f.Blocks)*len(c.tracked)), len(c.tracked)))
	for i, b := range slices.Backward(f.Blocks) {
		live := c.liveIn[i]
		use := func(v *ssa.Value) {
			if v.Type == ssa.Ref && c.isTracked(v) {
				live[c.numberOf(v.Base())-1] = true
			}
		}
		for _, s := range b.Succs {
			addAll(live, c.liveIn[s.Index])
			for _, phi := range s.Phis() {
				use(phi.Args[slices.Index(s.Preds, b)])
			}
		}
		for _, v := range slices.Backward(b.Values) {
			if n := c.numberOf(v); n != 0 {
				live[n-1] = false
			}
			if v.Op != ssa.Phi {
				for _, arg := range v.Args {
					use(arg)
				}
				v.State.Uses(use)
			}
		}
		if b.IsHeader() {
			for _, inside := range b.Loop.Blocks[1:] {
				addAll(c.liveIn[inside.Index], live)
			}
		}
	}
}

func addAll(set, other []bool) {
	for i, has := range other {
		set[i] = set[i] || has
	}
}

// liveAt returns the tracked values that are live at the start of a block, its phis aside.
func (c *candidates) liveAt(b *ssa.Block) (values []*ssa.Value) {
	for i, isLive := range c.liveIn[b.Index] {
		if isLive {
			values = append(values, c.tracked[i])
		}
	}
	return values
}
