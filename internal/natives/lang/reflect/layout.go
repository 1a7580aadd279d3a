package reflect

import (
	"sync/atomic"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/java"
)

// A memberKind is one of the classes whose objects describe members.
type memberKind uint8

const (
	fieldKind memberKind = iota
	methodKind
	constructorKind
	componentKind
	memberKinds
)

// A layout says where such an object keeps its parts. An offset is 0 if its class lacks the part.
type layout struct {
	objectClass *class.Class

	declarer, slot, name, modifiers, trustedFinal, accessor      heap.Offset
	valueType, parameterTypes, exceptionTypes, signature         heap.Offset
	annotations, parameterAnnotations, typeAnnotations, defaults heap.Offset
}

type layouts [memberKinds]atomic.Pointer[layout]

// of returns a layout, and initialises its class at the first call.
func (ls *layouts) of(t *java.Env, kind memberKind) (*layout, error) {
	if l := ls[kind].Load(); l != nil {
		return l, nil
	}
	c, err := t.InitializedClass("java/lang/reflect/" + [...]string{"Field", "Method", "Constructor", "RecordComponent"}[kind])
	if err != nil {
		return nil, err
	}
	at := func(name string) heap.Offset {
		if f := c.DeclaredField(name, ""); f != nil {
			return f.Offset
		}
		return 0
	}
	l := &layout{
		objectClass: c, declarer: at("clazz"), slot: at("slot"), name: at("name"), modifiers: at("modifiers"),
		trustedFinal: at("trustedFinal"), accessor: at("accessor"), valueType: max(at("type"), at("returnType")),
		parameterTypes: at("parameterTypes"), exceptionTypes: at("exceptionTypes"), signature: at("signature"),
		annotations: at("annotations"), parameterAnnotations: at("parameterAnnotations"),
		typeAnnotations: at("typeAnnotations"), defaults: at("annotationDefault"),
	}
	ls[kind].Store(l)
	return l, nil
}

// member returns the declaring class and slot in an object of this layout.
func (l *layout) member(t *java.Env, ref heap.Ref) (*class.Class, int32) {
	return t.Classes.Mirrored(t.Heap.Load(ref, l.declarer)), *heap.Field[int32](t.Heap, ref, l.slot)
}

// method returns the method behind a Method or Constructor object of this layout.
func (l *layout) method(t *java.Env, ref heap.Ref) *class.Method {
	c, slot := l.member(t, ref)
	return &c.Methods[slot]
}
