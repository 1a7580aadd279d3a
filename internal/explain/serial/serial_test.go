package serial

import (
	"testing"

	"gojava/internal/classfile"
	"gojava/internal/classfile/classtest"
	"gojava/internal/loader/loadertest"
)

func TestVersionUID(t *testing.T) {
	const (
		plain = "public class p/A implements java/io/Serializable java/lang/Cloneable | size J | public <init> ()V | native b ()V | native a (Ljava/lang/String;)V"
		want  = -682982577330415611 // From the JDK's serialver.
	)
	for _, tt := range []struct {
		rule, more  string
		same, known bool
	}{
		{"the default", "", true, true},
		{"private methods do not count", " | private c ()V", true, true},
		{"nor private static fields", " | private static n I", true, true},
		{"other private fields do", " | private n I", false, true},
		{"and so does an initialiser", " | static <clinit> ()V", false, true},
		{"only the initialiser knows a computed one", " | static final serialVersionUID J", false, false},
	} {
		file, err := classfile.Parse(classtest.Bytes(t, loadertest.Declare(t, plain+tt.more)), classfile.Options{Release: 17})
		loadertest.Must(t, err)
		if id, known := VersionUID(file); (id == want) != tt.same || known != tt.known {
			t.Errorf("%s: got %d, %v", tt.rule, id, known)
		}
	}
}
