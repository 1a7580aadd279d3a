package watch

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"gojava/internal/explain/advice"
	"gojava/internal/trace"
)

// This file decides what --explain prints, and when.

// Uncaught implements [vm.Observer].
func (w *Watch) Uncaught(thrown *trace.Thrown) {
	w.mu.Lock()
	defer w.mu.Unlock()
	f, class := w.failures.culprit(thrown.Chain)
	if w.explainModular(thrown, uncaught) || f == nil {
		return
	}
	f.uncaught = true
	if w.options.Explain != Never {
		w.flush()
		w.block(w.stderr, "why "+simple(class)+" was thrown", w.explain(f))
	}
}

// logDelay is how long the explanation of a logged exception is held back, so that it follows the log's
// own text. A logger formats an exception first, and writes it later.
const logDelay = 300 * time.Millisecond

// Logged implements [vm.Observer].
func (w *Watch) Logged(thrown *trace.Thrown) {
	w.mu.Lock()
	defer w.mu.Unlock()
	f, class := w.failures.culprit(thrown.Chain)
	if w.explainModular(thrown, logged) || f == nil || f.fate() >= logged {
		return
	}
	f.logged = true
	if w.options.Explain >= Logged {
		w.hold("why the logged "+simple(class)+" was thrown", w.explain(f))
	}
}

// hold prints a block after logDelay, or before whatever is printed next.
func (w *Watch) hold(heading string, a advice.Advice) {
	if w.held.Len() == 0 {
		time.AfterFunc(logDelay, func() {
			w.mu.Lock()
			defer w.mu.Unlock()
			w.flush()
		})
	}
	w.block(&w.held, heading, a)
}

func (w *Watch) flush() {
	_, _ = w.held.WriteTo(w.stderr) // There is nowhere else to tell of it.
	w.held.Reset()
}

// block writes a heading and its advice in one piece, as the program may be writing too.
func (w *Watch) block(out io.Writer, heading string, a advice.Advice) {
	var text bytes.Buffer
	text.WriteString(w.headline(heading))
	a.Print(&text, w.style, "  ")
	_, _ = text.WriteTo(out) // There is nowhere else to tell of it.
}

// Deadlock implements [vm.Observer].
func (w *Watch) Deadlock(d trace.Deadlock) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.options.Explain == Never {
		return
	}
	heading := "class initialisation is stuck"
	if d.Cycle {
		heading = "class initialisation has deadlocked"
	}
	w.flush()
	w.block(w.stderr, heading, w.advise().Deadlock(d))
}

// Limits on what --explain=all prints at exit.
const (
	mostCaught = 5 // Failures that are explained in full.
	mostFolded = 6 // Lines for the others, an asker each.
)

// explainCaught tells of the failures that nobody has seen. Errors of linking come first, since a program
// seldom means to swallow one. A class that it asked for by name is most often optional, so those are
// explained only when they are few, and nothing worse has happened.
func (w *Watch) explainCaught() {
	var errors, byName, probes []*failure
	seen := false
	for _, f := range w.failures.list {
		switch {
		case f.fate() >= logged:
			seen = true
		case f.isJDKs():
		case f.fate() == probe:
			probes = append(probes, f)
		case f.isByName():
			byName = append(byName, f)
		default:
			errors = append(errors, f)
		}
	}
	full := min(len(errors), mostCaught)
	if !seen && len(errors)+len(byName) <= mostCaught {
		full = len(errors) + len(byName)
	}
	unseen := slices.Concat(errors, byName)
	for _, f := range unseen[:full] {
		w.block(w.stderr, "caught "+f.title(), w.explain(f))
	}
	w.fold(unseen[full:], probes)
}

// isByName reports whether the failure is only that Class.forName or loadClass found nothing.
func (f *failure) isByName() bool {
	return f.is(trace.NotFound) && (f.cause.Reason == trace.Reflection || f.cause.Reason == trace.LoadClass) && f.step == ""
}

// fold prints a line for each class that caught failures, and one for all the probes.
func (w *Watch) fold(unseen, probes []*failure) {
	if len(unseen)+len(probes) == 0 {
		return
	}
	var lines []string
	for _, group := range groupBy(unseen, func(f *failure) string { return f.cause.Class }) {
		line := fmt.Sprintf("%s: %s", cmp.Or(group[0].cause.Class, "the VM"), group[0].class)
		if len(group) > 1 {
			line += fmt.Sprintf(" and %d more", len(group)-1)
		}
		lines = append(lines, line)
	}
	if more := len(lines) - mostFolded; more > 1 {
		lines = append(lines[:mostFolded], fmt.Sprintf("and those of %d more classes", more))
	}
	var purposes []string
	for _, group := range groupBy(probes, func(f *failure) string { return f.probe }) {
		purposes = append(purposes, fmt.Sprintf("%s (%d)", group[0].probe, len(group)))
	}
	if len(purposes) > 0 {
		lines = append(lines, "Expected: "+strings.Join(purposes, ", ")+".")
	}
	heading := fmt.Sprintf("failures that the program caught and did not log: %d (--why CLASS explains one)", len(unseen)+len(probes))
	w.block(w.stderr, heading, advice.Advice{Notes: lines})
}

// groupBy keeps the order in which the keys first come up.
func groupBy(all []*failure, key func(*failure) string) (groups [][]*failure) {
	index := map[string]int{}
	for _, f := range all {
		i, known := index[key(f)]
		if !known {
			i = len(groups)
			index[key(f)] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], f)
	}
	return groups
}
