// Package thread holds what Java's threads need apart from frames: safepoints, stacks, monitors,
// parking and interrupts. Each Java thread is one goroutine.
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
// Most locks are never contended, so a lock starts thin: the object's lock word holds the owner's
// LockID and a recursion count, and changes by compare-and-swap (lock.go). Contention, Object.wait or
// a count that overflows inflates it: the word then names a monitor, which has an entry queue and a
// wait set (monitor.go). The last thread to leave deflates it. With A's LockID 0x100:
//
//	                    lock word
//	A locks             0x00000100
//	A locks again       0x00000101
//	B spins, inflates   0x80000000   monitor 0: A owns it twice, B is queued
//	A unlocks twice     0x80000000   B is woken, and takes it
//	B unlocks           0            the monitor is free for another object
//
// # Blocking
//
// Entering a monitor, wait, sleep and park all block on the thread's one channel, wake. A token on it
// means only "look again", so each waits in a loop on its own condition, and a stray token is harmless.
package thread
