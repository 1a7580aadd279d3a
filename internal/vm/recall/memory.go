package recall

import (
	"slices"
	"sync"
	"sync/atomic"

	"gojava/internal/cache"
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/ir"
)

// mostNotes bounds a memory. Classes beyond it are not remembered.
const mostNotes = 1 << 14

// A Compiler is told which methods are likely to get hot.
type Compiler interface {
	Preheat(code *class.Code)
	IsHot(code *class.Code) bool
}

// Options connect a Memory to a VM.
type Options struct {
	Boot class.Source
	// IsLibrary reports whether a source that Boot has named is the file that the memory is kept for.
	IsLibrary func(source string) bool
	// Parsing is how the bootstrap loader parses, but for the name.
	Parsing    classfile.Options
	WorksAhead bool // There is a processor to spare.
}

// A Memory is what an earlier run has learned, and what this one does. It stands in for the bootstrap loader's source.
type Memory struct {
	Options
	Compiler Compiler // Set before any method runs, unless there is none.

	past    Circumstance
	defined chan *note // Those whose methods the worker is to translate.

	mu       sync.Mutex // Guards the following, and the plain fields of each note that are of this run.
	notes    []*note    // A class.Note is one more than an index.
	byName   map[string]*note
	byDigest map[cache.Key]*note
	used     []*note // In the order of their first definition.
	epoch    int     // How many of those are the library's.
	booted   int     // The epoch when the boot ended.
	counts   Counts
}

// Counts say what a memory has been good for.
type Counts struct{ Parsed, Translated, Verified int }

// A note is about one class file.
type note struct {
	id           class.Note
	name, module string    // Of one of the library's.
	digest       cache.Key // Of any other.

	// These come from earlier runs, and do not change.
	isOld  bool
	idle   int    // How many memories have been saved since it was last defined.
	ranOld []use  // In the order of their first calls.
	proof  []byte // Nil if it was not verified.

	fetching sync.Once
	data     []byte // Of one of the library's, once fetched.
	source   string
	ahead    atomic.Pointer[prepared]

	isUsed   bool
	ran      []use
	newProof []byte
}

func (n *note) isOfLibrary() bool { return n.name != "" }

// A use is a method's first call.
type use struct {
	slot            uint16
	trusted, hooked bool
	hot             bool
	epoch           int
}

func (m *Memory) add(n *note) *note {
	if len(m.notes) >= mostNotes {
		return nil
	}
	m.notes = append(m.notes, n)
	n.id = class.Note(len(m.notes))
	if n.isOfLibrary() {
		m.byName[n.name] = n
	} else {
		m.byDigest[n.digest] = n
	}
	return n
}

func (m *Memory) named(name string) *note {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.byName[name]
}

// noteOf returns nil if a version of a class has no note.
func (m *Memory) noteOf(v *class.Version) *note {
	if v.Note == 0 || v.Number != 0 {
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.notes[v.Note-1]
}

// Find implements [class.Source].
func (m *Memory) Find(name, module string) ([]byte, string, error) {
	n := m.named(name)
	if n != nil && n.module == module && m.fetch(n) {
		return n.data, n.source, nil
	}
	data, source, err := m.Boot.Find(name, module)
	if n == nil && err == nil && m.IsLibrary(source) {
		n = &note{name: name, module: module, data: data, source: source}
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.byName[name] == nil {
			m.add(n)
		}
	}
	return data, source, err
}

// Parse is [classfile.Parse], and also returns the file's note.
func (m *Memory) Parse(data []byte, options classfile.Options) (*classfile.File, class.Note, error) {
	if n := m.named(options.Name); n != nil && options.Trusted && m.fetch(n) && len(data) == len(n.data) && &data[0] == &n.data[0] {
		return m.parseOfLibrary(n, options)
	}
	file, err := classfile.Parse(data, options)
	if err != nil {
		return file, 0, err
	}
	digest := cache.Digest(data)
	m.mu.Lock()
	defer m.mu.Unlock()
	n := m.byDigest[digest]
	if n == nil {
		n = m.add(&note{digest: digest})
	}
	if n == nil {
		return file, 0, nil
	}
	if m.markUsed(n) && m.WorksAhead && len(n.ranOld) > 0 {
		n.ahead.Store(newPrepared(file, options))
		m.defined <- n // It has room for every old note.
	}
	return file, n.id, nil
}

func (m *Memory) parseOfLibrary(n *note, options classfile.Options) (*classfile.File, class.Note, error) {
	m.mu.Lock()
	p := n.ahead.Load()
	isReady := m.markUsed(n) && p != nil && p.options == options // No two classes may share a File.
	if isReady {
		m.counts.Parsed++
	}
	m.mu.Unlock()
	if isReady {
		return p.file, n.id, nil
	}
	file, err := classfile.Parse(n.data, options)
	return file, n.id, err
}

// markUsed reports whether this is the first definition of a note's class.
func (m *Memory) markUsed(n *note) bool {
	if n.isUsed {
		return false
	}
	n.isUsed = true
	n.ran = make([]use, 0, len(n.ranOld))
	m.used = append(m.used, n)
	if n.isOfLibrary() {
		m.epoch++
	}
	return true
}

// Translate has the effect of run, which translates a method from an input.
func (m *Memory) Translate(method *class.Method, input ir.Method, run func(ir.Method) (*ir.Body, error)) (body *ir.Body, err error) {
	n := m.noteOf(method.Version)
	if n == nil {
		return run(input)
	}
	body = n.ahead.Load().take(method.Slot, input)
	wasReady := body != nil
	if !wasReady {
		if body, err = run(input); err != nil {
			return nil, err
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if wasReady {
		m.counts.Translated++
	}
	if len(n.ran) < len(method.Version.Methods) { // A class that is defined again and again must not make the note grow.
		n.ran = append(n.ran, use{slot: method.Slot, trusted: input.Trusted, hooked: input.Hooked, epoch: m.epoch})
	}
	return body, nil
}

// Translated is told of a method's code before it runs.
func (m *Memory) Translated(code *class.Code) {
	n := m.noteOf(code.Method.Version)
	if n != nil && m.Compiler != nil && slices.ContainsFunc(n.ranOld, func(u use) bool { return u.hot && u.slot == code.Method.Slot }) {
		m.Compiler.Preheat(code)
	}
}

// Booted notes that all so far is what any program needs.
func (m *Memory) Booted() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.booted = m.epoch
}

// Counts returns the totals so far.
func (m *Memory) Counts() Counts {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.counts
}
