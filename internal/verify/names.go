package verify

import "hash/maphash"

// A nameTable finds a class name's number. A built-in map would hash a new name twice, and most names are new.
// Its slots hold no pointers, so emptying it for the next class is cheap.
type nameTable struct {
	seed  maphash.Seed
	slots []nameSlot // With linear probing. The length is a power of two, and at most half are in use.
	used  int
	// The hash of the last name that was not found.
	missed uint32
}

type nameSlot struct {
	hash uint32
	id   uint32 // One more than an index of the names, or zero.
}

func (t *nameTable) reset() {
	const usual = 128
	if t.slots == nil {
		t.seed = maphash.MakeSeed()
	}
	t.slots = zeroed(t.slots, usual)
	t.used = 0
}

// find returns the index among names that was added for a name.
func (t *nameTable) find(name string, names []namedClass) (id uint32, found bool) {
	hash, mask := uint32(maphash.String(t.seed, name)), uint32(len(t.slots)-1)
	for i := hash & mask; t.slots[i].id != 0; i = (i + 1) & mask {
		if s := t.slots[i]; s.hash == hash && names[s.id-1].name == name {
			return s.id - 1, true
		}
	}
	t.missed = hash
	return 0, false
}

// add gives an index to the name that find has just missed.
func (t *nameTable) add(id uint32) {
	t.used++
	if old := t.slots; 2*t.used > len(old) {
		t.slots = make([]nameSlot, 4*len(old))
		for _, s := range old {
			if s.id != 0 {
				t.place(s)
			}
		}
	}
	t.place(nameSlot{t.missed, id + 1})
}

func (t *nameTable) place(s nameSlot) {
	mask := uint32(len(t.slots) - 1)
	i := s.hash & mask
	for t.slots[i].id != 0 {
		i = (i + 1) & mask
	}
	t.slots[i] = s
}
