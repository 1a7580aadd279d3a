// Package jit decides what to compile, owns the code, runs it, and takes it back. Package baseline
// makes the code, and package ssa better code for what stays hot (tiers.go, optimize.go). On arm64 a few of
// the optimiser's passes stand in for package baseline (quick.go). What else differs there is in processor.go.
//
// # The life of a unit
//
// A unit is the machine code for a method and what is inlined in it. The interpreter reports where it
// loses time, and a method that has lost about as much as compiling takes is queued (policy.go). Its
// unit is copied into the code space, and becomes the address that calls go to. A loop that is still
// being interpreted gets a second unit, for on-stack replacement (OSR).
//
// Baseline code does only the common case of each instruction. For the rest it exits, and the thread's
// runner deoptimises the frame and has the interpreter run one instruction, or all that are left
// (runner.go). An exit that shows the code to be poor is a trap, and a unit that traps too often is replaced.
// Optimised code cannot resume once it is deoptimised, so Go allocates, locks and polls for it as a callee would (runtime.go).
//
// # Taking things back
//
// A unit may assume what is true now: that a class has one implementation of a method, that a final
// field or a call site keeps its value. It is then a dependant of that class, field or call site
// (dependency.go), and whoever is about to make the assumption false invalidates it first. Take
//
//	static int total(Shape s) { return s.area() + load(); }
//
// while Square is the only concrete Shape. The unit for total has Square.area inlined, with no test of
// s. Now load defines Circle:
//
//  1. The loader calls [Compiler.Defined], which finds the unit among the dependants of Shape.
//  2. It stops the world, and sends calls of total to the interpreter again.
//  3. It redirects the return address of each frame that runs the unit, here the one under load.
//  4. No stack points into the code any more, so it frees the code.
//  5. When load returns, a stub has the frame of total deoptimised, and the interpreter does the addition.
//
// The same steps free a unit that has been replaced, at the next collection. And they make a unit's
// references weak: it keeps no object or class alive, but is invalidated when one that it has taken in dies.
//
// A compiler reads the program in Java state and passes no safepoint. So no object dies meanwhile, and a thread
// that would break an assumption of an unfinished unit waits, in stopping the world, until that is known
// to the code cache. The optimiser runs its passes after that, outside Java state, and installs the unit if it is still valid.
package jit
