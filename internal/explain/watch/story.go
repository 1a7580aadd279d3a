package watch

import (
	"fmt"
	"slices"
	"strings"

	"gojava/internal/explain/advice"
	"gojava/internal/explain/search"
	"gojava/internal/trace"
)

// A story is what --why has gathered about one name, which may be a class's or a resource's.
type story struct {
	class, resource string
	lookups         []*advice.Lookup
	chapters        []*chapter
	omitted         int
	threads         map[uint32]*progress
}

func newStory(name string) *story {
	name = strings.TrimLeft(name, "/")
	return &story{class: strings.ReplaceAll(strings.TrimSuffix(name, ".class"), "/", "."), resource: name}
}

// A chapter is one request for the class, and the life of the class that came of it.
type chapter struct {
	first     trace.Event
	trail     trail
	consulted []*trace.Loader
	missed    bool
	load      *trace.Event
	later     []laterEvent
}

// A trail is how a thread came to an event: its frames, then the steps that the innermost set off.
type trail struct {
	frames []trace.Site
	steps  []string
}

type laterEvent struct {
	trace.Event
	trail trail
}

// progress is what one thread is in the middle of.
type progress struct {
	steps   []*trace.Event
	chapter *chapter // Whose request is still open.
}

// mostChapters is how many requests for one name are told of.
const mostChapters = 20

func (s *story) add(e *trace.Event) {
	p := s.threads[e.ThreadID]
	if p == nil {
		p = new(progress)
		if s.threads == nil {
			s.threads = map[uint32]*progress{}
		}
		s.threads[e.ThreadID] = p
	}
	p.steps = p.steps[:min(len(p.steps), e.Depth)]
	if s.isAbout(e.Class) {
		s.note(e, p)
	}
	if e.Kind.Begins() {
		p.steps = append(p.steps, e)
	}
}

// isAbout reports whether a class is the story's. The user may have written a.B.C for a.B$C, and the
// story then takes the real name.
func (s *story) isAbout(class string) bool {
	if class != s.class && len(class) == len(s.class) && strings.ReplaceAll(class, "$", ".") == s.class {
		s.class = class
	}
	return class == s.class
}

func (s *story) note(e *trace.Event, p *progress) {
	c := p.chapter
	switch e.Kind {
	case trace.Delegate, trace.Loading:
		if c == nil || c.first.Cause != e.Cause || e.Kind == trace.Delegate && e.Hops == 0 {
			c = s.open(e, p)
		}
		if e.Kind == trace.Delegate {
			c.consulted = append(c.consulted, e.Loader)
		}
	case trace.Miss:
		if c != nil && !e.Declined() {
			c.missed, p.chapter = true, nil
		}
	case trace.Load:
		if c != nil {
			c.load, p.chapter = e, nil
		}
	case trace.Linking, trace.Init, trace.Unload, trace.Redefine:
		for _, c := range slices.Backward(s.chapters) {
			if c.load != nil && c.load.Err == nil && c.load.Loader.Name == e.Loader.Name {
				isRepeat := slices.ContainsFunc(c.later, func(l laterEvent) bool { return l.Kind == e.Kind })
				if !isRepeat || e.Kind == trace.Redefine && len(c.later) < mostChapters {
					c.later = append(c.later, laterEvent{*e, p.trail(e)})
				}
				break
			}
		}
	}
}

func (s *story) open(e *trace.Event, p *progress) *chapter {
	p.chapter = &chapter{first: *e}
	if len(s.chapters) == mostChapters {
		// Make room by dropping a request that only found the class loaded already.
		s.omitted++
		i := slices.IndexFunc(s.chapters, func(c *chapter) bool { return c.load == nil && !c.missed })
		if i < 0 {
			return p.chapter
		}
		s.chapters = slices.Delete(s.chapters, i, i+1)
	}
	p.chapter.trail = p.trail(e)
	s.chapters = append(s.chapters, p.chapter)
	return p.chapter
}

func (p *progress) trail(e *trace.Event) (t trail) {
	if e.Stack != nil {
		t.frames = e.Stack()
	}
	// A cause such as "superclass of B" names no method. Follow it to the open step of B, and on to its cause.
	for i, cause := len(p.steps)-1, e.Cause; i >= 0 && cause.Method == "" && cause.Class == p.steps[i].Class; i-- {
		step := p.steps[i]
		verb := map[trace.Kind]string{trace.Loading: "loading", trace.Linking: "linking", trace.Init: "initialising"}[step.Kind]
		t.steps, cause = slices.Insert(t.steps, 0, fmt.Sprintf("%s %s (%s)", verb, step.Class, step.Cause.Reason)), step.Cause
	}
	return t
}

// A teller writes a story as labelled lines.
type teller struct{ *Watch }

func (t teller) line(label, format string, args ...any) {
	fmt.Fprintf(t.stderr, "  %s %s\n", t.style.Paint(trace.Cyan, fmt.Sprintf("%-11s", label)), t.style.Paint(trace.Plain, fmt.Sprintf(format, args...)))
}

func (t teller) blank() { fmt.Fprintln(t.stderr) }

// storyIndent puts advice under the text of a labelled line.
const storyIndent = "              "

