package sys

import (
	"os"
	"os/signal"
	"runtime"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// A Signal is a signal's number.
type Signal = syscall.Signal

const (
	firstRealTime Signal = 32
	lastSignal    Signal = 64
)

// Go's handler keeps SIGURG for pre-emption and SIGPROF for its profiler. To catch one of them, the
// assembly routine at relayHandler is put in front. It adds relayOffset to the number, which gives
// that of a real-time signal, unless the signal was sent to one thread, as pre-emption is.
const (
	relayOffset  = 30
	sentToThread = -6 // SI_TKILL
)

var relayHandler uintptr // The assembly files give it its value.

// SignalNamed returns the signal with a name such as "INT" or "SIGINT".
func SignalNamed(name string) (sig Signal, known bool) {
	name = "SIG" + strings.TrimPrefix(name, "SIG")
	switch name {
	case "SIGCLD":
		return unix.SIGCLD, true
	case "SIGPOLL":
		return unix.SIGPOLL, true
	}
	sig = unix.SignalNum(name)
	return sig, sig != 0
}

// SignalName returns a name such as "SIGINT".
func SignalName(sig Signal) string { return unix.SignalName(sig) }

// Raise sends a signal to this process.
func Raise(sig Signal) error { return unix.Kill(os.Getpid(), sig) }

// Abort ends the process by SIGABRT, as abort(3) does. The signal goes to the caller's own kernel
// thread, since another might not act on it before the exit below.
func Abort() {
	runtime.LockOSThread()
	setAction(unix.SIGABRT, sigaction{handler: defaultHandler})
	var abort unix.Sigset_t
	abort.Val[0] = 1 << (unix.SIGABRT - 1)
	changeMask(unix.SIG_UNBLOCK, &abort, nil)
	_ = unix.Tgkill(os.Getpid(), unix.Gettid(), unix.SIGABRT)
	os.Exit(128 + int(unix.SIGABRT)) // The first process of a container survives its own signals.
}

// An Action is what a signal does. The zero value is the kernel's default action.
type Action struct {
	Ignored bool         // Child processes inherit this, and not a handler.
	Handler func(Signal) // Runs on a goroutine of its own.
}

// Signals are the actions of the process's signals. A process may have only one.
type Signals struct {
	caught  sigaction // With Go's handler.
	arrived chan os.Signal

	mu      sync.Mutex
	actions [lastSignal + 1]Action
	untried signalSet // Those whose inherited action is in force, and not yet known.
}

// NewSignals gives the signals the actions that the process was started with, except those in
// keep, which stay Go's until they are Set.
func NewSignals(keep ...Signal) *Signals {
	s := &Signals{caught: actionOf(unix.SIGURG), arrived: make(chan os.Signal, 64)}
	// The C library reserves three real-time signals.
	kept := faults | signalSet(1<<(unix.SIGKILL-1)|1<<(unix.SIGSTOP-1)|0b111<<(firstRealTime-1)|1<<(WakeSignal-1))
	for _, sig := range keep {
		kept |= 1 << (sig - 1)
	}
	for sig := Signal(1); sig <= lastSignal; sig++ {
		if !kept.has(sig) {
			s.inherit(sig)
		}
	}
	go s.dispatch()
	return s
}

// Action returns what a signal does.
func (s *Signals) Action(sig Signal) Action {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.settle(sig)
	return s.actions[sig]
}

// Set changes what a signal does. It must be one that can be caught. The action of a fault such as
// SIGBUS is only for one that a process sends, and can only be a handler or nothing.
func (s *Signals) Set(sig Signal, action Action) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.set(sig, action)
}

func (s *Signals) set(sig Signal, action Action) {
	s.actions[sig] = action
	s.untried &^= 1 << (sig - 1)
	switch caught := action.Handler != nil; {
	case faults.has(sig):
		if caught {
			signal.Notify(s.arrived, sig)
		}
	case caught && (sig == unix.SIGURG || sig == unix.SIGPROF):
		signal.Notify(s.arrived, sig+relayOffset)
		relayed := s.caught
		relayed.handler = relayHandler
		setAction(sig, relayed)
	case caught:
		signal.Notify(s.arrived, sig)
		setAction(sig, s.caught) // Go may believe that its handler is still there.
	case sig == unix.SIGURG:
		// Go's handler must stay, and the default action is to ignore the signal too.
	case action.Ignored:
		signal.Ignore(sig) // Otherwise Go would reset it in child processes.
		setAction(sig, sigaction{handler: ignoringHandler})
	default:
		setAction(sig, sigaction{handler: defaultHandler})
	}
}

func (s *Signals) dispatch() {
	for arrived := range s.arrived {
		sig := arrived.(Signal)
		if sig == unix.SIGURG+relayOffset || sig == unix.SIGPROF+relayOffset {
			sig -= relayOffset
		}
		if handler := s.Action(sig).Handler; handler != nil {
			go handler(sig)
		}
	}
}
