// Package escape is partial escape analysis (Stadler, Würthinger and Mössenböck, CGO 2014). It removes an
// allocation, keeps the object's fields in values, and makes the object only on the paths where it escapes.
//
//	Key k = new Key(a, b);                    if (a == last.a && b == last.b) return hit;
//	if (k.equals(last)) return hit;    =>     Key k = new Key(a, b);
//	last = k;                                 last = k;
//
// The blocks are visited in order, with a [world] that says of each object whether it is still virtual, and
// what its fields hold, or which value it has been materialised as. An object is named by its allocation.
// Loads, stores, locks and tests of a virtual object only read or change the world. Any other use
// materialises it. A state is no such use: it gets an [ssa.Virtual], and deoptimisation makes the object.
//
// Where paths merge, their virtual objects are matched, starting from the live values and the phis. Objects
// that match one to one become one object, which has the name of the first and phis for fields. So phi(p, q)
// stays virtual unless p or q can also be reached in another way, as identity could then tell them apart. What
// does not match is materialised at the ends of the predecessors. A loop starts with the objects that enter it,
// and is visited again if its back edges force one of those to be materialised.
//
// An allocation may be deoptimised, so a materialisation needs a state to restart from. That is the latest one
// with no side effect since, and the builder leaves a Checkpoint wherever one may be wanted.
//
// The function does not change until the analysis is over. So an allocation can be given up, and the analysis
// repeated without it: if it escapes while locked, or where there is no state, or about as often as it is made.
package escape
