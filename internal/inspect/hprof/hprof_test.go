package hprof

import (
	"bytes"
	"encoding/binary"
	"errors"
	"iter"
	"slices"
	"testing"

	"gojava/internal/heap"
	"gojava/internal/inspect"
	"gojava/internal/loader/loadertest"
)

// listed are some objects, with every class.
type listed []heap.Ref

func (l listed) Objects() iter.Seq[heap.Ref] { return slices.Values(l) }
func (listed) Reached(heap.Ref) bool         { return true }

type record struct {
	tag  recordTag
	body []byte
}

// dump returns the records of a dump, which must fill the file.
func dump(t *testing.T, vm *loadertest.VM, objects ...heap.Ref) (records []record) {
	t.Helper()
	var file bytes.Buffer
	loadertest.Must(t, Write(&file, &inspect.Heap{Classes: vm.Classes}, listed(objects)))
	rest, ok := bytes.CutPrefix(file.Bytes(), []byte("JAVA PROFILE 1.0.2\x00\x00\x00\x00\x08"))
	if !ok {
		t.Fatalf("the file begins with %.30q", file.Bytes())
	}
	const timeSize, headSize = 8, 9
	for rest = rest[timeSize:]; len(rest) > 0; {
		end := headSize + int(binary.BigEndian.Uint32(rest[5:]))
		records = append(records, record{recordTag(rest[0]), rest[headSize:end]})
		rest = rest[end:]
	}
	return records
}

// bigEndian returns some numbers, each in the size of its type.
func bigEndian(t *testing.T, values ...any) (data []byte) {
	t.Helper()
	for _, v := range values {
		var err error
		data, err = binary.Append(data, binary.BigEndian, v)
		loadertest.Must(t, err)
	}
	return data
}

func TestNamesComeBeforeTheSegmentsAndTheEndAfter(t *testing.T) {
	vm := loadertest.New(t, 17, "class Point | x I")
	records := dump(t, vm, vm.Instance("Point"))
	first := slices.IndexFunc(records, func(r record) bool { return r.tag == segmentRecord })
	for _, name := range []string{"Point", "x"} {
		if !slices.ContainsFunc(records[:first], func(r record) bool { return r.tag == stringRecord && string(r.body[idSize:]) == name }) {
			t.Errorf("%q is not declared before the first segment", name)
		}
	}
	if after := records[first+1:]; len(after) != 1 || after[0].tag != endRecord {
		t.Errorf("after the segment come %v", after)
	}
}

func TestAnInstanceHasItsOwnFieldsFirst(t *testing.T) {
	vm := loadertest.New(t, 17, "class Base | wide J | next Ljava/lang/Object;", "class Sub extends Base | static shared I | narrow S")
	ref := vm.Instance("Sub")
	c := vm.Classes.ClassOf(ref)
	c.DeclaredField("narrow", "").Set(ref, heap.Int(-2))
	c.Super.DeclaredField("wide", "").Set(ref, heap.Long(1<<40))
	c.Super.DeclaredField("next", "").Set(ref, ref.Value())
	want := bigEndian(t, uint8(0x21), idOf(ref), uint32(emptyTrace), idOf(c.Mirror), uint32(2+8+8), int16(-2), int64(1<<40), idOf(ref))
	records := dump(t, vm, ref)
	if segment := records[len(records)-2].body; !bytes.HasSuffix(segment, want) {
		t.Errorf("the segment ends in %x, and not in %x", segment[len(segment)-len(want):], want)
	}
}

func TestALargeArrayHasASegmentToItself(t *testing.T) {
	vm := loadertest.New(t, 17)
	ints, err := vm.BootClass("[I")
	loadertest.Must(t, err)
	const length = segmentSize + 3
	array, err := vm.AllocateArray(ints, length)
	loadertest.Must(t, err)
	elements := heap.Elements[uint32](vm.Heap, array)
	for i := range elements {
		elements[i] = uint32(i)
	}
	want := bigEndian(t, uint8(0x23), idOf(array), uint32(emptyTrace), uint32(length), uint8(10), elements)
	if !slices.ContainsFunc(dump(t, vm, array, vm.Instance("java/lang/Object")), func(r record) bool { return r.tag == segmentRecord && bytes.Equal(r.body, want) }) {
		t.Error("no segment is the array")
	}
}

type fullDisk struct{}

var errFull = errors.New("the disk is full")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestAFailedWriteIsReported(t *testing.T) {
	vm := loadertest.New(t, 17)
	if err := Write(fullDisk{}, &inspect.Heap{Classes: vm.Classes}, listed{}); !errors.Is(err, errFull) {
		t.Errorf("got %v", err)
	}
}
