// Package leak finds class loaders that outlive their use, and says what keeps them alive.
//
// A loader is suspect if it was closed, or if a newer one defines the same classes. It leaks if strong
// references still lead to it. The shortest such chain has a culprit, such as a ThreadLocal or a static
// field. The heap is then walked again as if the culprit were fixed, which tells how many loaders the
// fix frees, and brings the next culprit to light.
package leak

import (
	"cmp"
	"slices"

	"gojava/internal/inspect"
)

const (
	mostLeaks   = 5 // That are explained, largest first.
	mostHolders = 3 // Of one leak. Each costs a walk of the heap.
	mostSamples = 8 // Of a leak's loaders, to find what holds most of them.
)

// A Report is what was found. It is plain data, which outlives the stop of the world.
type Report struct {
	Leaks   []Leak `json:"leaks"`
	Omitted int    `json:"omitted"` // How many smaller leaks there are.
	// Crowding says what else fills metaspace, if that is full and the leaks take less than half.
	Crowding *Holder `json:"crowding,omitempty"`
}

// A Leak is loaders of the same classes that should be gone.
type Leak struct {
	Summary string   `json:"summary"`
	Loaders []string `json:"loaders"` // The suspects, by name, oldest first.
	Holders []Holder `json:"holders"`
}

// A Holder is one cause of a leak, in whole sentences.
type Holder struct {
	Reason string `json:"reason"`
	Chain  []Link `json:"chain,omitempty"` // From a root to one of the loaders.
	Fix    string `json:"fix"`
	Effect string `json:"effect,omitempty"` // Of that fix, after those before it.
}

// A Link is one step of a chain.
type Link struct {
	Via    string `json:"via"`    // A root, or a reference of the object before.
	Object string `json:"object"` // What it leads to.
}

// Options adapt a search to its occasion.
type Options struct {
	// Source returns where a class came from as the user would write it, or "" if that is no place.
	Source func(source string) string
	// MetaspaceFull asks for [Report.Crowding].
	MetaspaceFull bool
}

type finder struct {
	*inspect.Heap
	Options
	fixed cuts // The references that the fixes so far would remove.
}

// Find returns the leaks in a heap. It walks the heap only if there are suspects.
func Find(h *inspect.Heap, options Options) (*Report, error) {
	f := &finder{Heap: h, Options: options, fixed: newCuts()}
	report := &Report{}
	piles := f.piles()
	if len(piles) > 0 {
		err := f.walk(func(w *inspect.Walk) {
			piles = leaking(piles, w)
			report.Omitted = max(len(piles)-mostLeaks, 0)
			f.addHolders(piles[:len(piles)-report.Omitted], w)
		})
		if err != nil {
			return nil, err
		}
	}
	explained := piles[:len(piles)-report.Omitted]
	for slices.ContainsFunc(explained, (*pile).hasUntriedFix) {
		if err := f.walk(func(w *inspect.Walk) { f.tryFixes(explained, w) }); err != nil {
			return nil, err
		}
	}

	var leaked int64
	for _, p := range piles {
		leaked += p.bytes()
	}
	for _, p := range explained {
		report.Leaks = append(report.Leaks, Leak{Summary: f.summary(p), Loaders: p.names(), Holders: p.holders})
	}
	if f.MetaspaceFull && 2*leaked < h.Classes.Metaspace() {
		report.Crowding = f.crowding(piles)
	}
	return report, nil
}

// walk calls use with what is strongly reachable, if the fixes so far were made.
func (f *finder) walk(use func(*inspect.Walk)) error {
	w, err := f.Walk(inspect.Filter{Root: f.fixed.sparesRoot, Reference: f.fixed.spares})
	if err != nil {
		return err
	}
	use(w)
	return w.Close()
}

// leaking returns the piles that have suspects alive, largest first.
func leaking(piles []*pile, w *inspect.Walk) []*pile {
	piles = slices.DeleteFunc(piles, func(p *pile) bool {
		p.members = slices.DeleteFunc(p.members, func(m *member) bool { return !w.Reached(m.Object) })
		p.suspects = p.findSuspects()
		p.held = slices.Clone(p.suspects)
		return len(p.suspects) == 0
	})
	slices.SortStableFunc(piles, func(a, b *pile) int { return cmp.Compare(b.bytes(), a.bytes()) })
	return piles
}

// addHolders gives each pile the culprit that holds most of its loaders, and then takes those as fixed.
func (f *finder) addHolders(piles []*pile, w *inspect.Walk) {
	var found []culprit
	for _, p := range piles {
		if len(p.held) > 0 && len(p.holders) < mostHolders {
			c := f.commonCulprit(p, w)
			p.holders, found = append(p.holders, c.Holder), append(found, c)
		}
	}
	for _, c := range found { // Only now, as the walk follows its filter again to make a path.
		f.fixed.add(c.cut)
	}
}

func (f *finder) commonCulprit(p *pile, w *inspect.Walk) culprit {
	var culprits []culprit
	votes := map[cutKey]int{}
	samples := min(len(p.held), mostSamples)
	for i := range samples {
		loader := p.held[i*len(p.held)/samples].Loader
		c := f.blame(p, loader, w.PathTo(loader.Object))
		culprits = append(culprits, c)
		votes[c.cut.cutKey]++
	}
	return slices.MaxFunc(culprits, func(a, b culprit) int {
		return cmp.Or(votes[a.cut.cutKey]-votes[b.cut.cutKey], len(b.Chain)-len(a.Chain))
	})
}

// tryFixes notes what the last fix of each pile would free, and looks for what holds the rest.
func (f *finder) tryFixes(piles []*pile, w *inspect.Walk) {
	for _, p := range piles {
		if p.hasUntriedFix() {
			before := len(p.held)
			p.held = slices.DeleteFunc(p.held, func(m *member) bool { return !w.Reached(m.Object) })
			p.holders[len(p.holders)-1].Effect = effect(before-len(p.held), len(p.held), len(p.suspects))
		}
	}
	f.addHolders(piles, w)
}
