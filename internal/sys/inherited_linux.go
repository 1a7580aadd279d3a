package sys

import (
	"errors"
	"os/signal"
	"runtime"

	"golang.org/x/sys/unix"
)

// Before main, Go replaces the action of nearly every signal, and has no call that tells or restores
// the old one. But when its handler gets a signal that the program has given up with signal.Ignore,
// it acts as the old action would: it drops the signal, or dies of it.
//
// That keeps an ignored signal ignored. To know whether it is, as a child process must inherit that
// and Java code may ask, the signal is tried on a child that shares this process's memory.

// triable are the signals that Java code can name and that end a process without a core dump.
// Before Linux 5.16, a dump ends every process that shares the memory.
const triable signalSet = 1<<(unix.SIGUSR1-1) | 1<<(unix.SIGALRM-1) | 1<<(unix.SIGTERM-1) |
	1<<(unix.SIGVTALRM-1) | 1<<(unix.SIGIO-1) | 1<<(unix.SIGPWR-1)

// inherit gives a signal the action that the process was started with.
func (s *Signals) inherit(sig Signal) {
	switch sig {
	case unix.SIGHUP, unix.SIGINT, unix.SIGCONT, unix.SIGTSTP, unix.SIGTTIN, unix.SIGTTOU:
		s.set(sig, Action{Ignored: actionOf(sig).handler == ignoringHandler}) // Go leaves these ignored.
	case unix.SIGCHLD, unix.SIGURG, unix.SIGWINCH:
		s.set(sig, Action{}) // The default action is to ignore these.
	case unix.SIGTRAP, unix.SIGSTKFLT, unix.SIGPROF, unix.SIGSYS:
		s.set(sig, Action{}) // Go does not give these up, so their old action is lost.
	default:
		signal.Ignore(sig)
		setAction(sig, s.caught)
		s.untried |= triable & (1 << (sig - 1))
	}
}

// settle finds out what a signal inherited, if that is still open, and tells the kernel.
func (s *Signals) settle(sig Signal) {
	if s.untried.has(sig) {
		s.set(sig, Action{Ignored: childSurvives(sig)})
	}
}

// PrepareExec makes a program that is executed from now on inherit the signals that are ignored.
func (s *Signals) PrepareExec() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for sig := Signal(1); sig < firstRealTime; sig++ {
		s.settle(sig)
	}
}

// childSurvives reports false if there can be no child, as signals are seldom ignored.
func childSurvives(sig Signal) bool {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var others, before unix.Sigset_t
	others.Val[0] = ^uint64(1 << (sig - 1))
	changeMask(unix.SIG_SETMASK, &others, &before)
	pid := raiseInChild(sig)
	changeMask(unix.SIG_SETMASK, &before, nil)
	for pid > 0 {
		var status unix.WaitStatus
		if _, err := unix.Wait4(pid, &status, unix.WALL, nil); !errors.Is(err, unix.EINTR) {
			return err == nil && status.Exited() && status.ExitStatus() == 0
		}
	}
	return false
}

// raiseInChild makes a child as vfork(2) does, which sends itself a signal and exits with status 0.
// It returns the child's ID, or a negated errno.
func raiseInChild(sig Signal) int

//nolint:unused // These are for raiseInChild.
const (
	vforkFlags = unix.CLONE_VM | unix.CLONE_VFORK // The child's end raises no SIGCHLD.
	sysClone   = unix.SYS_CLONE
	sysGetpid  = unix.SYS_GETPID
	sysKill    = unix.SYS_KILL
	sysExit    = unix.SYS_EXIT_GROUP
)
