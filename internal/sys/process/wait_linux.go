package process

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"gojava/internal/sys"
)

// childInfo is the siginfo_t of SIGCHLD, whose members unix.Siginfo does not name.
type childInfo struct {
	signal, errno, code, _ int32
	pid, uid, status       int32
}

// Wait returns the exit status of a child, which as in a shell is 128 plus any signal that killed it.
// Unless it is reaped, the child can be awaited again.
func Wait(pid int, reap bool) (int32, error) {
	const exited = 1 // CLD_EXITED
	options := unix.WEXITED
	if !reap {
		options |= unix.WNOWAIT
	}
	var info unix.Siginfo
	if err := sys.Retry(func() error { return unix.Waitid(unix.P_PID, pid, &info, options, nil) }); err != nil {
		return 0, err
	}
	child := (*childInfo)(unsafe.Pointer(&info))
	if child.code != exited {
		return 128 + child.status, nil
	}
	return child.status, nil
}

// Terminate asks a process to end, or ends it, and reports whether it could be signalled.
func Terminate(pid int, forcibly bool) bool {
	if forcibly {
		return unix.Kill(pid, unix.SIGKILL) == nil
	}
	return unix.Kill(pid, unix.SIGTERM) == nil
}
