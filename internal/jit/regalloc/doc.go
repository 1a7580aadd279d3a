// Package regalloc gives each value of a lowered function a place at each of its uses, for any processor.
//
// It goes through the blocks in order and knows what each register holds. A value is loaded when an instruction
// needs it. When no register is free, the one whose next use is farthest away is taken (Belady's rule), and
// uses in cold blocks and in states do not count. A call takes all registers.
//
// Whether a value is in its spill slot is known for each path, so it is stored only where it leaves a register.
// A call on a rare path therefore costs the usual path nothing:
//
//	v1 = Add            in r8
//	If rare             v1 is in r8 at the merge, as the likelier predecessor has it
//	    store v1        only here
//	    Call
//	    load v1 to r8   on the edge
//	use v1
//
// A merge takes the places that its likeliest predecessor has, and the other edges get moves. The header of
// a loop chooses afresh: what the loop uses soonest gets a register, and the rest is stored before it (Braun and Hack 2009).
//
// Slots are the registers of the method's window, and two values share one if their lives do not overlap.
package regalloc
