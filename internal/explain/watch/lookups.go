package watch

import (
	"slices"
	"strings"

	"gojava/internal/explain/advice"
	"gojava/internal/explain/search"
	"gojava/internal/trace"
)

// lookups holds each distinct request for a resource once.
type lookups struct {
	byKey map[lookupKey]*lookup
	clock int
}

type lookupKey struct {
	resource, loader string
	cause            trace.Cause
}

type lookup struct {
	advice.Lookup
	last int // By the clock.
}

// Bounds for a program that asks for resources without end.
const (
	mostLookups = 4000
	mostCallers = 16
)

func (ls *lookups) add(e *trace.Event) *advice.Lookup {
	key := lookupKey{e.Resource, e.Loader.Name, e.Cause}
	l := ls.byKey[key]
	if l == nil {
		if ls.byKey == nil {
			ls.byKey = map[lookupKey]*lookup{}
		}
		if len(ls.byKey) == mostLookups {
			ls.forgetOldest()
		}
		l = &lookup{Lookup: advice.Lookup{Event: e}}
		if e.Stack != nil {
			frames := e.Stack()
			l.Callers = slices.Clone(frames[max(0, len(frames)-mostCallers):])
		}
		ls.byKey[key] = l
	}
	ls.clock++
	l.last = ls.clock
	l.Count++
	return &l.Lookup
}

func (w *Watch) noteLookup(e *trace.Event) {
	isWanted := func(s *story) bool { return s.resource == strings.TrimLeft(e.Resource, "/") }
	if strings.HasSuffix(e.Resource, ".class") && !slices.ContainsFunc(w.stories, isWanted) {
		return // Scanners and compilers ask for thousands, and explain no failure.
	}
	l := w.lookups.add(e)
	for _, s := range w.stories {
		if isWanted(s) && l.Count == 1 && len(s.lookups) < mostChapters {
			s.lookups = append(s.lookups, l)
		}
	}
}

// forgetOldest drops half the look-ups. Those of services go last, as DriverManager's explains errors for ever.
func (ls *lookups) forgetOldest() {
	all := ls.inOrder()
	isService := func(l *advice.Lookup) bool { return strings.HasPrefix(l.Resource, search.ServicesFolder) }
	slices.SortStableFunc(all, func(a, b *advice.Lookup) int { return -trueFirst(isService(a), isService(b)) })
	for _, l := range all[:len(all)/2] {
		delete(ls.byKey, lookupKey{l.Resource, l.Loader.Name, l.Cause})
	}
}

// inOrder returns the look-ups, the most recent last.
func (ls *lookups) inOrder() []*advice.Lookup {
	var sorted []*lookup
	for _, l := range ls.byKey {
		sorted = append(sorted, l)
	}
	slices.SortFunc(sorted, func(a, b *lookup) int { return a.last - b.last })
	all := make([]*advice.Lookup, len(sorted))
	for i, l := range sorted {
		all[i] = &l.Lookup
	}
	return all
}

// A snapshot is the [advice.Run] for one call of the observer. It asks the VM only if it has to.
type snapshot struct {
	watch   *Watch
	classes []trace.Party
	lookups []*advice.Lookup
}

// Loaded implements [advice.Run].
func (s *snapshot) Loaded() []trace.Party {
	if s.classes == nil && s.watch.loaded != nil {
		s.classes = s.watch.loaded()
	}
	return s.classes
}

// Lookups implements [advice.Run].
func (s *snapshot) Lookups() []*advice.Lookup {
	if s.lookups == nil {
		s.lookups = s.watch.lookups.inOrder()
	}
	return s.lookups
}

// Libraries implements [advice.Run].
func (s *snapshot) Libraries() []*trace.Event { return s.watch.libraries }

// locate returns the sources that a look-up gets, for the trace.
func (w *Watch) locate(e *trace.Event) (sources []string, certain bool) {
	places, certain := w.advise().Holders(e.Loader, e.Resource)
	if !e.Cause.Reason.WantsEveryCopy() {
		places = places[:min(len(places), 1)]
	}
	for _, place := range places {
		sources = append(sources, place.Name)
	}
	return sources, certain
}

// shownCallers is how many of the calls that led to a look-up are told of.
const shownCallers = 5

// tellResource is the part of --why that is about look-ups of a resource.
func (t teller) tellResource(s *story) {
	a := t.advise()
	for i, l := range s.lookups {
		if i > 0 {
			t.blank()
		}
		t.step("requested", *l.Event, trail{frames: l.Callers[max(0, len(l.Callers)-shownCallers):]})
		t.line("loader", "%s", a.LoaderName(l.Loader))
		if l.Count > 1 {
			t.line("repeated", "%d times in all", l.Count)
		}
		switch copies, certain := a.ResourceCopies(l.Loader, l.Resource); {
		case !certain:
			t.line("outcome", "The loader's own code decides what it gets.")
			for _, c := range copies {
				t.line("has it", "%s (%s, %s)", c.Source, c.Loader, search.Bytes(len(c.Data)))
			}
		case l.Cause.Reason.WantsEveryCopy() && len(copies) > 0:
			for _, c := range copies {
				t.line("found", "%s (%s, %s)", c.Source, c.Loader, search.Bytes(len(c.Data)))
			}
		case len(copies) > 0:
			t.copies(copies, 0, "won")
		default:
			if missing, ok := a.MissingResource(l); ok {
				t.line("missed", "No loader had it.")
				missing.Reason = ""
				missing.Print(t.stderr, t.style, storyIndent)
			}
		}
	}
}

// unaskedResource is [teller.unasked] for a resource.
func (t teller) unaskedResource(file string) {
	t.line("outcome", "No class loader was asked for it.")
	a := t.advise()
	copies := a.Path.Copies(file)
	t.copies(copies, search.Winner(copies), "would win")
	if len(copies) == 0 {
		a.AbsentResource(file).Print(t.stderr, t.style, storyIndent)
	}
}
