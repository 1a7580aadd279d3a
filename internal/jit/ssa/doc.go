// Package ssa is the optimising compiler's form of a method: a graph of basic blocks in static single
// assignment. Package build makes it, the passes that package opt lists improve it, and a Machine turns
// it into code.
//
// A [Block] is a list of [Value]s that run in order: its phis, then its instructions, then one terminator.
// Constants are in no block. There are no edges for memory, so a pass that moves a load or a store asks
// [Effects] what it may cross.
//
// Whatever is rare is a Guard, which leaves the code if its condition fails. Its [State] has the frames
// that the interpreter goes on with. What a guard or a branch has proved of a value is put in a Pi, a copy
// of the value with better [Facts]. An instruction that needs the proof uses the Pi, so it cannot be moved
// above it. For static int get(int[] a, int i) { return a[i]; }:
//
//	b0:
//	    v0 = Param ref 0
//	    v1 = Param int 1
//	    v3 = Eq int v0 null
//	    v4 = Guard !v3                 { T::get @2: r0=v0 r1=v1 }
//	    v5 = Pi ref v0 v4 nonnull
//	    v6 = Length int v5
//	    v7 = Below int v1 v6
//	    v8 = Guard v7                  { T::get @2: r0=v0 r1=v1 }
//	    v9 = Pi int v1 v8
//	    v10 = LoadElement int v5 v9
//	    v11 = Return v10
//
// The invariants, which [Func.Check] tests:
//
//   - A value's definition dominates its uses, those in states included. A phi's argument is used at the end
//     of the predecessor with the same index.
//   - The graph is reducible. A loop's header has exactly one predecessor outside the loop, its first.
//   - A block ends with its only terminator, and no two of its successors are the same.
//
// A pass replaces a value with [Value.ReplaceWith], and calls [Func.Resolve] when it is done. One that changes
// the edges calls [Func.Analyze] too.
package ssa
