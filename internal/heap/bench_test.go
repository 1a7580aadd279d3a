package heap

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

// inlineNode allocates as the interpreter and compiled code do.
func (f *fixture) inlineNode() Ref {
	const units = Ref(nodeSize >> RefShift)
	s := &f.a.Spans[units]
	if r := s.Next; r+units <= s.End {
		s.Next = r + units
		*Field[ShapeID](f.Heap, r, ShapeOffset) = f.node
		return r
	}
	return f.newNode()
}

func BenchmarkNew(b *testing.B) {
	f := new(fixture)
	for b.Loop() {
		h, err := New(Options{Hooks: f, World: f})
		if err != nil || h.Close() != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkAllocateInline(b *testing.B) {
	f := newFixture(b, 1<<30)
	for range b.N {
		f.inlineNode()
	}
}

func BenchmarkAllocateArray(b *testing.B) {
	for _, size := range []int{16, 1000, 64 << 10, 10 << 20} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			f := newFixture(b, 1<<30)
			b.SetBytes(int64(size))
			for b.Loop() {
				f.newBytes(size)
			}
		})
	}
}

// with returns a search tree that shares all it can with tree, and has key too.
func (f *fixture) with(tree Ref, key int32) Ref {
	var children [2]Ref
	if tree != Null {
		children = [2]Ref{f.Load(tree, left), f.Load(tree, right)}
		side, own := 0, *Field[int32](f.Heap, tree, tag)
		if key > own {
			side = 1
		}
		children[side] = f.with(children[side], key)
		f.roots[0], key = children[side], own
	}
	node := f.inlineNode()
	*Field[int32](f.Heap, node, tag) = key
	f.Store(node, left, children[0])
	f.Store(node, right, children[1])
	return node
}

// BenchmarkPersistentTrees scatters survivors among garbage, which fragments the blocks.
func BenchmarkPersistentTrees(b *testing.B) {
	f := newFixture(b, 1<<30)
	f.roots = make([]Ref, 1+16)
	random := rand.New(rand.NewPCG(1, 2))
	for i := range b.N {
		tree := &f.roots[1+i%16]
		if i%20011 == 0 {
			*tree = Null
		}
		*tree = f.with(*tree, random.Int32())
	}
	s := f.Stats()
	b.ReportMetric(float64(s.MinorTime)/float64(b.N), "minor-ns/op")
	b.ReportMetric(float64(s.FullTime)/float64(b.N), "full-ns/op")
	b.ReportMetric(float64(len(f.small.blocks)*blockSize>>20), "MB")
}

func BenchmarkMark(b *testing.B) {
	const n = 1 << 21
	for _, graph := range []struct {
		name     string
		children int
		shuffled bool
	}{{"list", 1, false}, {"tree", 2, false}, {"scattered tree", 2, true}} {
		b.Run(graph.name, func(b *testing.B) {
			f := newFixture(b, 1<<30)
			for range n {
				f.root(f.newNode())
			}
			nodes := f.roots
			if graph.shuffled {
				rand.New(rand.NewPCG(1, 2)).Shuffle(n, func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
			}
			for i, child := range nodes[1:] {
				f.Store(nodes[i/graph.children], left+Offset(i%graph.children)*RefSize, child)
			}
			f.roots = nodes[:1]
			for b.Loop() {
				f.full()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/n, "ns/object")
		})
	}
}
