package class

import (
	"fmt"
	"unsafe"

	"gojava/internal/heap"
	"gojava/internal/sys/pages"
)

// A table finds a class by the index in an object's header. It is mapped at its full size, so that
// readers need neither a lock nor a bounds check. Go's collector does not see it: the Universe's
// lists are what keep each class alive.
type table struct{ classes *[heap.MaxShapes]*Class }

func (t *table) reserve() error {
	memory, err := pages.Reserve(unsafe.Sizeof(*t.classes))
	if err != nil {
		return fmt.Errorf("reserving the class table: %w", err)
	}
	t.classes = (*[heap.MaxShapes]*Class)(memory)
	return nil
}

// Close frees the table of classes. No thread may use the universe any more.
func (u *Universe) Close() error {
	return pages.Unmap(unsafe.Pointer(u.table.classes), unsafe.Sizeof(*u.table.classes))
}

// Table returns the classes by ID, for the interpreter and compiled code.
func (u *Universe) Table() *[heap.MaxShapes]*Class { return u.table.classes }

// ClassByID returns the class with the given ID, or nil if there is none now.
func (u *Universe) ClassByID(id heap.ShapeID) *Class { return u.table.classes[id] }

// A MethodID names a method in the heap, where no Go pointer may be: its class's ID above its
// index. It is valid while the class is alive, and never zero.
type MethodID uint64

// ID returns the method's ID.
func (m *Method) ID() MethodID { return MethodID(m.Class.ID)<<16 | MethodID(m.Slot) }

// MethodByID returns the method with the given ID.
func (u *Universe) MethodByID(id MethodID) *Method {
	return &u.ClassByID(heap.ShapeID(id >> 16)).Methods[uint16(id)]
}
