package c

import "unsafe"

// A Direct lets machine code on amd64 call C without Go. The goroutine must be in a system call, in the
// sense of Go's scheduler. For each call the code:
//
//   - puts Thread in RBX, and runs on Stack;
//   - stores at ExitOffset in the Thread the address of a word, which has the address of its exit;
//   - calls the function, and then clears ExitOffset.
//
// If C calls back or crashes, control comes to the exit, with the token in RBP. The code must get back to
// Go, which calls [Thread.Finish]. When the function then returns, the token is gone from TokenOffset in
// the Thread, and the code must jump to Return with C's results. It may do that in any case, to have Go finish.
type Direct struct {
	Thread Pointer
	Stack  Pointer // It is aligned for a call.
	Errno  Pointer
	Return Pointer
}

// Offsets in a Thread.
const (
	ExitOffset  = int32(unsafe.Offsetof(Thread{}.goSP))
	TokenOffset = int32(unsafe.Offsetof(Thread{}.goFP))
)

// Direct returns what machine code needs. It is valid until t is next used.
func (t *Thread) Direct(token unsafe.Pointer) Direct {
	t.goFP = uintptr(token)
	return Direct{Thread: Pointer(unsafe.Pointer(t)), Stack: t.sp &^ 15, Errno: t.errnoAt, Return: returnEntry}
}

// Finish is the rest of Invoke, for a call that machine code has begun.
func (t *Thread) Finish() {
	free := t.sp
	for ; t.callback != 0; t.run() {
		t.serve(t.callback)
	}
	t.sp = free
}
