package lang

import (
	"fmt"
	"os"
	"strings"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
)

// vmTables has the JDK's internal questions to the VM.
func (l *lang) vmTables() []native.Table {

	latest := native.Method{Method: "latestUserDefinedLoader0()Ljava/lang/ClassLoader;", Func: latestUserLoader}
	initialize := native.Method{Method: "initialize()V", Func: native.Nothing}
	support := []native.Method{
		{Method: "getVMTemporaryDirectory()Ljava/lang/String;", Func: text("/tmp")},
		{Method: "initAgentProperties(Ljava/util/Properties;)Ljava/util/Properties;", Func: l.initAgentProperties},
	}
	return []native.Table{
		{Class: "sun/misc/VM", Until: 8, Methods: []native.Method{latest, initialize}},
		{Class: "jdk/internal/misc/VM", Since: 11, Methods: []native.Method{
			latest, initialize,
			{Method: "initializeFromArchive(Ljava/lang/Class;)V", Func: native.Nothing, Until: 11},
			{Method: "getNanoTimeAdjustment(J)J", Func: nanoTimeAdjustment},
			{Method: "getRuntimeArguments()[Ljava/lang/String;", Func: l.runtimeArguments},
			{Method: "getuid()J", Func: processID(os.Getuid)},
			{Method: "geteuid()J", Func: processID(os.Geteuid)},
			{Method: "getgid()J", Func: processID(os.Getgid)},
			{Method: "getegid()J", Func: processID(os.Getegid)},
		}},
		// There is no class-data archive to read or write.
		{Class: "jdk/internal/misc/CDS", Since: 17, Methods: []native.Method{
			{Method: "initializeFromArchive(Ljava/lang/Class;)V", Func: native.Nothing},
			{Method: "isDumpingArchive0()Z", Func: never(), Until: 21},
			{Method: "isDumpingClassList0()Z", Func: never(), Until: 21},
			{Method: "isSharingEnabled0()Z", Func: never(), Until: 21},
			{Method: "needsClassInitBarrier0(Ljava/lang/Class;)Z", Func: never(), Since: 25},
			{Method: "getCDSConfigStatus()I", Func: native.Constant(heap.Int(0)), Since: 25},
			{Method: "getRandomSeedForDumping()J", Func: native.Constant(heap.Long(0))},
		}},
		{Class: "jdk/internal/misc/PreviewFeatures", Since: 21, Methods: []native.Method{
			{Method: "isPreviewEnabled()Z", Func: isPreviewEnabled},
		}},
		{Class: "sun/misc/VMSupport", Until: 8, Methods: support},
		{Class: "jdk/internal/vm/VMSupport", Since: 11, Methods: support},
		{Class: "sun/misc/Version", Until: 8, Methods: []native.Method{
			{Method: "getJvmVersionInfo()Z", Func: never()}, // The library then parses java.vm.version.
			{Method: "getJvmSpecialVersion()Ljava/lang/String;", Func: text("")},
			{Method: "getJdkVersionInfo()V", Func: l.jdkVersion},
			{Method: "getJdkSpecialVersion()Ljava/lang/String;", Func: text("")},
		}},
		{Class: "sun/misc/MessageUtils", Until: 8, Methods: []native.Method{
			{Method: "toStdout(Ljava/lang/String;)V", Func: writeTo(os.Stdout)},
			{Method: "toStderr(Ljava/lang/String;)V", Func: writeTo(os.Stderr)},
		}},
		{Class: "java/lang/StringCoding", Since: 11, Until: 11, Methods: []native.Method{{Method: "err(Ljava/lang/String;)V", Func: writeTo(os.Stderr)}}},
		{Class: "jdk/internal/vm/vector/VectorSupport", Since: 17, Methods: []native.Method{
			{Method: "registerNatives()I", Func: native.Constant(heap.Int(0))},
			{Method: "getMaxLaneCount(Ljava/lang/Class;)I", Func: native.Constant(heap.Int(-1))}, // No vector instructions.
			{Method: "getCPUFeatures()Ljava/lang/String;", Func: text(""), Since: 25},
		}},
	}
}

func text(s string) java.Native {
	return func(t *java.Env, _ java.Args) (heap.Value, error) { return native.Object(t.NewString(s)) }
}

func processID(get func() int) java.Native {
	return func(*java.Env, java.Args) (heap.Value, error) { return heap.Long(int64(get())), nil }
}

func writeTo(file *os.File) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) {
		message := a[0].Ref()
		_, _ = file.WriteString(t.GoString(message)) // The library calls this as a last resort, so there is nobody to tell of a failure.
		return heap.Void, nil
	}
}

func isPreviewEnabled(t *java.Env, _ java.Args) (heap.Value, error) {
	return heap.Bool(t.Classes.Preview), nil
}

// latestUserLoader returns the loader of the innermost frame that is not the JDK's, for deserialization.
func latestUserLoader(t *java.Env, _ java.Args) (heap.Value, error) {
	for frame := range t.Frames() {
		if c := frame.Method.Class; !c.IsPrivileged() && !c.IsReflectionAccessor() {
			return c.Loader.Object.Value(), nil
		}
	}
	return heap.Null.Value(), nil
}

func (l *lang) runtimeArguments(t *java.Env, _ java.Args) (heap.Value, error) {
	return native.Object(t.NewStrings(l.VMOptions))
}

// initAgentProperties adds what an attached tool is told of the command line.
func (l *lang) initAgentProperties(t *java.Env, a java.Args) (heap.Value, error) {
	properties := a[0].Ref()
	command, _ := l.Properties.Get("sun.java.command")
	for _, p := range [...][2]string{{"sun.java.command", command}, {"sun.jvm.flags", ""}, {"sun.jvm.args", strings.Join(l.VMOptions, " ")}} {
		name, err := t.NewString(p[0])
		if err != nil {
			return heap.Void, err
		}
		value, err := l.PathString(t, p[1])
		if err == nil {
			_, err = t.CallVirtual(properties, "put(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;", name.Value(), value.Value())
		}
		if err != nil {
			return heap.Void, err
		}
	}
	return properties.Value(), nil
}

func (l *lang) jdkVersion(t *java.Env, _ java.Args) (heap.Value, error) {
	statics, err := t.Statics("sun/misc/Version")
	if err != nil {
		return heap.Void, err
	}
	var major, minor, micro, update int32
	version, _ := l.Properties.Get("java.version")
	_, _ = fmt.Sscanf(version, "%d.%d.%d_%d", &major, &minor, &micro, &update) // What is missing is zero.
	statics.SetInt("jdk_major_version", major)
	statics.SetInt("jdk_minor_version", minor)
	statics.SetInt("jdk_micro_version", micro)
	statics.SetInt("jdk_update_version", update)
	return heap.Void, nil
}
