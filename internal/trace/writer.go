package trace

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"gojava/internal/throw"
)

// A Writer writes the events that pass its filter, a line each. It is for one goroutine at a time.
type Writer struct {
	Filter
	Out  io.Writer
	JSON bool

	Style Style
	// Describe, if set, shortens a source for the text form.
	Describe func(source string) string
	// Locate, if set, returns the sources of a resource that its look-up gets. Known is false if the
	// loader's own code decides.
	Locate  func(*Event) (sources []string, known bool)
	Started time.Time

	threads map[uint32]*branch
	err     error
}

// A branch is where one thread is in the tree.
type branch struct {
	shown   []bool // For each open step, whether it has a line.
	failure string // The last one written, which the enclosing steps would only repeat.
}

// Err returns the first error in writing.
func (w *Writer) Err() error { return w.err }

// Event is a [Listener]. The text has a step where it begins, with what it sets off indented below.
// JSON has a load or link where it ends, which is the order of -verbose:class.
func (w *Writer) Event(e *Event) {
	b := w.branchOf(e)
	shown := w.err == nil && w.Shows(e)
	if e.Kind.Begins() {
		b.shown = append(b.shown, shown)
	}
	if !shown {
		return
	}
	if e.shownAs() == Fail {
		repeated := e.Kind == Fail && b.failure == e.Err.Error()
		b.failure = e.Err.Error()
		if e.Kind == Fail {
			b.failure = ""
		}
		if repeated {
			return
		}
	}
	switch {
	case e.Kind == InitDone && e.Err == nil:
	case w.JSON && e.Kind != Loading && e.Kind != Linking:
		w.err = w.writeJSON(e)
	case !w.JSON && (!e.Kind.Ends() || e.Err != nil):
		_, w.err = io.WriteString(w.Out, w.line(e, b))
	}
}

// branchOf returns the state of the event's thread, cut back to the event's depth.
func (w *Writer) branchOf(e *Event) *branch {
	b := w.threads[e.ThreadID]
	if b == nil {
		b = new(branch)
		if w.threads == nil {
			w.threads = map[uint32]*branch{}
		}
		w.threads[e.ThreadID] = b
	}
	b.shown = b.shown[:min(len(b.shown), e.Depth)]
	return b
}

// deepestIndent keeps a line short, however long a chain of initialisers is.
const deepestIndent = 40

func (w *Writer) line(e *Event, b *branch) string {
	indent := 0
	for _, shown := range b.shown[:min(len(b.shown), e.Depth)] {
		if shown && indent < deepestIndent {
			indent++
		}
	}
	if (e.Kind == Delegate || e.Kind == Miss) && w.Kinds.Has(Delegate) {
		indent = min(indent+e.Hops, deepestIndent)
	}
	kind, thread, place := e.shownAs(), e.Thread, e.Loader.Name
	if kind == Unload {
		thread = "gc"
	}
	if source := e.Source; source != "" {
		if w.Describe != nil {
			source = w.Describe(source)
		}
		place += ": " + source
	}
	if len(e.Agents) > 0 && e.Kind != Linking && e.Kind != Init && kind != Unload {
		place += ", changed by " + strings.Join(e.Agents, " and ")
	}
	if kind == Resource && w.Locate != nil {
		place += w.whereFound(e)
	}
	note := e.Cause.String()
	switch {
	case e.Declined():
		note = "declined"
	case kind == Fail && e.Kind != Fail:
		note = "cannot " + e.Kind.String() + ": " + FirstLine(e.Err.Error())
	case kind == Fail:
		note = e.Cause.String() + ": " + FirstLine(e.Err.Error())
	case e.Err != nil && e.Err.Class != throw.ClassNotFoundException:
		note += ": " + FirstLine(e.Err.Error())
	}
	paint := w.Style.Paint
	color := [...]Color{Loading: Green, Linking: Blue, Init: Cyan, Delegate: Dim, Miss: Yellow, Fail: Red, Unload: Dim, Redefine: Green, Library: Green, Resource: Dim}[kind]
	return fmt.Sprintf("%s %s%s %s %s %s\n", paint(Dim, "["+thread+"]"), strings.Repeat("  ", indent),
		paint(color, kind.String()), paint(Bold, e.Class+e.Resource+e.Library), paint(Plain, "<- "+note), paint(Dim, " ("+place+")"))
}

func (w *Writer) whereFound(e *Event) string {
	switch sources, known := w.Locate(e); {
	case !known:
		return ""
	case len(sources) == 0:
		return ": not found"
	default:
		return ": " + strings.Join(sources, ", ")
	}
}

// formatVersion is the version of the JSON form.
const formatVersion = 1

func (w *Writer) writeJSON(e *Event) error {
	record := struct {
		Version  int    `json:"v"`
		Event    string `json:"event"`
		Class    string `json:"class"`
		Loader   string `json:"loader"`
		Source   string `json:"source"`
		Thread   string `json:"thread"`
		Cause    Cause  `json:"cause"`
		Depth    int    `json:"depth"`
		Micros   int64  `json:"micros"`
		Declined bool   `json:"declined,omitempty"`
		Step     string `json:"step,omitempty"`
		Error    string `json:"error,omitempty"`

		Agents   []string `json:"agents,omitempty"`
		Library  string   `json:"library,omitempty"`
		Resource string   `json:"resource,omitempty"`
		Found    []string `json:"found,omitzero"`
	}{
		Version: formatVersion, Event: e.shownAs().String(), Class: e.Class, Loader: e.Loader.Name, Source: e.Source, Thread: e.Thread,
		Cause: e.Cause, Depth: e.Depth, Micros: e.Time.Sub(w.Started).Microseconds(), Declined: e.Declined(), Resource: e.Resource, Library: e.Library, Agents: e.Agents,
	}
	if e.Kind == Resource && w.Locate != nil {
		if sources, known := w.Locate(e); known {
			record.Found = append([]string{}, sources...)
		}
	}
	if e.Err != nil {
		record.Error = e.Err.Error()
		if e.Kind.Ends() {
			record.Step = e.Kind.String()
		}
	}
	encoder := json.NewEncoder(w.Out)
	encoder.SetEscapeHTML(false) // So that <clinit> can be searched for.
	return encoder.Encode(&record)
}
