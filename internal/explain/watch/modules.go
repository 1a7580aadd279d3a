package watch

import (
	"slices"

	"gojava/internal/explain/advice"
	"gojava/internal/trace"
)

// explainModular explains a refusal of the module system, which no event tells of, and reports whether
// the exception is one. A refusal that is logged again and again is explained once.
func (w *Watch) explainModular(thrown *trace.Thrown, f fate) bool {
	if !w.needsAdvice(f) || !slices.ContainsFunc(thrown.Chain, advice.IsModular) {
		return false
	}
	explained, class, ok := w.advise().Modular(thrown)
	if ok && !slices.Contains(w.refusals, explained.Fix) {
		if w.prints(f) {
			w.refusals = append(w.refusals, explained.Fix)
		}
		refused, _ := w.failures.culprit(thrown.Chain)
		w.recorder.keepAdvice(refused, simple(class), f, explained)
		w.announce(f, "why %s was thrown", class, explained)
	}
	return ok
}
