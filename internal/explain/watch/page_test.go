package watch

import (
	"fmt"
	"testing"

	"gojava/internal/explain/report"
	"gojava/internal/explain/search"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

func startReport(t *testing.T) *fakeRun {
	return start(t, func() Options { return Options{Report: claimOut(t)} })
}

func (r *fakeRun) missByName(class string) {
	r.Event(&trace.Event{
		Kind: trace.Miss, Class: class, Loader: &trace.Loader{Name: trace.AppLoader},
		Cause: trace.Cause{Reason: trace.Reflection, Site: trace.Site{Class: "Main", Method: "main"}},
	})
}

func TestErrorAfterManyLookupsLeadsThePage(t *testing.T) {
	r := startReport(t)
	for i := range mostExplained + 1 {
		r.missByName(fmt.Sprint("optional.Plugin", i))
	}
	r.event(trace.Miss, "needed.Thing", 0)
	failures := r.page(0).Failures
	if first := failures[0]; first.Class != "needed.Thing" || first.Fate != report.Caught || first.Fix == "" {
		t.Errorf("the first failure is %+v", first)
	}
	if second := failures[1]; second.Fate != report.ByName || second.Fix != "" {
		t.Errorf("the second failure is %+v", second)
	}
}

func TestLoneLookupKeepsItsFix(t *testing.T) {
	r := startReport(t)
	r.missByName("optional.Plugin")
	if f := r.page(0).Failures[0]; f.Fix == "" {
		t.Errorf("the failure is %+v", f)
	}
}

func TestPageHasWhatNoEventToldOf(t *testing.T) {
	r := startReport(t)
	r.Uncaught(thrown(throw.New(throw.ClassNotFoundException, "a/B")))
	if failures := r.page(1).Failures; len(failures) != 1 || failures[0].Fate != report.Uncaught || failures[0].Fix == "" {
		t.Errorf("the failures are %+v", failures)
	}
	if r.stderr.Len() > 0 {
		t.Errorf("--report alone printed %q", r.stderr.String())
	}
}

func TestLoaderOfUnknownPlacesIsMarked(t *testing.T) {
	r := startReport(t)
	plugins := &trace.Loader{Name: "Plugins#1", Parent: &trace.Loader{Name: trace.BootstrapLoader}}
	r.Event(&trace.Event{Kind: trace.Load, Class: "a.B", Loader: plugins, Source: "file:" + search.RealPath("two.jar")})
	page := r.page(0)
	if l := page.Loaders[page.Classes[0].Loader]; l.Name != "Plugins#1" || !l.Opaque || l.Serves != "two.jar" {
		t.Errorf("the loader is %+v", l)
	}
}
