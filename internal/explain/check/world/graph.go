package world

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"gojava/internal/class"
	"gojava/internal/classfile"
)

// A Graph says which classes outside the JDK name which, also in a string. It is small enough to keep when their files are gone.
type Graph struct {
	Names   []string
	numbers map[string]ClassNumber
	// By class. Each element is written by one thread, and all before the first question.
	mentions, supertypes [][]ClassNumber
	foreign              [][]string // The supertypes that are not in the graph, but for Object.
	added                []bool

	facts []atomic.Uint32

	invert          sync.Once
	users, subtypes [][]ClassNumber
}

// A ClassNumber is an index of a graph's names.
type ClassNumber int32

// NewGraph returns one without edges.
func NewGraph(names []string) *Graph {
	g := &Graph{
		Names: names, numbers: make(map[string]ClassNumber, len(names)),
		facts:   make([]atomic.Uint32, len(names)),
		foreign: make([][]string, len(names)), added: make([]bool, len(names)),
		mentions: make([][]ClassNumber, len(names)), supertypes: make([][]ClassNumber, len(names)),
	}
	for i, name := range names {
		g.numbers[name] = ClassNumber(i)
	}
	return g
}

// Add records what the file of a class names. The file may be nil.
func (g *Graph) Add(name string, file *classfile.File) {
	if file != nil {
		g.add(g.numbers[name], file, func(i classfile.Index) ClassNumber { return g.namedBy(&file.Pool, i) })
	}
}

// A Recorder adds the classes of one world to a graph. It is for one thread.
//
// A path has ten times more references than classes. So where one has been resolved, the
// recorder goes by the class's ID, and looks up each name only once.
type Recorder struct {
	Graph *Graph
	byID  []knownNumber
}

type knownNumber struct {
	ClassNumber
	known bool
}

// Add is [Graph.Add] for a class that is loaded.
func (r *Recorder) Add(self ClassNumber, c *class.Class) {
	pool := &c.File.Pool
	r.Graph.add(self, c.File, func(i classfile.Index) ClassNumber {
		if pool.Tag(i) == classfile.TagClass {
			if resolved := c.Current.Resolved(i); resolved != nil && resolved.Class != nil {
				return r.numberOf(resolved.Class)
			}
		}
		return r.Graph.namedBy(pool, i)
	})
}

func (r *Recorder) numberOf(c *class.Class) ClassNumber {
	if missing := int(c.ID) + 1 - len(r.byID); missing > 0 {
		r.byID = append(r.byID, make([]knownNumber, missing)...)
	}
	if !r.byID[c.ID].known {
		r.byID[c.ID] = knownNumber{r.Graph.numberOf(c.Name), true}
	}
	return r.byID[c.ID].ClassNumber
}

// add records a file. NamedBy is asked about each of its classes and strings.
func (g *Graph) add(self ClassNumber, file *classfile.File, namedBy func(classfile.Index) ClassNumber) {
	found := make([]ClassNumber, 0, 256)
	for i := range classfile.Index(file.Pool.Len()) {
		if tag := file.Pool.Tag(i); tag != classfile.TagClass && tag != classfile.TagString {
			continue
		}
		if n := namedBy(i); n != noClass && n != self {
			found = append(found, n)
		}
	}
	slices.Sort(found)
	g.mentions[self] = slices.Clone(slices.Compact(found))
	for _, super := range append(append(make([]string, 0, 8), file.Super), file.Interfaces...) {
		super = classfile.ToUTF8(super)
		if n, ok := g.numbers[super]; ok && n != self {
			g.supertypes[self] = append(g.supertypes[self], n)
		} else if super != classfile.ObjectClass {
			g.foreign[self] = append(g.foreign[self], strings.Clone(super))
		}
	}
	g.added[self] = true
}

// noClass is the number of a name that the graph does not have.
const noClass ClassNumber = -1

func (g *Graph) numberOf(internalName string) ClassNumber {
	if n, ok := g.numbers[classfile.ToUTF8(internalName)]; ok {
		return n
	}
	return noClass
}

// namedBy returns the class that a constant names, as a class or as a string with dots.
func (g *Graph) namedBy(pool *classfile.Pool, i classfile.Index) ClassNumber {
	if pool.Tag(i) == classfile.TagClass {
		return g.numberOf(pool.ClassName(i))
	}
	if text := pool.String(i); strings.Contains(text, ".") && !strings.Contains(text, " ") {
		return g.numberOf(strings.ReplaceAll(text, ".", "/"))
	}
	return noClass
}

// SupertypesOf returns the direct ones of a class, but for Object, and whether its file has been added. The graph may be nil.
func (g *Graph) SupertypesOf(name string) (supertypes []string, known bool) {
	if g == nil {
		return nil, false
	}
	n, ok := g.numbers[name]
	if !ok || !g.added[n] {
		return nil, false
	}
	supertypes = slices.Clip(g.foreign[n])
	for _, super := range g.supertypes[n] {
		supertypes = append(supertypes, g.Names[super])
	}
	return supertypes, true
}

// A Fact is something that was seen of a class, and that spares a later world some work.
type Fact uint32

// The facts.
const (
	Linked        Fact = 1 << iota // It need not be verified.
	Unconditional                  // It need not be read for a @ConditionalOnClass.
)

// Note records a fact.
func (g *Graph) Note(n ClassNumber, fact Fact) { g.facts[n].Or(uint32(fact)) }

// Knows reports whether a fact has been recorded. The graph may be nil.
func (g *Graph) Knows(name string, fact Fact) bool {
	if g == nil {
		return false
	}
	n, ok := g.numbers[name]
	return ok && Fact(g.facts[n].Load())&fact != 0
}

// UsersOf returns the other classes that name a class, and those of them that extend or implement it.
func (g *Graph) UsersOf(name string) (users, subtypes []ClassNumber) {
	g.invert.Do(func() { g.users, g.subtypes = inverse(g.mentions), inverse(g.supertypes) })
	if n, ok := g.numbers[name]; ok {
		return g.users[n], g.subtypes[n]
	}
	return nil, nil
}

func inverse(edges [][]ClassNumber) [][]ClassNumber {
	inverted := make([][]ClassNumber, len(edges))
	for from, targets := range edges {
		for _, to := range targets {
			inverted[to] = append(inverted[to], ClassNumber(from))
		}
	}
	return inverted
}

// Around returns the other classes that use some or their subtypes, and a test for any of all these.
func (g *Graph) Around(affected []string) (roots []string, within func(*class.Class) bool) {
	const changed, inherits, uses = 1, 2, 3
	roles := map[string]int{}
	for _, name := range affected {
		roles[name] = changed
	}
	queue := slices.Clone(affected)
	for i := 0; i < len(queue); i++ {
		users, subtypes := g.UsersOf(queue[i])
		for _, n := range users {
			if roles[g.Names[n]] == 0 {
				roles[g.Names[n]] = uses
				roots = append(roots, g.Names[n])
			}
		}
		for _, n := range subtypes {
			if roles[g.Names[n]] == uses {
				roles[g.Names[n]] = inherits
				queue = append(queue, g.Names[n])
			}
		}
	}
	return roots, func(c *class.Class) bool { return roles[classfile.ToUTF8(c.Name)] != 0 }
}
