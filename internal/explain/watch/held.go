package watch

import (
	"bytes"
	"slices"
	"time"

	"gojava/internal/explain/advice"
)

// This file holds explanations back, so that they do not come in the middle of a log.

// logDelay is how long the explanation of a logged exception is held back, so that it follows the log's
// own text. A logger formats an exception first, and writes it later.
const logDelay = 300 * time.Millisecond

// A heldBlock is text that waits for logDelay.
type heldBlock struct {
	text   bytes.Buffer
	reason string   // Of its advice.
	about  *failure // If it is only of a rethrow, which a later exception may say better.
}

// hold prints a block after logDelay, or before whatever is printed next.
func (w *Watch) hold(about *failure, heading string, a advice.Advice) {
	if len(w.held) == 0 {
		time.AfterFunc(logDelay, func() {
			w.mu.Lock()
			defer w.mu.Unlock()
			w.flush()
		})
	}
	held := &heldBlock{about: about, reason: a.Reason}
	w.block(&held.text, heading, a)
	w.held = append(w.held, held)
}

// release drops what is held back about a failure.
func (w *Watch) release(f *failure) {
	w.held = slices.DeleteFunc(w.held, func(held *heldBlock) bool { return held.about == f })
}

func (w *Watch) flush() {
	for _, held := range w.held {
		if held.about != nil {
			held.about.told, w.explained = true, true
		}
		_, _ = held.text.WriteTo(w.stderr) // There is nowhere else to tell of it.
	}
	w.held = nil
}
