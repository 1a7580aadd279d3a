package watch

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"gojava/internal/explain/advice"
	"gojava/internal/explain/report"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// This file decides what --explain prints, and when.

// Uncaught implements [vm.Observer].
func (w *Watch) Uncaught(thrown *trace.Thrown) {
	defer w.enter()()
	w.seen(thrown, uncaught)
}

// Logged implements [vm.Observer].
func (w *Watch) Logged(thrown *trace.Thrown) {
	defer w.enter()()
	w.seen(thrown, logged)
}

// Rethrown implements [vm.Observer]. The new exception may yet be caught in turn, so only --explain=all tells of it at once.
func (w *Watch) Rethrown(cause *trace.Thrown, as throw.Class) {
	defer w.enter()()
	f, _ := w.failures.culprit(cause.Chain)
	if f == nil || f.fate() != caught || f.rethrownAs != "" || f.isJDKs() {
		return
	}
	f.rethrownAs = as
	if w.options.Explain == All && w.rethrows < mostCaught {
		w.rethrows++
		w.hold(f, f.rethrowHeading(), w.explain(f))
	}
}

func (f *failure) rethrowHeading() string {
	return fmt.Sprintf("why %s was thrown, and rethrown as %s", simple(f.err.Class), simple(f.rethrownAs))
}

// seen deals with an exception that the user gets to see.
func (w *Watch) seen(thrown *trace.Thrown, how fate) {
	w.hadUncaught = w.hadUncaught || how == uncaught
	if w.explainModular(thrown, how) {
		w.explained = true
		return
	}
	f, class := w.failures.culprit(thrown.Chain)
	if f == nil {
		f, class = w.failures.unwrapped(thrown), thrown.Chain[0].Class
	}
	isCause := f != nil
	if !isCause {
		f = w.mentioned(thrown)
	}
	if f != nil {
		f.logged, f.uncaught = true, f.uncaught || how == uncaught
		w.release(f)
	}
	if !w.needsAdvice(how) || how == logged && (f != nil && f.told || f == nil && !w.isNews(thrown)) {
		return
	}
	explained, link := w.explainChain(thrown)
	switch {
	case link != nil && isCause && link.Class != serviceError, link == nil && f != nil:
		explained = w.explain(f)
	case link != nil && isCause:
		root := w.explain(f)
		explained.Notes, explained.Fix = slices.Concat([]string{root.Reason}, root.Notes), root.Fix
		fallthrough
	case link != nil:
		class = link.Class
	default:
		for _, s := range w.suspect(thrown) {
			w.announce(how, "a possible cause of %s", class, s.Advice)
		}
		return
	}
	w.explained = true
	if f != nil {
		f.told = true
	}
	w.recorder.keepAdvice(f, simple(class), how, explained)
	if how == logged && f != nil && f.is(trace.NotFound) {
		w.dropRepeats(&explained)
	}
	w.announce(how, "why %s was thrown", class, explained)
}

// prints reports whether --explain tells of an exception that is logged, or uncaught.
func (w *Watch) prints(how fate) bool {
	return w.options.Explain >= Logged || w.options.Explain == Uncaught && how == uncaught
}

// needsAdvice reports whether --explain or the report does.
func (w *Watch) needsAdvice(how fate) bool { return w.prints(how) || w.recorder != nil }

// announce prints advice, if --explain asks for it. The heading has a %s for the exception.
func (w *Watch) announce(how fate, heading string, class throw.Class, a advice.Advice) {
	switch {
	case !w.prints(how):
	case how == logged:
		w.hold(nil, fmt.Sprintf(heading, "the logged "+simple(class)), a)
	default:
		// A library may log an exception just before it ends the thread.
		w.held = slices.DeleteFunc(w.held, func(held *heldBlock) bool { return held.reason == a.Reason })
		w.flush()
		w.block(w.stderr, fmt.Sprintf(heading, simple(class)), a)
	}
}

// dropRepeats leaves out where a class was searched for, if the last logged one was searched for there too.
// One absent JAR makes many classes fail.
func (w *Watch) dropRepeats(explained *advice.Advice) {
	notes := explained.Notes
	if n := advice.SearchedNotes(notes); n > 0 && slices.Equal(notes[:n], w.lastSearched) {
		explained.Notes = notes[n:]
	} else {
		w.lastSearched = notes[:n]
	}
}

