package advice

import (
	"fmt"
	"slices"
	"strings"

	"gojava/internal/explain/search"
	"gojava/internal/trace"
)

// This file explains classes and packages that should be one, and are two.

// twins explains two classes of one name.
func (a *Adviser) twins(f *trace.Fault) Advice {
	if f.Problem == trace.Duplicate {
		return Advice{
			Reason: fmt.Sprintf("%s has been defined already, and a loader can define a name only once.", a.from(f.Class)),
			Fix:    "call findLoadedClass before defineClass, holding getClassLoadingLock, or use a new loader for new bytes.",
		}
	}
	advice := Advice{Reason: fmt.Sprintf("There are two classes named %s, and to the VM they are unrelated:", f.Class.Name)}
	if f.Problem == trace.Constraint {
		advice.Reason = fmt.Sprintf("Code of two loaders passes %s between them, but each has its own class of that name:", f.Class.Name)
	}
	advice.note("  one %s", a.origin(f.Class))
	advice.note("  one %s", a.origin(f.User))
	for _, pair := range [...][2]trace.Party{{f.Class, f.User}, {f.User, f.Class}} {
		for ancestor := pair[0].Loader.Parent; ancestor != nil; ancestor = ancestor.Parent {
			if ancestor.Name == pair[1].Loader.Name {
				a.dropOwnCopy(&advice, pair[0], pair[1])
				advice.suggest("take %s out of what %s loads, or have it ask its parent first.", f.Class.Name, a.LoaderName(pair[0].Loader))
			}
		}
	}
	if a.Source(f.Class) != "" && a.Source(f.Class) == a.Source(f.User) {
		advice.note("Both loaders read the same place, so the object may have outlived a reload, in a cache, session or static field.")
		advice.suggest("drop the old loader's objects when reloading, or load %s once, in a parent of both loaders.", f.Class.Name)
	}
	advice.suggest("load %s once, in a parent of both loaders, and have both ask that parent for it.", f.Class.Name)
	return advice
}

// dropOwnCopy suggests that a web application leave a class to its container.
func (a *Adviser) dropOwnCopy(advice *Advice, own, inherited trace.Party) {
	place, h := a.placeOf(own), a.homeOf(own.Loader)
	if provided := a.placeOf(inherited); h.layout == webApplication && place != nil && provided != nil && !a.isApplications(place) && a.standsIn(provided, place) {
		advice.suggest("remove %s from %s, as by giving it the scope \"provided\".", h.short(place), h.library())
	}
}

// Sealing explains the SecurityException of a sealed package that is split over several places.
func (a *Adviser) Sealing(pkg string, l *trace.Loader) (Advice, bool) {
	internal := strings.ReplaceAll(pkg, ".", "/")
	path, _ := a.through(l)
	places := slices.DeleteFunc(slices.Clone(path.Places), func(p *search.Place) bool { return p.InJDK || !a.files().ClassesOf(p).Packages[internal] })
	i := slices.IndexFunc(places, func(p *search.Place) bool { return p.Seals(internal) })
	if i < 0 || len(places) < 2 {
		return Advice{}, false
	}
	sealer := places[i]
	return SplitSeal(pkg, sealer, slices.Delete(places, i, i+1)), true
}

// SplitSeal explains a package that one place seals, and that others have classes of.
func SplitSeal(pkg string, sealer *search.Place, others []*search.Place) Advice {
	var names []string
	for _, place := range others {
		names = append(names, place.Name)
	}
	rest := Some(names, 5)
	return Advice{
		Reason: fmt.Sprintf("%s seals the package %s, so all its classes must come from there, but there are some in %s.", sealer.Name, pkg, rest),
		Fix:    fmt.Sprintf("move the classes in %s to another package, or keep only one of these on the class path.", rest),
	}
}
