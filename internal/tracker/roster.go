package tracker

import (
	"gojava/internal/class"
	"gojava/internal/trace"
)

// A Roster lists the classes that exist and have a name. It describes each only once, as a run may
// explain many failures. It serves one thread at a time.
type Roster struct {
	Universe *class.Universe

	classes  []trace.Party
	listed   []bool // By ID, which is used again only after an unloading.
	loaders  map[*class.Loader]*trace.Loader
	unloaded int64
}

// Loaded returns the classes, in the order of their loading as far as it is known. The caller must not change them.
func (r *Roster) Loaded() []trace.Party {
	if r.isOutdated() {
		*r = Roster{Universe: r.Universe, loaders: map[*class.Loader]*trace.Loader{}, unloaded: r.Universe.Counts().Unloaded}
	}
	for _, c := range r.Universe.Classes() {
		if missing := int(c.ID) + 1 - len(r.listed); missing > 0 {
			r.listed = append(r.listed, make([]bool, missing)...)
		}
		if r.listed[c.ID] || !c.IsDefined() || c.File == nil || c.Hidden || c.IsReflectionAccessor() {
			continue
		}
		r.listed[c.ID] = true
		if r.loaders[c.Loader] == nil {
			r.loaders[c.Loader] = describeLoader(c.Loader)
		}
		r.classes = append(r.classes, trace.Party{Name: c.String(), Source: c.Source, Loader: r.loaders[c.Loader]})
	}
	return r.classes
}

// isOutdated reports whether a class has gone, or a loader has got more to search.
func (r *Roster) isOutdated() bool {
	if r.loaders == nil || r.unloaded != r.Universe.Counts().Unloaded {
		return true
	}
	for l, described := range r.loaders {
		if describeLoader(l) != described {
			return true
		}
	}
	return false
}
