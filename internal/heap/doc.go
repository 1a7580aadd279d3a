// Package heap holds Java's objects, in one mapped region outside Go's heap, and collects them.
// It knows shapes, not classes: a [Shape] gives only an object's size and where its references are.
//
// # Layout
//
// A [Ref] is a compressed pointer: 32 bits, which count units of 8 bytes from the base of the region.
//
//	shapes, marks and cards | null | blocks -->          <-- large objects
//	                        ^ base
//
// Objects never move. A small one takes a cell in a block of 64 KiB, whose cells all have one size
// class; a large one takes whole pages. Each thread allocates by bumping a pointer through a [Span] of
// free cells of its own. The first block is unreadable, so that following null faults.
//
// # Collection
//
// The collector is a generational mark-sweep with sticky mark bits. The bitmap has a bit for every
// possible Ref, and the marks stay set between collections, so a marked object is an old one. A minor
// collection marks from the roots, and stops at anything old. A full collection clears the marks
// first. Sweeping is lazy: a cell that is neither marked nor handed out since the last collection is
// free, and the allocator finds it in the bitmap (refill.go).
//
// A minor collection would miss a young object that only an old one refers to. So the write barrier,
// after each store of a reference, dirties the card for those 128 bytes, and the old objects on dirty
// cards count as roots (cards.go). A store into a young object needs no barrier.
//
// # An example
//
// A root refers to A, which has survived a collection. The program allocates B and C, stores B in a
// field of A, and drops C. Capitals are marked:
//
//	before          A  b  c    the card of A is dirty
//	minor           A  B  .    A is scanned for its card, and leads to B; the cell of C is free
//	root cleared    A  B  .
//	minor           A  B  .    old garbage stays
//	full            .  .  .
//
// A marking is shared among a crew of threads once it proves long (crew.go). The full marking of a large
// heap is a cycle, which runs beside the program, between minor collections (cycle.go).
//
// The budget (budget.go) decides when to collect, how hard, and when to give up. It also limits the
// memory that free cells may keep: beyond that, free pages go back to the system (footprint.go), and
// size classes share blocks (mixed.go).
//
// # Rules for callers
//
// A collection runs with the world stopped. Only a thread in Java state may touch objects or
// allocate, and any Ref that it holds across an allocation or a safepoint must be a root. A cycle's
// markers read old objects at any time, so the shape and length of an object never change. A store into
// an old object needs its barrier even if the value is known to be old.
package heap
