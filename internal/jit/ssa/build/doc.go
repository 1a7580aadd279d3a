// Package build turns a method's register form into SSA, with the calls inlined that are worth it.
//
// It interprets the method abstractly. An [activation] has the value that each register holds, and the
// nodes of the method's flow graph are visited in reverse postorder, so that all that comes forward to one is known
// when its turn comes. Where the values differ there is a phi. The header of a loop gets a phi for each register
// that the loop writes. A callee is built in place, with an activation of its own.
//
// The profile decides what is left out. A branch that has gone one way only becomes a guard, and so does a
// call that has met one class. When such a guard fails, its instruction is marked in the profile, and the
// next compilation allows for it. An instruction that has never run is not compiled at all, so building
// loads and resolves nothing.
//
// The builder alone reads the heap and the interpreter's instructions. Its thread must be in Java state.
package build
