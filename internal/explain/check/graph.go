package check

import (
	"iter"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"gojava/internal/classfile"
)

// A graph says which classes outside the JDK name which, also in a string. It is small enough to keep when their files are gone.
type graph struct {
	names   []string
	numbers map[string]classNumber
	// By class. Each element is written by one thread, and all before the first question.
	mentions, supertypes [][]classNumber

	linked []atomic.Bool

	invert          sync.Once
	users, subtypes [][]classNumber
}

// A classNumber is an index of a graph's names.
type classNumber int32

func newGraph(names []string) *graph {
	g := &graph{
		names: names, numbers: make(map[string]classNumber, len(names)),
		linked:   make([]atomic.Bool, len(names)),
		mentions: make([][]classNumber, len(names)), supertypes: make([][]classNumber, len(names)),
	}
	for i, name := range names {
		g.numbers[name] = classNumber(i)
	}
	return g
}

// add records what the file of a class names. The file may be nil.
func (g *graph) add(name string, file *classfile.File) {
	if file == nil {
		return
	}
	self := g.numbers[name]
	found := make([]classNumber, 0, 256)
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
					name = slashed(text)
				}
			default:
			}
			if name != "" && !yield(classfile.ToUTF8(name)) {
				return
			}
		}
	}
}

// hasLinked reports whether a class is known to link. The graph may be nil.
func (g *graph) hasLinked(name string) bool {
	if g == nil {
		return false
	}
	n, ok := g.numbers[name]
	return ok && g.linked[n].Load()
}

// usersOf returns the other classes that name a class, and those of them that extend or implement it.
func (g *graph) usersOf(name string) (users, subtypes []classNumber) {
	g.invert.Do(func() { g.users, g.subtypes = inverse(g.mentions), inverse(g.supertypes) })
	if n, ok := g.numbers[name]; ok {
		return g.users[n], g.subtypes[n]
	}
	return nil, nil
}

func inverse(edges [][]classNumber) [][]classNumber {
	inverted := make([][]classNumber, len(edges))
	for from, targets := range edges {
		for _, to := range targets {
			inverted[to] = append(inverted[to], classNumber(from))
		}
	}
	return inverted
}
