package watch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"gojava/internal/explain/advice"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// A failure is an error of class loading, caught or not.
type failure struct {
	err      *throw.Exception
	fault    *trace.Fault // Nil for a loader's refusal that the VM knows nothing about.
	class    string
	loader   *trace.Loader
	cause    trace.Cause
	thread   string
	first    time.Time
	count    int
	last     int // When it last happened, counted in failures.
	isJDKs   func() bool
	uncaught bool
}

// failures holds each failure once. An exception that ends a thread is found here by its class and
// message, so the VM need not keep track of objects.
type failures struct {
	byKey map[failureKey]*failure
	list  []*failure // In the order in which they first happened.
	clock int
}

type failureKey struct {
	class                    throw.Class
	message, subject, loader string
	initializer              bool
}

// mostFailures bounds the memory for a program that probes for classes without end.
const mostFailures = 10_000

// add records an event that has an error or is a miss.
func (fs *failures) add(e *trace.Event, isJDKs func() bool) {
	f := &failure{err: e.Err, fault: e.Fault, class: e.Class, loader: e.Loader, cause: e.Cause, thread: e.Thread, first: e.Time, isJDKs: isJDKs}
	switch {
	case e.Declined():
		return
	case e.Kind == trace.Miss && (e.Err == nil || e.Err.Class == throw.ClassNotFoundException):
		f.fault = &trace.Fault{Problem: trace.NotFound, Class: trace.Party{Name: e.Class, Loader: e.Loader}}
	case e.Kind != trace.Miss && f.fault == nil, e.Kind.Ends() && f.fault.Class.Name != e.Class:
		return // It only passes on the failure of another class.
	}
	key := failureKey{subject: e.Class, loader: e.Loader.Name, initializer: e.Kind == trace.InitDone}
	if f.is(trace.NotFound) { // The miss and the NoClassDefFoundError that follows are one failure.
		f.err = cmp.Or(f.err, throw.New(throw.ClassNotFoundException, e.Class))
	} else {
		key.class, key.message = f.err.Class, f.err.Message
	}
	fs.clock++
	if known := fs.byKey[key]; known != nil {
		if known.last = fs.clock; f.is(trace.NotFound) && e.Kind == trace.Fail {
			known.err, known.fault = f.err, f.fault
		} else if e.Kind != trace.Fail || f.cause.Reason == known.cause.Reason {
			known.count++
		}
		return
	}
	if len(fs.list) == mostFailures {
		fs.forgetOldest()
	}
	if fs.byKey == nil {
		fs.byKey = map[failureKey]*failure{}
	}
	f.count, f.last = 1, fs.clock
	fs.byKey[key], fs.list = f, append(fs.list, f)
}

func (f *failure) is(problem trace.Problem) bool { return f.fault != nil && f.fault.Problem == problem }

// forgetOldest drops half the failures, but keeps what it can of initialisers', which matter for good.
func (fs *failures) forgetOldest() {
	byWorth := slices.SortedFunc(slices.Values(fs.list), func(a, b *failure) int {
		worth := func(f *failure) int {
			if f.is(trace.InitThrew) {
				return f.last + fs.clock
			}
			return f.last
		}
		return cmp.Compare(worth(a), worth(b))
	})
	for _, f := range byWorth[:len(byWorth)/2] {
		f.count = 0
	}
	fs.list = slices.DeleteFunc(fs.list, func(f *failure) bool { return f.count == 0 })
	for key, f := range fs.byKey {
		if f.count == 0 {
			delete(fs.byKey, key)
		}
	}
}

// latest returns the most recent failure that passes a test, or nil.
func (fs *failures) latest(test func(*failure) bool) (found *failure) {
	for _, f := range fs.list {
		if (found == nil || f.last > found.last) && test(f) {
			found = f
		}
	}
	return found
}

