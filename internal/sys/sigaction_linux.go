package sys

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// WakeSignal ends a blocked system call. It is SIGRTMAX-2, which the JDK's own libraries use for that.
const WakeSignal = Signal(62)

// A signalSet has bit n-1 for signal n.
type signalSet uint64

func (s signalSet) has(sig Signal) bool { return s>>(sig-1)&1 != 0 }

// faults are the signals that the processor raises.
const faults signalSet = 1<<(unix.SIGILL-1) | 1<<(unix.SIGBUS-1) | 1<<(unix.SIGFPE-1) | 1<<(unix.SIGSEGV-1)

// A sigaction is the kernel's structure, which is the same on amd64 and arm64.
type sigaction struct {
	handler, flags, restorer uintptr
	mask                     signalSet
}

// The handlers that are not addresses: SIG_DFL and SIG_IGN.
const defaultHandler, ignoringHandler = 0, 1

func actionOf(sig Signal) (action sigaction) {
	changeAction(sig, nil, &action)
	return action
}

func setAction(sig Signal, action sigaction) { changeAction(sig, &action, nil) }

// changeAction is rt_sigaction(2), which fails only for a signal that cannot be caught.
func changeAction(sig Signal, action, old *sigaction) {
	_, _, errno := unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(sig),
		uintptr(unsafe.Pointer(action)), uintptr(unsafe.Pointer(old)), unsafe.Sizeof(signalSet(0)), 0, 0)
	if errno != 0 {
		panic("sys: rt_sigaction: " + errno.Error())
	}
}

// ArmWakeSignal makes WakeSignal end a system call with EINTR. Go's handler drops the signal, but
// asks for the call to be restarted.
func ArmWakeSignal() {
	const restart = 0x10000000 // SA_RESTART
	action := actionOf(WakeSignal)
	action.flags &^= restart
	setAction(WakeSignal, action)
}

// Undisturbed runs call with every signal but WakeSignal and the faults held back from its kernel
// thread. It is for the system calls that a caught signal cuts short without EINTR, so that no
// retry mends them: a write that has begun, a long read from a device, a close that lingers.
//
// Under java such signals go to an idle thread. Here any thread may get them, and Go's own
// pre-emption signal may arrive just after the call has begun.
func Undisturbed(call func()) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var held, before unix.Sigset_t
	held.Val[0] = uint64(^(faults | 1<<(WakeSignal-1)))
	changeMask(unix.SIG_BLOCK, &held, &before)
	defer changeMask(unix.SIG_SETMASK, &before, nil)
	call()
}

// changeMask is rt_sigprocmask(2), which fails only for bad arguments.
func changeMask(how int, set, old *unix.Sigset_t) {
	if err := unix.PthreadSigmask(how, set, old); err != nil {
		panic("sys: rt_sigprocmask: " + err.Error())
	}
}

// BlockPreemption holds Go's pre-emption signal back from the caller's kernel thread, to which it must be
// locked. Go can then stop the goroutine only at a function call.
func BlockPreemption() (undo func()) {
	var held, before unix.Sigset_t
	held.Val[0] = 1 << (unix.SIGURG - 1)
	changeMask(unix.SIG_BLOCK, &held, &before)
	return func() {
		if before.Val[0]&held.Val[0] == 0 {
			changeMask(unix.SIG_UNBLOCK, &held, nil)
		}
	}
}

// InterposeHandler puts a handler with C's convention in front of a signal's, whose address it first stores in next.
func InterposeHandler(sig Signal, handler uintptr, next *uintptr) {
	action := actionOf(sig)
	*next = action.handler
	action.handler = handler
	setAction(sig, action)
}

// UseAlternateStack makes every handler run on its thread's alternate stack, if that has one.
func UseAlternateStack() {
	const onStack = 0x08000000 // SA_ONSTACK
	for sig := Signal(1); sig <= lastSignal; sig++ {
		if action := actionOf(sig); action.handler > ignoringHandler && action.flags&onStack == 0 {
			action.flags |= onStack
			setAction(sig, action)
		}
	}
}
