package search

import "slices"

// A Change is an edit of a path that a fix may propose. It does one or both of two things.
type Change struct {
	Remove *Place
	// Insert goes just before the place Before, and to that place's loader. It need not be on the path yet.
	Insert, Before *Place
}

// Changed returns the path as it would be after a change.
func (p *Path) Changed(change Change) *Path {
	changed := *p
	changed.Places, changed.parent, changed.indexed, changed.tiers = nil, nil, nil, map[string]*Path{}
	for _, place := range p.Places {
		if place == change.Before {
			inserted := *change.Insert
			inserted.Loader = place.Loader
			changed.Places = append(changed.Places, &inserted)
		}
		if place != change.Remove && place != change.Insert {
			changed.Places = append(changed.Places, place)
		}
	}
	changed.Places = slices.Clip(changed.Places)
	return &changed
}
