package lang

import (
	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/throw"
)

const moduleClass = "java/lang/Module"

func moduleTables() []native.Table {
	return []native.Table{{Class: moduleClass, Since: 11, Methods: []native.Method{
		{Method: "defineModule0(Ljava/lang/Module;ZLjava/lang/String;Ljava/lang/String;[Ljava/lang/String;)V", Func: defineModule, Until: 11},
		{Method: "defineModule0(Ljava/lang/Module;ZLjava/lang/String;Ljava/lang/String;[Ljava/lang/Object;)V", Func: defineModule, Since: 17},
		{Method: "addReads0(Ljava/lang/Module;Ljava/lang/Module;)V", Func: addReads},
		{Method: "addExports0(Ljava/lang/Module;Ljava/lang/String;Ljava/lang/Module;)V", Func: addExports},
		{Method: "addExportsToAll0(Ljava/lang/Module;Ljava/lang/String;)V", Func: addExportsToAll},
		{Method: "addExportsToAllUnnamed0(Ljava/lang/Module;Ljava/lang/String;)V", Func: addExportsToUnnamed},
	}}}
}

func defineModule(t *java.Env, a java.Args) (heap.Value, error) {
	module, isOpen, version, location, packageNames := a[0].Ref(), a[1].Bool(), a[2].Ref(), a[3].Ref(), a[4].Ref()
	fields := t.Fields(module, moduleClass)
	m := &class.Module{
		Name: t.GoString(fields.Ref("name")), Version: t.GoString(version), Location: t.GoString(location),
		Loader: t.Classes.LoaderOf(fields.Ref("loader")), Object: module, Open: isOpen,
	}
	var packages []string
	if array := packageNames; array != heap.Null {
		packages = make([]string, t.Heap.Length(array))
		for i := range packages {
			packages[i] = t.InternalName(t.Heap.Element(array, i))
		}
	}
	return heap.Void, t.DefineModule(m, packages)
}

// modules returns the modules that two Module objects stand for. The second may be null.
func modules(t *java.Env, first, second heap.Ref) (from, to *class.Module, err error) {
	from = t.Classes.ModuleOf(first)
	if second != heap.Null {
		to = t.Classes.ModuleOf(second)
	}
	if from == nil || to == nil && second != heap.Null {
		return nil, nil, throw.New(throw.IllegalArgumentException, "module is not defined")
	}
	return from, to, nil
}

func addReads(t *java.Env, a java.Args) (heap.Value, error) {
	reader, read := a[0].Ref(), a[1].Ref()
	from, to, err := modules(t, reader, read)
	if err == nil {
		from.AddReads(to)
	}
	return heap.Void, err
}

func addExports(t *java.Env, a java.Args) (heap.Value, error) {
	from, packageName, to := a[0].Ref(), a[1].Ref(), a[2].Ref()
	return heap.Void, export(t, from, packageName, to)
}

func addExportsToAll(t *java.Env, a java.Args) (heap.Value, error) {
	from, packageName := a[0].Ref(), a[1].Ref()
	return heap.Void, export(t, from, packageName, heap.Null)
}

// export exports a package to one module, or to all if the target is null.
func export(t *java.Env, module, packageName, target heap.Ref) error {
	from, to, err := modules(t, module, target)
	if err != nil {
		return err
	}
	return from.Export(t.InternalName(packageName), to)
}

func addExportsToUnnamed(t *java.Env, a java.Args) (heap.Value, error) {
	module, packageName := a[0].Ref(), a[1].Ref()
	from, _, err := modules(t, module, heap.Null)
	if err != nil {
		return heap.Void, err
	}
	return heap.Void, from.ExportToUnnamed(t.InternalName(packageName))
}
