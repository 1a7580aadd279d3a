// Package watch follows a running program, for --trace, --why, --explain and --report.
package watch

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"gojava/internal/config"
	"gojava/internal/explain/advice"
	"gojava/internal/explain/check"
	"gojava/internal/explain/search"
	"gojava/internal/inspect/leak"
	"gojava/internal/output"
	"gojava/internal/trace"
	"gojava/internal/vm"
)

// Explaining says which failures get an explanation.
type Explaining uint8

// The values of --explain.
const (
	Never    Explaining = iota
	Uncaught            // Those that end a thread.
	Logged              // And those that the program logs, when it does.
	All                 // And, at exit, those that the program caught.
)

// Options say what to watch for.
type Options struct {
	Trace     trace.Kinds
	Patterns  trace.Patterns
	TraceJDK  bool
	TraceJSON bool
	TraceFile *output.File // Standard error, if nil.

	Why     []string // Classes and resources, as the user wrote them.
	Explain Explaining
	Leaks   bool // Whether to list the loaders that leak, at exit.
	Report  *output.File
}

// Wanted reports whether there is anything to watch for.
func (o *Options) Wanted() bool {
	return o.Trace != 0 || len(o.Why) > 0 || o.Explain != Never || o.Leaks || o.Report != nil
}

// A Watch is the [vm.Observer] of one run.
type Watch struct {
	options Options
	config  *config.Config
	stderr  io.Writer
	style   trace.Style
	started time.Time

	mu        sync.Mutex // Guards the rest.
	adviser   *advice.Adviser
	sources   map[string]source
	tracer    *trace.Writer
	traceFile *output.Stream
	failures  failures
	refused   []*trace.Thrown // The first few InaccessibleObjectExceptions.
	refusals  []string        // The fixes of those of the module system that have been explained.
	held      []*heldBlock
	lookups   lookups
	libraries []*trace.Event // The native ones that have been loaded.
	snapshot  snapshot
	loaded    func() []trace.Party
	stories   []*story
	recorder  *recorder

	// What --explain has been through.
	explained, hadUncaught bool
	lastSearched           []string
	rethrows               int
	suspected              map[string]bool // By resource.
	loggedFrom             map[string]bool

	leaksWhenFull, leaksAtExit *leak.Report // Nil unless they were looked for.
}

// New returns the observer for a run with this configuration.
func New(options Options, config *config.Config, stderr io.Writer) *Watch {
	w := &Watch{options: options, config: config, stderr: stderr, style: trace.StyleOf(stderr), started: time.Now(), sources: map[string]source{}}
	w.snapshot.watch, w.suspected, w.loggedFrom = w, map[string]bool{}, map[string]bool{}
	if options.Trace != 0 {
		w.startTrace()
	}
	if options.Report != nil {
		w.recorder = newRecorder(w.started)
	}
	for _, name := range options.Why {
		w.stories = append(w.stories, newStory(name))
	}
	return w
}

func (w *Watch) startTrace() {
	o := &w.options
	w.tracer = &trace.Writer{
		Filter: trace.Filter{Kinds: o.Trace, Patterns: o.Patterns}, Out: w.stderr, JSON: o.TraceJSON, Style: w.style, Started: w.started,
		Describe: func(name string) string { return w.source(name).short }, Locate: w.locate,
	}
	if !o.TraceJDK && !slices.ContainsFunc(o.Patterns, hasJDKPrefix) {
		w.tracer.Hide = w.isJDKs
	}
	if o.TraceFile != nil {
		w.traceFile = o.TraceFile.Stream()
		w.tracer.Out = w.traceFile
		w.tracer.Style = trace.Style(w.traceFile.Device() != nil) && trace.StyleOf(w.traceFile.Device())
	}
}

// advise returns the adviser. The paths are opened only now, as most runs never need them.
func (w *Watch) advise() *advice.Adviser {
	if w.adviser == nil {
		path, err := search.New(w.config)
		if err != nil {
			fmt.Fprintln(w.stderr, "gojava:", err)
		}
		w.adviser = &advice.Adviser{Path: path, Run: &w.snapshot, Breaks: check.NewTrial(w.config).Breaks}
		w.adviser.LibraryPath = vm.LibraryPath(w.config)
	}
	return w.adviser
}

// enter begins a call from the VM that may ask what is loaded, and returns the function that ends it.
func (w *Watch) enter() (leave func()) {
	w.mu.Lock()
	return func() {
		w.snapshot = snapshot{watch: w}
		w.mu.Unlock()
	}
}

// Unheard implements [vm.Observer].
func (w *Watch) Unheard() trace.Kinds {
	heard := w.options.Trace | trace.KindsOf(trace.Miss, trace.Fail)
	if w.options.Explain != Never {
		heard |= trace.KindsOf(trace.Resource, trace.Library)
	}
	if len(w.stories) > 0 || w.recorder != nil {
		return 0
	}
	if w.tracer != nil && !w.tracer.JSON {
		heard |= trace.KindsOf(trace.Loading, trace.Linking, trace.Init) // They give the tree its shape.
	}
	return ^heard
}

