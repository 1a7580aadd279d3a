package jdk_test

import (
	"bytes"
	"os/exec"
	"strings"
	"testing"

	"gojava/internal/classpath"
	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
)

// properties returns the system properties of a JDK's java, with paths joined by colons.
func properties(t *testing.T, j jdk.JDK) map[string]string {
	t.Helper()
	out, err := exec.Command(j.Tool("java"), "-XshowSettings:properties", "-version").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	all := map[string]string{}
	for line := range strings.Lines(strings.ReplaceAll(string(out), "\n        ", ":")) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), " = ")
		all[name] = value
	}
	return all
}

func TestLayoutIsAsJavaReportsIt(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		want := properties(t, j)
		for name, got := range map[string]string{
			"java.home":             j.JavaHome,
			"sun.boot.library.path": j.LibDir(),
			"sun.boot.class.path":   strings.Join(j.BootPath(), ":"),
			"java.ext.dirs":         strings.Join(j.ExtDirs(), ":"),
		} {
			if got != want[name] {
				t.Errorf("%s = %q, want %q", name, got, want[name])
			}
		}
		if !strings.HasPrefix(want["java.version"], j.Version) {
			t.Errorf("Version = %q, want %q", j.Version, want["java.version"])
		}
	})
}

func TestLibraryHasObject(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		class, _, err := classpath.NewPath(j.BootPath()).Find("java/lang/Object.class")
		if j.Modular() {
			image, openErr := classpath.OpenImage(j.Image())
			if openErr != nil {
				t.Fatal(openErr)
			}
			module, _ := image.ModuleOf("java/lang")
			class, err = image.Read(module, "java/lang/Object.class")
		}
		if want := []byte{0xCA, 0xFE, 0xBA, 0xBE, 0, 0, 0, byte(44 + j.Release)}; err != nil || !bytes.HasPrefix(class, want) {
			t.Errorf("Object.class = %.8x, %v; want %x", class, err, want)
		}
	})
}
