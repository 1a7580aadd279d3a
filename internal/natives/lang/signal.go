package lang

import (
	"sync"
	"syscall"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/sys"
	"gojava/internal/throw"
)

// A handler is what Signal.handle0 takes and returns.
type handler int64

const (
	refused handler = iota - 1
	defaultAction
	ignored
	javaHandler
	vmHandler // Under HotSpot, the address of a function. The library wraps it in a NativeSignalHandler.
)

type signals struct {
	mu       sync.Mutex
	handlers map[sys.Signal]handler    // Those that the program has set.
	original map[sys.Signal]sys.Action // What they replaced at first.
	arrived  chan sys.Signal
}

func (l *lang) signalTables() []native.Table {
	methods := func(className, find string) []native.Method {
		return []native.Method{
			{Method: find + "(Ljava/lang/String;)I", Func: findSignal},
			{Method: "handle0(IJ)J", Func: func(t *java.Env, a java.Args) (heap.Value, error) {
				sig, h := sys.Signal(a[0].Int()), handler(a[1].Long())
				return heap.Long(int64(l.handleSignal(className, sig, h))), nil
			}},
			{Method: "raise0(I)V", Func: raiseSignal},
		}
	}
	callOriginal := []native.Method{{Method: "handle0(IJ)V", Func: l.callOriginalHandler}}
	return []native.Table{
		{Class: "sun/misc/Signal", Until: 8, Methods: methods("sun/misc/Signal", "findSignal")},
		{Class: "jdk/internal/misc/Signal", Since: 11, Methods: methods("jdk/internal/misc/Signal", "findSignal0")},
		{Class: "sun/misc/NativeSignalHandler", Until: 8, Methods: callOriginal},
	}
}

func findSignal(t *java.Env, a java.Args) (heap.Value, error) {
	name := a[0].Ref()
	if name == heap.Null {
		return heap.Void, native.NullPointer()
	}
	if sig, known := sys.SignalNamed(t.GoString(name)); known {
		return heap.Int(int32(sig)), nil
	}
	return heap.Int(-1), nil
}

func raiseSignal(_ *java.Env, a java.Args) (heap.Value, error) {
	sig := sys.Signal(a[0].Int())
	if err := sys.Raise(sig); err != nil {
		return heap.Void, throw.New(throw.IllegalArgumentException, sys.Strerror(err))
	}
	return heap.Void, nil
}

// isReserved reports whether HotSpot refuses to let a program change a signal.
func (l *lang) isReserved(sig sys.Signal) bool {
	switch sig {
	case syscall.SIGFPE, syscall.SIGILL, syscall.SIGSEGV, syscall.SIGQUIT, syscall.SIGKILL, syscall.SIGSTOP:
		return true
	case syscall.SIGUSR1:
		return l.Release.ReservesSIGUSR1()
	}
	return isShutdownSignal(sig) && l.ReduceSignalUsage
}

func isShutdownSignal(sig sys.Signal) bool {
	return sig == syscall.SIGHUP || sig == syscall.SIGINT || sig == syscall.SIGTERM
}

// handleSignal sets what a signal does, and returns what it did.
func (l *lang) handleSignal(className string, sig sys.Signal, h handler) handler {
	if l.isReserved(sig) {
		return refused
	}
	s := &l.signals
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.handlers == nil {
		s.handlers = map[sys.Signal]handler{}
		s.original = map[sys.Signal]sys.Action{}
		s.arrived = make(chan sys.Signal)
		go l.dispatchSignals(className)
	}
	current := l.Signals.Action(sig)
	if current.Ignored && isShutdownSignal(sig) {
		return ignored // As under nohup: the program must stay deaf to it.
	}
	if _, changed := s.handlers[sig]; !changed {
		s.original[sig] = current
		s.handlers[sig] = vmHandler
	}
	previous := s.handlers[sig]
	if current.Ignored {
		previous = ignored
	} else if current.Handler == nil {
		previous = defaultAction
	}

	s.handlers[sig] = h
	switch h {
	case defaultAction, ignored:
		l.Signals.Set(sig, sys.Action{Ignored: h == ignored})
	case javaHandler:
		l.Signals.Set(sig, sys.Action{Handler: func(sig sys.Signal) { s.arrived <- sig }})
	default:
		l.Signals.Set(sig, s.original[sig])
	}
	return previous
}

// callOriginalHandler serves a Java handler that passes a signal on to the one that it replaced.
func (l *lang) callOriginalHandler(_ *java.Env, a java.Args) (heap.Value, error) {
	sig := sys.Signal(a[0].Int())
	s := &l.signals
	s.mu.Lock()
	original := s.original[sig].Handler
	s.mu.Unlock()
	if original != nil {
		original(sig)
	}
	return heap.Void, nil
}

// dispatchSignals hands signals to the library, on a thread that is made when the first arrives.
func (l *lang) dispatchSignals(className string) {
	sig := <-l.signals.arrived
	t, err := l.Threads.New(0)
	for err != nil {
		l.warnUndelivered(sig, err)
		sig = <-l.signals.arrived
		t, err = l.Threads.New(0)
	}
	t.Guard(func() {
		t.Enter()
		err := t.Attach(l.Threads.SystemGroup, "Signal Dispatcher", true)
		for mark := t.Mark(); ; t.ReleaseTo(mark) {
			if err == nil {
				_, err = t.CallStatic(className, "dispatch(I)V", heap.Int(int32(sig)))
			}
			if err != nil {
				l.warnUndelivered(sig, err)
			}
			t.Blocking(func() { sig = <-l.signals.arrived })
			err = nil
		}
	})
}

func (l *lang) warnUndelivered(sig sys.Signal, err error) {
	l.Threads.Supervisor.Warn("gojava: " + err.Error() + " occurred dispatching signal " + sys.SignalName(sig) + " to its handler\n")
}
