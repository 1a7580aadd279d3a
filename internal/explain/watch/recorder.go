package watch

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"gojava/internal/explain/report"
	"gojava/internal/explain/search"
	"gojava/internal/trace"
)

// mostClasses bounds a report, and the memory for it, in a program that defines classes without end.
const mostClasses = 200_000

// A recorder gathers the classes of a run for --report.
type recorder struct {
	started time.Time
	classes []*recorded
	byName  map[[2]string]*recorded // By loader and name.
	running map[uint32][]*initRun   // The initialisers that each thread is in, outermost first.
	omitted int
}

type recorded struct {
	report.Class
	loader *trace.Loader
	source string
}

type initRun struct {
	*report.Init
	nested report.Micros
}

func newRecorder(started time.Time) *recorder {
	return &recorder{started: started, byName: map[[2]string]*recorded{}, running: map[uint32][]*initRun{}}
}

func (r *recorder) since(moment time.Time) report.Micros {
	return report.Micros(moment.Sub(r.started).Microseconds())
}

func (r *recorder) add(e *trace.Event) {
	key, now := [2]string{e.Loader.Name, e.Class}, r.since(e.Time)
	switch c := r.byName[key]; {
	case e.Kind == trace.Load && e.Err == nil && len(r.classes) == mostClasses:
		r.omitted++
	case e.Kind == trace.Load && e.Err == nil:
		c = &recorded{report.Class{Name: e.Class, At: now, Thread: e.Thread, Cause: e.Cause.String()}, e.Loader, e.Source}
		r.byName[key] = c
		r.classes = append(r.classes, c)
	case c == nil:
	case e.Kind == trace.Init:
		c.Init = &report.Init{At: now, Cause: e.Cause.String()}
		r.running[e.ThreadID] = append(r.running[e.ThreadID], &initRun{Init: c.Init})
	case e.Kind == trace.InitDone:
		r.finish(e.ThreadID, slices.IndexFunc(r.running[e.ThreadID], func(run *initRun) bool { return run.Init == c.Init }), now)
	case e.Kind == trace.Unload:
		c.Unloaded = true
	}
}

// finish ends a thread's initialisers from the innermost to the one at an index, if there is one.
func (r *recorder) finish(thread uint32, index int, now report.Micros) {
	runs := r.running[thread]
	for i := len(runs) - 1; index >= 0 && i >= index; i-- {
		runs[i].Total = now - runs[i].At
		runs[i].Own = runs[i].Total - runs[i].nested
		if i > 0 {
			runs[i-1].nested += runs[i].Total
		}
		r.running[thread] = runs[:i]
	}
}

// A pageMaker adds what the files say to what was recorded.
type pageMaker struct {
	*Watch
	page    report.Page
	loaders map[string]int
	origins map[string]int // Indexes of page.Sources, by the real path or else the description.
	paths   map[*trace.Loader]*search.Path
}

func (w *Watch) page() *report.Page {
	r := w.recorder
	m := pageMaker{Watch: w, loaders: map[string]int{}, origins: map[string]int{}, paths: map[*trace.Loader]*search.Path{}}
	m.page = report.Page{Program: w.config.Main, JDK: fmt.Sprint("JDK ", w.config.JDK.Version), Duration: r.since(time.Now()), Omitted: r.omitted}
	for thread := range r.running {
		r.finish(thread, 0, m.page.Duration)
	}
	m.path(nil)
	for _, c := range r.classes {
		m.addClass(c)
	}
	for _, f := range w.failures.list {
		failure := report.Failure{Class: f.class, Title: f.title(), At: r.since(f.first), Count: f.count, InJDK: f.isJDKs(), Uncaught: f.uncaught}
		failure.Reason = f.err.Error()
		if f.uncaught || !failure.InJDK && len(m.page.Failures) < mostExplained {
			failure.Advice = w.explain(f)
		}
		m.page.Failures = append(m.page.Failures, failure)
	}
	slices.SortStableFunc(m.page.Failures, func(a, b report.Failure) int { return trueFirst(a.Uncaught, b.Uncaught) })
	slices.SortStableFunc(m.page.Hidden, func(a, b report.Hidden) int { return trueFirst(differs(a), differs(b)) })
	return &m.page
}

func differs(h report.Hidden) bool {
	return slices.ContainsFunc(h.Copies, func(c search.Listed) bool { return c.Differs })
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

func (m *pageMaker) addClass(c *recorded) {
	path, source := m.path(c.loader), m.source(c.source)
	c.Loader, c.InJDK = m.loader(c.loader), m.inJDK(c.Name, c.source)
	origin := report.Source{Name: source.short, InJDK: c.InJDK, Total: -1}
	c.Source = m.origin(cmp.Or(source.real, fmt.Sprint(origin)), origin)
	m.page.Classes = append(m.page.Classes, c.Class)
	if file := search.ClassFile(c.Name); source.known && path.Count(file) > 1 {
		copies := path.Copies(file)
		if winner := search.Used(copies, c.loader.Name, path.PlaceOf(c.source)); winner >= 0 {
			m.page.Hidden = append(m.page.Hidden, report.Hidden{Class: c.Name, Copies: search.List(copies, winner)})
		}
	}
}

// path returns the places that a loader can see, and lists them in the page, used or not.
func (m *pageMaker) path(l *trace.Loader) *search.Path {
	if m.paths[l] == nil {
		m.paths[l], _ = m.advise().Path.Through(l)
		for _, place := range m.paths[l].Places {
			if _, listed := m.origins[place.Real]; !listed && !place.InJDK {
				m.origin(place.Real, report.Source{Name: place.Name, Total: m.advise().ClassCount(place), Dead: place.Dead})
			}
		}
	}
	return m.paths[l]
}

func (m *pageMaker) origin(key string, s report.Source) int {
	if _, ok := m.origins[key]; !ok {
		m.origins[key] = len(m.page.Sources)
		m.page.Sources = append(m.page.Sources, s)
	}
	return m.origins[key]
}

func (m *pageMaker) loader(l *trace.Loader) int {
	if l == nil {
		return -1
	}
	if _, ok := m.loaders[l.Name]; !ok {
		parent := m.loader(l.Parent)
		m.loaders[l.Name] = len(m.page.Loaders)
		m.page.Loaders = append(m.page.Loaders, report.Loader{Name: l.Name, Parent: parent})
	}
	return m.loaders[l.Name]
}
