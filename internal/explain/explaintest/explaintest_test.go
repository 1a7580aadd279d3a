package explaintest

import (
	"errors"
	"slices"
	"testing"

	"gojava/internal/classfile"
	"gojava/internal/classpath"
)

func TestLayoutWritesReadableJars(t *testing.T) {
	Layout(t, "lib/a.jar", Jar(t, "a.jar", Manifest("Multi-Release: true"), Class(t, "a/B", "a/Base", "return").Under("classes")).Under("lib"))
	jar, err := classpath.OpenJar("lib/a.jar")
	must(t, err)
	if got, want := slices.Collect(jar.Names()), []string{"META-INF/MANIFEST.MF", "classes/a/B.class"}; !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
	manifest, err := jar.Manifest()
	must(t, err)
	data, err := jar.Read("classes/a/B.class")
	must(t, errors.Join(err, jar.Close()))
	file, err := classfile.Parse(data, classfile.Options{Release: 17})
	must(t, err)
	if !manifest.MultiRelease() || file.Name != "a/B" || file.Super != "a/Base" || file.Methods[0].Name != "main" {
		t.Errorf("got %v and %+v", manifest, file)
	}
}
