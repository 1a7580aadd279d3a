package recall

import (
	"slices"
	"sync"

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
	m := &Memory{Options: options, byDigest: map[cache.Key]*note{}}
	m.contents = sync.OnceValue(func() *contents { return decodeContents(m.ReadContents()) })
	if data == nil {
		m.byName = make(map[string]*note, 512)
		return m
	}
	d := cache.NewDecoder(data)
	m.past = Circumstance(d.Int())
	m.old = make([]note, d.Int())
	m.defined, m.moved = make(chan *note, len(m.old)), make(chan struct{}, 1)
	m.mu.Lock() // Until the notes are decoded, while the VM is still being assembled.
	decode := func() {
		defer m.mu.Unlock()
		m.notes, m.byName = make([]*note, 0, len(m.old)), make(map[string]*note, len(m.old))
		for i := range m.old {
			m.old[i].decode(d)
			m.add(&m.old[i])
		}
	}
	if !m.WorksAhead {
		decode()
		return m
	}
	go func() {
		decode()
		m.work()
	}()
	return m
}

func (n *note) decode(d *cache.Decoder) {
	n.isOld = true
	n.name = d.Text()
	if n.isOfLibrary() {
		n.module = d.Text()
	} else {
		n.digest = cache.Key(d.Bytes())
	}
	n.idle, n.checksOld, n.proof = d.Int(), checks{d.Bool(), d.Bool()}, d.Bytes()
	n.ranOld = make([]use, d.Int())
	for i := range n.ranOld {
		n.ranOld[i] = use{slot: uint16(d.Int()), trusted: d.Bool(), hooked: d.Bool(), hot: d.Bool(), epoch: int32(d.Int())}
		if u := n.ranOld[i]; u.hot {
			n.hotOld = append(n.hotOld, u.slot)
		}
	}
}

// encode writes what this run has learned of a class, or else what earlier ones did, with the given methods.
func (n *note) encode(e *cache.Encoder, ran []use) {
	e.Text(n.name)
	if n.isOfLibrary() {
		e.Text(n.module)
	} else {
		e.Bytes(n.digest[:])
	}
	idle, checks, proof := 0, n.checks, n.proof
	if !n.isUsed {
		idle, checks = n.idle+1, n.checksOld
	}
	if n.newProof != nil {
		proof = n.newProof
	}
	e.Int(idle)
	e.Bool(checks.trusted)
	e.Bool(checks.relaxed)
	e.Bytes(proof)
	e.Int(len(ran))
	for _, u := range ran {
		e.Int(int(u.slot))
		e.Bool(u.trusted)
		e.Bool(u.hooked)
		e.Bool(u.hot)
		e.Int(int(u.epoch))
	}
}

// A slotSet has a bit for each method of a class.
type slotSet []uint64

func (s *slotSet) reset(uses []use) {
	*s = (*s)[:0]
	for _, u := range uses {
		for int(u.slot/64) >= len(*s) {
			*s = append(*s, 0)
		}
		(*s)[u.slot/64] |= 1 << (u.slot % 64)
	}
}

func (s slotSet) has(slot uint16) bool { return int(slot/64) < len(s) && s[slot/64]>>(slot%64)&1 != 0 }

// IsOutdated reports whether enough of this run was new to be worth saving: a twentieth of its classes, methods and proofs.
func (m *Memory) IsOutdated(now Circumstance) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	all, news := 0, 0
	var old slotSet
	for _, n := range m.used {
		all += 1 + len(n.ran)
		old.reset(n.ranOld)
		for _, u := range n.ran {
			if !old.has(u.slot) {
				news++
			}
		}
		if !n.isOld || n.newProof != nil {
			news++
		}
	}
	return now != m.past || news > all/20
}

// Classes returns how many classes earlier runs have noted.
func (m *Memory) Classes() int { return len(m.old) }

// Past returns the circumstance of the run that the notes came from.
func (m *Memory) Past() Circumstance { return m.past }

// mostIdle is how often the note of a class that was not used is saved again, for a program that does several jobs.
const mostIdle = 3

// toSave returns the notes that were used, in order, and then those that may be next time. The mutex is locked.
func (m *Memory) toSave() []*note {
	saved := slices.Clone(m.used)
	for _, n := range m.notes {
		if n.isOld && !n.isUsed && n.idle < mostIdle && len(m.notes) < mostNotes {
			saved = append(saved, n)
		}
	}
	return saved
}

// Encode returns the notes for the next run. The classes are those that still exist, and the world is stopped.
func (m *Memory) Encode(now Circumstance, classes []*class.Class) []byte {
	m.mu.Lock()
	defer m.mu.Unlock()
	compiler := m.compiler.Load()
	for _, c := range classes {
		if c.Note != 0 && compiler != nil {
			m.notes[c.Note-1].markHot(c.First(), *compiler)
		}
	}
	saved := m.toSave()
	var e cache.Encoder
	e.Int(int(now))
	e.Int(len(saved))
	var ran []use
	var ranNow slotSet
	for _, n := range saved {
		ran = append(ran[:0], n.ran...)
		ranNow.reset(ran)
		for _, u := range n.ranOld { // The program's other jobs need these, unless they belong to another way of booting.
			if !ranNow.has(u.slot) && (now == m.past || !n.isOfLibrary()) {
				ran = append(ran, u)
			}
		}
		n.encode(&e, ran)
	}
	return e.Data
}

func (n *note) markHot(v *class.Version, compiler Compiler) {
	for i := range n.ran {
		u := &n.ran[i]
		if code := v.Methods[u.slot].Translated.Load(); code != nil && compiler.IsHot(code) {
			u.hot = true
		}
	}
}

// EncodeBoot returns the notes of the boot alone, which serve any program's first run.
func (m *Memory) EncodeBoot(now Circumstance) []byte {
	m.mu.Lock()
	defer m.mu.Unlock()
	library := slices.DeleteFunc(slices.Clone(m.used[:m.booted]), func(n *note) bool { return !n.isOfLibrary() })
	var e cache.Encoder
	e.Int(int(now))
	e.Int(len(library))
	for _, n := range library {
		var ran []use
		for _, u := range n.ran {
			if int(u.epoch) <= m.booted {
				u.hot = false
				ran = append(ran, u)
			}
		}
		n.encode(&e, ran)
	}
	return e.Data
}

// HasBoot reports whether the run has noted a whole boot from the library.
func (m *Memory) HasBoot() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.ContainsFunc(m.used[:m.booted], (*note).isOfLibrary)
}
