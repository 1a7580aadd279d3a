package watch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gojava/internal/explain/advice"
	"gojava/internal/explain/search"
	"gojava/internal/trace"
)

// This file is what --explain=all adds at exit.

// Limits on what --explain=all prints at exit.
const (
	mostCaught = 5 // Failures that are explained in full.
	fewCaught  = 3 // So many that even the look-ups by name are.
	mostFolded = 6 // Lines for the others, an asker each.
)

// explainCaught tells of the failures that nobody has seen. Errors of linking come first, since a program
// seldom means to swallow one. A class that it asked for by name is most often optional, so those are
// explained only when they are few, and nothing worse has happened.
func (w *Watch) explainCaught() {
	var errors, byName, probes []*failure
	for _, f := range w.failures.list {
		switch {
		case f.fate() >= logged, f.told, f.isJDKs(), w.failures.passedOnSeen(f):
		case f.fate() == probe:
			probes = append(probes, f)
		case f.isByName() && f.rethrownAs == "":
			byName = append(byName, f)
		default:
			errors = append(errors, f)
		}
	}
	full := min(len(errors), mostCaught)
	if !w.explained && len(w.suspected) == 0 && len(errors)+len(byName) <= fewCaught {
		full = len(errors) + len(byName)
	}
	unseen := slices.Concat(errors, byName)
	for _, f := range unseen[:full] {
		explained := w.explain(f)
		if f.is(trace.NotFound) && !strings.HasPrefix(explained.Fix, "if ") {
			explained.Fix = "if the program needs it, " + explained.Fix
		}
		w.block(w.stderr, "caught "+f.title(), explained)
	}
	w.fold(unseen[full:], probes)
}

// passedOnSeen reports whether a failure is that of an initialiser which only passed on an error that the user has seen.
func (fs *failures) passedOnSeen(f *failure) bool {
	if !f.is(trace.InitThrew) {
		return false
	}
	root := fs.before(f)
	return root != nil && (root.fate() >= logged || root.told || fs.passedOnSeen(root))
}

// isByName reports whether the failure is only that Class.forName or loadClass found nothing.
func (f *failure) isByName() bool {
	return f.is(trace.NotFound) && (f.cause.Reason == trace.Reflection || f.cause.Reason == trace.LoadClass) && f.fault.User.Name == ""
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

// noteFallbacks marks as probes the look-ups by name after which the caller asked another loader: one that sees
// more and failed too, or its own or the context loader, which has the class.
func (w *Watch) noteFallbacks() {
	var definers map[string][]*trace.Loader
	hasClasses := map[string]bool{}    // By loader.
	attempts := map[string]*failures{} // By class.
	for _, f := range w.failures.list {
		if attempts[f.class] == nil {
			attempts[f.class] = &failures{}
		}
		attempts[f.class].list = append(attempts[f.class].list, f)
	}
	for _, f := range w.failures.list {
		if f.fate() != caught || !f.isByName() || f.rethrownAs != "" {
			continue
		}
		if definers == nil {
			definers = map[string][]*trace.Loader{}
			for _, c := range w.snapshot.Loaded() {
				definers[c.Name] = append(definers[c.Name], c.Loader)
				hasClasses[c.Loader.Name] = true
			}
		}
		isWithinReach := func(l *trace.Loader) bool { return f.asker.Loader.Descends(l) || f.context.Descends(l) }
		isMadeGood := slices.ContainsFunc(definers[f.class], isWithinReach)
		if f.context.IsCustom() && !hasClasses[f.context.Name] && f.context.Name != f.loader.Name {
			// The classes of a stopped application may be unloaded by now, so its files must tell.
			holders, _ := w.advise().Holders(f.context, search.ClassFile(f.class))
			isMadeGood = isMadeGood || len(holders) > 0
		}
		if isMadeGood || attempts[f.class].widest(f) != f {
			f.probe = "classes left to the next loader"
		}
	}
}
