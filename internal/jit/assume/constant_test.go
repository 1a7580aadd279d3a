package assume_test

import (
	"slices"
	"testing"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/jit/assume"
	"gojava/internal/loader"
	"gojava/internal/loader/loadertest"
)

// A witness grants all assumptions or none, and notes what the code refers to.
type witness struct {
	assume.Assumer
	refuses bool
	refers  []heap.Ref
}

func (w *witness) StaysFinal(*class.Field) bool { return !w.refuses }
func (w *witness) KeepsTarget(heap.Ref) bool    { return !w.refuses }
func (w *witness) Refers(object heap.Ref)       { w.refers = append(w.refers, object) }

const object = " Ljava/lang/Object;"

func newVM(t *testing.T) *loadertest.VM {
	return loadertest.New(t, 17,
		"class Plain | final fixed"+object+" | loose"+object+" | static final FIXED"+object+" | static LOOSE"+object,
		"class Late | static final FIXED"+object,
		"class java/lang/System | static final out"+object,
		"class java/lang/invoke/Bound | final fixed"+object+" | loose"+object,
		"class java/lang/invoke/CallSite | final target"+object+" | final context"+object,
		"class java/lang/invoke/MethodHandle | final form"+object,
		"class java/lang/invoke/LambdaForm | customized"+object)
}

func fieldOf(t *testing.T, vm *loadertest.VM, className, name string) *class.Field {
	c, err := vm.BootClass(className)
	loadertest.Must(t, err)
	return c.DeclaredField(name, "")
}

// check holds that a value is folded if wanted, and that the code is then tied to its life.
func (w *witness) check(t *testing.T, rule string, got assume.Constant, folded, want bool, value heap.Ref) {
	t.Helper()
	if folded != want || folded && (got.Value.Ref() != value || !slices.Equal(w.refers, []heap.Ref{value})) {
		t.Errorf("%s: got %v, %v, referring to %v; want %v, %v", rule, got, folded, w.refers, value, want)
	}
}

func TestStaticValue(t *testing.T) {
	vm := newVM(t)
	value := vm.Instance("Plain")
	for _, tt := range []struct {
		rule, class, field string
		refused, want      bool
	}{
		{"a final field is constant", "Plain", "FIXED", false, true},
		{"unless the program has the means to change it", "Plain", "FIXED", true, false},
		{"another is not", "Plain", "LOOSE", false, false},
		{"nor one that has yet to be initialised", "Late", "FIXED", false, false},
		{"nor are System's streams", "java/lang/System", "out", false, false},
	} {
		f := fieldOf(t, vm, tt.class, tt.field)
		if tt.class != "Late" {
			loadertest.Must(t, vm.Initialize(f.Class, loader.Why{}))
		}
		f.Set(f.Class.Mirror, value.Value())
		w := &witness{refuses: tt.refused}
		got, folded := assume.StaticValue(w, f)
		w.check(t, tt.rule, got, folded, tt.want, value)
	}
}

func TestFieldValue(t *testing.T) {
	vm := newVM(t)
	const invoke = "java/lang/invoke/"
	plain, shared, own := vm.Instance("Plain"), vm.Instance(invoke+"LambdaForm"), vm.Instance(invoke+"LambdaForm")
	fieldOf(t, vm, invoke+"LambdaForm", "customized").Set(own, plain.Value())
	for _, tt := range []struct {
		rule, class, field string
		value              heap.Ref
		refused, want      bool
	}{
		{"reflection may change an ordinary final field", "Plain", "fixed", plain, false, false},
		{"but not one of a method handle's", invoke + "Bound", "fixed", plain, false, true},
		{"which has others too", invoke + "Bound", "loose", plain, false, false},
		{"a call site keeps its target", invoke + "CallSite", "target", plain, false, true},
		{"unless it has changed too often", invoke + "CallSite", "target", plain, true, false},
		{"or has none yet", invoke + "CallSite", "target", heap.Null, false, false},
		{"and nothing else of it is folded", invoke + "CallSite", "context", plain, false, false},
		{"a shared form may yet be replaced", invoke + "MethodHandle", "form", shared, false, false},
		{"a handle's own stays", invoke + "MethodHandle", "form", own, false, true},
	} {
		f, holder := fieldOf(t, vm, tt.class, tt.field), vm.Instance(tt.class)
		f.Set(holder, tt.value.Value())
		w := &witness{refuses: tt.refused}
		got, folded := assume.FieldValue(w, holder, f)
		w.check(t, tt.rule, got, folded, tt.want, tt.value)
	}
}

func TestElementValue(t *testing.T) {
	vm := newVM(t)
	value := vm.Instance("Plain")
	array, err := vm.AllocateArray(vm.Classes.Known.Objects, 2)
	loadertest.Must(t, err)
	vm.Heap.SetElement(array, 1, value)
	for index, want := range map[int32]bool{-1: false, 0: false, 1: true, 2: false} {
		w := new(witness)
		got, folded := assume.ElementValue(w, vm.Heap, array, index)
		w.check(t, "only an element that is set is folded", assume.Constant{Value: got.Value()}, folded, want, value)
	}
}

func TestCodeRefersOnlyToClassesThatCanBeUnloaded(t *testing.T) {
	vm := newVM(t)
	w, plugin := new(witness), vm.NewLoader(nil, "class Plugin").Class("Plugin")
	assume.Loaded(w, vm.Classes.Known.String)
	assume.Loaded(w, plugin)
	if !slices.Equal(w.refers, []heap.Ref{plugin.Mirror}) {
		t.Errorf("got %v, want only %v", w.refers, plugin.Mirror)
	}
}
