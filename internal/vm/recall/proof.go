package recall

import (
	"slices"
	"strings"
	"unsafe"

	"gojava/internal/cache"
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/verify"
)

// A question is one of the calls by which the verifier learns of other classes.
type question int

const (
	askLookup question = 1 + iota
	askName
	askIsInterface
	askSuperclass
	askSamePackage
	askMember
)

// Verify has the effect of run, which verifies a class.
//
// The verifier's verdict depends on the class file and on the answers to its questions, and on nothing else. A proof
// lists the questions of a verification that passed, in order, with the answers. Classes in it are numbered as they
// first appear, so it also says which of them were the same:
//
//	Lookup("Shape") = 2, IsInterface(2) = false, Lookup("Circle") = 3, Superclass(3) = 2
//
// Asking again loads the same classes in the same order. If all the answers are as they were, the class passes. At the first
// that is not, the verifier runs after all. It starts with the same questions, and gets the loads so far without a repeat.
func (m *Memory) Verify(c *class.Class, self verify.Class, classes verify.Classes, run func(verify.Class, verify.Classes) error) error {
	n := m.noteOf(c.Current)
	if n == nil {
		return run(self, classes)
	}
	data := c.File.Pool.Data()
	holds, proof, err := prove(n.proof, unsafe.String(unsafe.SliceData(data), len(data)), self, classes, run)
	m.mu.Lock()
	defer m.mu.Unlock()
	if holds {
		m.counts.Verified++
	}
	if proof != nil {
		n.newProof = proof
	}
	return err
}

// prove checks an old proof for a class file. If that does not hold, it verifies the class, and may return a new one.
func prove(old []byte, file string, self verify.Class, classes verify.Classes, run func(verify.Class, verify.Classes) error) (holds bool, proof []byte, err error) {
	r := replay{file: file, classes: classes}
	if len(old) > 0 && r.holds(cache.NewDecoder(old), self) {
		return true, nil, nil
	}
	p := &prover{file: file, classes: classes, loaded: r.loaded, witnesses: map[verify.Class]*witness{}}
	p.Bool(true) // So that a proof without questions is not empty.
	if err := run(p.witness(self), p); err != nil || p.isUnfit {
		return false, nil, err
	}
	return false, p.Data, nil
}

// A load is the outcome of a Lookup.
type load struct {
	name  string
	class verify.Class
	err   error
}

// A replay asks the questions of a proof again.
type replay struct {
	file     string
	classes  verify.Classes
	numbered []verify.Class // Number 0 is nil.
	loaded   []load
}

func (r *replay) holds(d *cache.Decoder, self verify.Class) bool {
	r.numbered = append(make([]verify.Class, 0, 16), nil, self)
	for holds := d.Bool(); holds; holds = r.answer(d) {
		if !d.More() {
			return true
		}
	}
	return false
}

func (r *replay) text(d *cache.Decoder) string {
	if d.Bool() {
		return r.file[d.Int():][:d.Int()]
	}
	return d.Text()
}

// is reports whether a class is the one that has a number or, for the next number, none of those so far.
func (r *replay) is(c verify.Class, number int) bool {
	if number < len(r.numbered) {
		return c == r.numbered[number]
	}
	isNew := !slices.Contains(r.numbered, c)
	r.numbered = append(r.numbered, c)
	return isNew
}

func (r *replay) answer(d *cache.Decoder) bool {
	q := question(d.Int())
	if q == askLookup {
		name := r.text(d)
		c, err := r.classes.Lookup(name)
		r.loaded = append(r.loaded, load{name, c, err})
		return err == nil && r.is(c, d.Int())
	}
	switch c := r.numbered[d.Int()]; q {
	case askName:
		return cache.Digest([]byte(c.Name())) == cache.Key(d.Bytes())
	case askIsInterface:
		return c.IsInterface() == d.Bool()
	case askSuperclass:
		return r.is(c.Superclass(), d.Int())
	case askSamePackage:
		return c.SamePackage(r.numbered[d.Int()]) == d.Bool()
	default:
		declarer, flags, ok := c.Member(r.text(d), r.text(d))
		return r.is(declarer, d.Int()) && int(flags) == d.Int() && ok == d.Bool()
	}
}

