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

	linked []atomic.Bool

	invert          sync.Once
	users, subtypes [][]ClassNumber
}

// A ClassNumber is an index of a graph's names.
type ClassNumber int32

// NewGraph returns one without edges.
func NewGraph(names []string) *Graph {
	g := &Graph{
		Names: names, numbers: make(map[string]ClassNumber, len(names)),
		linked:  make([]atomic.Bool, len(names)),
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
	if file == nil {
		return
	}
	self := g.numbers[name]
	found := make([]ClassNumber, 0, 256)
	for i := range classfile.Index(file.Pool.Len()) {
		if n, ok := g.namedBy(&file.Pool, i); ok && n != self {
			found = append(found, n)
		}
	}
	slices.Sort(found)
	g.mentions[self] = slices.Clone(slices.Compact(found))
	for _, super := range append([]string{file.Super}, file.Interfaces...) {
		super = classfile.ToUTF8(super)
		if n, ok := g.numbers[super]; ok && n != self {
			g.supertypes[self] = append(g.supertypes[self], n)
		} else if super != classfile.ObjectClass {
			g.foreign[self] = append(g.foreign[self], strings.Clone(super))
		}
	}
	g.added[self] = true
}

// namedBy returns the class that a constant names, as a class or as a string with dots.
func (g *Graph) namedBy(pool *classfile.Pool, i classfile.Index) (n ClassNumber, ok bool) {
	switch pool.Tag(i) {
	case classfile.TagClass:
		n, ok = g.numbers[classfile.ToUTF8(pool.ClassName(i))]
	case classfile.TagString:
		if text := pool.String(i); strings.Contains(text, ".") && !strings.Contains(text, " ") {
			n, ok = g.numbers[classfile.ToUTF8(strings.ReplaceAll(text, ".", "/"))]
		}
	default:
	}
	return n, ok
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

// NoteLinked records that a class has linked, so that a later world need not verify it.
func (g *Graph) NoteLinked(name string) { g.linked[g.numbers[name]].Store(true) }

// hasLinked reports whether a class is known to link. The graph may be nil.
func (g *Graph) hasLinked(name string) bool {
	if g == nil {
		return false
	}
	n, ok := g.numbers[name]
	return ok && g.linked[n].Load()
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
