package lower

import (
	"math"

	"gojava/internal/classfile"
	"gojava/internal/jit/ssa"
)

// combine merges the pairs of values that the processor has one instruction for, if the first has no other use.
func combine(f *ssa.Func) {
	uses := make([]int32, f.NumValues())
	count := func(v *ssa.Value) { uses[v.ID]++ }
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			for _, arg := range v.Args {
				count(arg)
			}
			v.State.Uses(count)
		}
	}
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			v.ResolveArgs()
			if len(v.Args) < 2 || v.Args[0].Block != b || uses[v.Args[0].ID] != 1 {
				continue
			}
			switch x := v.Args[0]; {
			case v.Op == ssa.And && v.Args[1].Is(math.MaxUint8) && x.Kind == classfile.Byte && (x.Op == ssa.LoadElement || x.Op == ssa.LoadField):
				x.Unsigned, uses[x.ID] = true, uses[v.ID]
				v.ReplaceWith(x)
			case v.Test == ssa.Eq && v.Args[1].Is(0) && x.Op == ssa.And && !x.Args[0].IsConst():
				v.Masked, v.Args[0], v.Args[1] = true, x.Args[0], x.Args[1]
				x.Remove()
			}
		}
	}
	f.Resolve()
	f.Renumber()
}
