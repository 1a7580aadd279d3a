package class_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/loader/loadertest"
)

func TestSubtypes(t *testing.T) {
	declarations := []string{"interface I", "interface J implements I", "class C0 implements J", "class Other"}
	for i := 1; i <= 12; i++ { // Well past the display.
		declarations = append(declarations, fmt.Sprintf("class C%d extends C%d", i, i-1))
	}
	l := loadertest.New(t, 17).NewLoader(nil, declarations...)
	for _, tt := range []struct {
		sub, super string
		want       bool
	}{
		{"C3", "C1", true}, {"C1", "C3", false}, {"Other", "C0", false},
		{"C12", "C1", true}, {"C12", "C10", true}, {"C10", "C12", false}, {"C3", "C10", false},
		{"C12", "I", true}, {"J", "I", true}, {"I", "J", false}, {"Other", "I", false}, {"I", "java/lang/Object", true},
		{"[LC3;", "[LC1;", true}, {"[LC3;", "[LI;", true}, {"[LC1;", "[LC3;", false}, {"[LC1;", "C1", false}, {"C1", "[LC1;", false},
		{"[I", "java/lang/Cloneable", true}, {"[I", "java/io/Serializable", true}, {"[I", "[J", false},
		{"[I", "[Ljava/lang/Object;", false}, {"[[I", "[Ljava/lang/Object;", true}, {"[[I", "[Ljava/lang/Cloneable;", true},
	} {
		if sub, super := l.Class(tt.sub), l.Class(tt.super); sub.IsSubtypeOf(super) != tt.want || sub.TestSubtype(super) != tt.want {
			t.Errorf("%s is a subtype of %s: want %v", tt.sub, tt.super, tt.want)
		}
	}
}

func TestLayoutLeavesNoGapThatAFieldCouldFill(t *testing.T) {
	l := loadertest.New(t, 17).NewLoader(nil, "class A | i I", "class B extends A | b B | j J | s S | c B")
	a, b := l.Class("A"), l.Class("B")
	if a.Size != heap.HeaderSize+8 || b.Size != heap.HeaderSize+16 {
		t.Errorf("the sizes are %d and %d", a.Size, b.Size)
	}
}

func TestFieldsAreAlignedAndApartAndReferencesKnown(t *testing.T) {
	vm, random := loadertest.New(t, 17), rand.New(rand.NewPCG(1, 2))
	types := []string{"Z", "B", "C", "S", "I", "F", "J", "D", "[I", "LA;"}
	for range 200 {
		declarations := []string{"class A extends B", "class B extends C", "class C"}
		for i := range declarations {
			for n := range random.IntN(8) {
				declarations[i] += fmt.Sprintf(" | %s f%d %s", []string{"", "static"}[random.IntN(2)], n, types[random.IntN(len(types))])
			}
		}
		a := vm.NewLoader(nil, declarations...).Class("A")
		var instance, static []*class.Field
		for c := a; c != nil; c = c.Super {
			for i := range c.Fields {
				if f := &c.Fields[i]; !f.IsStatic() {
					instance = append(instance, f)
				} else if c == a {
					static = append(static, f)
				}
			}
		}
		if got, want := slices.Sorted(slices.Values(a.Shape().Refs)), checkLayout(t, instance, heap.HeaderSize, a.Size); !slices.Equal(got, want) {
			t.Fatalf("%q: the collector follows %v, want %v", declarations, got, want)
		}
		start := vm.Classes.Known.Class.Size
		count, size := a.LayOutStatics()
		references := checkLayout(t, static, start, size)
		if n := len(references); n != int(count) || n > 0 && references[n-1] != start+heap.Offset(n-1)*heap.RefSize {
			t.Fatalf("%q: the static references are at %v, want %d from %d", declarations, references, count, start)
		}
	}
}

// checkLayout checks that fields lie apart between two offsets, and returns where the references are.
func checkLayout(t *testing.T, fields []*class.Field, free, end heap.Offset) (references []heap.Offset) {
	t.Helper()
	slices.SortFunc(fields, func(a, b *class.Field) int { return int(a.Offset) - int(b.Offset) })
	for _, f := range fields {
		size := heap.Offset(1) << class.SizeShift(f.Kind)
		if f.Offset < free || f.Offset%size != 0 || f.Offset+size > end {
			t.Fatalf("%s of %d bytes is at %d, and %d to %d is free", f, size, f.Offset, free, end)
		}
		free = f.Offset + size
		if f.Kind == classfile.Reference {
			references = append(references, f.Offset)
		}
	}
	return references
}

