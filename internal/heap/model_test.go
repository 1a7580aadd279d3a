package heap

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

// A twin is what an object in the heap should look like.
type twin struct {
	ref   Ref
	shape ShapeID
	slots []Offset
	to    []*twin
	fill  byte // Of a byte array.
}

// A model changes a random graph in the heap and its twin in Go alike.
type model struct {
	*fixture
	random     *rand.Rand
	twins      []*twin // Parallel to roots.
	wide, tail ShapeID
}

var wideRefs = []Offset{8, nearEnd - RefSize, nearEnd, 1200}

func slotsFrom(start Offset, n int) []Offset {
	slots := make([]Offset, n)
	for i := range slots {
		slots[i] = start + Offset(i)*RefSize
	}
	return slots
}

// length is mostly small, and sometimes makes a large object.
func (m *model) length() int {
	return m.random.IntN([]int{4, 4, 4, 30, 30, 30, 600, 6000}[m.random.IntN(8)])
}

func (m *model) create() *twin {
	o, n := &twin{}, m.length()
	switch m.random.IntN(8) {
	case 0:
		o.ref, o.slots = m.must(m.a.New(m.wide, 1208)), wideRefs
	case 1:
		o.ref, o.slots = m.must(m.a.New(m.tail, Offset(12+n*RefSize))), slotsFrom(12, n)
		*Field[int32](m.Heap, o.ref, 8) = int32(n)
	case 2, 3:
		o.ref, o.slots = m.newRefs(n), slotsFrom(ElementsOffset, n)
	case 4:
		o.ref = m.newBytes(n * 16)
	default:
		o.ref, o.slots = m.newNode(), []Offset{left, right}
	}
	o.shape, o.to = m.ShapeOf(o.ref), make([]*twin, len(o.slots))
	m.checkObject(o) // All zero.
	if o.shape == m.bytes {
		o.fill = byte(m.random.Uint32())
		copy(m.Bytes(o.ref), bytes.Repeat([]byte{o.fill}, n*16))
	}
	return o
}

// pick walks a few steps from a root.
func (m *model) pick() *twin {
	o := m.twins[m.random.IntN(len(m.twins))]
	for len(o.to) > 0 && m.random.IntN(4) > 0 {
		next := o.to[m.random.IntN(len(o.to))]
		if next == nil {
			break
		}
		o = next
	}
	return o
}

func (m *model) link(to *twin) {
	if from := m.pick(); len(from.to) > 0 {
		i := m.random.IntN(len(from.to))
		from.to[i] = to
		m.Store(from.ref, from.slots[i], to.ref)
	}
}

func (m *model) step() {
	switch n := m.random.IntN(20); {
	case n < 2:
		i, o := m.random.IntN(len(m.twins)), m.create()
		m.twins[i], m.roots[i] = o, o.ref
	case n < 4:
		m.link(m.pick())
	case n < 5:
		clone := *m.pick()
		clone.ref, clone.to = m.must(m.a.Clone(clone.ref)), slices.Clone(clone.to)
		m.link(&clone)
	case n < 10:
		if dst, src := m.pick(), m.pick(); dst.shape == m.refs && src.shape == m.refs {
			count := min(len(dst.to), len(src.to))
			at := len(dst.to) - count
			copy(dst.to[at:], src.to[:count])
			m.CopyRefs(dst.ref, at, src.ref, 0, count)
		}
	default:
		m.link(m.create())
	}
}

func (m *model) checkObject(o *twin) {
	if got := m.ShapeOf(o.ref); got != o.shape || *Field[uint32](m.Heap, o.ref, LockOffset) != 0 {
		m.tb.Fatalf("%#x has shape %#x, want %d, and unlocked", o.ref, got, o.shape)
	}
	if o.shape == m.bytes && bytes.Count(m.Bytes(o.ref), []byte{o.fill}) != int(m.Length(o.ref)) {
		m.tb.Fatalf("the bytes of %#x are damaged", o.ref)
	}
	for i, to := range o.to {
		if got := m.Load(o.ref, o.slots[i]); to == nil && got != Null || to != nil && got != to.ref {
			m.tb.Fatalf("slot %d of %#x is damaged", i, o.ref)
		}
	}
}

// check compares all that is reachable, and returns the bytes of its cells.
func (m *model) check() (live int64) {
	seen := map[*twin]bool{nil: true}
	for work := slices.Clone(m.twins); len(work) > 0; {
		if o := pop(&work); !seen[o] {
			seen[o] = true
			m.checkObject(o)
			live += cellSize(m.SizeOf(o.ref))
			work = append(work, o.to...)
		}
	}
	return live
}

func TestRandomGraphs(t *testing.T) {
	for _, tt := range []struct {
		name          string
		max           int64
		stress, steps int
	}{
		{"roomy", 256 << 20, 0, 20_000},
		{"tight", 5 << 20, 0, 20_000},
		{"stressed", 64 << 20, 7, 4_000},
	} {
		t.Run(tt.name, func(t *testing.T) {
			m := &model{fixture: newFixture(t, tt.max), random: rand.New(rand.NewPCG(1, uint64(tt.max)))}
			m.wide, m.tail = m.shape(Shape{Size: 1208, Refs: wideRefs}), m.shape(Shape{Size: 12, TailCount: 8})
			m.SetStress(tt.stress)
			for range 100 {
				o := m.create()
				m.twins, m.roots = append(m.twins, o), append(m.roots, o.ref)
			}
			for range 4 {
				for i := range tt.steps / 4 {
					m.step()
					if i%1000 == 0 {
						m.minor()
						m.check()
					}
				}
				m.full()
				if got, want := m.Stats().Used, m.check(); got != want {
					t.Fatalf("after a full collection %d bytes are used, but %d are reachable", got, want)
				}
			}
		})
	}
}
