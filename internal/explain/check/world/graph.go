package world

import (
	"iter"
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
		linked:   make([]atomic.Bool, len(names)),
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
	link := func(other string) {
		if n, ok := g.numbers[other]; ok && n != self {
			found = append(found, n)
		}
	}
	for other := range namesIn(file) {
		link(other)
	}
	slices.Sort(found)
	g.mentions[self], found = slices.Clone(slices.Compact(found)), found[:0]
	link(classfile.ToUTF8(file.Super))
	for _, other := range file.Interfaces {
		link(classfile.ToUTF8(other))
	}
	g.supertypes[self] = slices.Clone(found)
}

// namesIn yields the classes of a constant pool, and the strings that may name one, as the catalog writes them.
func namesIn(file *classfile.File) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range classfile.Index(file.Pool.Len()) {
			var name string
			switch file.Pool.Tag(i) {
			case classfile.TagClass:
				name = file.Pool.ClassName(i)
			case classfile.TagString:
				if text := file.Pool.String(i); strings.Contains(text, ".") && !strings.Contains(text, " ") {
					name = strings.ReplaceAll(text, ".", "/")
				}
			default:
			}
			if name != "" && !yield(classfile.ToUTF8(name)) {
				return
			}
		}
	}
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
