// Package amd64 is what a compiler needs to know of this processor: the encoding and layout of code,
// the roles of the registers, the shared stubs, and the way from Go to compiled code and back.
//
// Every amd64 processor has the instructions here, but for its [Features]. The code is position-independent.
//
// # Layout
//
// An [Assembler] collects pieces, and places them last. So a rare path is written where it arises, and comes out
// after the usual one. Jumps are as short as their distances allow.
//
//	written                        laid out
//	test ebx, ebx                        test ebx, ebx
//	JumpIf(Equal, null)                  jz   null
//	Aside(null, call the exit)           mov  esi, [r14+rbx*8+8]
//	mov esi, [r14+rbx*8+8]               ret
//	ret                            null: call [r15+Exit]
//
// # The stack
//
// SP points to the control words of the Java thread's stack (see package frame), so calls and returns are the
// processor's own. [Run] leaves Go's stack and comes back to it through the [Stubs].
//
// # Ordering
//
// The processor lets only a load pass an earlier store. So a volatile store is followed by [Assembler.Fence], and
// no other access needs anything.
package amd64
