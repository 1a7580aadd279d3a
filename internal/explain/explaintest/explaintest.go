// Package explaintest lays out class paths of assembled classes, for the tests of the explain packages.
package explaintest

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gojava/internal/classfile"
	"gojava/internal/classfile/classtest"
	"gojava/internal/classfile/writer"
	"gojava/internal/config"
	"gojava/internal/jdk/jdktest"
)

// A File is a member of a JAR or a file in a folder.
type File struct {
	Name string
	Data []byte
}

// Under returns the file in a folder.
func (f File) Under(folder string) File { return File{folder + "/" + f.Name, f.Data} }

// Of returns the file of a class.
func Of(t testing.TB, c *writer.Class) File {
	t.Helper()
	return File{c.Name + ".class", classtest.Bytes(t, c)}
}

// Class returns a class whose main method has some code, in the words of [classtest.Assemble].
func Class(t testing.TB, name, super, code string) File {
	t.Helper()
	c := writer.New(name, super)
	classtest.Assemble(t, &c.Pool, c.Method(classfile.Public|classfile.Static, "main", "([Ljava/lang/String;)V").Code(2, 1), code)
	return Of(t, c)
}

// Empty returns a class without members.
func Empty(t testing.TB, name string) File {
	t.Helper()
	return Of(t, writer.New(name, classfile.ObjectClass))
}

// Manifest returns a manifest with some lines.
func Manifest(lines ...string) File {
	return File{"META-INF/MANIFEST.MF", []byte(strings.Join(lines, "\n") + "\n")}
}

// Jar returns an archive of deflated members.
func Jar(t testing.TB, name string, members ...File) File {
	t.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, member := range members {
		w, err := archive.Create(member.Name)
		must(t, err)
		_, err = w.Write(member.Data)
		must(t, err)
	}
	must(t, archive.Close())
	return File{name, data.Bytes()}
}

// Layout writes files to a new folder, and makes that the current one. It returns the configuration
// for a class path there, on the newest JDK under test.
func Layout(t testing.TB, classPath string, files ...File) *config.Config {
	t.Helper()
	all := jdktest.All(t)
	folder := filepath.Join(t.TempDir(), "project") // Advice looks into the folder above, too.
	must(t, os.Mkdir(folder, 0o755))
	t.Chdir(folder)
	for _, file := range files {
		must(t, os.MkdirAll(filepath.Dir(file.Name), 0o755))
		must(t, os.WriteFile(file.Name, file.Data, 0o644))
	}
	cfg := &config.Config{JDK: all[len(all)-1]}
	cfg.Properties.Set("java.class.path", classPath)
	return cfg
}

// Contains fails the test unless a text has all of some parts.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%.3000s", part, text)
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
