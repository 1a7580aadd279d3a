package lang

import (
	"fmt"
	"unsafe"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/jdk"
	"gojava/internal/natives/native"
	"gojava/internal/throw"
)

func arraycopy(t *java.Env, a java.Args) (heap.Value, error) {
	src, srcPos, dst, dstPos, n := a[0].Ref(), int(a[1].Int()), a[2].Ref(), int(a[3].Int()), int(a[4].Int())
	if src == heap.Null || dst == heap.Null {
		return heap.Void, native.NullPointer()
	}
	h := t.Heap
	from, to := t.Classes.ClassOf(src), t.Classes.ClassOf(dst)
	if !from.IsArray() || !to.IsArray() || from.Component.Kind != to.Component.Kind {
		return heap.Void, copyError(t, badCopyType, mismatch(from, to))
	}
	if srcPos|dstPos|n < 0 || srcPos+n > int(h.Length(src)) || dstPos+n > int(h.Length(dst)) {
		problem := badRange(elementName(from), srcPos, dstPos, n, h.Length(src), h.Length(dst))
		return heap.Void, copyError(t, badCopyRange, problem)
	}
	switch shape := from.Shape(); {
	case !shape.ElementRefs:
		bytes := func(array heap.Ref, at int) []byte {
			return unsafe.Slice((*byte)(unsafe.Add(h.Pointer(array, heap.ElementsOffset), at<<shape.ElementShift)), n<<shape.ElementShift)
		}
		copy(bytes(dst, dstPos), bytes(src, srcPos))
	case from == to || from.Component.IsSubtypeOf(to.Component):
		h.CopyRefs(dst, dstPos, src, srcPos, n)
	default:
		for i := range n {
			element := h.Element(src, srcPos+i)
			if element != heap.Null && !to.Component.IsInstance(element) {
				return heap.Void, copyError(t, badCopyType, elementMismatch(from.Component, to.Component))
			}
			h.SetElement(dst, dstPos+i, element)
		}
	}
	return heap.Void, nil
}

var (
	badCopyType = jdk.Wording{
		{Since: 9, Class: throw.ArrayStoreException, Text: "arraycopy: ${problem}"},
		{Since: jdk.Oldest, Class: throw.ArrayStoreException},
	}
	badCopyRange = jdk.Wording{
		{Since: 9, Class: throw.ArrayIndexOutOfBoundsException, Text: "arraycopy: ${problem}"},
		{Since: jdk.Oldest, Class: throw.ArrayIndexOutOfBoundsException},
	}
)

func copyError(t *java.Env, wording jdk.Wording, problem string) error {
	return wording.New(t.Classes.Release, jdk.Parts{"problem": problem})
}

func elementName(array *class.Class) string {
	if array.Component.IsPrimitive() {
		return array.Component.Name
	}
	return "object array"
}

func mismatch(from, to *class.Class) string {
	switch {
	case !from.IsArray():
		return fmt.Sprintf("source type %s is not an array", from)
	case !to.IsArray():
		return fmt.Sprintf("destination type %s is not an array", to)
	}
	return fmt.Sprintf("type mismatch: can not copy %s[] into %s[]", elementName(from), elementName(to))
}

func elementMismatch(from, to *class.Class) string {
	if !to.IsSubtypeOf(from) {
		return fmt.Sprintf("type mismatch: can not copy %s[] into %s[]", from, to)
	}
	return fmt.Sprintf("element type mismatch: can not cast one of the elements of %s[] to the type of the destination array, %s", from, to)
}

func badRange(element string, srcPos, dstPos, n int, srcLength, dstLength int32) string {
	switch {
	case srcPos < 0:
		return fmt.Sprintf("source index %d out of bounds for %s[%d]", srcPos, element, srcLength)
	case dstPos < 0:
		return fmt.Sprintf("destination index %d out of bounds for %s[%d]", dstPos, element, dstLength)
	case n < 0:
		return fmt.Sprintf("length %d is negative", n)
	case srcPos+n > int(srcLength):
		return fmt.Sprintf("last source index %d out of bounds for %s[%d]", srcPos+n, element, srcLength)
	}
	return fmt.Sprintf("last destination index %d out of bounds for %s[%d]", dstPos+n, element, dstLength)
}
