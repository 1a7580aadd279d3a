package check

import (
	"fmt"

	"gojava/internal/trace"
)

// show replaces the line of progress.
func (o Options) show(text string) {
	if o.Progress != nil {
		fmt.Fprint(o.Progress, "\r\x1b[K"+trace.StyleOf(o.Progress).Paint(trace.Dim, text))
	}
}

// count notes that one more class has been checked.
func (e examiner) count() {
	const every = 250
	switch done := e.done.Add(1); {
	case done%every != 0:
	case e.following != nil:
		e.show(fmt.Sprintf("Reached %d classes", done))
	default:
		e.show(fmt.Sprintf("Checked %d of %d classes", done, len(e.Names)))
	}
}
