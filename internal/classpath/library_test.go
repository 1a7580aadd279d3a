package classpath_test

import (
	"archive/zip"
	"bytes"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gojava/internal/classpath"
	"gojava/internal/jdk/jdktest"
)

func TestRuntimeJarReadsAsAZipLibraryReadsIt(t *testing.T) {
	path := jdktest.Release(t, 8).JavaHome + "/lib/rt.jar"
	reference, err := zip.OpenReader(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = reference.Close() }()
	jar, err := classpath.OpenJar(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range reference.File {
		stream, err := file.Open()
		if err != nil {
			t.Fatal(err)
		}
		want, _ := io.ReadAll(stream)
		if got, err := jar.Read(file.Name); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("%s: got %d bytes, %v; want %d", file.Name, len(got), err, len(want))
		}
	}
}

func openImage(t *testing.T, path string) *classpath.Image {
	t.Helper()
	image, err := classpath.OpenImage(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = image.Close() })
	return image
}

func TestModuleOf(t *testing.T) {
	for _, j := range jdktest.All(t) {
		if !j.Modular() {
			continue
		}
		image := openImage(t, j.Image())
		for pkg, want := range map[string]string{"java/util": "java.base", "java/util/logging": "java.logging", "java": "", "no/such": ""} {
			if got, ok := image.ModuleOf(pkg); got != want || ok != (want != "") {
				t.Errorf("%v: ModuleOf(%q) = %q, %v; want %q", j, pkg, got, ok, want)
			}
		}
	}
}

func TestCompressedImagesOfJlink(t *testing.T) {
	j := jdktest.Release(t, 17)
	original := openImage(t, j.Image())
	for _, level := range []string{"1", "2"} {
		t.Run("compress="+level, func(t *testing.T) {
			t.Parallel()
			home := filepath.Join(t.TempDir(), "jre")
			// Limited to one package, as jlink takes many seconds over all of java.base.
			compress := "--compress=" + level + ":filter=/java.base/java/util/*"
			if out, err := exec.Command(j.Tool("jlink"), "--add-modules=java.base", compress, "--output", home).CombinedOutput(); err != nil {
				t.Skipf("jlink cannot make an image here: %v\n%s", err, out)
			}
			image, count := openImage(t, home+"/lib/modules"), 0
			for module, name := range image.All() {
				if !strings.HasPrefix(name, "java/util/") {
					continue
				}
				count++
				want, _ := original.Read(module, name)
				if got, err := image.Read(module, name); err != nil || !slices.Equal(got, want) {
					t.Fatalf("%s: got %d bytes, %v; want %d", name, len(got), err, len(want))
				}
			}
			list, _ := original.Read("java.base", "java/util/ArrayList.class")
			if count < 1000 || bytes.Contains(image.Bytes(), list) {
				t.Errorf("compared %d files, or they were not compressed", count)
			}
		})
	}
}
