// Package baseline compiles the register form to amd64 in one pass.
//
// Compiled code works on the interpreter's own frames, with machine registers as a write-back cache of
// them. The pass keeps a [slot] for each register of the frame: where its value is (a constant, a
// machine register, or the frame), whether the frame is stale, and what has been proved of it. So a move
// or a constant takes no code, a check is made once, and deoptimisation only has to write back the cache.
// An inlined method gets the window that a call would give it, so its arguments are already in place.
//
// With r0 and r1 in the frame at the start:
//
//	instruction            code                         slots afterwards
//	r2 = Const 3                                        r2 is 3, stale
//	r3 = GetI r0, P.x      mov  rbx, [rbp]              r0 in rbx, not null
//	                       test ebx, ebx; jz exit
//	                       mov  esi, [r14+rbx*8+8]      r3 in rsi, stale
//	r3 = MulI r3, r2       imul esi, esi, 3             r2 is dead, and was never stored
//	PutI r3, r0, P.y       mov  [r14+rbx*8+12], esi     no second test of r0
//
// The exit has a frame.State that says "r2 is 3", which is all that the interpreter lacks there.
//
// Instructions are compiled in order. A jump forward records the slots as they are. When its target's
// turn comes, the slots there are the meet of all that arrive, and each edge gets the moves that adapt
// it (merge.go). A jump backward finds its target compiled already, so a loop's slots are fixed at its
// header, from a scan of what the body reads and writes (loop.go).
//
// Whatever is rare is left to the interpreter (exit.go), so each slow path exists once. That includes
// handlers, and instructions that have never run: compiling loads, resolves and allocates nothing.
// What may change later is relied on only through the [assume.Assumer].
package baseline
