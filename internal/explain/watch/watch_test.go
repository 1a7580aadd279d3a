package watch

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	et "gojava/internal/explain/explaintest"
	"gojava/internal/explain/search"
	"gojava/internal/output"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// A fakeRun gives a Watch the events that a VM would.
type fakeRun struct {
	*Watch
	stderr strings.Builder
}

// start watches a program whose class path has a.B twice, and an unused JAR.
func start(t *testing.T, options func() Options) *fakeRun {
	t.Helper()
	cfg := et.Layout(t, "one.jar:two.jar", et.Jar(t, "one.jar", et.Empty(t, "a/B")), et.Jar(t, "two.jar", et.Empty(t, "a/B")), et.File{Name: "out", Data: []byte("earlier")})
	r := &fakeRun{}
	r.Watch = New(options(), cfg, &r.stderr)
	return r
}

// event tells of something that Main.main set off, some milliseconds into the run.
func (r *fakeRun) event(kind trace.Kind, class string, millis time.Duration) {
	e := &trace.Event{
		Kind: kind, Class: class, Loader: &trace.Loader{Name: trace.AppLoader}, Thread: "main", ThreadID: 1, Time: r.started.Add(millis * time.Millisecond),
		Cause: trace.Cause{Reason: trace.New, Site: trace.Site{Class: "Main", Method: "main", Line: 3}},
	}
	if kind != trace.Miss {
		e.Source = "file:" + search.RealPath("one.jar")
	}
	r.Event(e)
}

func (r *fakeRun) load(class string) {
	r.event(trace.Loading, class, 0)
	r.event(trace.Load, class, 0)
}

func thrown(chain ...*throw.Exception) *trace.Thrown {
	return &trace.Thrown{Chain: chain, Thread: "main", Frames: func() []trace.Frame { return nil }}
}

func claimOut(t *testing.T) *output.File {
	t.Helper()
	file, err := new(output.Set).Claim("--out", "out")
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func readOut(t *testing.T) string {
	t.Helper()
	content, err := os.ReadFile("out")
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestTraceFile(t *testing.T) {
	r := start(t, func() Options {
		return Options{Trace: trace.KindsOf(trace.Loading, trace.Load), TraceFile: claimOut(t)}
	})
	et.Contains(t, readOut(t), "earlier")
	r.load("a.B")
	r.Halt(0)
	if got, want := readOut(t), "[main] load a.B <- new at Main.main:3  (app: one.jar)\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWhy(t *testing.T) {
	r := start(t, func() Options { return Options{Why: []string{"a.B", "a.C"}} })
	r.load("a.B")
	r.Halt(0)
	et.Contains(t, r.stderr.String(), "by the app loader, from one.jar", "two.jar (app, identical)", "initialised never", "nothing asked for it", "A near name is a.B")
}

func TestWhyCountsOneByte(t *testing.T) {
	cfg := et.Layout(t, "one.jar", et.Jar(t, "one.jar", et.File{Name: "a.txt", Data: []byte("a")}))
	r := &fakeRun{}
	r.Watch = New(Options{Why: []string{"a.txt"}}, cfg, &r.stderr)
	r.Event(&trace.Event{Kind: trace.Resource, Resource: "a.txt", Loader: &trace.Loader{Name: trace.AppLoader}, Cause: trace.Cause{Reason: trace.GetResources}})
	r.Halt(0)
	et.Contains(t, r.stderr.String(), "one.jar (app, 1 byte)")
}

func TestExplainTellsEachFailureOnce(t *testing.T) {
	r := start(t, func() Options { return Options{Explain: All} })
	for _, class := range []string{"a.Probed", "a.Probed", "a.Fatal"} {
		r.event(trace.Miss, class, 0)
	}
	r.Uncaught(thrown(throw.New(throw.NoClassDefFoundError, "a/Fatal")))
	r.Halt(0)
	got := r.stderr.String()
	et.Contains(t, got, "why NoClassDefFoundError was thrown\n  a.Fatal was not found", "caught ClassNotFoundException (new at Main.main:3)\n  a.Probed")
	if n := strings.Count(got, "gojava:"); n != 2 {
		t.Errorf("there are %d explanations:\n%s", n, got)
	}
}

func TestAnInitializerThatPassedOnASeenErrorIsNotToldAgain(t *testing.T) {
	r := start(t, func() Options { return Options{Explain: All} })
	app := &trace.Loader{Name: trace.AppLoader}
	for _, missing := range []string{"Seen", "Hidden"} {
		r.event(trace.Miss, missing, 0)
		r.Event(&trace.Event{
			Kind: trace.InitDone, Class: "Needs" + missing, Loader: app, Thread: "main", Err: throw.New(throw.NoClassDefFoundError, missing),
			Fault: &trace.Fault{Problem: trace.InitThrew, Class: trace.Party{Name: "Needs" + missing, Loader: app}},
		})
	}
	r.Uncaught(thrown(throw.New(throw.NoClassDefFoundError, "Seen")))
	r.Halt(0)
	got := r.stderr.String()
	et.Contains(t, got, "Seen was not found", "The static initialiser of NeedsHidden")
	if strings.Contains(got, "The static initialiser of NeedsSeen") {
		t.Errorf("one error is told twice:\n%s", got)
	}
}

func TestFailuresAreBounded(t *testing.T) {
	r := start(t, func() Options { return Options{Explain: Uncaught} })
	for i := range mostFailures + 1 {
		r.event(trace.Miss, fmt.Sprint("a.Probed", i), 0)
	}
	last := throw.New(throw.ClassNotFoundException, fmt.Sprint("a.Probed", mostFailures))
	if len(r.failures.byKey) > mostFailures || r.failures.behind(last) == nil {
		t.Errorf("%d failures are kept, and the last is %v", len(r.failures.byKey), r.failures.behind(last))
	}
}

func TestReport(t *testing.T) {
	r := start(t, func() Options { return Options{Report: claimOut(t)} })
	r.load("a.B")
	r.load("a.Inner")
	r.event(trace.Init, "a.B", 1)
	r.event(trace.Init, "a.Inner", 2)
	r.event(trace.InitDone, "a.Inner", 5)
	r.event(trace.InitDone, "a.B", 9)
	et.Contains(t, readOut(t), "earlier")
	r.Halt(0)
	et.Contains(t, readOut(t), `"total":8000,"own":5000`, `"hidden":[{"class":"a.B"`, `{"name":"two.jar","loader":0,"total":1}`)
}

func TestMissBeforeAnUnloadedApplicationIsAProbe(t *testing.T) {
	r := start(t, func() Options { return Options{Explain: All} })
	web := et.Jar(t, "web.jar", et.Empty(t, "shop/Cart"))
	if err := os.WriteFile(web.Name, web.Data, 0o644); err != nil {
		t.Fatal(err)
	}
	app := &trace.Loader{Name: trace.AppLoader}
	for _, class := range []string{"shop.Cart", "shop.Absent"} {
		r.Event(&trace.Event{
			Kind: trace.Miss, Class: class, Loader: app, Cause: trace.Cause{Reason: trace.LoadClass, Site: trace.Site{Class: "Host", Method: "load"}},
			Context: &trace.Loader{Name: "java.net.URLClassLoader#1", Parent: app, URLs: []string{"file:" + search.RealPath(web.Name)}},
		})
	}
	r.Halt(0)
	et.Contains(t, r.stderr.String(), "shop.Absent was not found", "classes left to the next loader (1)")
}