const serviceError = "java/util/ServiceConfigurationError"

// explainChain returns the advice for the outermost exception that the adviser knows by its class, and that exception.
func (w *Watch) explainChain(thrown *trace.Thrown) (advice.Advice, *throw.Exception) {
	frames := thrown.Frames()
	for _, link := range thrown.Chain {
		if explained, ok := w.advise().Exception(link, frames); ok {
			return explained, link
		}
	}
	return advice.Advice{}, nil
}

// mostLogged is how many distinct logged exceptions are looked into, so that a busy log stays cheap.
const mostLogged = 200

// isNews reports whether a logged exception is the first from its place, and there have not been too many.
func (w *Watch) isNews(thrown *trace.Thrown) bool {
	if len(w.loggedFrom) == mostLogged {
		return false
	}
	frames := thrown.Frames()
	key := fmt.Sprint(thrown.Chain[len(thrown.Chain)-1].Class, frames[:min(len(frames), 8)])
	isNew := !w.loggedFrom[key]
	w.loggedFrom[key] = true
	return isNew
}

// mentioned returns the failure whose class an exception's message names, as when a program has caught
// the one and thrown the other without a cause. It returns nil if there is none.
func (w *Watch) mentioned(thrown *trace.Thrown) *failure {
	words := map[string]bool{}
	for _, link := range thrown.Chain {
		for _, word := range strings.FieldsFunc(link.Message, func(r rune) bool { return strings.ContainsRune(" \t\n:,;'\"()[]<>=", r) }) {
			word = strings.TrimSuffix(strings.ReplaceAll(word, "/", "."), ".")
			if strings.Contains(word, ".") {
				words[word] = true
			}
		}
	}
	if len(words) == 0 {
		return nil
	}
	return w.failures.widest(w.failures.latest(func(f *failure) bool {
		if !words[f.class] || f.probe != "" {
			return false
		}
		if !f.isByName() || f.rethrownAs != "" {
			return true
		}
		// A caller that throws in place of the miss has not turned to the context loader.
		context := f.context
		if frames := thrown.Frames(); len(frames) > 0 && frames[0].Class == f.cause.Class && frames[0].Method == f.cause.Method {
			context = nil
		}
		return !slices.ContainsFunc(w.snapshot.Loaded(), func(c trace.Party) bool {
			return c.Name == f.class && (f.asker.Loader.Descends(c.Loader) || context.Descends(c.Loader))
		})
	}))
}

// suspect returns the look-ups that may be behind an exception or, for nil, a failing exit status. Each comes up once.
func (w *Watch) suspect(thrown *trace.Thrown) []advice.Suspicion {
	if len(w.lookups.byKey) == 0 {
		return nil
	}
	found := w.advise().Suspect(thrown, w.suspected)
	for _, s := range found {
		w.suspected[s.Resource] = true
		w.recorder.tell("A look-up of "+s.Resource, report.Suspected, s.Advice)
	}
	return found
}

// explainExit looks for a cause when the program has failed and nothing has been explained, as happens with
// a tool that prints only an exception's message. With --explain=all it looks in any case.
func (w *Watch) explainExit(status int) {
	hasFailed := w.failedUnexplained(status)
	heading := "a look-up that may not have got what was meant"
	if hasFailed {
		heading = fmt.Sprint("a possible cause of exit status ", status)
		if f := w.failures.latest(func(f *failure) bool { return f.rethrownAs != "" && !f.told }); f != nil {
			f.told, w.explained = true, true
			w.block(w.stderr, f.rethrowHeading(), w.explain(f))
		}
	}
	if hasFailed && !w.explained || w.options.Explain == All {
		for _, s := range w.suspect(nil) {
			w.block(w.stderr, heading, s.Advice)
		}
	}
}

func (w *Watch) failedUnexplained(status int) bool {
	const firstSignalStatus = 128
	return status != 0 && status < firstSignalStatus && !w.explained && len(w.suspected) == 0 && !w.hadUncaught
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
	if !w.needsAdvice(uncaught) {
		return
	}
	heading := "class initialisation is stuck"
	if d.Cycle {
		heading = "class initialisation has deadlocked"
	}
	explained := w.advise().Deadlock(d)
	w.recorder.tell("C"+heading[1:], report.Stuck, explained)
	if w.prints(uncaught) {
		w.flush()
		w.block(w.stderr, heading, explained)
	}
}
