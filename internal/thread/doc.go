// Package thread holds what Java's threads need apart from frames: safepoints, stacks, monitors,
// parking and interrupts. A platform thread is one goroutine, and a virtual thread has one while it is mounted.
//
// Unless its comment says otherwise, a method of [Thread] is for that thread's own goroutine.
//
// # Safepoints
//
// A thread is in Java state, where it may touch the heap and must poll, or outside it, where the
// collector need not wait for it. To stop the world, a thread raises a flag, and waits until no other
// is in Java state. Here A collects while B computes and C reads from a socket:
//
//	A                     B                      C
//	raises the flag       running                in Blocking: not waited for
//	waits for B           Poll sees the flag,
//	                      and leaves Java state
//	collects              waits                  the read returns; sees the flag, and waits
//	lowers the flag       goes on                goes on
//
// Every method that can block leaves Java state while it does, so the caller's references must be
// roots. A thread's state and the monitors change only in Java state, so they hold still while the
// world is stopped.
//
// # Monitors
//
// An object's lock word holds the owner's LockID and a recursion count, and changes by compare-and-swap
// (lock.go). The threads that want the lock, or wait on the object, are in a monitor, which is found in a
// table by the object's address (monitor.go). A flag in the word tells the owner to look there as it leaves.
// With A's LockID 0x100 and B's 0x200:
//
//	                    lock word
//	A locks             0x00000100
//	A locks again       0x00000101
//	B spins, queues     0x80000101
//	A unlocks twice     0            B is signalled
//	A locks, unlocks    0            without a look at the table, although B is still queued
//	B runs, and locks   0x00000200   the monitor is empty, and goes
//
// # Blocking
//
// Entering a monitor, wait, sleep, park and waits for sockets all block on the thread's one wake word
// (wake.go). A signal means only "look again", so each waits in a loop on its own condition, and a stray signal
// is harmless. Timeouts are signals too (alarm.go).
//
// # Virtual threads
//
// A virtual thread is mounted while it has a worker, which is a goroutine, and a carrier, which is a stack and
// an allocator (virtual.go, carrier.go). When too many wait mounted, a wait fails with [ErrUnmounting]:
//
//	worker 1    Park sets the state and the alarm, finds no room among the residents, and fails
//	            the interpreter returns to Body.Run, copies its frames away, and calls Unmount
//	another     Unpark finds the wake word unmounted, and queues the thread for a worker
//	worker 2    Body.Run calls Enter, copies the frames to the new stack, and calls Park again
//	            Park skips its first half, finds the permit, and returns
package thread
