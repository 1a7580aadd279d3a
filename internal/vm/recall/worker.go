package recall

import (
	"runtime"
	"sync/atomic"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/ir"
)

// A prepared is a parsed file, and the translations that are ready for its methods.
type prepared struct {
	file         *classfile.File
	options      classfile.Options
	unclaimed    atomic.Pointer[class.Class]   // A class for the file, unless it has one already.
	translations []atomic.Pointer[translation] // By slot.
	taken        translation                   // Stands for one that is no longer wanted.
}

type translation struct {
	input ir.Method
	body  *ir.Body
}

func newPrepared(file *classfile.File, options classfile.Options) *prepared {
	return &prepared{file: file, options: options, translations: make([]atomic.Pointer[translation], len(file.Methods))}
}

// claim returns the class only once, as no two may share a file, and only if that was parsed with the same options.
func (p *prepared) claim(options classfile.Options) *class.Class {
	if p == nil || p.options != options {
		return nil
	}
	return p.unclaimed.Swap(nil)
}

// take returns a body only once, as running it changes it. The input has pointers into the file, so no other file's equals it.
func (p *prepared) take(slot uint16, input ir.Method) *ir.Body {
	if p == nil || input.Pool != &p.file.Pool {
		return nil
	}
	if t := p.translations[slot].Swap(&p.taken); t != nil && t.input == input {
		return t.body
	}
	return nil
}

// translate repeats what an earlier run did with the same bytes, so the method is fit for it though it is not verified yet.
func (p *prepared) translate(translator *ir.Translator, u use, debuggable bool) {
	if p == nil || p.translations[u.slot].Load() != nil {
		return
	}
	input := ir.Method{Pool: &p.file.Pool, Method: &p.file.Methods[u.slot], Trusted: u.trusted, Hooked: u.hooked, Debuggable: debuggable}
	if body, err := translator.Translate(input); err == nil { // Whoever needs the method meets any error again.
		p.translations[u.slot].CompareAndSwap(nil, &translation{input, body})
	}
}

// fetch reads and parses an old note's class, on whichever thread comes first, and reports whether the note has its file.
func (m *Memory) fetch(n *note) bool {
	n.fetching.Do(func() {
		if !n.isOld {
			return
		}
		options := m.Parsing
		options.Trusted, options.Relaxed = n.checksOld.trusted, n.checksOld.relaxed
		if n.isOfLibrary() {
			data, source, err := m.Boot.Find(n.name, n.module)
			if err != nil || !m.IsLibrary(source) {
				return
			}
			n.data, n.source, options.Name = data, source, n.name
		} else if c := m.contents().byDigest[n.digest]; c != nil {
			n.data, options.Name = c.Output, c.name
		} else {
			return
		}
		file, err := classfile.Parse(n.data, options)
		if err != nil { // Whoever needs the class meets the error again.
			return
		}
		p, c := newPrepared(file, options), class.New(file)
		if len(n.ranOld) > 0 {
			c.Current.ExpectResolutions()
		}
		p.unclaimed.Store(c)
		n.ahead.Store(p)
	})
	return len(n.data) > 0
}

// The worker keeps at most lead classes ahead of the program, which may do a shorter job this time. It is told of each stride.
const lead, stride = 768, 64

// work goes through the classes and methods in the order in which they were needed. It turns to a class whose
// file it did not have as soon as that is defined.
func (m *Memory) work() {
	notes := m.old
	var translator ir.Translator
	translateAll := func(n *note) {
		for _, u := range n.ranOld {
			n.ahead.Load().translate(&translator, u, m.Debuggable)
		}
	}
	type call struct {
		note *note
		use  *use
	}
	due := make([][]call, len(notes)) // The methods that were first called between one class and the next.
	for i := range notes {
		for i > int(m.reached.Load())+lead || len(m.defined) > 0 {
			select {
			case n := <-m.defined:
				translateAll(n)
			case <-m.moved:
			}
		}
		if n := &notes[i]; m.fetch(n) {
			for k := range n.ranOld {
				at := min(max(int(n.ranOld[k].epoch)-1, i), len(notes)-1)
				due[at] = append(due[at], call{n, &n.ranOld[k]})
			}
		}
		for _, c := range due[i] {
			c.note.ahead.Load().translate(&translator, *c.use, m.Debuggable)
		}
		due[i] = nil
		if compiler := m.compiler.Load(); compiler != nil && i > int(m.reached.Load())+2*stride {
			(*compiler).GiveWay()
		}
		runtime.Gosched() // Any other thread that lacks a processor has better use for this one.
	}
	for n := range m.defined {
		translateAll(n)
	}
}
