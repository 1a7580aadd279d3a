package watch

import (
	"bytes"
	"fmt"

	"gojava/internal/explain/advice"
	"gojava/internal/explain/report"
	"gojava/internal/inspect"
	"gojava/internal/inspect/leak"
)

// MetaspaceFull implements [vm.Observer]. It explains at once, as a container catches the error and limps on.
func (w *Watch) MetaspaceFull(h *inspect.Heap) {
	w.mu.Lock()
	defer w.mu.Unlock()
	printed := w.options.Explain != Never || w.options.Leaks
	if printed || w.recorder != nil {
		w.leaksWhenFull = w.findLeaks(h, true)
	}
	w.recorder.tell("OutOfMemoryError: Metaspace", report.Exhausted, advice.Advice{Reason: "There was no room for another class. The section on loader leaks says what took it."})
	if printed {
		w.flush()
		w.printLeaks("why OutOfMemoryError: Metaspace is thrown", w.leaksWhenFull)
	}
}

// Exiting implements [vm.Observer]. What it finds is printed after the program's last words.
func (w *Watch) Exiting(h *inspect.Heap) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.options.Leaks || w.recorder != nil && w.leaksWhenFull == nil {
		w.leaksAtExit = w.findLeaks(h, false)
	}
}

func (w *Watch) printLeaks(heading string, found *leak.Report) {
	if found == nil {
		return
	}
	text := bytes.NewBufferString(w.headline(heading))
	found.Print(text, w.style)
	_, _ = text.WriteTo(w.stderr) // There is nowhere else to tell of it.
}

// findLeaks returns nil if it could not look, after saying so.
func (w *Watch) findLeaks(h *inspect.Heap, metaspaceFull bool) *leak.Report {
	found, err := leak.Find(h, leak.Options{MetaspaceFull: metaspaceFull, Source: func(name string) string {
		if s := w.source(name); s.known {
			return s.short
		}
		return ""
	}})
	if err != nil {
		w.complain(fmt.Errorf("cannot look for loader leaks: %w", err))
	}
	return found
}