func TestOnlyAFinalizerThatDoesSomethingCounts(t *testing.T) {
	l := loadertest.New(t, 17).NewLoader(nil, "class Plain", "class Busy | finalize ()V", "class Heir extends Busy", "class Empty extends Busy | finalize ()V = return")
	for name, want := range map[string]bool{"Plain": false, "Busy": true, "Heir": true, "Empty": false} {
		if l.Class(name).Finalizable != want {
			t.Errorf("%s is finalizable: want %v", name, want)
		}
	}
}

func TestDispatchCacheKeepsEveryEntryAsItGrows(t *testing.T) {
	l := loadertest.New(t, 17).NewLoader(nil, "class A", "class B")
	a, b := l.Class("A"), l.Class("B")
	codes := make([]class.Code, 300)
	key := func(i int) class.Selector { return class.Selector(7 + 64*i) } // They collide, and wrap around.
	for i := range codes {
		if a.CachedCall(key(i)) != nil {
			t.Fatalf("found entry %d before it was added", i)
		}
		a.CacheCall(key(i), &codes[i])
		for j := range i + 1 {
			if a.CachedCall(key(j)) != &codes[j] {
				t.Fatalf("lost entry %d on adding %d", j, i)
			}
		}
	}
	if b.CachedCall(key(0)) != nil {
		t.Error("another class has the entry")
	}
}

func TestDispatchCacheStartsAfreshAtItsLimit(t *testing.T) {
	a, code := loadertest.New(t, 17).NewLoader(nil, "class A").Class("A"), new(class.Code)
	const last = 20_000
	for key := class.Selector(1); key <= last; key++ {
		a.CacheCall(key, code)
	}
	if a.CachedCall(1) != nil || a.CachedCall(last) != code {
		t.Error("want the newest entry, and not the oldest")
	}
}

func TestASelectorDependsOnTheInterfaceNamed(t *testing.T) {
	l := loadertest.New(t, 17).NewLoader(nil, "interface I | public m ()V | public n ()V", "interface J implements I", "class A implements J")
	i := l.Class("I")
	m, n := &i.Methods[0], &i.Methods[1]
	own, throughJ := m.SelectorFor(i), m.SelectorFor(l.Class("J"))
	if own != m.SelectorFor(l.Class("A")) || own == throughJ || throughJ != m.SelectorFor(l.Class("J")) || own == n.SelectorFor(i) {
		t.Errorf("m has %d, and %d through J; n has %d", own, throughJ, n.SelectorFor(i))
	}
}

func TestMembersOfALargeClassAreFound(t *testing.T) {
	declaration := "class A"
	for i := range 300 {
		declaration += fmt.Sprintf(" | native x%d ()V | x%[1]d I", i)
	}
	a := loadertest.New(t, 17).NewLoader(nil, declaration).Class("A")
	if a.DeclaredMethod("x299", "()V") != &a.Methods[299] || a.DeclaredField("x7", "I") != &a.Fields[7] || a.DeclaredField("x7", "") != &a.Fields[7] {
		t.Error("a member was not found")
	}
	if a.DeclaredMethod("x7", "()I") != nil || a.DeclaredField("x7", "J") != nil {
		t.Error("a member was found under another descriptor")
	}
}

func TestConstraintsAreTransitiveAndEndWithTheirLoaders(t *testing.T) {
	vm := loadertest.New(t, 17)
	first, last := vm.NewLoader(nil, "class T"), vm.NewLoader(nil)
	mark := vm.Mark()
	middle, rival := vm.NewLoader(nil, "class U"), vm.NewLoader(nil, "class T")
	if disputed := class.Constrain("(LT;)LU;", first.Loader, middle.Loader) + class.Constrain("(LT;)LU;", middle.Loader, last.Loader); disputed != "" {
		t.Fatalf("%s is disputed before it is loaded", disputed)
	}
	own, other := first.Class("T"), rival.Class("T")
	middle.Class("U")
	if _, promised := last.Record(other); promised != own {
		t.Errorf("the last loader has promised %v, want the first one's T", promised)
	}
	if disputed := class.Constrain("(I[[LT;)V", rival.Loader, last.Loader); disputed != "[[LT;" {
		t.Errorf("disputed: %q", disputed)
	}
	vm.ReleaseTo(mark)
	vm.Allocator.Collect(heap.Explicit)
	if u := vm.NewLoader(nil, "class U").Class("U"); class.Constrain("LU;", u.Loader, last.Loader) != "" {
		t.Error("a class that has been unloaded still binds")
	}
}
