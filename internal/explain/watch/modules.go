package watch

import (
	"slices"

	"gojava/internal/explain/advice"
	"gojava/internal/trace"
)

// explainModular explains a refusal of the module system, which no event tells of, and reports whether
// the exception is one. A refusal that is logged again and again is explained once.
func (w *Watch) explainModular(thrown *trace.Thrown, f fate) bool {
	if w.options.Explain == Never || f == logged && w.options.Explain < Logged || !slices.ContainsFunc(thrown.Chain, advice.IsModular) {
		return false
	}
	explained, class, ok := w.advise().Modular(thrown)
	switch {
	case !ok || slices.Contains(w.refusals, explained.Fix):
	case f == logged:
		w.hold(nil, "why the logged "+simple(class)+" was thrown", explained)
	default:
		w.flush()
		w.block(w.stderr, "why "+simple(class)+" was thrown", explained)
	}
	if ok && !slices.Contains(w.refusals, explained.Fix) {
		w.refusals = append(w.refusals, explained.Fix)
	}
	return ok
}
