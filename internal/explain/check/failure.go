package check

import (
	"errors"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/loader"
	"gojava/internal/throw"
	"gojava/internal/trace"
	"gojava/internal/tracker"
)

// A loadFailure is what a check keeps of a class that does not load, in place of its bytes.
//
// A loader forgets a failure, and tries again for each user. With C1 missing below a chain of
// subclasses C2 ... Cn, that would load C2 n times. So the tiers answer with the remembered error.
type loadFailure struct {
	loader string
	// err is nil for a class that is its own supertype: its error names the class where the loader
	// entered the circle, and so does not hold for the others.
	err *throw.Exception
	supertypes
}

// supertypes are the internal names of a class's direct ones.
type supertypes struct {
	super      string
	interfaces []string
}

func (w *world) failureOf(name string) *loadFailure {
	if known, ok := w.failures.Load(name); ok {
		return known.(*loadFailure)
	}
	return nil
}

// supertypesOf returns those that a class's file names, or none if it does not parse.
func (w *world) supertypesOf(name string) (named supertypes) {
	if failure := w.failureOf(name); failure != nil {
		return failure.supertypes
	}
	found := w.winner(name)
	if found == nil {
		return named
	}
	file, err := classfile.Parse(found.Data, classfile.Options{Release: w.path.JDK.Release, Preview: true, Trusted: true})
	if err != nil {
		return named
	}
	// The names are cloned because they point into the file.
	named.super = strings.Clone(file.Super)
	for _, name := range file.Interfaces {
		named.interfaces = append(named.interfaces, strings.Clone(name))
	}
	return named
}

// rememberFailure returns why a class outside the JDK does not load, if it does not, and records
// that for the class and its supertypes.
//
// The supertypes go first. An attempt that starts at the subclass also fails for its own depth,
// and that error does not hold for the classes on the way.
func (e examiner) rememberFailure(name string, visited map[string]bool) *throw.Exception {
	if failure := e.failureOf(name); failure != nil {
		return failure.err
	}
	if visited[name] || e.app.Loaded(name) != nil || len(e.holders[classfile.ToUTF8(name)]) == 0 {
		return nil
	}
	visited[name] = true
	found := e.winner(name)
	if found == nil {
		return nil
	}
	failure := &loadFailure{loader: found.Loader, supertypes: e.supertypesOf(name)}
	for _, super := range failure.interfaces {
		_ = e.rememberFailure(super, visited) // Loading the class meets it again.
	}
	_ = e.rememberFailure(failure.super, visited)

	_, err := e.Load(e.app, name, loader.Why{})
	thrown, ok := errors.AsType[*throw.Exception](err)
	if !ok {
		return nil
	}
	fault := tracker.FaultOf(thrown)
	if fault == nil || fault.Problem != trace.Circular || internalName(fault.Class.Name) != name {
		failure.err = thrown
	}
	e.failures.Store(name, failure)
	if failure.err != nil {
		e.winners.Delete(name)
	}
	return failure.err
}
