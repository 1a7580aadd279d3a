package exec_test

import (
	"slices"
	"testing"

	"gojava/internal/exec"
	"gojava/internal/heap"
	"gojava/internal/interp/interptest"
	"gojava/internal/java"
	"gojava/internal/loader"
	"gojava/internal/loader/loadertest"
	"gojava/internal/object"
	"gojava/internal/throw"
)

// A fixture starts threads that do nothing until they are told how to end.
type fixture struct {
	*interptest.VM
	threads *exec.Threads
	endings map[bool]chan error // For daemons, and for the others.
	heard   []string            // What the supervisor was told.
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{VM: interptest.New(t), endings: map[bool]chan error{false: make(chan error, 1), true: make(chan error, 1)}}
	f.threads = exec.NewThreads(f.Machine, f, 1<<20)
	files := loadertest.FilesOf(t, "public class java/lang/Thread | name Ljava/lang/String; | daemon Z | threadStatus I | stackSize J | eetop J"+
		" | native run ()V | dispatchUncaughtException (Ljava/lang/Throwable;)V") // The handler throws.
	_, err := f.Define(f.Classes.Boot, loader.Definition{Data: files[object.ThreadClass]})
	loadertest.Must(t, err)
	f.Natives["run"] = func(on *java.Env, _ java.Args) (_ heap.Value, err error) {
		ending := f.endings[on.Fields(on.Self, object.ThreadClass).Bool("daemon")]
		on.Blocking(func() { err = <-ending })
		return heap.Void, err
	}
	return f
}

func (f *fixture) Crashed(_ *java.Env, problem any) { panic(problem) }
func (f *fixture) Warn(message string)              { f.heard = append(f.heard, message) }

func (f *fixture) Uncaught(_ *java.Env, thrown *object.Thrown) {
	f.heard = append(f.heard, thrown.Error())
}

func (f *fixture) start(t *testing.T, daemon bool) heap.Ref {
	ref, err := f.Allocate(f.Classes.Boot.Loaded(object.ThreadClass))
	loadertest.Must(t, err)
	f.Fields(ref, object.ThreadClass).SetBool("daemon", daemon)
	loadertest.Must(t, f.threads.Start(&f.Env, ref))
	return ref
}

func TestOnlyThreadsThatAreNotDaemonsAreAwaited(t *testing.T) {
	f := newFixture(t)
	daemon, user := f.start(t, true), f.start(t, false)
	if all := f.threads.All(); len(all) != 2 || all[0].Self != daemon || all[1] != f.threads.Of(user) {
		t.Errorf("want both threads, oldest first; got %d", len(all))
	}
	if err := f.threads.Start(&f.Env, user); !throw.Is(err, throw.IllegalThreadStateException) {
		t.Errorf("a second start: %v", err)
	}
	f.endings[false] <- nil
	f.threads.AwaitDaemons(&f.Env, 0)
	if got, want := f.threads.Counts(), (exec.Counts{Live: 1, Daemons: 1, Peak: 2, Started: 2}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if f.threads.Of(user) != nil || f.Fields(user, object.ThreadClass).Long("eetop") != 0 || f.Fields(daemon, object.ThreadClass).Long("eetop") == 0 {
		t.Error("want only the daemon alive")
	}
	f.endings[true] <- nil
}

func TestAnUncaughtExceptionIsReportedThoughItsHandlerThrows(t *testing.T) {
	f := newFixture(t)
	f.start(t, false)
	f.endings[false] <- throw.New(throw.InternalError, "failed")
	f.threads.AwaitDaemons(&f.Env, 0)
	want := []string{"\nException: java.lang.NullPointerException thrown from the UncaughtExceptionHandler in thread \"main\"\n", "java.lang.InternalError: failed"}
	if !slices.Equal(f.heard, want) {
		t.Errorf("got %q", f.heard)
	}
}
