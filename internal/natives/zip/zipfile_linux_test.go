package zip

import (
	"archive/zip"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"gojava/internal/classpath"
)

func TestReadingAnArchiveThatWasCutShortFails(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "a.jar"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	archive := zip.NewWriter(file)
	member, err := archive.CreateHeader(&zip.FileHeader{Name: "a"})
	if err != nil {
		t.Fatal(err)
	}
	_, err = member.Write([]byte("content"))
	if err := errors.Join(err, archive.Close()); err != nil {
		t.Fatal(err)
	}
	jar, err := classpath.OpenJar(file.Name())
	if err != nil {
		t.Fatal(err)
	}
	defer jar.Close()

	m, out := jar.Member(0), make([]byte, 4)
	if err := readPacked(m, 3, out); err != nil || string(out) != "tent" {
		t.Fatalf("before the cut: %q, %v", out, err)
	}
	if err := file.Truncate(0); err != nil {
		t.Fatal(err)
	}
	if err := readPacked(m, 3, out); err == nil {
		t.Error("after the cut: no error")
	}
}