// A prover stands between the verifier and the classes, and writes a proof. It leaves out repeated questions.
type prover struct {
	cache.Encoder
	file      string
	classes   verify.Classes
	loaded    []load // By a replay, and not yet asked for.
	witnesses map[verify.Class]*witness
	members   map[memberQuestion]bool
	isUnfit   bool
}

type memberQuestion struct {
	of               *witness
	name, descriptor string
}

// A witness is a class as the verifier sees it through a prover.
type witness struct {
	prover *prover
	class  verify.Class
	number int
	asked  [askSuperclass + 1]bool
	super  verify.Class
}

func (p *prover) witness(c verify.Class) verify.Class {
	if c == nil {
		return nil
	}
	w := p.witnesses[c]
	if w == nil {
		w = &witness{prover: p, class: c, number: len(p.witnesses) + 1}
		p.witnesses[c] = w
	}
	return w
}

// class writes a class's number, and returns its witness.
func (p *prover) class(c verify.Class) verify.Class {
	if c == nil {
		p.Int(0)
		return nil
	}
	w := p.witness(c)
	p.Int(w.(*witness).number)
	return w
}

// text writes where in the class file a text is. Most are views of it, and the rest are names that the verifier
// knows by itself, such as that of Throwable.
func (p *prover) text(s string) {
	at := int(uintptr(unsafe.Pointer(unsafe.StringData(s))) - uintptr(unsafe.Pointer(unsafe.StringData(p.file))))
	if at < 0 || at > len(p.file)-len(s) {
		at = strings.Index(p.file, s)
	}
	p.Bool(at >= 0)
	if at < 0 {
		p.Text(s)
		return
	}
	p.Int(at)
	p.Int(len(s))
}

func (p *prover) Lookup(name string) (c verify.Class, err error) {
	if len(p.loaded) > 0 && p.loaded[0].name == name {
		c, err = p.loaded[0].class, p.loaded[0].err
		p.loaded = p.loaded[1:]
	} else {
		c, err = p.classes.Lookup(name)
	}
	if err != nil {
		p.isUnfit = true
		return nil, err
	}
	p.Int(int(askLookup))
	p.text(name)
	return p.class(c), nil
}

func (w *witness) ask(q question) {
	w.prover.Int(int(q))
	w.prover.Int(w.number)
}

// asksFirst writes a question that has no operands, unless it has been asked.
func (w *witness) asksFirst(q question) bool {
	if w.asked[q] {
		return false
	}
	w.asked[q] = true
	w.ask(q)
	return true
}

func (w *witness) Name() string {
	name := w.class.Name()
	if w.asksFirst(askName) {
		digest := cache.Digest([]byte(name))
		w.prover.Bytes(digest[:])
	}
	return name
}

func (w *witness) IsInterface() bool {
	if w.asksFirst(askIsInterface) {
		w.prover.Bool(w.class.IsInterface())
	}
	return w.class.IsInterface()
}

func (w *witness) Superclass() verify.Class {
	if w.asksFirst(askSuperclass) {
		w.super = w.prover.class(w.class.Superclass())
	}
	return w.super
}

func (w *witness) SamePackage(other verify.Class) bool {
	o := other.(*witness)
	same := w.class.SamePackage(o.class)
	w.ask(askSamePackage)
	w.prover.Int(o.number)
	w.prover.Bool(same)
	return same
}

func (w *witness) Member(name, descriptor string) (verify.Class, classfile.Flags, bool) {
	p, q := w.prover, memberQuestion{w, name, descriptor}
	declarer, flags, ok := w.class.Member(name, descriptor)
	if !p.members[q] {
		if p.members == nil {
			p.members = map[memberQuestion]bool{}
		}
		p.members[q] = true
		w.ask(askMember)
		p.text(name)
		p.text(descriptor)
		p.class(declarer)
		p.Int(int(flags))
		p.Bool(ok)
	}
	return p.witness(declarer), flags, ok
}
