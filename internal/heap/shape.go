package heap

import (
	"errors"
	"sync"
	"unsafe"
)

// A ShapeID is the first word of an object: at least 1, and less than MaxShapes.
type ShapeID uint32

// MaxShapes bounds the number of shapes that exist at one time.
const MaxShapes = 1 << 22

// ErrTooManyShapes is returned by AddShape when every ShapeID is in use.
var ErrTooManyShapes = errors.New("too many classes")

// Strength tells how a java.lang.ref.Reference holds its referent.
type Strength uint8

// The strengths, in the order in which the collector gives them up.
const (
	Strong Strength = iota
	Soft
	Weak
	Final
	Phantom
)

// A Shape is what the collector needs to know of a class.
type Shape struct {
	Size Offset   // Of an instance, header included.
	Refs []Offset // Its reference fields, inherited ones too, without Referent.

	Array        bool
	ElementShift uint8 // An element takes 1<<ElementShift bytes.
	ElementRefs  bool

	// If TailCount is not zero, the int32 at that offset counts further references that start
	// at offset Size. Such objects vary in size: Class objects hold static fields this way.
	TailCount Offset

	// If Strength is not Strong, instances are References whose referent is at Referent.
	Strength Strength
	Referent Offset
}

// shapeFlags send an object off the marker's fast path.
type shapeFlags uint8

const (
	isArray shapeFlags = 1 << iota
	isRefArray
	hasTail
	hasFarRefs
	isReference
)

// shapeInfo is a Shape in the form that the marker reads. It holds no Go pointer.
type shapeInfo struct {
	near         uint64 // Bit i is set if a reference is at offset HeaderSize + i*RefSize.
	owner        Ref
	flags        shapeFlags
	elementShift uint8
	strength     Strength
	size         Offset
	tailCount    Offset
	referent     Offset
	_            uint32
}

// nearEnd is the first offset that shapeInfo.near cannot describe.
const nearEnd = HeaderSize + 64*RefSize

// shapeTable is mapped at its full size, so that readers need no lock.
type shapeTable struct {
	infos *[MaxShapes]shapeInfo

	mu   sync.Mutex
	last ShapeID
	free []ShapeID
	far  map[ShapeID][]Offset // References at nearEnd and beyond.
}

func (t *shapeTable) at(id ShapeID) *shapeInfo {
	return (*shapeInfo)(unsafe.Add(unsafe.Pointer(t.infos), uintptr(id)*unsafe.Sizeof(shapeInfo{})))
}

func (t *shapeTable) farRefs(id ShapeID) []Offset {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.far[id]
}

func (s *Shape) compile() (info shapeInfo, far []Offset) {
	info = shapeInfo{size: s.Size, elementShift: s.ElementShift, tailCount: s.TailCount, strength: s.Strength, referent: s.Referent}
	if s.Array {
		info.flags, info.size = isArray, ElementsOffset
		if s.ElementRefs {
			info.flags, info.elementShift = isArray|isRefArray, 2
		}
		return info, nil
	}
	for _, off := range s.Refs {
		if off < nearEnd {
			info.near |= 1 << ((off - HeaderSize) / RefSize)
		} else {
			far = append(far, off)
			info.flags |= hasFarRefs
		}
	}
	if s.TailCount != 0 {
		info.flags |= hasTail
	}
	if s.Strength != Strong {
		info.flags |= isReference
	}
	return info, far
}

// AddShape registers a shape. Any goroutine may call it, and it never collects.
func (h *Heap) AddShape(s Shape) (ShapeID, error) {
	info, far := s.compile()
	t := &h.shapes
	t.mu.Lock()
	defer t.mu.Unlock()
	var id ShapeID
	switch n := len(t.free); {
	case n > 0:
		id, t.free = t.free[n-1], t.free[:n-1]
	case t.last+1 < MaxShapes:
		t.last++
		id = t.last
	default:
		return 0, ErrTooManyShapes
	}
	*t.at(id) = info
	if far != nil {
		if t.far == nil {
			t.far = map[ShapeID][]Offset{}
		}
		t.far[id] = far
	}
	return id, nil
}

// SetOwner makes every object of a shape keep mirror alive. It must come before the first such
// object is allocated, unless something else keeps mirror alive until the next full collection.
func (h *Heap) SetOwner(id ShapeID, mirror Ref) { h.shapes.at(id).owner = mirror }

// RemoveShape frees the id of a shape that no live object has. [Hooks.Sweep] may call it.
func (h *Heap) RemoveShape(id ShapeID) {
	t := &h.shapes
	t.mu.Lock()
	defer t.mu.Unlock()
	*t.at(id) = shapeInfo{}
	delete(t.far, id)
	t.free = append(t.free, id)
}
