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
package loop
