// Package routine has the machine code that is written by hand for methods of the library: the shortest
// natives, loops over arrays, ciphers and digests. Package intrinsic says which methods those are.
//
// A routine is the start of its method's unit, and is called as any compiled method is. It makes no
// frame, never throws and reaches no safepoint. So it first checks its arguments, and does only what
// cannot fail. Anything else it declines, having changed nothing, and the call goes on down this list:
//
//  1. the row's Go function, which may decline too: a Leaf through a helper, a Body through the interpreter;
//  2. the method's own code: the rest of the unit, or the interpreter for a native.
//
// Take Arrays.fill(a, from, to, 7). The routine fills the range if it is inside a. If it is longer than
// [longest], Go fills it. If it is not inside a, Go declines as well, and the compiled Java code throws,
// with the message and the stack trace that it always has.
//
// # Reading only the array
//
// A vector load must not pass the end of an array. The last one of a loop therefore ends where the range
// does, and overlaps the one before. That also serves a range of less than 16 bytes, since an array's
// header is as long as that: the load starts before the range, and those lanes are ignored.
//
// # Registers
//
// All but those that a call keeps are free. AX, CX and DX are for the steps that routines share. A routine
// that needs memory has it above its arguments, in the stack's slack.
package routine
