package management

import (
	"slices"
	"strconv"

	"gojava/internal/classfile"
	"gojava/internal/config/flags"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/throw"
)

// flagTables serves HotSpotDiagnosticMXBean.getVMOption and setVMOption.
func (m *management) flagTables() []native.Table {
	flagClass := m.extension("Flag")
	return []native.Table{{Class: flagClass, Methods: []native.Method{
		{Method: "initialize()V", Func: native.Nothing},
		{Method: "getInternalFlagCount()I", Func: number(func() int { return len(m.VM.Flags()) })},
		{Method: "getAllFlagNames()[Ljava/lang/String;", Func: m.flagNames},
		{Method: "getFlags([Ljava/lang/String;[L" + flagClass + ";I)I", Func: m.findFlags},
		{Method: "setBooleanValue(Ljava/lang/String;Z)V", Func: m.setBoolean},
		{Method: "setLongValue(Ljava/lang/String;J)V", Func: m.setLong},
		{Method: "setDoubleValue(Ljava/lang/String;D)V", Func: m.setDouble},
		{Method: "setStringValue(Ljava/lang/String;Ljava/lang/String;)V", Func: m.setString},
	}}}
}

func (m *management) flagNames(t *java.Env, _ java.Args) (heap.Value, error) {
	var names []string
	for _, s := range m.VM.Flags() {
		names = append(names, s.Name)
	}
	return native.Object(t.NewStrings(names))
}

// findFlags fills an array with the named flags, or with all of them if the names are null.
func (m *management) findFlags(t *java.Env, a java.Args) (heap.Value, error) {
	names, results := a[0].Ref(), a[1].Ref()
	settings := m.VM.Flags()
	if names != heap.Null {
		var named []flags.Setting
		for _, ref := range heap.Elements[heap.Ref](t.Heap, names) {
			if ref == heap.Null {
				return heap.Void, throw.New(throw.NullPointerException, "flag name is null.")
			}
			name := t.GoString(ref)
			if i := slices.IndexFunc(settings, func(s flags.Setting) bool { return s.Name == name }); i >= 0 {
				named = append(named, settings[i])
			}
		}
		settings = named
	}
	settings = settings[:min(len(settings), int(t.Heap.Length(results)))]
	for i, s := range settings {
		flag, err := m.newFlag(t, s)
		if err != nil {
			return heap.Void, err
		}
		t.Heap.SetElement(results, i, flag)
	}
	return heap.Int(int32(len(settings))), nil
}

func (m *management) newFlag(t *java.Env, s flags.Setting) (heap.Ref, error) {
	const originClass = "com/sun/management/VMOption$Origin"
	origin := "DEFAULT"
	switch s.Origin {
	case flags.CommandLine:
		origin = "VM_CREATION"
	case flags.Ergonomic:
		origin = "ERGONOMIC"
	case flags.Management:
		origin = "MANAGEMENT"
	case flags.Attach:
		origin = "ATTACH_ON_DEMAND"
	}
	origins, err := t.Statics(originClass)
	if err != nil {
		return heap.Null, err
	}
	b := &batch{t: t}
	name, value := b.ref(t.NewString(s.Name)), b.ref(boxFlag(t, s))
	writeable, external := heap.Bool(s.IsWritable()), heap.Bool(true)
	return b.construct(m.extension("Flag"), "(Ljava/lang/String;Ljava/lang/Object;ZZL"+originClass+";)V",
		name, value, writeable, external, origins.Ref(origin).Value())
}

// boxFlag returns a flag's value as a Boolean, String, Double or Long.
func boxFlag(t *java.Env, s flags.Setting) (heap.Ref, error) {
	switch s.Type {
	case flags.Bool:
		return t.Box(classfile.Boolean, heap.Bool(s.Value == "true"))
	case flags.String, flags.List:
		return t.NewString(s.Value)
	case flags.Double:
		value, err := strconv.ParseFloat(s.Value, 64)
		if err != nil {
			return heap.Null, err
		}
		return t.Box(classfile.Double, heap.Double(value))
	}
	value, err := strconv.ParseInt(s.Value, 10, 64)
	if err != nil { // An unsigned value past the range of long wraps, as in HotSpot.
		unsigned, err := strconv.ParseUint(s.Value, 10, 64)
		if err != nil {
			return heap.Null, err
		}
		value = int64(unsigned)
	}
	return t.Box(classfile.Long, heap.Long(value))
}

func (m *management) setBoolean(t *java.Env, a java.Args) (heap.Value, error) {
	name, value := a[0].Ref(), a[1].Bool()
	return m.setFlag(t, name, strconv.FormatBool(value))
}

func (m *management) setLong(t *java.Env, a java.Args) (heap.Value, error) {
	name, value := a[0].Ref(), a[1].Long()
	return m.setFlag(t, name, strconv.FormatInt(value, 10))
}

func (m *management) setDouble(t *java.Env, a java.Args) (heap.Value, error) {
	name, value := a[0].Ref(), a[1].Double()
	return m.setFlag(t, name, strconv.FormatFloat(value, 'f', -1, 64))
}

func (m *management) setString(t *java.Env, a java.Args) (heap.Value, error) {
	name, value := a[0].Ref(), a[1].Ref()
	text, err := m.PathBytes(t, value)
	if err != nil {
		return heap.Void, err
	}
	return m.setFlag(t, name, text)
}

func (m *management) setFlag(t *java.Env, name heap.Ref, value string) (heap.Value, error) {
	if err := m.Commands.SetFlag(t.GoString(name), value, flags.Management); err != nil {
		return heap.Void, throw.New(throw.IllegalArgumentException, err.Error())
	}
	return heap.Void, nil
}