// behind returns the failure that an exception stands for, or nil.
func (fs *failures) behind(e *throw.Exception) *failure {
	return fs.latest(func(f *failure) bool {
		if f.is(trace.NotFound) && (e.Class == throw.ClassNotFoundException || e.Class == throw.NoClassDefFoundError) {
			return f.class == strings.ReplaceAll(e.Message, "/", ".") || f.err.Message == e.Message
		}
		return !f.is(trace.InitThrew) && f.err.Class == e.Class && f.err.Message == e.Message
	})
}

// culprit returns the outermost exception of a chain that class loading is to blame for, and the failure.
func (fs *failures) culprit(chain []*throw.Exception) (*failure, throw.Class) {
	for i, e := range chain {
		f := fs.behind(e)
		if f == nil && e.Class == throw.ExceptionInInitializerError && i+1 < len(chain) {
			f = fs.latest(func(f *failure) bool { return f.is(trace.InitThrew) && *f.err == *chain[i+1] })
			if slices.ContainsFunc(chain[i+1:], func(e *throw.Exception) bool { return fs.behind(e) != nil }) {
				continue // What the initialiser met says more.
			}
		}
		if f != nil {
			return f, e.Class
		}
	}
	return nil, ""
}

// mostExplained is how many caught failures get an explanation, each of which searches the paths.
const mostExplained = 200

// explainCaught explains the program's failures that have not ended a thread.
func (w *Watch) explainCaught() {
	caught := slices.DeleteFunc(slices.Clone(w.failures.list), func(f *failure) bool { return f.uncaught || f.isJDKs() })
	for _, f := range caught[:min(len(caught), mostExplained)] {
		w.print(f, "caught "+f.title())
	}
	if more := len(caught) - mostExplained; more > 0 {
		w.heading(fmt.Sprintf("%d more were caught; --trace=miss,fail lists them", more))
	}
}

func (w *Watch) print(f *failure, heading string) {
	w.heading(heading)
	w.explain(f).Print(w.stderr, w.style, "  ")
}

// title names the error, and where it first happened.
func (f *failure) title() string {
	title := simple(f.err.Class)
	if f.is(trace.InitThrew) {
		title = simple(throw.ExceptionInInitializerError)
	}
	if f.cause.Reason == trace.Use && f.cause.Class != "" {
		return title + " at " + f.cause.Site.String()
	}
	return title + " (" + f.cause.String() + ")"
}

func simple(class throw.Class) string {
	return string(class[strings.LastIndexByte(string(class), '/')+1:])
}

// explain returns the advice for a failure, with what the run adds to it.
func (w *Watch) explain(f *failure) advice.Advice {
	a := w.advise()
	if f.fault == nil {
		pkg := f.class[:max(0, strings.LastIndexByte(f.class, '.'))]
		if sealing, ok := a.Sealing(pkg, f.loader); ok && strings.Contains(f.err.Message, "sealing violation") {
			return sealing
		}
		return advice.Advice{Reason: fmt.Sprintf("The loader of %s refused it: %s", f.class, trace.FirstLine(f.err.Error()))}
	}
	explained := a.Explain(f.fault, f.err)
	var earlier *failure
	switch {
	case f.is(trace.InitFailedEarlier):
		earlier = w.failures.latest(func(first *failure) bool {
			return first.is(trace.InitThrew) && first.class == f.class && first.fault.Class.Loader.Name == f.fault.Class.Loader.Name
		})
	case f.is(trace.InitThrew):
		explained.Notes = append(explained.Notes, fmt.Sprintf("That was on thread %q, set off by: %s.", f.thread, f.cause))
		earlier = w.failures.behind(f.err)
	}
	if earlier != nil && (!earlier.is(trace.InitFailedEarlier) || earlier.class != f.class) {
		root := w.explain(earlier)
		explained.Notes, explained.Fix = slices.Concat(explained.Notes, []string{root.Reason}, root.Notes), cmp.Or(root.Fix, explained.Fix)
	}
	return explained
}
