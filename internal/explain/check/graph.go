package check

import (
	"sync"

	"gojava/internal/classfile"
)

// A graph says which classes outside the JDK name which. It is small enough to keep when their files are gone.
type graph struct {
	names   []string
	numbers map[string]classNumber
	// By class. Each element is written by one thread, and all before the first question.
	mentions, supertypes [][]classNumber

	invert          sync.Once
	users, subtypes [][]classNumber
}

// A classNumber is an index of a graph's names.
type classNumber int32

func newGraph(names []string) *graph {
	g := &graph{
		names: names, numbers: make(map[string]classNumber, len(names)),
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
	link := func(edges [][]classNumber, other string) {
		if n, ok := g.numbers[classfile.ToUTF8(other)]; ok && n != self {
			edges[self] = append(edges[self], n)
		}
	}
	for i := range file.Pool.Len() {
		if other := file.Pool.ClassName(classfile.Index(i)); other != "" {
			link(g.mentions, other)
		}
	}
	link(g.supertypes, file.Super)
	for _, other := range file.Interfaces {
		link(g.supertypes, other)
	}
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
