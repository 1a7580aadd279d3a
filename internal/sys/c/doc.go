// Package c calls C, and lets C call Go, without cgo. It knows nothing of Java.
//
// Importing purego links the binary to the system's C library and makes Go's threads POSIX threads.
// Its calls go through reflection, so this package has stubs of its own. Under the build tag
// "static" there is no C library, and [Load] fails with [ErrStatic].
//
// # C runs as a coroutine
//
// A [Thread] is a goroutine, locked to its kernel thread, with a second stack for C. To Go's
// scheduler the time on that stack is a system call. A callback does not nest Go inside C: it saves
// C's registers in a [Frame] and switches back, so that the "system call" returns. Go runs the
// handler and switches to C again. So a callback costs as much as a call:
//
//	goroutine's stack               C's stack
//	Invoke(qsort)        ------>    qsort
//	  handler(frame)     <------      callbackEntry: frame
//	    Invoke(strcmp)   <----->        strcmp
//	                     ------>    qsort goes on
//	Invoke returns       <------    qsort returns
//
// A thread that C made is adopted at its first callback. It enters Go once, through the runtime's
// own door and on a small borrowed stack, and its own stack becomes the coroutine. It leaves Go when
// that callback returns, unless the handler has set [Thread.OnExit].
//
// # Signals
//
// Go's pre-emption signal is blocked on a Thread, as it would cut C's system calls short. A fault in
// C arrives as a callback, so the report is written by ordinary Go code on the thread that crashed.
package c
