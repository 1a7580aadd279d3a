package guard

import (
	"testing"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/classfile/classtest"
	"gojava/internal/classfile/writer"
	"gojava/internal/loader"
	"gojava/internal/loader/loadertest"
	"gojava/internal/throw"
)

const (
	forName = "invokestatic Lib forName (Ljava/lang/String;)Ljava/lang/Class;, pop"
	callHas = "invokestatic Lib has (Ljava/lang/String;)Z"
	onMiss  = "catch try end missed java/lang/ClassNotFoundException"
)

// analyse returns the method "run" of a class with some more members. On its path are p.Present, and a library that tests for classes.
func analyse(t *testing.T, members string) (*Analysis, *class.Method) {
	t.Helper()
	lib := loadertest.Declare(t, "public class Lib | public static has (Ljava/lang/String;)Z = "+
		"try: aload_0, "+forName+", end: iconst_1, ireturn, missed: pop, iconst_0, ireturn, "+onMiss+
		" | public static setting ()Z = invokestatic Lib read ()Z, ireturn | static native read ()Z | public static log ()V = return")
	throws := writer.Attribute{Name: "Exceptions", Contents: append(writer.U2(classfile.Index(1)), writer.U2(lib.Pool.Class(string(throw.ClassNotFoundException)))...)}
	lib.Method(classfile.Static|classfile.Native, "forName", "(Ljava/lang/String;)Ljava/lang/Class;", throws)
	files := loadertest.FilesOf(t, "public class p/Present", "class Main | "+members)
	files["Lib"] = classtest.Bytes(t, lib)
	vm := loadertest.New(t, 17)
	path := vm.Classes.NewPathLoader("app", vm.Classes.Boot, files)
	c, err := vm.Require(path, "Main", loader.Why{})
	loadertest.Must(t, err)
	return New(vm.Context, func(c *class.Class) bool { return c.Loader == path }), c.DeclaredMethod("run", "()V")
}

// firstNew returns the offset of a method's first new instruction.
func firstNew(t *testing.T, m *class.Method) int {
	t.Helper()
	code, _ := m.Code()
	for use := range code.Uses() {
		if use.Op == classfile.OpNew {
			return use.BCI
		}
	}
	t.Fatal("there is no new instruction")
	return 0
}

func TestSkips(t *testing.T) {
	const then = ", ifeq out, new Gone, pop, out: return"
	flag := func(flags, name string) string {
		return flags + " flag Z | static <clinit> ()V = ldc_w " + name + ", " + callHas + ", putstatic Main flag Z, return | "
	}
	for _, tt := range []struct {
		rule, others, code string
		want               bool
	}{
		{"a test that fails", "", "ldc_w p.Absent, " + callHas + then, true},
		{"a test that holds", "", "ldc_w p.Present, " + callHas + then, false},
		{"the other branch", "", "ldc_w p.Absent, " + callHas + ", ifne out, new Gone, pop, out: return", false},
		{"a setting", "", "invokestatic Lib setting ()Z" + then, false},
		{"through a field", flag("static final", "p.Absent"), "getstatic Main flag Z" + then, true},
		{"through a field that another method sets", flag("static", "p.Absent") + "static set ()V = iconst_1, putstatic Main flag Z, return | ", "getstatic Main flag Z" + then, false},
		{"through a method and a field", flag("static final", "p.Absent") + "static get ()Z = getstatic Main flag Z, ireturn | ", "invokestatic Main get ()Z" + then, true},
		{"a method that calls itself", "static get ()Z = invokestatic Main get ()Z, ireturn | ", "invokestatic Main get ()Z" + then, false},
		{"the rest of a try block", "", "try: ldc_w p.Absent, " + forName + ", new Gone, pop, end: return, missed: return, " + onMiss, true},
		{"unless its handler throws", "", "try: ldc_w p.Absent, " + forName + ", new Gone, pop, end: return, missed: athrow, " + onMiss, false},
	} {
		a, m := analyse(t, tt.others+"static run ()V = "+tt.code)
		if a.Skips(m, firstNew(t, m)) != tt.want {
			t.Errorf("%s: Skips is not %v", tt.rule, tt.want)
		}
	}
}

func TestCatches(t *testing.T) {
	for _, tt := range []struct {
		caught, handler string
		want            Catch
	}{
		{"java/lang/NoClassDefFoundError", "return", Deliberate},
		{"java/lang/LinkageError", "return", Deliberate},
		{"java/lang/Throwable", "return", Swallowed},
		{"java/lang/Exception", "return", Uncaught},
		{"java/lang/LinkageError", "athrow", Uncaught},
		{"java/lang/LinkageError", "iconst_1, invokestatic java/lang/System exit (I)V, return", Uncaught},
	} {
		a, m := analyse(t, "static run ()V = try: new Gone, end: return, caught: "+tt.handler+", catch try end caught "+tt.caught)
		if got := a.Catches(m, firstNew(t, m), throw.NoClassDefFoundError); got != tt.want {
			t.Errorf("%s, then %s: got %v, want %v", tt.caught, tt.handler, got, tt.want)
		}
	}
}

func TestRefuses(t *testing.T) {
	const fail = "new java/lang/RuntimeException, dup, aconst_null, invokespecial java/lang/RuntimeException <init> (Ljava/lang/String;)V, athrow"
	beside := func(name string) string {
		return "try: ldc_w " + name + ", " + forName + ", invokestatic Lib log ()V, " + fail + ", end: nop, missed: return, " + onMiss
	}
	for _, tt := range []struct {
		rule, code string
		want       bool
	}{
		{"a rival is present", beside("p.Present"), true},
		{"a rival is absent", beside("p.Absent"), false},
		{"what it needs is absent", "ldc_w p.Absent, " + callHas + ", ifne out, " + fail + ", out: return", true},
		{"a setting decides", "invokestatic Lib setting ()Z, ifne out, " + fail + ", out: return", false},
	} {
		if a, m := analyse(t, "static run ()V = "+tt.code); a.Refuses(m) != tt.want {
			t.Errorf("%s: Refuses is not %v", tt.rule, tt.want)
		}
	}
}
