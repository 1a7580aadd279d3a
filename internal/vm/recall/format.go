package recall

import (
	"slices"

	"gojava/internal/cache"
	"gojava/internal/class"
)

// A Circumstance is what, apart from the program, decides which of the library's methods run. Zero is none.
type Circumstance uint8

// The circumstances.
const (
	FullBoot Circumstance = 1 + iota
	RestoredBoot
)

// New returns a memory with the notes that [Memory.Encode] wrote, or none for nil, and starts working ahead.
func New(data []byte, options Options) *Memory {
	m := &Memory{Options: options, byName: make(map[string]*note, 512), byDigest: map[cache.Key]*note{}}
	if data == nil {
		return m
	}
	d := cache.NewDecoder(data)
	m.past = Circumstance(d.Int())
	notes := make([]note, d.Int())
	var library []*note
	for i := range notes {
		n := &notes[i]
		n.decode(d)
		if m.add(n).isOfLibrary() {
			library = append(library, n)
		}
	}
	if m.WorksAhead {
		m.defined = make(chan *note, len(m.byDigest))
		go m.work(library)
	}
	return m
}

func (n *note) decode(d *cache.Decoder) {
	n.isOld = true
	n.name = d.Text()
	if n.isOfLibrary() {
		n.module = d.Text()
	} else {
		n.digest, n.idle, n.proof = cache.Key(d.Bytes()), d.Int(), d.Bytes()
	}
	n.ranOld = make([]use, d.Int())
	for i := range n.ranOld {
		n.ranOld[i] = use{slot: uint16(d.Int()), trusted: d.Bool(), hooked: d.Bool(), hot: d.Bool(), epoch: d.Int()}
	}
}

func (n *note) encode(e *cache.Encoder, idle int, proof []byte, ran []use) {
	e.Text(n.name)
	if n.isOfLibrary() {
		e.Text(n.module)
	} else {
		e.Bytes(n.digest[:])
		e.Int(idle)
		e.Bytes(proof)
	}
	e.Int(len(ran))
	for _, u := range ran {
		e.Int(int(u.slot))
		e.Bool(u.trusted)
		e.Bool(u.hooked)
		e.Bool(u.hot)
		e.Int(u.epoch)
	}
}

// IsOutdated reports whether enough of this run was new to be worth saving: a twentieth of its classes, methods and proofs.
func (m *Memory) IsOutdated(now Circumstance) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	all, news := 0, 0
	for _, n := range m.used {
		all += 1 + len(n.ran)
		news += max(len(n.ran)-len(n.ranOld), 0)
		if !n.isOld || n.newProof != nil {
			news++
		}
	}
	return now != m.past || news > all/20
}

// Past returns the circumstance of the run that the notes came from.
func (m *Memory) Past() Circumstance { return m.past }

// mostIdle is how often the note of a class that was not used is saved again, for a program that does several jobs.
const mostIdle = 3

// Encode returns the notes for the next run. The classes are those that still exist, and the world is stopped.
func (m *Memory) Encode(now Circumstance, classes []*class.Class) []byte {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, c := range classes {
		if c.Note != 0 && m.Compiler != nil {
			m.markHot(m.notes[c.Note-1], c.First())
		}
	}
	kept := slices.DeleteFunc(slices.Clone(m.notes), func(n *note) bool {
		return n.isUsed || n.isOfLibrary() || n.idle >= mostIdle || len(m.notes) >= mostNotes
	})
	var e cache.Encoder
	e.Int(int(now))
	e.Int(len(m.used) + len(kept))
	for _, n := range m.used {
		proof := n.proof
		if n.newProof != nil {
			proof = n.newProof
		}
		n.encode(&e, 0, proof, n.ran)
	}
	for _, n := range kept {
		n.encode(&e, n.idle+1, n.proof, n.ranOld)
	}
	return e.Data
}

func (m *Memory) markHot(n *note, v *class.Version) {
	for i := range n.ran {
		u := &n.ran[i]
		if code := v.Methods[u.slot].Translated.Load(); code != nil && m.Compiler.IsHot(code) {
			u.hot = true
		}
	}
}

// EncodeBoot returns the notes of the boot alone, which serve any program's first run.
func (m *Memory) EncodeBoot(now Circumstance) []byte {
	m.mu.Lock()
	defer m.mu.Unlock()
	library := slices.DeleteFunc(slices.Clone(m.used), func(n *note) bool { return !n.isOfLibrary() })[:m.booted]
	var e cache.Encoder
	e.Int(int(now))
	e.Int(len(library))
	for _, n := range library {
		var ran []use
		for _, u := range n.ran {
			if u.epoch <= m.booted {
				u.hot = false
				ran = append(ran, u)
			}
		}
		n.encode(&e, 0, nil, ran)
	}
	return e.Data
}

// HasBoot reports whether the run has noted a whole boot from the library.
func (m *Memory) HasBoot() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.booted > 0
}
