package verify

import (
	"strings"
	"testing"

	"gojava/internal/classfile"
	"gojava/internal/classfile/classtest"
	"gojava/internal/classfile/writer"
	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
)

var shortNames = strings.NewReplacer("Object", "java/lang/Object", "String", "java/lang/String",
	"Throwable", "java/lang/Throwable", "Runnable", "java/lang/Runnable")

// assemble makes class T, which extends p/Base and has a field "own", with one method. Head is the
// method's name and descriptor; it is static if it is named f.
func assemble(t testing.TB, major uint16, head, source string) []byte {
	t.Helper()
	class := writer.New("T", "p/Base")
	class.Major = major
	class.Field(0, "own", "I")
	name, descriptor, _ := strings.Cut(shortNames.Replace(head), "(")
	flags := classfile.Public
	if name == "f" {
		flags |= classfile.Static
	}
	code := class.Method(flags, name, "("+descriptor).Code(6, 6)
	classtest.Assemble(t, &class.Pool, code, shortNames.Replace(source))
	return classtest.Bytes(t, class)
}

// helpers returns the classes that the rules mention, superclasses first. There is none called Absent.
func helpers() []*writer.Class {
	base := writer.New("p/Base", classfile.ObjectClass)
	base.Field(classfile.Protected, "guarded", "I")
	base.Method(classfile.Protected|classfile.Native, "act", "()V")
	base.Method(classfile.Protected, "<init>", "()V").Code(1, 1).Op(classfile.OpAconstNull, classfile.OpAthrow)
	face := writer.New("Face", classfile.ObjectClass)
	face.Flags = classfile.Public | classfile.Interface | classfile.Abstract
	return []*writer.Class{base, face, writer.New("Parent", classfile.ObjectClass), writer.New("Child", "Parent"), writer.New("Sibling", "Parent")}
}

// newWorld returns a JDK's library together with the helpers.
func newWorld(t testing.TB, release jdk.Release) *world {
	t.Helper()
	w, _ := openLibrary(t, jdktest.Release(t, release))
	for _, helper := range helpers() {
		c, err := w.define(classtest.Bytes(t, helper))
		if err != nil {
			t.Fatal(err)
		}
		w.classes[helper.Name] = c
	}
	return w
}
