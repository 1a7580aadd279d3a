package lang

import (
	"os"
	"os/signal"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/interp"
	"gojava/internal/natives/native"
	"gojava/internal/throw"
)

// A handler is what Signal.handle0 takes and returns.
type handler int64

const (
	refused handler = iota - 1
	defaultAction
	ignored
	javaHandler
)

type signals struct {
	mu       sync.Mutex
	handlers map[syscall.Signal]handler
	arrived  chan os.Signal
}

func (l *lang) signalTables() []native.Table {
	methods := func(class, find string) native.Table {
		return native.Table{Class: class, Methods: []native.Method{
			{Method: find + "(Ljava/lang/String;)I", Func: findSignal},
			{Method: "handle0(IJ)J", Func: func(t *interp.Thread, a interp.Args) (heap.Value, error) {
				return heap.Long(int64(l.handleSignal(t, class, syscall.Signal(a[0].Int()), handler(a[1].Long())))), nil
			}},
			{Method: "raise0(I)V", Func: raiseSignal},
		}}
	}
	return []native.Table{methods("sun/misc/Signal", "findSignal"), methods("jdk/internal/misc/Signal", "findSignal0")}
}

func findSignal(t *interp.Thread, a interp.Args) (heap.Value, error) {
	if a[0].Ref() == heap.Null {
		return heap.Void, native.NullPointer()
	}
	if number := unix.SignalNum("SIG" + t.GoString(a[0].Ref())); number != 0 {
		return heap.Int(int32(number)), nil
	}
	return heap.Int(-1), nil
}

func raiseSignal(_ *interp.Thread, a interp.Args) (heap.Value, error) {
	if err := unix.Kill(os.Getpid(), syscall.Signal(a[0].Int())); err != nil {
		return heap.Void, throw.New(throw.IllegalArgumentException, native.Strerror(err))
	}
	return heap.Void, nil
}

// handleSignal sets what a signal does, and returns what it did.
func (l *lang) handleSignal(t *interp.Thread, class string, sig syscall.Signal, h handler) handler {
	s := &l.signals
	s.mu.Lock()
	defer s.mu.Unlock()
	previous, changed := s.handlers[sig]
	switch sig {
	case unix.SIGFPE, unix.SIGILL, unix.SIGSEGV, unix.SIGBUS, unix.SIGQUIT, unix.SIGURG, unix.SIGKILL, unix.SIGSTOP:
		return refused
	case unix.SIGHUP, unix.SIGINT, unix.SIGTERM:
		if !changed && signal.Ignored(sig) {
			return ignored // As under nohup: the program must stay deaf to it.
		}
	}
	if s.handlers == nil {
		s.handlers, s.arrived = map[syscall.Signal]handler{}, make(chan os.Signal, 16)
		go l.dispatchSignals(t.Machine, class)
	}
	switch s.handlers[sig] = h; h {
	case defaultAction:
		signal.Reset(sig)
	case ignored:
		signal.Ignore(sig)
	default:
		signal.Notify(s.arrived, sig)
	}
	return previous
}

// dispatchSignals hands signals to the library, on a thread that is made when the first arrives.
func (l *lang) dispatchSignals(machine *interp.Machine, class string) {
	sig := <-l.signals.arrived
	t, err := machine.NewThread(0)
	if err != nil {
		machine.Warn("gojava: cannot handle signals: " + err.Error() + "\n")
		return
	}
	t.Guard(func() {
		t.Enter()
		err := t.Attach(machine.SystemGroup, "Signal Dispatcher", true)
		for mark := t.Mark(); ; t.ReleaseTo(mark) {
			if err == nil {
				_, err = t.CallStatic(class, "dispatch(I)V", heap.Int(int32(sig.(syscall.Signal))))
			}
			if err != nil {
				machine.Warn("gojava: " + err.Error() + " occurred dispatching signal " + unix.SignalName(sig.(syscall.Signal)) + " to its handler\n")
			}
			t.Blocking(func() { sig, err = <-l.signals.arrived, nil })
		}
	})
}
