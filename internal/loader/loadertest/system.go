// Package loadertest loads classes in tests that have no JDK. The classes are assembled from one-line
// declarations, the library is a tiny java.lang, and what would be Java code is Go.
package loadertest

import (
	"errors"
	"maps"
	"testing"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/jdk"
	"gojava/internal/loader"
	"gojava/internal/object"
	"gojava/internal/thread"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// A System is a heap and its class loading, with no thread and no class yet.
type System struct {
	*loader.System
	Registry *thread.Registry
	Unloaded []*class.Class
	// MoreRoots, if set, reports roots besides those of the classes and threads.
	MoreRoots func(visit func(heap.Ref))
}

// NewSystem returns a system whose bootstrap loader has the [Library] and some more classes. It verifies all others.
func NewSystem(t testing.TB, release jdk.Release, boot ...string) *System {
	t.Helper()
	s := &System{Registry: thread.NewRegistry()}
	h, err := heap.New(heap.Options{Max: 8 << 20, Hooks: hooks{s}, World: s.Registry})
	Must(t, err)
	s.Registry.Attach(h)
	files := Library(t, release)
	maps.Copy(files, FilesOf(t, boot...))
	s.System, err = loader.New(h, files, loader.Options{Options: class.Options{Release: release}, VerifyRest: true})
	Must(t, err)
	return s
}

// PathLoader returns an application loader, below the bootstrap loader, that finds some declared classes.
func (s *System) PathLoader(t testing.TB, declarations ...string) *class.Loader {
	t.Helper()
	return s.Classes.NewPathLoader(trace.AppLoader, s.Classes.Boot, FilesOf(t, declarations...))
}

type hooks struct{ *System }

func (h hooks) Roots(visit func(heap.Ref)) {
	h.Classes.Roots(visit)
	if h.MoreRoots != nil {
		h.MoreRoots(visit)
	}
}

func (h hooks) Sweep(live func(heap.Ref) bool, full bool) {
	h.Unloaded = append(h.Unloaded, h.System.Sweep(live, full)...)
}

func (hooks) Pending([]heap.Ref) {}

// Must ends the test if there is an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Outcome returns the simple name of the class of a Java exception, or "ok" for nil.
func Outcome(err error) string {
	if err == nil {
		return "ok"
	}
	if thrown := object.AsThrown(err); thrown != nil {
		err = thrown.Describe()
	}
	if e, ok := errors.AsType[*throw.Exception](err); ok {
		return string(e.Class[len("java/lang/"):])
	}
	return err.Error()
}
