package zip

import (
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
)

// writeArchive overwrites a file, in place, with an archive of one stored member.
func writeArchive(t *testing.T, path, content string) {
	t.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	member, err := archive.CreateHeader(&zip.FileHeader{Name: "a"})
	if err != nil {
		t.Fatal(err)
	}
	_, err = member.Write([]byte(content))
	if err := errors.Join(err, archive.Close(), os.WriteFile(path, data.Bytes(), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func acquire(t *testing.T, jars *sharedJars, path string) *sharedJar {
	t.Helper()
	jar, err := jars.acquire(path)
	if err != nil {
		t.Fatal(err)
	}
	return jar
}

func TestReadingAnArchiveThatWasCutShortFails(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.jar")
	writeArchive(t, path, "content")
	file, out := zipFile{sharedJar: acquire(t, new(sharedJars), path)}, make([]byte, 4)
	if err := file.readPacked(0, 3, out); err != nil || string(out) != "tent" {
		t.Fatalf("before the cut: %q, %v", out, err)
	}
	if err := os.Truncate(path, 0); err != nil {
		t.Fatal(err)
	}
	if err := file.readPacked(0, 3, out); err == nil {
		t.Error("after the cut: no error")
	}
}

func TestOnlyAnUnchangedFileIsShared(t *testing.T) {
	var jars sharedJars
	path := filepath.Join(t.TempDir(), "a.jar")
	writeArchive(t, path, "content")
	first, second := acquire(t, &jars, path), acquire(t, &jars, path)
	if first != second {
		t.Error("an unchanged file was opened twice")
	}
	if err := jars.release(first); err != nil {
		t.Fatal(err)
	}
	if got, err := second.Read("a"); err != nil || string(got) != "content" {
		t.Errorf("after another user's release: %q, %v", got, err)
	}
	writeArchive(t, path, "longer content")
	third := acquire(t, &jars, path)
	if got, err := third.Read("a"); err != nil || string(got) != "longer content" {
		t.Errorf("after a change: %q, %v", got, err)
	}
	if err := errors.Join(jars.release(second), jars.release(third)); err != nil || len(jars.open) != 0 {
		t.Errorf("after the last release: %d open, %v", len(jars.open), err)
	}
}
