package classpath

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// zipOf builds an archive from names and contents in turn. The writer uses data descriptors.
func zipOf(method uint16, comment string, files ...string) []byte {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for file := range slices.Chunk(files, 2) {
		must(io.WriteString(must(w.CreateHeader(&zip.FileHeader{Name: file[0], Method: method})), file[1]))
	}
	check(w.SetComment(comment))
	check(w.Close())
	return data.Bytes()
}

func jarOf(data []byte) (*Jar, error) {
	return newJar("test.jar", bytes.NewReader(data), int64(len(data)))
}

func numberedFiles(count int) []string {
	var files []string
	for n := range count {
		files = append(files, fmt.Sprintf("com/example/package%d/Class%d.class", n%100, n), "")
	}
	return files
}

// patchHeader returns the archive with a 32-bit field of its last central header replaced.
func patchHeader(data []byte, field int, value uint32) []byte {
	data = bytes.Clone(data)
	binary.LittleEndian.PutUint32(data[bytes.LastIndex(data, []byte(centralSignature))+field:], value)
	return data
}

// wideSizes builds an archive whose one stored file has its sizes in a zip64 field.
func wideSizes(name, content string) []byte {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	size := uint64(len(content))
	extra := binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64([]byte{zip64Extra, 0, 16, 0}, size), size)
	must(io.WriteString(must(w.CreateHeader(&zip.FileHeader{Name: name, Extra: extra})), content))
	check(w.Close())
	return patchHeader(patchHeader(data.Bytes(), 20, inZip64), 24, inZip64)
}

// extraOnlyInLocal builds an archive whose one stored file has padding in its local header, as zipalign leaves.
func extraOnlyInLocal(name, content string) []byte {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	file := &zip.FileHeader{Name: name, Extra: make([]byte, 12)}
	must(io.WriteString(must(w.CreateHeader(file)), content))
	file.Extra = nil
	check(w.Close())
	return data.Bytes()
}

func TestJarsAsUsersHaveThem(t *testing.T) {
	const name, content, script = "a/B.class", "the content, the content", "#!/bin/sh\nexit\n"
	plain := zipOf(zip.Deflate, "", name, content)
	many := zipOf(zip.Store, "", append(numberedFiles(70_000), name, content)...)
	crc := binary.LittleEndian.AppendUint32(nil, crc32.ChecksumIEEE([]byte(content)))
	for _, tt := range []struct {
		rule string
		data []byte
	}{
		{"deflated", plain},
		{"stored", zipOf(zip.Store, "", name, content)},
		{"the last duplicate wins", zipOf(zip.Deflate, "", name, "first", "other", "", name, content)},
		{"a wrong checksum is ignored", bytes.ReplaceAll(plain, crc, []byte("0123"))},
		{"behind a script", append([]byte(script), plain...)},
		{"with padding after it", append(bytes.Clone(plain), make([]byte, 100)...)},
		{"with the longest comment", zipOf(zip.Deflate, strings.Repeat("c", 65535), name, content)},
		{"with an end signature in its comment", zipOf(zip.Deflate, endSignature+strings.Repeat("\x00", 30), name, content)},
		{"zip64 for many files", many},
		{"zip64 behind a script", append([]byte(script), many...)},
		{"a local header that is longer than the central one", extraOnlyInLocal(name, content)},
		{"zip64 sizes", wideSizes(name, content)},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			jar, err := jarOf(tt.data)
			if err != nil {
				t.Fatal(err)
			}
			if got, err := jar.Read(name); err != nil || string(got) != content {
				t.Errorf("Read = %q, %v; want %q", got, err, content)
			}
			if _, err := jar.Read("a/b.class"); !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("Read of an absent name: %v", err)
			}
		})
	}
}

func TestBrokenJarsNameTheCause(t *testing.T) {
	plain := zipOf(zip.Deflate, "", "A", "content")
	for _, tt := range []struct {
		data []byte
		want string
	}{
		{nil, "empty"},
		{[]byte("<html>404 Not Found</html>"), "not a JAR"},
		{plain[:len(plain)-10], "cut short"},
		{patchHeader(plain, 0, 0), "central directory is damaged"},
		{patchHeader(plain, 8, encryptedFlag), "encrypted"},
		{patchHeader(plain, 8, 12<<16), "compression method 12"},
		{patchHeader(plain, 20, 1<<20), "past the end"},
		{patchHeader(plain, 24, 100), "inflating"},
		{patchHeader(plain, 24, MaxFileSize), "cannot hold"},
		{patchHeader(plain, 24, MaxFileSize+1), "limit of 64 MiB"},
		{patchHeader(plain, 42, 1), "local header"},
	} {
		jar, err := jarOf(tt.data)
		if err == nil {
			_, err = jar.Read("A")
		}
		if err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("got %v, want an error with %q", err, tt.want)
		}
	}
}

