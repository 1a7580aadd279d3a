package object_test

import (
	"fmt"
	"slices"
	"testing"

	"gojava/internal/heap"
	"gojava/internal/jdk"
	"gojava/internal/loader/loadertest"
	"gojava/internal/object"
	"gojava/internal/throw"
)

func TestStrings(t *testing.T) {
	for _, release := range []jdk.Release{8, 17} {
		vm := loadertest.New(t, release)
		for _, tt := range []struct {
			text, modified string
			chars          int
			latin1         bool
		}{
			{"plain", "plain", 5, true},
			{"a\x00", "a\xc0\x80", 2, true},
			{"café", "café", 4, true},
			{"€1", "€1", 2, false},
			{"😀", "\xed\xa0\xbd\xed\xb8\x80", 2, false},
		} {
			s, err := vm.NewString(tt.text)
			loadertest.Must(t, err)
			same, err := vm.NewModifiedString(tt.modified)
			loadertest.Must(t, err)
			if vm.GoString(s) != tt.text || vm.ModifiedString(s) != tt.modified || len(vm.Chars(s)) != tt.chars || !slices.Equal(vm.Chars(s), vm.Chars(same)) {
				t.Errorf("on %d, %q has the chars %x, and %x from modified UTF-8", release, tt.text, vm.Chars(s), vm.Chars(same))
			}
			// String.equals takes strings of different coders to differ.
			if bytes, _ := vm.StringContents(s); (bytes != nil) != (tt.latin1 && release.Modular()) {
				t.Errorf("on %d, %q is stored as Latin-1: %v", release, tt.text, bytes != nil)
			}
		}
	}
}

func TestInternedStringsAreHeldWeakly(t *testing.T) {
	vm := loadertest.New(t, 17)
	intern := func(text string) (isFirst bool) {
		s, err := vm.NewString(text)
		loadertest.Must(t, err)
		return vm.Intern(s) == s
	}
	intern("kept")
	mark := vm.Mark()
	intern("dropped")
	vm.ReleaseTo(mark)
	vm.Allocator.Collect(heap.Explicit)
	for range 100 { // Whatever has been freed is used again.
		intern("other")
	}
	if intern("kept") || !intern("dropped") {
		t.Error("want the reachable string in the table, and not the other")
	}
}

func TestKeptObjectsLiveAsLongAsTheirClass(t *testing.T) {
	vm := loadertest.New(t, 17)
	a := vm.NewLoader(nil, "class A").Class("A")
	mark := vm.Mark()
	kept := make([]heap.Ref, 30) // They take several arrays.
	for i := range kept {
		var err error
		kept[i], err = vm.Literal(fmt.Sprint(i))
		loadertest.Must(t, err)
		loadertest.Must(t, vm.KeepWith(a, kept[i]))
	}
	vm.ReleaseTo(mark)
	vm.Allocator.Collect(heap.Explicit)
	for i, want := range kept {
		s, err := vm.NewString(fmt.Sprint(i))
		if err != nil || s == want || vm.Intern(s) != want {
			t.Errorf("object %d was collected: %v", i, err)
		}
	}
}

func TestFieldsAreThoseOfTheLibrarysClass(t *testing.T) {
	vm := loadertest.New(t, 17)
	c := vm.NewLoader(nil, "class Hiding extends java/lang/Throwable | cause Ljava/lang/Throwable;").Class("Hiding")
	ref, err := vm.Allocate(c)
	loadertest.Must(t, err)
	c.Fields[0].Set(ref, vm.Instance("java/lang/Error").Value())
	if cause := object.ThrownOf(vm.Classes, ref).Cause(); cause != nil {
		t.Errorf("a subclass's field was taken for the cause: %v", cause)
	}
}

func TestCauseChain(t *testing.T) {
	for _, tt := range []struct {
		rule   string
		field  string
		causes []int // The index of each exception's cause, or -1.
		want   int   // The length of the chain from the first.
	}{
		{"null is no cause", "cause", []int{-1}, 1},
		{"nor is the exception itself", "cause", []int{0}, 1},
		{"causes are followed", "cause", []int{1, 2, -1}, 3},
		{"a circle is gone round once", "cause", []int{1, 2, 1}, 3},
		{"an old class has a field of its own", "ex", []int{1, -1}, 2},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			const name = string(throw.ClassNotFoundException)
			vm := loadertest.New(t, 8)
			refs := make([]heap.Ref, len(tt.causes))
			for i := range refs {
				refs[i] = vm.Instance(name)
			}
			for i, cause := range tt.causes {
				if cause >= 0 {
					vm.Fields(refs[i], name).SetRef(tt.field, refs[cause])
				}
			}
			var got []heap.Ref
			for link := range object.ThrownOf(vm.Classes, refs[0]).Chain() {
				got = append(got, link.Ref)
			}
			if !slices.Equal(got, refs[:tt.want]) {
				t.Errorf("got %v, want %v", got, refs[:tt.want])
			}
		})
	}
}

func TestAnErrorIsNotTakenForItsCause(t *testing.T) {
	vm := loadertest.New(t, 17)
	cause := object.ThrownOf(vm.Classes, vm.Instance("java/lang/Exception"))
	err := fmt.Errorf("wrapped: %w", throw.New(throw.LinkageError, "").Because(cause))
	if object.AsThrown(err) != nil || !vm.Is(err, "java/lang/Error") || vm.Is(err, "java/lang/Exception") {
		t.Errorf("%v was taken for its cause", err)
	}
	if object.AsThrown(object.CauseOf(object.Outermost(err))) != cause || object.CauseOf(cause) != nil {
		t.Error("want one cause")
	}
}

func TestArraysThatCannotBeMade(t *testing.T) {
	vm := loadertest.New(t, 17)
	matrix, err := vm.BootClass("[[J")
	loadertest.Must(t, err)
	for want, lengths := range map[string][]int32{
		"java.lang.NegativeArraySizeException: -1":                          {0, -1},
		"java.lang.OutOfMemoryError: Java heap space":                       {100, 1 << 16},
		"java.lang.OutOfMemoryError: Requested array size exceeds VM limit": {1<<31 - 1},
	} {
		mark := vm.Mark()
		if _, err := vm.AllocateArrays(matrix, lengths); err == nil || err.Error() != want {
			t.Errorf("%v: got %v, want %s", lengths, err, want)
		}
		vm.ReleaseTo(mark)
	}
}
