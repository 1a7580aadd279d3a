package watch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"gojava/internal/classfile"
	"gojava/internal/explain/advice"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// A failure is an error of class loading, caught or not.
type failure struct {
	err         *throw.Exception
	fault       *trace.Fault // Nil for a loader's refusal that the VM knows nothing about.
	class       string
	step        string     // The class whose loading or linking it stopped, if that is another.
	kind        trace.Kind // Of the event that first told of it.
	loader      *trace.Loader
	cause       trace.Cause
	thread      string
	first       time.Time
	count       int
	began, last int // When it first and last happened, counted in failures.
	isJDKs      func() bool
	asker       trace.Party
	context     *trace.Loader // Of its thread.

	// See [failure.fate].
	probe            string
	logged, uncaught bool
	rethrownAs       throw.Class
	told             bool // Whether --explain has printed it.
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
	f := &failure{kind: e.Kind, err: e.Err, fault: e.Fault, class: e.Class, loader: e.Loader, cause: e.Cause, thread: e.Thread, first: e.Time, isJDKs: isJDKs}
	f.asker, f.context = e.Asker, e.Context
	key := failureKey{subject: e.Class, loader: e.Loader.Name, initializer: e.Kind == trace.InitDone}
	switch {
	case e.Declined(), e.Err != nil && e.Err.Class == throw.OutOfMemoryError && e.Kind != trace.InitDone: // The class is not at fault.
		return
	case e.Kind == trace.Miss && (e.Err == nil || e.Err.Class == throw.ClassNotFoundException):
		f.fault = &trace.Fault{Problem: trace.NotFound, Class: trace.Party{Name: e.Class, Loader: e.Loader}}
	case e.Kind.Ends() && f.fault != nil && f.fault.Class.Name != e.Class && f.fault.User.Name == e.Class:
		f.class, f.step = f.fault.Class.Name, e.Class
		key.subject, key.loader = f.class, f.fault.Class.Loader.Name
	case e.Kind != trace.Miss && f.fault == nil, e.Kind.Ends() && f.fault.Class.Name != e.Class:
		return // It only passes on the failure of another class.
	}
	if f.is(trace.NotFound) { // The miss and the NoClassDefFoundError that follows are one failure.
		f.err = cmp.Or(f.err, throw.New(throw.ClassNotFoundException, e.Class))
	} else {
		key.class, key.message = f.err.Class, f.err.Message
	}
	fs.clock++
	if known := fs.byKey[key]; known != nil {
		// One failure is told of as a miss, as a step that ends, and as an error that is thrown.
		if e.Kind == known.kind {
			known.count++
		} else if f.is(trace.NotFound) && e.Kind != trace.Miss {
			known.err, known.fault, known.step = f.err, f.fault, cmp.Or(known.step, f.step)
			known.probe = "" // Code was compiled against it.
		}
		known.last = fs.clock
		return
	}
	if len(fs.list) == mostFailures {
		fs.forgetOldest()
	}
	if fs.byKey == nil {
		fs.byKey = map[failureKey]*failure{}
	}
	f.count, f.began, f.last = 1, fs.clock, fs.clock
	f.probe = probeOf(e)
	fs.byKey[key] = f
	fs.list = append(fs.list, f)
}

func (f *failure) is(problem trace.Problem) bool { return f.fault != nil && f.fault.Problem == problem }

// forgetOldest drops half the failures. Those of initialisers go last, since they explain each later
// "Could not initialize class".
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

func same(a, b *throw.Exception) bool { return a.Class == b.Class && a.Message == b.Message }

// behind returns the failure that an exception stands for, or nil.
func (fs *failures) behind(e *throw.Exception) *failure {
	return fs.widest(fs.latest(func(f *failure) bool { return f.threw(e) }))
}

// widest returns, of the attempts that one caller made to load a class by name, the one whose loader sees the
// most. JAXP, for one, asks the context loader and then the bootstrap loader. The failure may be nil.
func (fs *failures) widest(f *failure) *failure {
	if f == nil || !f.isByName() {
		return f
	}
	for _, other := range fs.list {
		if other.class == f.class && other.isByName() && other.thread == f.thread && other.cause.Class == f.cause.Class && other.loader.Descends(f.loader) {
			f = other
		}
	}
	return f
}

// unwrapped returns the failure of an initialiser whose exception is seen without its
// ExceptionInInitializerError, as Tomcat logs it, or nil.
func (fs *failures) unwrapped(thrown *trace.Thrown) *failure {
	return fs.latest(func(f *failure) bool {
		isOwn := func(e *throw.Exception) bool { return same(f.err, e) }
		isInitializer := func(frame trace.Frame) bool { return frame.Class == f.class && frame.Method == classfile.ClassInit }
		return f.is(trace.InitThrew) && slices.ContainsFunc(thrown.Chain, isOwn) && slices.ContainsFunc(thrown.Frames(), isInitializer)
	})
}

