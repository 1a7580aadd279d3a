package heap

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"
)

// A twin is what an object in the heap should look like.
type twin struct {
	ref   Ref
	shape ShapeID
	slots []Offset
	to    []*twin
	fill  byte // Of its primitive data.
	weak  bool // Whether its first slot is a weak referent.
}

// A model changes a random graph in the heap and its twin in Go alike.
type model struct {
	*fixture
	random           *rand.Rand
	twins            []*twin // Parallel to roots.
	wide, tail, weak ShapeID
	afterTail        int // Bytes that the shape does not tell of, like the primitive static fields of a class.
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
	switch m.random.IntN(9) {
	case 8:
		o.ref, o.slots, o.weak = m.must(m.a.New(m.weak, 16)), []Offset{referent, right}, true
	case 0:
		o.ref, o.slots = m.must(m.a.New(m.wide, 1208)), wideRefs
	case 1:
		o.ref, o.slots = m.must(m.a.New(m.tail, Offset(12+n*RefSize+m.afterTail))), slotsFrom(12, n)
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
	o.fill = byte(m.random.Uint32())
	data := m.data(o)
	for i := range data {
		data[i] = o.fill
	}
	return o
}

// data returns the bytes of an object that hold its fill.
func (m *model) data(o *twin) []byte {
	switch o.shape {
	case m.bytes:
		return m.Bytes(o.ref)
	case m.tail:
		return unsafe.Slice(Field[byte](m.Heap, o.ref, Offset(12+len(o.slots)*RefSize)), m.afterTail)
	}
	return nil
}

// follow returns what a slot refers to, as Reference.get would, if it is a referent.
func (m *model) follow(o *twin, i int) *twin {
	if o.weak && i == 0 && m.Load(o.ref, referent) == Null {
		o.to[0] = nil
	}
	return o.to[i]
}

// pick walks a few steps from a root.
func (m *model) pick() *twin {
	o := m.twins[m.random.IntN(len(m.twins))]
	for len(o.to) > 0 && m.random.IntN(4) > 0 {
		next := m.follow(o, m.random.IntN(len(o.to)))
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

// move takes an object from where a concurrent cycle has yet to look, perhaps to where it has looked.
func (m *model) move() {
	from := m.pick()
	if len(from.to) == 0 {
		return
	}
	i := m.random.IntN(len(from.to))
	o := m.follow(from, i)
	if o == nil {
		return
	}
	from.to[i] = nil
	*Field[Ref](m.Heap, from.ref, from.slots[i]) = Null // A store of null has no barrier.
	if root := m.random.IntN(4 * len(m.twins)); root < len(m.twins) {
		m.twins[root], m.roots[root] = o, o.ref
	} else {
		m.link(o)
	}
}

func (m *model) step() {
	switch n := m.random.IntN(24); {
	case n >= 22:
		m.move()
	case n >= 20: // A constructor's stores have no barrier.
		if o := m.create(); len(o.to) > 0 {
			o.to[0] = m.pick()
			*Field[Ref](m.Heap, o.ref, o.slots[0]) = o.to[0].ref
			m.link(o)
		}
	case n < 2:
		i, o := m.random.IntN(len(m.twins)), m.create()
		m.twins[i], m.roots[i] = o, o.ref
	case n < 4:
		m.link(m.pick())
	case n < 5:
		clone := *m.pick()
		if clone.shape == m.tail { // A Class is never cloned.
			return
		}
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
	if data := m.data(o); bytes.Count(data, []byte{o.fill}) != len(data) {
		m.tb.Fatalf("the bytes of %#x are damaged", o.ref)
	}
	for i := range o.to {
		to := m.follow(o, i)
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

// checkCounts compares the heap's running figures with what they stand for.
func (m *model) checkCounts() {
	var small int64
	for _, b := range m.small.blocks[1:] {
		small += blockSize - b.absent.size()
	}
	large := int64(bytes.Count(m.large.touched[m.large.floor:], []byte{1})) * pageSize
	if small != m.small.resident || large != m.large.resident {
		m.tb.Fatalf("%d and %d bytes are in memory, but the counts are %d and %d", small, large, m.small.resident, m.large.resident)
	}
}

func newModel(t *testing.T, maxSize int64, seed uint64) *model {
	m := &model{fixture: newFixture(t, maxSize), random: rand.New(rand.NewPCG(1, seed))}
	m.wide, m.tail = m.shape(Shape{Size: 1208, Refs: wideRefs}), m.shape(Shape{Size: 12, TailCount: 8})
	m.weak = m.shape(Shape{Size: 16, Refs: []Offset{right}, Strength: Weak, Referent: referent})
	return m
}

func TestRandomGraphs(t *testing.T) {
	markSome := func(m *model) {
		if m.cycle.active {
			m.cycle.drain(1)
		}
	}
	starve := func(m *model) { m.budget.footprint = 0 }
	hadCycles := func(m *model) bool {
		return slices.ContainsFunc(m.log, func(c Collection) bool { return c.Concurrent })
	}
	isMixed := func(m *model) bool {
		return slices.ContainsFunc(m.small.blocks, func(b block) bool { return b.class == mixedClass })
	}
	for seed, tt := range []struct {
		name                                 string
		max                                  int64
		processors, stress, steps, afterTail int
		between                              func(*model) // Runs after each step.
		reached                              func(*model) bool
	}{
		{name: "roomy", max: 256 << 20, steps: 20_000},
		{name: "tight", max: 5 << 20, steps: 20_000},
		{name: "stressed", max: 64 << 20, stress: 7, steps: 2_000, reached: hadCycles},
		{name: "a cycle in steps", max: 64 << 20, stress: 60, steps: 12_000, between: markSome, reached: hadCycles},
		{name: "one marker beside the program", max: 64 << 20, processors: 2, stress: 60, steps: 12_000, reached: hadCycles},
		{name: "many markers", max: 64 << 20, processors: 8, stress: 60, steps: 12_000, reached: hadCycles},
		{name: "mixed blocks", max: 64 << 20, steps: 12_000, afterTail: 200, between: starve, reached: isMixed},
		{name: "mixed blocks, stressed", max: 64 << 20, processors: 2, stress: 60, steps: 8_000, afterTail: 200, between: starve, reached: isMixed},
	} {
		t.Run(tt.name, func(t *testing.T) {
			m := newModel(t, tt.max, uint64(seed))
			m.options.Processors, m.afterTail = tt.processors, tt.afterTail
			m.SetStress(tt.stress)
			for range 300 {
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
					if tt.between != nil {
						tt.between(m)
					}
				}
				m.full()
				m.checkCounts()
				if got, want := m.Stats().Used, m.check(); got != want && tt.afterTail == 0 {
					t.Fatalf("after a full collection %d bytes are used, but %d are reachable", got, want)
				}
			}
			if tt.reached != nil && !tt.reached(m) {
				t.Error("the run never came to what it is to test")
			}
		})
	}
}
