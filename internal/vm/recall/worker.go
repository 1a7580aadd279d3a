package recall

import (
	"sync/atomic"

	"gojava/internal/classfile"
	"gojava/internal/ir"
)

// A prepared is a parsed file, and the translations that are ready for its methods.
type prepared struct {
	file         *classfile.File
	options      classfile.Options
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
func (p *prepared) translate(translator *ir.Translator, u use) {
	if p == nil || p.translations[u.slot].Load() != nil {
		return
	}
	input := ir.Method{Pool: &p.file.Pool, Method: &p.file.Methods[u.slot], Trusted: u.trusted, Hooked: u.hooked}
	if body, err := translator.Translate(input); err == nil { // Whoever needs the method meets any error again.
		p.translations[u.slot].CompareAndSwap(nil, &translation{input, body})
	}
}

// fetch reads and parses one of the library's classes, on whichever thread comes first, and reports whether there is one.
func (m *Memory) fetch(n *note) bool {
	n.fetching.Do(func() {
		if !n.isOld {
			return
		}
		data, source, err := m.Boot.Find(n.name, n.module)
		if err != nil || !m.IsLibrary(source) {
			return
		}
		n.data, n.source = data, source
		options := m.Parsing
		options.Name = n.name
		if file, err := classfile.Parse(data, options); err == nil {
			n.ahead.Store(newPrepared(file, options))
		}
	})
	return len(n.data) > 0
}

// work goes through the library's classes and methods in the order in which they were needed, and turns to any
// other class as soon as that is defined.
func (m *Memory) work(library []*note) {
	var translator ir.Translator
	translateAll := func(n *note) {
		for _, u := range n.ranOld {
			n.ahead.Load().translate(&translator, u)
		}
	}
	type call struct {
		note *note
		use  *use
	}
	due := make([][]call, len(library)) // The methods that were first called between one class and the next.
	for i, n := range library {
		m.fetch(n)
		for k := range n.ranOld {
			at := min(max(n.ranOld[k].epoch-1, i), len(library)-1)
			due[at] = append(due[at], call{n, &n.ranOld[k]})
		}
		for _, c := range due[i] {
			c.note.ahead.Load().translate(&translator, *c.use)
		}
		for len(m.defined) > 0 {
			translateAll(<-m.defined)
		}
	}
	for n := range m.defined {
		translateAll(n)
	}
}
