package management

import (
	"slices"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/interp"
	"gojava/internal/natives/native"
)

// A flag is one of HotSpot's -XX options that has a true value here. Libraries read these to
// estimate the sizes of objects. None can be set.
type flag struct {
	name  string
	kind  classfile.Kind
	value heap.Value
	short string // The option that also sets it, if any.
}

func (m *management) flags() []flag {
	return []flag{
		{"MaxHeapSize", classfile.Long, heap.Long(m.Machine.Heap.Stats().Max), "-Xmx"},
		{"ThreadStackSize", classfile.Long, heap.Long(m.Machine.StackSize >> 10), "-Xss"},
		{"ObjectAlignmentInBytes", classfile.Long, heap.Long(1 << heap.RefShift), ""},
		{"UseCompressedOops", classfile.Boolean, heap.Bool(true), ""},
	}
}

func (m *management) flagTables() []native.Table {
	class := m.extension("Flag")
	return []native.Table{{Class: class, Methods: []native.Method{
		{Method: "initialize()V", Func: native.Nothing},
		{Method: "getInternalFlagCount()I", Func: number(func() int { return len(m.flags()) })},
		{Method: "getAllFlagNames()[Ljava/lang/String;", Func: m.flagNames},
		{Method: "getFlags([Ljava/lang/String;[L" + class + ";I)I", Func: m.findFlags},
	}}}
}

func (m *management) flagNames(t *interp.Thread, _ interp.Args) (heap.Value, error) {
	var names []string
	for _, f := range m.flags() {
		names = append(names, f.name)
	}
	return native.Object(t.NewStrings(names))
}

// findFlags fills an array with the named flags, or with all of them if the names are null.
func (m *management) findFlags(t *interp.Thread, a interp.Args) (heap.Value, error) {
	flags := m.flags()
	if a[0].Ref() != heap.Null {
		names := heap.Elements[heap.Ref](t.Heap, a[0].Ref())
		flags = slices.DeleteFunc(flags, func(f flag) bool {
			return !slices.ContainsFunc(names, func(name heap.Ref) bool { return t.GoString(name) == f.name })
		})
	}
	flags = flags[:min(len(flags), int(t.Heap.Length(a[1].Ref())))]
	for i, f := range flags {
		object, err := m.newFlag(t, f)
		if err != nil {
			return heap.Void, err
		}
		t.Heap.SetElement(a[1].Ref(), i, object)
	}
	return heap.Int(int32(len(flags))), nil
}

func (m *management) newFlag(t *interp.Thread, f flag) (heap.Ref, error) {
	const originClass = "com/sun/management/VMOption$Origin"
	origin := "DEFAULT"
	if f.short != "" && slices.ContainsFunc(m.VMOptions, func(option string) bool {
		return strings.HasPrefix(option, f.short) || strings.HasPrefix(option, "-XX:"+f.name+"=")
	}) {
		origin = "VM_CREATION"
	}
	origins, err := t.Statics(originClass)
	if err != nil {
		return heap.Null, err
	}
	b := &batch{t: t}
	name, value := b.ref(t.NewString(f.name)), b.ref(t.Box(f.kind, f.value))
	return b.construct(m.extension("Flag"), "(Ljava/lang/String;Ljava/lang/Object;ZZL"+originClass+";)V",
		name, value, heap.Bool(false), heap.Bool(true), origins.Ref(origin).Value())
}
