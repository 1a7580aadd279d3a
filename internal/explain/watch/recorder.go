package watch

import (
	"slices"
	"time"

	"gojava/internal/explain/advice"
	"gojava/internal/explain/report"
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

	loaders []string                 // The name of each that an event has named, in that order,
	latest  map[string]*trace.Loader // and what it has come to search.

	// Advice that was made when an exception was seen, while the files were as the program found them.
	advice map[*failure]report.Failure
	told   []report.Failure // That which is for no failure of loading, such as a service's.
}

type recorded struct {
	report.Class
	loader, source string
}

type initRun struct {
	*report.Init
	nested report.Micros
}

func newRecorder(started time.Time) *recorder {
	return &recorder{
		started: started, byName: map[[2]string]*recorded{}, running: map[uint32][]*initRun{},
		advice: map[*failure]report.Failure{}, latest: map[string]*trace.Loader{},
	}
}

func (r *recorder) since(moment time.Time) report.Micros {
	return report.Micros(moment.Sub(r.started).Microseconds())
}

func (r *recorder) add(e *trace.Event) {
	if r.omitted == 0 && len(r.loaders) < mostClasses {
		r.note(e.Loader)
	}
	key, now := [2]string{e.Loader.Name, e.Class}, r.since(e.Time)
	switch c := r.byName[key]; {
	case e.Kind == trace.Load && e.Err == nil && len(r.classes) == mostClasses:
		r.omitted++
	case e.Kind == trace.Load && e.Err == nil:
		c = &recorded{report.Class{Name: e.Class, At: now, Thread: e.Thread, Cause: e.Cause.String(), Agents: e.Agents}, e.Loader.Name, e.Source}
		r.note(e.Loader)
		r.byName[key] = c
		r.classes = append(r.classes, c)
	case c == nil:
	case e.Kind == trace.Init:
		c.Init = &report.Init{At: now, Cause: e.Cause.String(), Outcome: report.Running}
		r.running[e.ThreadID] = append(r.running[e.ThreadID], &initRun{Init: c.Init})
	case e.Kind == trace.InitDone && c.Init != nil:
		c.Init.Outcome = report.Completed
		if e.Err != nil {
			c.Init.Outcome = report.Threw
		}
		r.finish(e.ThreadID, slices.IndexFunc(r.running[e.ThreadID], func(run *initRun) bool { return run.Init == c.Init }), now)
	case e.Kind == trace.Redefine:
		for _, agent := range e.Agents {
			if !slices.Contains(c.Agents, agent) {
				c.Agents = append(slices.Clip(c.Agents), agent)
			}
		}
	case e.Kind == trace.Unload:
		c.Unloaded = true
	}
}

// keepAdvice remembers the advice for an exception that was seen. The recorder and the failure may be nil.
func (r *recorder) keepAdvice(f *failure, title string, how fate, a advice.Advice) {
	fate := report.Logged
	if how == uncaught {
		fate = report.Uncaught
	}
	switch {
	case r == nil:
	case f == nil || f.count == 0: // It is in no list.
		r.tell(title, fate, a)
	case how == uncaught || len(r.advice) < mostExplained && r.advice[f].Fate != report.Uncaught:
		r.advice[f] = report.Failure{Fate: fate, Advice: a}
	}
}

// tell adds an entry that stands for no failure of loading, or counts it again. The recorder may be nil.
func (r *recorder) tell(title string, fate report.Fate, a advice.Advice) {
	if r == nil {
		return
	}
	i := slices.IndexFunc(r.told, func(f report.Failure) bool { return f.Title == title && f.Fate == fate && f.Reason == a.Reason })
	if i >= 0 {
		r.told[i].Count++
	} else if len(r.told) < mostExplained {
		r.told = append(r.told, report.Failure{Title: title, At: r.since(time.Now()), Count: 1, Loader: -1, Fate: fate, Advice: a})
	}
}

// note remembers a loader, which may be nil, and its ancestors.
func (r *recorder) note(l *trace.Loader) {
	if l == nil {
		return
	}
	known := r.latest[l.Name]
	if known == l || known != nil && len(known.URLs) >= len(l.URLs) {
		return
	}
	r.note(l.Parent)
	if known == nil {
		r.loaders = append(r.loaders, l.Name)
	}
	r.latest[l.Name] = l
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
