package search

import (
	"hash/maphash"
	"iter"
	"slices"
)

// A Multimap finds the numbers that were added under a name, and now and then those of another with the
// same hash. It takes one word for each, so that to index all the files of a path costs little. The zero
// value is empty. It is for one goroutine at a time.
type Multimap struct {
	seed    maphash.Seed
	entries []uint64 // A hash above a number.
	sorted  bool
}

// Add enters a number under a name.
func (m *Multimap) Add(name string, number int) {
	m.entries = append(m.entries, m.hash(name)<<32|uint64(uint32(number)))
	m.sorted = false
}

// Candidates yields, in ascending order, some numbers among which are all of a name's.
func (m *Multimap) Candidates(name string) iter.Seq[int] {
	if !m.sorted {
		slices.Sort(m.entries)
		m.sorted = true
	}
	hash := m.hash(name)
	first, _ := slices.BinarySearch(m.entries, hash<<32)
	return func(yield func(int) bool) {
		for _, entry := range m.entries[first:] {
			if entry>>32 != hash || !yield(int(uint32(entry))) {
				return
			}
		}
	}
}

func (m *Multimap) hash(name string) uint64 {
	if m.seed == (maphash.Seed{}) {
		m.seed = maphash.MakeSeed()
	}
	return maphash.String(m.seed, name) >> 32
}
