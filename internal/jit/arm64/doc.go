// Package arm64 is what a compiler needs to know of this processor: the encoding and layout of code, the roles of
// the registers, the shared stubs, and the way from Go to compiled code and back. It uses ARMv8.0 alone, and the
// code is position-independent.
//
// # The stack
//
// A stack has the format that package frame describes. Its control words take 8 bytes each, and the processor's
// SP must be a multiple of 16. So an ordinary register, [StackReg], points to them, while SP and the register for
// Go's g stay as Go left them. Whatever is called pushes the link register first, and that is then free.
//
// # Ordering
//
// The processor may reorder any two accesses to different places, unless the address of one comes from the other.
//
//	volatile load         LDAR
//	volatile store        STLR, DMB ISH
//	atomic update         LDAXR, STLXR, DMB ISH
//	monitor               LDAXR, STLXR
//	store of a reference  STLR
//	stop for Go           DMB ISHST
//	dispatch cache        LDAR of the key     Its other fields are written first.
//	card                  a plain store       Cards are read only while the world is stopped.
//	new code              [Publish]
//
// Every store of a reference releases, so a thread that loads it sees the object's header and final fields
// (JLS §17.5). No allocation or constructor then needs a fence of its own, wherever the optimiser has moved its
// stores. The interpreter's stores do not release, which is why compiled code has a fence as it stops.
package arm64
