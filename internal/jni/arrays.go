package jni

import (
	"math"
	"strconv"
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/jdk"
	"gojava/internal/sys/c"
	"gojava/internal/throw"
)

// array returns the array that is a function's first argument.
func (e *Env) array(a call) (heap.Ref, error) {
	if array := e.object(a, 1); array != heap.Null {
		return array, nil
	}
	return heap.Null, nullPointer()
}

func getArrayLength(e *Env, a call) (word, error) {
	array, err := e.array(a)
	if err != nil {
		return 0, err
	}
	return word(e.Heap.Length(array)), nil
}

func (e *Env) allocateArray(component *class.Class, length int32) (heap.Ref, error) {
	arrayClass, err := e.ArrayClass(component)
	if err != nil {
		return heap.Null, err
	}
	return e.AllocateArray(arrayClass, length)
}

func newArray(kind classfile.Kind) function {
	return func(e *Env, a call) (word, error) {
		return e.local(e.allocateArray(e.Classes.Primitive(kind), a.int(1)))
	}
}

func newObjectArray(e *Env, a call) (word, error) {
	length, component, initial := a.int(1), e.class(a, 2), e.object(a, 3)
	if err := e.Initialize(component.Element(), byJNI()); err != nil {
		return 0, err
	}
	array, err := e.allocateArray(component, length)
	if err == nil && initial != heap.Null {
		for i := range int(length) {
			e.Heap.SetElement(array, i, initial)
		}
	}
	return e.local(array, err)
}

// element returns the array and index that are a function's first arguments.
func (e *Env) element(a call) (heap.Ref, int, error) {
	array, err := e.array(a)
	index := a.int(2)
	if err == nil && uint32(index) >= uint32(e.Heap.Length(array)) {
		err = e.OutOfBounds(index, e.Heap.Length(array))
	}
	return array, int(index), err
}

func getObjectArrayElement(e *Env, a call) (word, error) {
	array, index, err := e.element(a)
	if err != nil {
		return 0, err
	}
	return e.local(e.Heap.Element(array, index), nil)
}

var (
	wrongElement = jdk.Wording{
		{Since: 11, Class: throw.ArrayStoreException, Text: "type mismatch: can not store ${value} to ${element}[${index}]${dimensions}"},
		{Since: 8, Class: throw.ArrayStoreException},
	}
	negativeLength = jdk.Wording{
		{Since: 11, Class: throw.ArrayIndexOutOfBoundsException, Text: "Length ${length} is negative"},
		{Since: 8, Class: throw.ArrayIndexOutOfBoundsException},
	}
	regionOutOfBounds = jdk.Wording{
		{Since: 11, Class: throw.ArrayIndexOutOfBoundsException, Text: "Array region ${start}..${end} out of bounds for length ${length}"},
		{Since: 8, Class: throw.ArrayIndexOutOfBoundsException},
	}
)

func setObjectArrayElement(e *Env, a call) (word, error) {
	array, index, err := e.element(a)
	if err != nil {
		return 0, err
	}
	value, component := e.object(a, 3), e.Classes.ClassOf(array).Component
	if value != heap.Null && !component.IsInstance(value) {
		return 0, wrongElement.New(e.Classes.Release, jdk.Parts{
			"value": e.Classes.ClassOf(value).String(), "element": component.Element().String(), "index": strconv.Itoa(index),
			"dimensions": strings.Repeat("[]", strings.Count(component.Name, "[")),
		})
	}
	e.Heap.SetElement(array, index, value)
	return 0, nil
}

func (e *Env) elementsAt(array heap.Ref) c.Pointer {
	return c.Pointer(e.Heap.Pointer(array, heap.ElementsOffset))
}

func (e *Env) bytesOf(array heap.Ref, kind classfile.Kind) []byte {
	return c.Slice[byte](e.elementsAt(array), int(e.Heap.Length(array))<<class.SizeShift(kind))
}

// getArrayElements copies, though it need not: programs that have only met HotSpot count on JNI_ABORT to undo their writes.
func getArrayElements(kind classfile.Kind) function {
	return func(e *Env, a call) (word, error) {
		array, err := e.array(a)
		if err != nil {
			return 0, err
		}
		return e.lend(a, e.bytesOf(array, kind))
	}
}

