package advice

import (
	"fmt"
	"strings"

	"gojava/internal/explain/search"
)

// This file words the fix for a copy that hides a better one. A fix must not break what works.

// Untried opens the answer of [Adviser.Breaks] for a change that it could not try.
const Untried = "that was not tried"

// hidden explains a copy of a class that would do, but that another comes before.
func (a *Adviser) hidden(advice *Advice, path *search.Path, class, merit string, winner, loser search.Copy) {
	opening := fmt.Sprintf("%s has a copy of %s that %s", loser.Source, class, merit)
	switch {
	case loser.HiddenBy != "" || winner.Place.InJDK:
		advice.note("%s, but the JDK's own copy always wins.", opening)
		advice.suggest("use a version of the library that is meant for this JDK.")
		return
	case loser.Loader != winner.Loader:
		advice.note("%s, but that belongs to %s, and %s found %s first.", opening, homeOf(path, loser.Loader), homeOf(path, winner.Loader), winner.Source)
	default:
		advice.note("%s, but %s comes first and hides it.", opening, winner.Place)
	}
	rivalArtifacts(advice, winner.Place, loser.Place)
	a.prefer(advice, path, winner.Place, loser.Place)
}

// prefer suggests how to have a file come from one place instead of from another that hides it. If no
// change of the path is safe, it says why.
func (a *Adviser) prefer(advice *Advice, path *search.Path, winner, loser *search.Place) {
	h := homeOf(path, winner.Loader)
	try := func(change search.Change) string {
		if a.Breaks == nil {
			return ""
		}
		return a.Breaks(path, change)
	}
	// A container lists WEB-INF/lib in an order of its own choice.
	movable := winner.Loader == loser.Loader && h.layout != webApplication
	// A trial does not see what is loaded by name, so a place that the other cannot stand in for goes only as a last resort.
	var broken string
	isSpare := a.standsIn(loser, winner)
	removable := !a.isApplications(winner) && (isSpare || !movable && a.Breaks != nil)
	if removable {
		broken = try(search.Change{Remove: winner})
		removable = broken == ""
	}
	if movable {
		broken = try(search.Change{Insert: loser, Before: winner})
		movable = broken == ""
	}
	removal, move := fmt.Sprintf("remove %s from %s", h.short(winner), h.library()), fmt.Sprintf("put %s before", h.short(loser))
	if winner.Loader != loser.Loader {
		removal = fmt.Sprintf("take %s away from %s", winner.Name, h)
	} else if winner.Via != nil && h.layout == plainPath {
		removal = fmt.Sprintf("remove %s from the Class-Path of %s", winner.Name, winner.Via.Name)
	}
	switch {
	case removable && movable:
		advice.suggest("%s, or %s it.", removal, move)
	case removable && !isSpare:
		advice.suggest("%s, unless its classes are loaded by name. No other class links to them.", removal)
	case removable:
		advice.suggest("%s.", removal)
	case movable && h.layout == bootApplication:
		advice.suggest("%s %s in %s.", move, h.short(winner), h.library())
	case movable:
		advice.suggest("%s %s.", move, winner.Name)
	case strings.HasPrefix(broken, Untried):
		advice.note("No removal or order is offered: %s.", broken)
		advice.suggest("find out which of the two the program needs, and keep only that.")
	case broken != "":
		advice.note("With %s in its place something else would fail: %s.", loser.Name, broken)
		advice.suggest("use versions of these libraries that agree, as no removal or order suits them all.")
	default:
		advice.suggest("use a build of %s without its copy, or with the one of %s.", winner.Name, loser.Name)
	}
}

// replace suggests a place that is off the path instead of one that is on it.
func (a *Adviser) replace(advice *Advice, path *search.Path, used, better *search.Place) {
	if used.InJDK {
		return
	}
	rivalArtifacts(advice, used, better)
	var broken string
	change, fix := search.Change{Insert: better, Before: used}, "put %s before %s."
	if !a.isApplications(used) && a.standsIn(better, used) {
		change.Remove, fix = used, "use %s instead of %s."
	}
	if a.Breaks != nil {
		broken = a.Breaks(path, change)
	}
	if broken == "" {
		advice.suggest(fix, better.Name, used.Name)
	} else if !strings.HasPrefix(broken, Untried) {
		advice.note("With that copy something else would fail: %s.", broken)
	}
}

// standsIn reports whether one place can take over from another: it is the same artifact, or has all its
// classes or, if a trial can tell about the rest, most of them.
func (a *Adviser) standsIn(substitute, original *search.Place) bool {
	x, hasX := substitute.Coordinates()
	y, hasY := original.Coordinates()
	classes, shared := a.files().ClassesOf(original), 0
	for _, name := range classes.Names {
		if substitute.Has(search.ClassFile(name)) {
			shared++
		}
	}
	if a.Breaks == nil {
		return shared == len(classes.Names)
	}
	return hasX && hasY && sameArtifact(x, y) || 2*shared >= len(classes.Names)
}
