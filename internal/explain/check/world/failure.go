package world

import (
	"errors"
	"slices"
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/loader"
	"gojava/internal/loader/fault"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// A loadFailure is what a check keeps of a class that does not load, in place of its bytes.
//
// A loader forgets a failure, and tries again for each user. With C1 missing below a chain of
// subclasses C2 ... Cn, that would load C2 n times. So the tiers answer with the remembered error.
type loadFailure struct {
	loader string
	err    *throw.Exception
	Supertypes
}

// Supertypes are the internal names of a class's direct ones.
type Supertypes struct {
	Super      string
	Interfaces []string
}

func (w *World) failureOf(name string) *loadFailure {
	if known, ok := w.failures.Load(name); ok {
		return known.(*loadFailure)
	}
	return nil
}

// SupertypesOf returns those that a class's file names, or none if it does not parse.
func (w *World) SupertypesOf(name string) (named Supertypes) {
	if failure := w.failureOf(name); failure != nil {
		return failure.Supertypes
	}
	file := w.FileOf(name)
	if file == nil {
		return named
	}
	// The names are cloned because they point into the file.
	named.Super = strings.Clone(file.Super)
	for _, name := range file.Interfaces {
		named.Interfaces = append(named.Interfaces, strings.Clone(name))
	}
	return named
}

// RememberFailure returns why a class outside the JDK does not load, if it does not, and records
// that for the class and its supertypes.
func (w *World) RememberFailure(t *loader.Context, name string) *throw.Exception {
	if w.isUnsettled(name) {
		t.Blocking(w.walking.Lock)
		defer w.walking.Unlock()
		walk := hierarchyWalk{World: w, context: t}
		walk.visit(name)
	}
	if failure := w.failureOf(name); failure != nil {
		return failure.err
	}
	return nil
}

// isUnsettled reports whether a class outside the JDK is neither loaded nor known to fail.
func (w *World) isUnsettled(name string) bool {
	return w.failureOf(name) == nil && w.App.Loaded(name) == nil && len(w.Holders[classfile.ToUTF8(name)]) > 0
}

// A hierarchyWalk visits supertypes first. An attempt that starts at the subclass also fails for its own
// depth, and that error does not hold for the classes on the way.
//
// It finds circles as Tarjan's algorithm does, since the error of a class in one names that class, and
// asking the loader would go round the circle once for each.
type hierarchyWalk struct {
	*World
	context   *loader.Context
	stack     []string
	positions map[string]int // In stack.
	failing   map[string]*loadFailure
}

// visit returns the lowest position on the stack that a class leads to.
func (w *hierarchyWalk) visit(name string) (lowest int) {
	position := len(w.stack)
	if earlier, ok := w.positions[name]; ok {
		return earlier
	}
	if !w.isUnsettled(name) {
		return position
	}
	found := w.winner(name)
	if found == nil {
		return position
	}
	if w.positions == nil {
		w.positions = map[string]int{}
		w.failing = map[string]*loadFailure{}
	}
	failure := &loadFailure{loader: found.Loader, Supertypes: w.SupertypesOf(name)}
	w.stack = append(w.stack, name)
	w.positions[name] = position
	w.failing[name] = failure
	lowest = position
	for _, super := range append(slices.Clip(failure.Interfaces), failure.Super) {
		lowest = min(lowest, w.visit(super))
	}
	if lowest == position {
		w.settle(w.stack[position:])
		w.stack = w.stack[:position]
	}
	return lowest
}

// settle records the failure of one class, or of all in a circle.
func (w *hierarchyWalk) settle(names []string) {
	var circular *throw.Exception
	first := slices.Min(names)
	for _, name := range slices.Backward(names) {
		delete(w.positions, name)
		failure := w.failing[name]
		if circular == nil {
			_, err := w.context.Load(w.App, name, loader.Why{})
			failure.err, _ = errors.AsType[*throw.Exception](err)
			if f := fault.Of(err); f != nil && f.Problem == trace.Circular && slices.Contains(names, f.About.Name) {
				circular = failure.err
			}
		}
		if circular != nil {
			about := class.Subject{Name: name, Source: w.SourceOf(classfile.ToUTF8(name)), Loader: fault.Of(circular).About.Loader}
			failure.err, _ = errors.AsType[*throw.Exception](fault.Circular(about))
			w.Circles.Store(about.String(), strings.Clone(first))
		}
		if failure.err != nil {
			w.failures.Store(name, failure)
			w.winners.forget(name)
		}
	}
}
