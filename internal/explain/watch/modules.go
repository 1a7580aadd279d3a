package watch

import (
	"slices"
	"strings"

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

// Refused implements [vm.Observer]. It keeps the first refusal of each package, for --explain=all.
func (w *Watch) Refused(thrown *trace.Thrown) {
	defer w.enter()()
	_, barrier, _ := strings.Cut(thrown.Chain[0].Message, " accessible: ")
	isKnown := func(known *trace.Thrown) bool { return strings.HasSuffix(known.Chain[0].Message, barrier) }
	if w.options.Explain == All && len(w.refused) < mostCaught && !slices.ContainsFunc(w.refused, isKnown) {
		frames := thrown.Frames()
		thrown.Frames = func() []trace.Frame { return frames }
		w.refused = append(w.refused, thrown)
	}
}

// explainRefused tells of the refusals that the program has kept to itself.
func (w *Watch) explainRefused() {
	for _, thrown := range w.refused {
		if explained, class, ok := w.advise().Modular(thrown); ok && !slices.Contains(w.refusals, explained.Fix) {
			explained.Fix = "if the program needs it, " + explained.Fix
			w.block(w.stderr, "caught "+simple(class), explained)
		}
	}
}