func (w *Watch) tell(s *story) {
	t := teller{w}
	isClass := len(s.chapters) > 0
	if len(s.lookups) > 0 {
		w.heading("why " + s.resource)
		t.tellResource(s)
		if !isClass {
			return
		}
	} else if !isClass && !strings.HasSuffix(w.advise().Path.Which(s.resource).File, ".class") {
		w.heading("why " + s.resource)
		t.unaskedResource(s.resource)
		return
	}
	w.heading("why " + s.class)
	loaded := false
	for i, c := range s.chapters {
		if i > 0 {
			t.blank()
		}
		t.chapter(c)
		loaded = loaded || c.load != nil && c.load.Err == nil
	}
	if s.omitted > 0 {
		t.line("", "(%d more requests are left out)", s.omitted)
	}
	if len(s.chapters) == 0 {
		t.unasked(s.class)
	} else if !loaded {
		t.line("outcome", "It was never loaded.")
	}
	told := 0
	for _, f := range w.failures.list {
		if (f.class == s.class || f.step == s.class) && told < mostChapters {
			told++
			t.line("failed", "%s", f.title())
			w.explain(f).Print(w.stderr, w.style, storyIndent)
		}
	}
}

func (t teller) unasked(class string) {
	t.line("outcome", "It was never loaded, because nothing asked for it.")
	a := t.advise()
	copies := a.Path.Copies(search.ClassFile(class))
	t.copies(copies, search.Winner(copies), "would win")
	if len(copies) == 0 {
		a.Absent(class).Print(t.stderr, t.style, storyIndent)
	}
}

func (t teller) chapter(c *chapter) {
	t.step("requested", c.first, c.trail)
	if len(c.consulted) > 0 {
		var names []string
		for _, l := range c.consulted {
			names = append(names, l.Name)
		}
		t.line("loaders", "%s", strings.Join(names, ", which asked "))
	}
	switch {
	case c.missed:
		t.line("missed", "No loader had it.")
		return
	case c.load == nil:
		t.line("found", "It was loaded already.")
		return
	}
	origin := "by " + t.advise().LoaderName(c.load.Loader)
	if source := t.source(c.load.Source); source.known {
		origin += ", from " + source.short
	}
	if len(c.load.Agents) > 0 {
		origin += ", as changed by " + advice.Agents(c.load.Agents)
	}
	if c.load.Err != nil {
		t.line("rejected", "%s, with %s", origin, simple(c.load.Err.Class))
		return
	}
	t.line("loaded", "%s", origin)
	t.hiddenBy(c)
	initialised := false
	for _, e := range c.later {
		if slices.Equal(e.trail.frames, c.trail.frames) && slices.Equal(e.trail.steps, c.trail.steps) {
			e.trail = trail{} // The request above shows the same trail.
		}
		t.step(map[trace.Kind]string{trace.Linking: "linked", trace.Init: "initialised", trace.Unload: "unloaded", trace.Redefine: "redefined"}[e.Kind], e.Event, e.trail)
		if e.Kind == trace.Redefine && len(e.Agents) > 0 {
			t.line("", "as changed by %s", advice.Agents(e.Agents))
		}
		initialised = initialised || e.Kind == trace.Init
	}
	if !initialised {
		t.line("initialised", "never")
	}
}

// mostFrames is how many frames are shown at either end of a deep stack.
const mostFrames = 10

// step prints an event and the calls that led to it, unless the cause already names the only call.
func (t teller) step(label string, e trace.Event, way trail) {
	if e.Kind == trace.Unload {
		t.line(label, "when nothing referred to it or its loader any more")
		return
	}
	t.line(label, "%s, on thread %q, %d ms into the run", e.Cause, e.Thread, e.Time.Sub(t.started).Milliseconds())
	if e.Kind == trace.Linking || len(way.frames) == 1 && len(way.steps) == 0 && way.frames[0] == e.Cause.Site {
		return
	}
	var lines []string
	for _, frame := range way.frames {
		lines = append(lines, frame.String())
	}
	if cut := len(lines) - 2*mostFrames; cut > 1 {
		lines = slices.Replace(lines, mostFrames, mostFrames+cut, fmt.Sprintf("(%d more calls)", cut))
	}
	for i, line := range append(lines, way.steps...) {
		t.line("", "  %s%s", [...]string{"", "-> "}[min(i, 1)], line)
	}
}

// hiddenBy lists the copies that the first loader asked could have had, if there are several.
func (t teller) hiddenBy(c *chapter) {
	path, _ := t.advise().Path.Through(c.first.Loader)
	copies, place := path.Copies(search.ClassFile(c.load.Class)), path.PlaceOf(c.load.Source)
	if winner := search.Used(copies, c.load.Loader.Name, place); len(copies) > 1 || winner < 0 {
		t.copies(copies, winner, "won")
	}
}

func (t teller) copies(copies []search.Copy, winner int, winning string) {
	for _, l := range search.List(copies, winner) {
		label := "hidden"
		if l.Wins {
			label = winning
		}
		t.line(label, "%s (%s)", l.Source, strings.TrimSuffix(l.Loader+", "+l.Remarks(), ", "))
	}
}