// The modes of a release, besides 0.
const (
	commit = 1 // Copy back, and do not free.
	abort  = 2 // Free, and do not copy back.
)

func releaseArrayElements(kind classfile.Kind) function {
	return func(e *Env, a call) (word, error) {
		array, mode := e.object(a, 1), a.int(3)
		if mode != abort && array != heap.Null {
			elements := e.bytesOf(array, kind)
			copy(elements, c.Slice[byte](a.pointer(2), len(elements)))
		}
		if mode == commit {
			return 0, nil
		}
		return releaseCopy(e, a)
	}
}

func arrayRegion(kind classfile.Kind, set bool) function {
	shift := class.SizeShift(kind)
	return func(e *Env, a call) (word, error) {
		array, err := e.array(a)
		if err != nil {
			return 0, err
		}
		start, length, size := int(a.int(2)), int(a.int(3)), int(e.Heap.Length(array))
		switch {
		case length < 0:
			return 0, negativeLength.New(e.Classes.Release, jdk.Parts{"length": strconv.Itoa(length)})
		case start < 0 || start+length > size:
			return 0, regionOutOfBounds.New(e.Classes.Release,
				jdk.Parts{"start": strconv.Itoa(start), "end": strconv.Itoa(start + length), "length": strconv.Itoa(size)})
		}
		region, buffer := e.bytesOf(array, kind)[start<<shift:], c.Slice[byte](a.pointer(4), length<<shift)
		if set {
			copy(region, buffer)
		} else {
			copy(buffer, region)
		}
		return 0, nil
	}
}

// getPrimitiveArrayCritical pins nothing and holds up no collection, as C's reference keeps the array where it is.
func getPrimitiveArrayCritical(e *Env, a call) (word, error) {
	array, err := e.array(a)
	if err != nil {
		return 0, err
	}
	if a.handle(1).kind() == weak {
		e.locals.add(array)
	}
	setIsCopy(a, false)
	return word(e.elementsAt(array)), nil
}

func releasePrimitiveArrayCritical(*Env, call) (word, error) { return 0, nil }

func newDirectByteBuffer(e *Env, a call) (word, error) {
	address, capacity := heap.Value(a.Ints[1]), heap.Value(a.Ints[2])
	if e.Classes.Release.HasLongBufferCapacity() {
		return e.local(e.New("java/nio/DirectByteBuffer", "(JJ)V", address, capacity))
	}
	return e.local(e.New("java/nio/DirectByteBuffer", "(JI)V", address, capacity&math.MaxUint32))
}

// A bufferLayout is the class of the direct buffer that a thread last asked about, and where its fields are.
// Only the library, which is never unloaded, has such classes.
type bufferLayout struct {
	shape             heap.ShapeID
	address, capacity heap.Offset
}

// directBuffer returns a function's first argument if that is a direct buffer, which e.buffers then describes.
func (e *Env) directBuffer(a call) (heap.Ref, error) {
	buffer := e.object(a, 1)
	if buffer == heap.Null || e.Heap.ShapeOf(buffer) == e.buffers.shape {
		return buffer, nil
	}
	direct, err := e.BootClass("sun/nio/ch/DirectBuffer")
	base := e.Classes.ClassOf(buffer).Ancestor("java/nio/Buffer")
	if err != nil || base == nil || !direct.IsInstance(buffer) {
		return heap.Null, err
	}
	e.buffers = bufferLayout{e.Heap.ShapeOf(buffer), base.DeclaredField("address", "").Offset, base.DeclaredField("capacity", "").Offset}
	return buffer, nil
}

func getDirectBufferAddress(e *Env, a call) (word, error) {
	buffer, err := e.directBuffer(a)
	if buffer == heap.Null {
		return 0, err
	}
	return *heap.Field[word](e.Heap, buffer, e.buffers.address), nil
}

func getDirectBufferCapacity(e *Env, a call) (word, error) {
	buffer, err := e.directBuffer(a)
	if buffer == heap.Null {
		return failed, err
	}
	return word(*heap.Field[int32](e.Heap, buffer, e.buffers.capacity)), nil
}