func TestJarNamesListsEachFileOnce(t *testing.T) {
	jar := must(jarOf(zipOf(zip.Store, "", "a/", "", "a/B", "", "C", "", "a/B", "")))
	if got, want := slices.Collect(jar.Names()), []string{"C", "a/B"}; !slices.Equal(got, want) {
		t.Errorf("Names = %q, want %q", got, want)
	}
}

func TestJarIndexAllocatesNothingPerFile(t *testing.T) {
	data := zipOf(zip.Store, "", numberedFiles(5000)...)
	if allocations := testing.AllocsPerRun(3, func() { must(jarOf(data)) }); allocations > 12 {
		t.Errorf("indexing made %v allocations", allocations)
	}
}

func TestJarReadsConcurrently(t *testing.T) {
	files := []string{"A", strings.Repeat("a", 5000), "B", strings.Repeat("b", 7000)}
	jar := must(jarOf(zipOf(zip.Deflate, "", files...)))
	var readers sync.WaitGroup
	for file := range slices.Chunk(files, 2) {
		readers.Go(func() {
			for range 200 {
				if got, err := jar.Read(file[0]); err != nil || string(got) != file[1] {
					t.Errorf("Read(%s) = %.10q, %v", file[0], got, err)
				}
			}
		})
	}
	readers.Wait()
}

func TestAJarThatIsOverwrittenGivesErrors(t *testing.T) {
	content := strings.Repeat("content ", 2000)
	for _, method := range []uint16{zip.Store, zip.Deflate} {
		whole := zipOf(method, "", "A", content, "B", content)
		for _, tt := range []struct {
			rule, want string
			now        []byte
		}{
			{"emptied", "cut short since", nil},
			{"cut within the data", "cut short since", whole[:bytes.LastIndex(whole, []byte(localSignature))+localSize+9]},
			{"replaced", "local header is damaged", bytes.Repeat([]byte{0xff}, len(whole))},
		} {
			path := filepath.Join(t.TempDir(), "a.jar")
			check(os.WriteFile(path, whole, 0o644))
			jar := must(OpenJar(path))
			before := must(jar.Read("A"))
			check(os.WriteFile(path, tt.now, 0o644))
			if _, err := jar.Read("B"); err == nil || !strings.Contains(err.Error(), tt.want) {
				t.Errorf("method %d, %s: got %v, want an error with %q", method, tt.rule, err, tt.want)
			}
			if names := slices.Collect(jar.Names()); string(before) != content || !slices.Equal(names, []string{"A", "B"}) {
				t.Errorf("method %d, %s: what had been read has changed: %.20q, %q", method, tt.rule, before, names)
			}
			check(jar.Close())
		}
	}
}

func TestPeekFindsAFileAnywhereInTheDirectory(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.jar")
	check(os.WriteFile(path, zipOf(zip.Deflate, "", slices.Concat([]string{"first", "1"}, numberedFiles(100), []string{"last", "2", "first", "3"})...), 0o644))
	for name, want := range map[string]string{"first": "1", "last": "2"} {
		if got, err := peek(path, name); err != nil || string(got) != want {
			t.Errorf("peek(%s) = %q, %v; want %q", name, got, err, want)
		}
	}
}

func FuzzJar(f *testing.F) {
	f.Add(zipOf(zip.Deflate, "comment", manifestName, "Class-Path: a%20b.jar\n c/\n", "a/B.class", "content"))
	f.Add(wideSizes("A", "content"))
	f.Fuzz(func(t *testing.T, data []byte) {
		jar, err := jarOf(data)
		if err != nil {
			return
		}
		for name := range jar.Names() {
			if _, err := jar.Read(name); errors.Is(err, fs.ErrNotExist) {
				t.Errorf("%q is listed but absent", name)
			}
		}
		if manifest, err := jar.Manifest(); err == nil {
			manifest.ClassPath("/app.jar")
		}
	})
}

// BenchmarkOpenJar opens archives of up to the size of rt.jar.
func BenchmarkOpenJar(b *testing.B) {
	for _, count := range []int{2000, 20_000} {
		path := filepath.Join(b.TempDir(), "test.jar")
		check(os.WriteFile(path, zipOf(zip.Store, "", numberedFiles(count)...), 0o644))
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				check(must(OpenJar(path)).Close())
			}
		})
	}
}
