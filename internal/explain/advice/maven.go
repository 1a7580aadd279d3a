package advice

import (
	"slices"
	"strings"

	"gojava/internal/explain/search"
	"gojava/internal/trace"
)

// This file says what the files that Maven leaves in a JAR know of a conflict.

func sameArtifact(a, b search.Coordinates) bool {
	return a.Group == b.Group && a.Artifact == b.Artifact
}

// rivalArtifacts notes the coordinates of two places that have the same file.
func rivalArtifacts(advice *Advice, winner, loser *search.Place) {
	for _, x := range winner.Artifacts() {
		for _, y := range loser.Artifacts() {
			if sameArtifact(x, y) && x.Version != y.Version {
				advice.note("These are two versions of %s:%s: %s wins over %s.", x.Group, x.Artifact, x.Version, y.Version)
				return
			}
		}
	}
	for _, place := range [...]*search.Place{winner, loser} {
		if c, ok := place.Coordinates(); ok {
			advice.note("%s is %s.", place.Name, c)
		}
	}
}

// versionConflict explains a library that is not the version which its user was built with.
func (a *Adviser) versionConflict(advice *Advice, user trace.Party, library *search.Place) {
	caller := a.placeOf(user)
	if library == nil || caller == nil || caller.Real == library.Real {
		return
	}
	found, ok := library.Coordinates()
	if !ok {
		return
	}
	for _, d := range caller.Dependencies() {
		if d.Group == found.Group && d.Artifact == found.Artifact && d.Version != "" && d.Version != found.Version {
			advice.note("%s was built with %s:%s:%s, but %s is version %s.", caller.Name, d.Group, d.Artifact, d.Version, library.Name, found.Version)
			advice.suggest("use version %s of %s:%s, as by pinning it in the build's dependency management.", d.Version, d.Group, d.Artifact)
			return
		}
	}
	switch own, ok := caller.Coordinates(); {
	case !ok:
		advice.note("%s is %s.", library.Name, found)
	case own.Group == found.Group && own.Version != found.Version:
		advice.note("The two are parts of one project, in different versions: %s and %s.", own, found)
		advice.suggest("use the versions of %s and %s that were released together.", own.Artifact, found.Artifact)
	default:
		advice.note("%s is %s, and %s is %s.", caller.Name, own, library.Name, found)
	}
}

// missingDependency looks in the POM of a missing class's user for an artifact that is not on the path, and
// whose group is the start of the class's name.
func (a *Adviser) missingDependency(advice *Advice, path *search.Path, f *trace.Fault) {
	caller := a.placeOf(f.User)
	if caller == nil {
		return
	}
	var names []string
	for _, d := range caller.Dependencies() {
		isPresent := func(p *search.Place) bool {
			return strings.Contains(p.Name, d.Artifact) || slices.ContainsFunc(p.Artifacts(), func(c search.Coordinates) bool { return c.Artifact == d.Artifact })
		}
		if !strings.HasPrefix(f.Class.Name, d.Group+".") || slices.ContainsFunc(path.Places, isPresent) {
			continue
		}
		name := strings.TrimSuffix(d.Group+":"+d.Artifact+":"+d.Version, ":")
		if d.Optional == "true" || d.Scope == "provided" {
			name += " (which Maven leaves to the application)"
		}
		names = append(names, name)
	}
	if len(names) > 0 {
		advice.note("The POM of %s asks for %s, not seen on the path.", caller.Name, Some(names, 3))
	}
}
