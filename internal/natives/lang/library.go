package lang

import (
	"strings"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/sys/c"
)

// libraryTables has System.loadLibrary. The JDK's libraries whose natives gojava has count as built
// into the VM. Any other is opened through JNI.
func (l *lang) libraryTables() []native.Table {
	const impl = "Ljdk/internal/loader/NativeLibraries$NativeLibraryImpl;"
	builtIn := native.Method{Method: "findBuiltinLib(Ljava/lang/String;)Ljava/lang/String;", Func: findBuiltInLibrary}
	return []native.Table{
		{Class: classLoaderClass, Until: 11, Methods: []native.Method{builtIn}},
		{Class: "java/lang/ClassLoader$NativeLibrary", Until: 11, Methods: []native.Method{
			{Method: "load(Ljava/lang/String;Z)V", Func: l.loadLibraryOrThrow, Until: 8},
			{Method: "load0(Ljava/lang/String;ZZ)Z", Func: l.loadLibrary, Since: 11},
			{Method: "find(Ljava/lang/String;)J", Func: l.findEntry, Until: 8},
			{Method: "findEntry(Ljava/lang/String;)J", Func: l.findEntry, Since: 11},
			{Method: "unload(Ljava/lang/String;Z)V", Func: l.unloadOwnHandle, Until: 8},
			{Method: "unload(Ljava/lang/String;ZJ)V", Func: l.unloadLibrary, Since: 11},
		}},
		{Class: "jdk/internal/loader/NativeLibraries", Since: 17, Methods: []native.Method{
			builtIn,
			{Method: "load(" + impl + "Ljava/lang/String;ZZ)Z", Func: l.loadLibrary, Since: 21},
			{Method: "load(" + impl + "Ljava/lang/String;ZZZ)Z", Func: l.loadAnyLibrary, Until: 17},
			{Method: "findEntry0(" + impl + "Ljava/lang/String;)J", Func: l.findEntry, Until: 17},
			{Method: "unload(Ljava/lang/String;ZJ)V", Func: l.unloadLibrary, Since: 21},
			{Method: "unload(Ljava/lang/String;ZZJ)V", Func: l.unloadAnyLibrary, Until: 17},
		}},
		{Class: "jdk/internal/loader/NativeLibrary", Since: 21, Methods: []native.Method{
			{Method: "findEntry0(JLjava/lang/String;)J", Func: l.findEntryByHandle},
		}},
	}
}

func findBuiltInLibrary(t *java.Env, a java.Args) (heap.Value, error) {
	fileName := a[0].Ref()
	switch name := strings.TrimSuffix(strings.TrimPrefix(t.GoString(fileName), "lib"), ".so"); name {
	case "java", "net", "nio", "zip", "jimage", "verify", "management", "management_ext", "management_agent", "attach", "prefs", "rmi", "extnet",
		"sunec", "jaas", "jaas_unix", "instrument", "sctp":
		return native.Object(t.NewString(name))
	case "awt": // Even Color and Point load it, and they need none of it.
		if !c.Available {
			return native.Object(t.NewString(name))
		}
	}
	return heap.Null.Value(), nil
}
