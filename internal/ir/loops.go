package ir

// LoopEnds returns, for the header of each loop, one more than the index of its last instruction, and
// zero for all other instructions.
//
// A loop is taken to be the instructions from the target of a backward branch to that branch, and on
// to the end of any loop that starts among them. So loops nest, even where the flow graph is irreducible.
func (b *Body) LoopEnds() []int32 {
	ends := make([]int32, len(b.Insns))
	for i, info := range b.Info {
		if info.Op.IsBranch() && b.Target(i) <= i {
			ends[b.Target(i)] = int32(i + 1)
		}
	}
	for start := len(ends) - 1; start >= 0; start-- {
		for i := int32(start + 1); i < ends[start]; i = max(i+1, ends[i]) {
			ends[start] = max(ends[start], ends[i])
		}
	}
	return ends
}
