// Package loop has the passes that work on loops.
//
// [Hoist] moves to the preheader what is the same in every turn, and replaces the guards on counters with
// predicates there, which test the first and the last turn at once:
//
//	for (i = from; i < to; i++)          Guard from >= 0; Guard to <= a.length - 1
//	    sum += a[i] * a[i+1];            for (i = from; i < to; i++) sum += a[i] * a[i+1], unchecked
//
// A guard in the preheader is a prediction: it may fail although the loop would have ended in time. It has the
// State of the LoopEntry, so the interpreter then runs the whole loop, and the next compilation predicts nothing there.
//
// [AddMainLoops] puts a second loop in front of a counted one whose turn has no branch but exits. It does several turns
// at once, unrolled or with vectors, and polls once for all of them. The original loop does what is left, which
// always includes the test that fails, so the code after it needs no change:
//
//	for (i = 0; i < n; i++) a[i] = 0;    for (i = 0; i < (n & -4); i += 4) a[i] = a[i+1] = a[i+2] = a[i+3] = 0;
//	                                     for (; i < n; i++) a[i] = 0;
//
// [FoldOffsets] then makes the constants in such indices part of the accesses.
package loop
