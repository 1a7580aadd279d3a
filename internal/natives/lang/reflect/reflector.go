package reflect

import (
	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/java"
)

// A Reflector makes the objects of single members, for JNI. The zero value is ready to use.
type Reflector struct{ r reflection }

// Method returns a new Method or Constructor.
func (r *Reflector) Method(t *java.Env, m *class.Method) (heap.Ref, error) {
	return r.r.reflectMethod(t, m)
}

// Field returns a new Field.
func (r *Reflector) Field(t *java.Env, f *class.Field) (heap.Ref, error) {
	l, err := r.r.layouts.of(t, fieldKind)
	if err != nil {
		return heap.Null, err
	}
	return l.newField(t, f)
}
