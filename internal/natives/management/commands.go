package management

import (
	"gojava/internal/diagnostic"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/throw"
)

// commandTables serves the DiagnosticCommand bean, and HotSpotDiagnosticMXBean.dumpHeap.
func (m *management) commandTables() []native.Table {
	return []native.Table{
		{Class: m.extension("DiagnosticCommandImpl"), Methods: []native.Method{
			{Method: "setNotificationEnabled(Z)V", Func: native.Nothing}, // It tells of new commands, and there never are any.
			{Method: "getDiagnosticCommands()[Ljava/lang/String;", Func: m.commandNames},
			{Method: "getDiagnosticCommandInfo([Ljava/lang/String;)[L" + m.extension("DiagnosticCommandInfo") + ";", Func: m.commandInfos},
			{Method: "executeDiagnosticCommand(Ljava/lang/String;)Ljava/lang/String;", Func: m.runCommand},
		}},
		{Class: m.extension("HotSpotDiagnostic"), Methods: []native.Method{{Method: "dumpHeap0(Ljava/lang/String;Z)V", Func: m.dumpHeap}}},
	}
}

func (m *management) commandNames(t *java.Env, _ java.Args) (heap.Value, error) {
	var names []string
	for _, command := range m.Commands.All() {
		names = append(names, command.Name)
	}
	return native.Object(t.NewStrings(names))
}

func (m *management) commandInfos(t *java.Env, a java.Args) (heap.Value, error) {
	names := a[1].Ref()
	if names == heap.Null {
		return heap.Void, native.NullPointer()
	}
	b := &batch{t: t}
	var infos []heap.Ref
	for _, name := range heap.Elements[heap.Ref](t.Heap, names) {
		command, known := m.Commands.Find(t.GoString(name))
		if !known {
			return heap.Void, throw.New(throw.IllegalArgumentException, "Unknown diagnostic command")
		}
		infos = append(infos, m.commandInfo(b, command))
	}
	array := b.array(m.extension("DiagnosticCommandInfo"), infos...)
	return array, b.err
}

const threeStrings = "Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;"

func (m *management) commandInfo(b *batch, command diagnostic.Command) heap.Ref {
	text := func(s string) heap.Value { return b.ref(b.t.NewString(s)) }
	parameters := b.ref(b.construct("java/util/ArrayList", "()V"))
	var position int32
	for _, p := range command.Parameters {
		place, usual := int32(-1), heap.Null.Value()
		if !p.IsOption {
			place = position
			position++
		}
		if p.Default != "" {
			usual = text(p.Default)
		}
		multiple := heap.Bool(false)
		info := b.ref(b.construct(m.extension("DiagnosticCommandArgumentInfo"), "("+threeStrings+"Ljava/lang/String;ZZZI)V",
			text(p.Name), text(p.Description), text(string(p.Type)), usual, heap.Bool(p.Mandatory), heap.Bool(p.IsOption), multiple, heap.Int(place)))
		if b.call(parameters.Ref(), "add(Ljava/lang/Object;)Z", info) != nil {
			return heap.Null
		}
	}
	descriptor, args := threeStrings, []heap.Value{text(command.Name), text(command.Description), text(command.Impact)}
	if m.Release.GuardsDiagnosticCommands() {
		permission := "monitor"
		if command.Controls {
			permission = "control"
		}
		descriptor += threeStrings
		args = append(args, text("java.lang.management.ManagementPermission"), text(permission), heap.Null.Value())
	}
	enabled := heap.Bool(true)
	return b.ref(b.construct(m.extension("DiagnosticCommandInfo"), "("+descriptor+"ZLjava/util/List;)V", append(args, enabled, parameters)...)).Ref()
}

func (m *management) runCommand(t *java.Env, a java.Args) (heap.Value, error) {
	line := a[1].Ref()
	if line == heap.Null {
		return heap.Void, throw.New(throw.NullPointerException, "Command line cannot be null.")
	}
	output, err := m.Commands.Run(diagnostic.Caller{Env: t}, t.GoString(line))
	if err != nil {
		return heap.Void, err
	}
	return native.Object(t.NewString(output))
}

func (m *management) dumpHeap(t *java.Env, a java.Args) (heap.Value, error) {
	file, live := a[1].Ref(), a[2].Bool()
	if file == heap.Null {
		return heap.Void, throw.New(throw.NullPointerException, "Output file name cannot be null.")
	}
	path, err := m.PathBytes(t, file)
	if err != nil {
		return heap.Void, err
	}
	if _, err := m.Commands.DumpHeap(t, diagnostic.HeapDump{Path: path, Objects: diagnostic.Selection(live)}); err != nil {
		return heap.Void, throw.New(throw.IOException, diagnostic.Reason(err))
	}
	return heap.Void, nil
}
