package recall

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"gojava/internal/cache"
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/ir"
	"gojava/internal/natives/zip/transcript"
)

// mostNotes bounds a memory. Classes beyond it are not remembered.
const mostNotes = 1 << 14

// A Compiler is told which methods are likely to get hot.
type Compiler interface {
	Preheat(code *class.Code)
	IsHot(code *class.Code) bool
	// GiveWay waits while the compiler needs the spare processor.
	GiveWay()
}

// Options connect a Memory to a VM.
type Options struct {
	Boot class.Source
	// IsLibrary reports whether a source that Boot has named is the file that the memory is kept for.
	IsLibrary func(source string) bool
	// ReadContents returns what [Memory.EncodeContents] did in an earlier run, in one piece, or nil.
	ReadContents func() []byte
	// Parsing has the options that all loaders parse with.
	Parsing    classfile.Options
	Debuggable bool // All methods are translated for a debugger.
	WorksAhead bool // There is a processor to spare.
}

// A Memory is what an earlier run has learned, and what this one does. It stands in for the bootstrap loader's source.
type Memory struct {
	Options
	compiler atomic.Pointer[Compiler]

	past     Circumstance
	old      []note // The first of notes.
	contents func() *contents
	defined  chan *note    // Those whose methods the worker is to translate out of turn.
	reached  atomic.Int32  // About the highest ID among the old notes that have been used.
	moved    chan struct{} // Tells the worker that this has grown.
	inflated atomic.Int32

	mu       sync.Mutex // Guards the following, and the plain fields of each note that are of this run.
	notes    []*note    // A class.Note is one more than an index.
	byName   map[string]*note
	byDigest map[cache.Key]*note
	used     []*note // In the order of their first definition. Their number is the epoch.
	booted   int     // The epoch when the boot ended.
	counts   Counts

	undefined    [8]transcript.Transcript // A ring of what has been inflated.
	lastInflated int
	newBytes     int // The size of all new contents.
}

// Counts say what a memory has been good for.
type Counts struct{ Inflated, Parsed, Translated, Verified int }

// A note is about one class file.
type note struct {
	id           class.Note
	name, module string    // Of one of the library's.
	digest       cache.Key // Of any other.

	// These come from earlier runs, and do not change.
	isOld     bool
	idle      int // How many memories have been saved since it was last defined.
	checksOld checks
	ranOld    []use    // In the order of their first calls.
	hotOld    []uint16 // The slots of those that got hot.
	proof     []byte   // Nil if it was not verified.

	fetching sync.Once
	data     []byte // Once fetched. It stays nil for a file that is neither the library's nor among the contents.
	source   string
	ahead    atomic.Pointer[prepared]

	isUsed     bool
	checks     checks
	ran        []use
	newProof   []byte
	newContent *content
}

func (n *note) isOfLibrary() bool { return n.name != "" }

// checks are the options of parsing that depend on the loader.
type checks struct{ trusted, relaxed bool }

// A use is a method's first call.
type use struct {
	slot            uint16
	trusted, hooked bool
	hot             bool
	epoch           int32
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
	if int(v.Note) <= len(m.old) {
		return &m.old[v.Note-1]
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

// Own returns bytes that equal a class file's and will not change: those that the memory has already, or else a copy.
func (m *Memory) Own(name, source string, data []byte) []byte {
	var known []byte
	if module, ok := strings.CutPrefix(source, "jrt:/"); ok && module != "" && m.IsLibrary(source) {
		known, _, _ = m.Find(name, module) // Any loader can claim such a source, so there need be no such class.
	} else if c := m.contents().byName[name]; c != nil {
		known = c.Output
	}
	if len(known) > 0 && bytes.Equal(known, data) {
		return known
	}
	return bytes.Clone(data)
}

func isSame(a, b []byte) bool { return len(a) == len(b) && len(a) > 0 && &a[0] == &b[0] }

// identify returns the note of a file if it has one, and its digest unless it is the library's.
func (m *Memory) identify(name string, data []byte) (n *note, digest cache.Key) {
	if n := m.named(name); n != nil && m.fetch(n) && isSame(data, n.data) {
		return n, digest
	}
	if c := m.contents().byName[name]; c != nil && isSame(data, c.Output) {
		digest = c.digest
	} else {
		digest = cache.Digest(data)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.byDigest[digest], digest
}

// Parse is [classfile.Parse] and then [class.New], and also sets the class's note.
func (m *Memory) Parse(data []byte, options classfile.Options) (c *class.Class, _ error) {
	n, digest := m.identify(options.Name, data)
	if n != nil && m.fetch(n) {
		c = n.ahead.Load().claim(options)
	}
	isReady := c != nil
	if !isReady {
		file, err := classfile.Parse(data, options)
		if err != nil {
			return nil, err
		}
		c = class.New(file)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if n == nil {
		if n = m.byDigest[digest]; n == nil {
			n = m.add(&note{digest: digest})
		}
	}
	if n == nil {
		return c, nil
	}
	if isReady {
		m.counts.Parsed++
	}
	if !n.isUsed {
		m.markUsed(n, c.File, options, isReady)
		if !n.isOfLibrary() {
			m.keepIfInflated(n, options.Name, data)
		}
	}
	c.Note = n.id
	return c, nil
}

// markUsed notes the first definition of a note's class, and keeps the worker abreast of it.
func (m *Memory) markUsed(n *note, file *classfile.File, options classfile.Options, wasReady bool) {
	n.isUsed = true
	n.checks = checks{options.Trusted, options.Relaxed}
	n.ran = make([]use, 0, len(n.ranOld))
	m.used = append(m.used, n)
	if !n.isOld || !m.WorksAhead {
		return
	}
	if !wasReady {
		n.ahead.Store(newPrepared(file, options))
	}
	if (!wasReady || n.idle > 0) && len(n.ranOld) > 0 {
		m.defined <- n // It has room for every old note.
	}
	if last := m.reached.Load(); int32(n.id) >= last+stride {
		m.reached.Store(int32(n.id))
		select {
		case m.moved <- struct{}{}:
		default:
		}
	}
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
		n.ran = append(n.ran, use{slot: method.Slot, trusted: input.Trusted, hooked: input.Hooked, epoch: int32(len(m.used))})
	}
	return body, nil
}

// Translated is told of a method's code before it runs.
func (m *Memory) Translated(code *class.Code) {
	n := m.noteOf(code.Method.Version)
	if compiler := m.compiler.Load(); n != nil && compiler != nil && slices.Contains(n.hotOld, code.Method.Slot) {
		(*compiler).Preheat(code)
	}
}

// SetCompiler precedes any Java code, unless there is no compiler.
func (m *Memory) SetCompiler(c Compiler) { m.compiler.Store(&c) }

// Booted notes that all so far is what any program needs.
func (m *Memory) Booted() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.booted = len(m.used)
}

// Counts returns the totals so far.
func (m *Memory) Counts() Counts {
	m.mu.Lock()
	defer m.mu.Unlock()
	counts := m.counts
	counts.Inflated = int(m.inflated.Load())
	return counts
}
