package watch

import (
	"fmt"
	"io"
	"strings"

	"gojava/internal/class"
	"gojava/internal/config"
	"gojava/internal/diagnostic"
	"gojava/internal/explain/search"
	"gojava/internal/trace"
)

// Live is the [diagnostic.Explainer] of a run. It watches nothing, and reads the paths only when it is asked.
type Live struct{ Config *config.Config }

const (
	mostNames       = 8 // In one line.
	mostDefinitions = 10
)

// Sources implements [diagnostic.Explainer].
func (l Live) Sources() func(string) string {
	w := New(Options{}, l.Config, io.Discard)
	return func(name string) string {
		if s := w.source(name); s.known {
			return s.short
		}
		return ""
	}
}

// Why implements [diagnostic.Explainer].
func (l Live) Why(out io.Writer, facts *diagnostic.ClassFacts) {
	t := teller{New(Options{}, l.Config, out)}
	t.Start(func() []trace.Party { return facts.Loaded })
	fmt.Fprintln(out, "why", trace.Printable(facts.Name))
	for i, d := range facts.Definitions[:min(len(facts.Definitions), mostDefinitions)] {
		if i > 0 {
			t.blank()
		}
		t.definition(d)
	}
	if more := len(facts.Definitions) - mostDefinitions; more > 0 {
		t.line("", "(%d more loaders have defined it; VM.loader_leaks says whether they leak)", more)
	}
	if len(facts.Definitions) == 0 {
		t.line("outcome", "It is not loaded.")
	}
	for _, f := range facts.Failures[:min(len(facts.Failures), mostNames)] {
		t.line("failed", "in %s, with %s", f.User, f.Error)
	}
	if len(facts.Definitions) == 0 {
		t.names("named by", facts.Mentions)
		t.prospects(facts.Name)
	}
}

func (t teller) definition(d diagnostic.Definition) {
	if len(d.Causes) == 0 {
		t.line("requested", "by the JDK or the VM; a run with --why=%s shows how", d.Name)
	}
	for i, cause := range d.Causes {
		if i == 0 {
			t.line("requested", "%s", cause)
		} else {
			t.line("", "  %s was requested: %s", d.Causes[i-1].Class, cause)
		}
	}
	origin := "by " + t.advise().LoaderName(d.Loader)
	if source := t.source(d.Source); source.known {
		origin += ", from " + source.short
	}
	t.line("loaded", "%s", origin)
	if d.Module != "" {
		t.line("module", "%s", d.Module)
	}
	if t.source(d.Source).known {
		load := trace.Event{Class: d.Name, Source: d.Source, Loader: d.Loader}
		t.hiddenBy(&chapter{first: load, load: &load})
	}
	t.line("state", "%s", map[class.State]string{
		class.Loaded: "loaded, and neither linked nor initialised", class.Linked: "linked, and not initialised",
		class.Initializing: "being initialised", class.Erroneous: "its initialisation failed", class.Initialized: "initialised",
	}[d.State])
	t.names("changed by", d.Agents)
	t.names("subtypes", d.Subtypes)
	t.names("used by", d.Users)
}

func (t teller) names(label string, names []string) {
	switch {
	case len(names) > mostNames:
		t.line(label, "%s and %d more", strings.Join(names[:mostNames], ", "), len(names)-mostNames)
	case len(names) > 0:
		t.line(label, "%s", strings.Join(names, ", "))
	}
}

// prospects says where a class that is not loaded would come from.
func (t teller) prospects(class string) {
	a := t.advise()
	copies := a.Path.Copies(search.ClassFile(class))
	t.copies(copies, search.Winner(copies), "would win")
	if len(copies) == 0 {
		a.Absent(class).Print(t.stderr, t.style, storyIndent)
	}
}