// Event implements [vm.Observer].
func (w *Watch) Event(e *trace.Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.tracer != nil {
		w.tracer.Event(e)
	}
	if e.Kind == trace.Library {
		w.libraries = append(w.libraries, e)
		return
	}
	if e.Kind == trace.Resource {
		w.noteLookup(e)
		return
	}
	if e.Err != nil || e.Kind == trace.Miss {
		w.failures.add(e, func() bool { return w.isJDKs(e) })
	}
	for _, s := range w.stories {
		s.add(e)
	}
	if w.recorder != nil {
		w.recorder.add(e)
	}
}

// Start implements [vm.Observer].
func (w *Watch) Start(loaded func() []trace.Party) { w.loaded = loaded }

// Halt implements [vm.Observer].
func (w *Watch) Halt(status int) {
	defer w.enter()()
	w.flush()
	if w.traceFile != nil {
		w.complain(w.traceFile.Close())
	}
	if w.options.Explain == All || w.recorder != nil {
		w.noteFallbacks()
	}
	if w.options.Explain >= Logged {
		w.explainExit(status)
	}
	if w.options.Explain == All {
		w.explainRefused()
		w.explainCaught()
	}
	for _, s := range w.stories {
		w.tell(s)
	}
	if w.options.Leaks {
		w.printLeaks("loader leaks at exit", w.leaksAtExit)
	}
	if w.recorder != nil {
		w.complain(w.writeReport(status))
	}
}

func (w *Watch) writeReport(status int) error {
	var page bytes.Buffer
	if err := w.page(status).Write(&page); err != nil {
		return fmt.Errorf("--report: %w", err)
	}
	return w.options.Report.Replace(page.Bytes())
}

// complain reports a file that could not be written. The exit status stays the program's.
func (w *Watch) complain(err error) {
	if err != nil {
		fmt.Fprintln(w.stderr, "gojava:", trace.Printable(err.Error()))
	}
}

// heading opens a block of text on standard error.
func (w *Watch) heading(text string) {
	fmt.Fprint(w.stderr, w.headline(text))
}

func (w *Watch) headline(text string) string {
	return fmt.Sprintf("\n%s %s\n", w.style.Paint(trace.Yellow, "gojava:"), w.style.Paint(trace.Bold, text))
}

// A source is where classes come from.
type source struct {
	short string // As the user would write it.
	real  string // The path without links, if it is a file.
	known bool   // Whether it is a file, a URL or a module, and not just a label that a loader gave.
	inJDK bool
}

func (w *Watch) source(name string) source {
	s, ok := w.sources[name]
	if !ok {
		a := w.advise()
		s.short = a.Source(trace.Party{Source: name})
		s.known = s.short != ""
		if !s.known {
			return source{short: "in memory"} // Not remembered, as there may be no end to such names.
		}
		if file, ok := search.FileOf(name); ok {
			s.real = search.RealPath(file)
		}
		place := a.Path.PlaceOf(name)
		if place != nil {
			s.real = place.Real
		}
		s.inJDK = place != nil && place.InJDK
		w.sources[name] = s
	}
	return s
}

// isJDKs reports whether an event is the JDK's own business.
func (w *Watch) isJDKs(e *trace.Event) bool {
	if len(e.Agents) > 0 || e.Kind == trace.Redefine {
		return false
	}
	if e.Kind == trace.Library {
		return w.inJDK(e.Asker.Name, e.Asker.Source)
	}
	if e.Kind == trace.Resource { // The JDK reads files of its own, and asks for services that nobody supplies.
		sources, _ := w.locate(e)
		return w.inJDK(e.Asker.Name, e.Asker.Source) && !slices.ContainsFunc(sources, func(name string) bool { return !w.source(name).inJDK })
	}
	if e.Kind != trace.Fail && (e.Kind != trace.Miss || e.Declined()) {
		return w.inJDK(e.Class, e.Source)
	}
	// The library probes for optional classes of its own. Such a miss is hidden, unless the program asked.
	asker := e.Cause.Class
	return (hasJDKPrefix(e.Class) || w.inJDK(e.Class, e.Source)) && e.Cause.Reason != trace.MainClass && (asker == "" || w.inJDK(asker, ""))
}

func (w *Watch) inJDK(class, source string) bool {
	if strings.HasPrefix(source, "jrt:/") || strings.Contains(class, "$$Lambda") && strings.Contains(class, "/") {
		return true
	}
	if source != "" && w.source(source).known {
		return w.source(source).inJDK
	}
	if strings.HasPrefix(class, "com.sun.proxy.") || hasJDKPrefix(class) && !strings.HasPrefix(class, "javax.") && !strings.HasPrefix(class, "com.") {
		return true
	}
	file := search.ClassFile(class)
	return slices.ContainsFunc(w.advise().Path.Candidates(file), func(p *search.Place) bool { return p.InJDK && p.Has(file) })
}

func hasJDKPrefix(class string) bool {
	return slices.ContainsFunc([]string{"java.", "javax.", "jdk.", "sun.", "com.sun."}, func(prefix string) bool { return strings.HasPrefix(class, prefix) })
}