func (f *failure) threw(e *throw.Exception) bool {
	if f.is(trace.NotFound) && (e.Class == throw.ClassNotFoundException || e.Class == throw.NoClassDefFoundError) {
		return f.class == strings.ReplaceAll(e.Message, "/", ".") || f.err.Message == e.Message
	}
	return !f.is(trace.InitThrew) && same(f.err, e)
}

// culprit returns the outermost exception of a chain that class loading is to blame for, and the failure.
func (fs *failures) culprit(chain []*throw.Exception) (*failure, throw.Class) {
	for i, e := range chain {
		f := fs.behind(e)
		if f == nil && e.Class == throw.ExceptionInInitializerError && i+1 < len(chain) {
			f = fs.latest(func(f *failure) bool { return f.is(trace.InitThrew) && same(f.err, chain[i+1]) })
			if slices.ContainsFunc(chain[i+1:], func(e *throw.Exception) bool { return fs.behind(e) != nil }) {
				continue // The initialiser failed for a linkage error further down the chain, so explain that.
			}
		}
		if f == nil && e.Class == throw.ClassNotFoundException && strings.Contains(e.Message, "/") && !strings.Contains(e.Message, " ") {
			// Class.forName refuses a name with slashes before it asks a loader, so no event told of it.
			f = &failure{err: e, fault: &trace.Fault{Problem: trace.NotFound, Class: trace.Party{Name: e.Message}}}
		}
		if f != nil {
			return f, e.Class
		}
	}
	return nil, ""
}

// mostExplained is how many caught failures get an explanation, each of which searches the paths.
const mostExplained = 200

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
		pkg := classfile.PackageOfBinary(f.class)
		if sealing, ok := a.Sealing(pkg, f.loader); ok && strings.Contains(f.err.Message, "sealing violation") {
			return sealing
		}
		if signature, ok := a.Signature(f.err.Message, f.class, f.loader); ok && f.err.Class == throw.SecurityException {
			return signature
		}
		return advice.Advice{Reason: fmt.Sprintf("The loader of %s refused it: %s", f.class, trace.FirstLine(f.err.Error()))}
	}
	fault := *f.fault
	fault.ByName, fault.Thread, fault.Context = f.isByName(), f.thread, f.context
	if fault.User.Name == "" && f.asker.Name != "" && f.cause.Reason != trace.MainClass && (f.is(trace.NotFound) || f.is(trace.NotStatic) || f.is(trace.NotInstance)) {
		fault.User = f.asker
	}
	explained, earlier := a.Explain(&fault, f.err), w.failures.before(f)
	switch {
	case f.isByName():
		for _, p := range w.config.Properties {
			if p.Value == f.class {
				explained.Notes = append(explained.Notes, fmt.Sprintf("The option -D%s names it.", p.Name))
			}
		}
	case !f.is(trace.InitThrew):
	case earlier != nil && (earlier.is(trace.InitThrew) || earlier.is(trace.InitFailedEarlier)):
		explained.Reason, explained.Notes = fmt.Sprintf("%s could not be initialised, because that needs %s.", f.class, earlier.class), nil
	default:
		explained.Notes = append(explained.Notes, fmt.Sprintf("It ran on thread %q, set off by: %s.", f.thread, f.cause))
	}
	if earlier != nil {
		root := w.explain(earlier)
		explained.Notes, explained.Fix = slices.Concat(explained.Notes, []string{root.Reason}, root.Notes), cmp.Or(root.Fix, explained.Fix)
	}
	return explained
}

// before returns the failure that led to that of an initialisation, or nil. It always began
// earlier, so following these comes to an end.
func (fs *failures) before(f *failure) *failure {
	cause, _ := errors.AsType[*throw.Exception](f.err.Cause)
	return fs.latest(func(first *failure) bool {
		switch {
		case first.began >= f.began:
			return false
		case f.is(trace.InitFailedEarlier):
			return first.is(trace.InitThrew) && first.class == f.class && first.loader.Name == f.loader.Name
		case f.is(trace.InitThrew) && f.err.Class == throw.ExceptionInInitializerError:
			return first.is(trace.InitThrew) && first.thread == f.thread
		}
		return f.is(trace.InitThrew) && (first.threw(f.err) || cause != nil && first.threw(cause))
	})
}
