// Package verify proves that a class's code is type-safe (JVMS §4.9, §4.10).
//
// The verifier runs a method on types instead of values. A frame gives a verification type for each
// local variable and each slot of the operand stack. An instruction's rule pops the types that it
// needs and pushes those that it makes. That is simple along straight code; the question is what the
// frame is where paths join. Two algorithms answer it, and share one set of rules (instructions.go).
//
//   - Type checking (checker.go) is told: the StackMapTable declares a frame at every branch target.
//     One pass checks that each frame that arrives there is assignable to the declared one.
//   - Type inference (inference.go) works it out, by data-flow analysis: it merges the frames that
//     arrive, and goes over the code again until none changes. It serves class files before version
//     50, and those of version 50 that fail type checking.
//
// # An example
//
// This static method takes a boolean, an Integer and a Long, and returns one of the last two as a Number:
//
//	              stack afterwards
//	0: iload_0    [int]
//	1: ifeq 8     []
//	4: aload_1    [Integer]
//	5: goto 9     [Integer]
//	8: aload_2    [Long]
//	9: areturn    []           two paths join here
//
// The StackMapTable declares a Number on the stack at 9. The type checker asks at 5 whether Integer is assignable
// to Number, and after 8 whether Long is. Inference first notes an Integer at 9, and then merges Long
// into it, which gives their nearest common superclass, Number. Either way, areturn finds a Number.
//
// # What Java code can observe
//
// Those questions load classes, and a loader sees that. So, like HotSpot, the verifier compares names
// first, and asks for a class only when they do not settle the question (subtyping.go). At areturn
// above, it loads nothing. Messages are HotSpot's too (report.go, wording.go).
//
// # What is left to run time
//
// What passes is safe to run, provided that the VM checks three things that the specification
// leaves to run time: that a value of an interface type implements it, the element type in
// aastore, and loader constraints. Inference does not type-check unreachable code.
package verify
