// Package classpath reads the places that classes come from: directories, JARs and the JDK's
// module image. It treats them as HotSpot's bootstrap loader does; the other loaders read
// through the JDK's own Java code.
//
// A build may overwrite a JAR while a program runs on it. So a JAR is read and never mapped: what
// has been read stays as it was, and a later read fails with an error. The module image is mapped,
// as the JDK's own reader needs it so. Callers must never write to its bytes, nor use them after Close.
package classpath

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
)

// MaxFileSize is the most bytes that one class file, manifest or other resource may have once
// inflated. The largest class in a JDK has under 1 MiB.
const MaxFileSize = 64 << 20

// ErrTooLarge is wrapped by the error for a file above MaxFileSize.
var ErrTooLarge = errors.New("larger than gojava's limit of 64 MiB for one class file or manifest")

// An Entry is one element of a search path. It is safe for concurrent use.
type Entry interface {
	// Read returns the content of a file such as "a/B.class", or fs.ErrNotExist.
	Read(name string) ([]byte, error)
	// Names lists each file once.
	Names() iter.Seq[string]
	// String returns the path that the entry was opened with.
	String() string
}

// Open opens a directory, or any other file as a JAR, whatever its name.
func Open(path string) (Entry, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return Dir(path), nil
	}
	jar, err := OpenJar(path)
	if err != nil {
		return nil, err
	}
	return jar, nil
}

// A Dir is a directory on a search path.
type Dir string

func (d Dir) String() string { return string(d) }

// Read implements Entry. A name that cannot be reached, for whatever reason, is absent.
func (d Dir) Read(name string) ([]byte, error) {
	path := string(d) + "/" + name
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil, fs.ErrNotExist
	}
	if info.Size() > MaxFileSize {
		return nil, fmt.Errorf("%s: %w", path, ErrTooLarge)
	}
	return os.ReadFile(path)
}

// Names implements Entry. It follows symbolic links as Read does, but enters no directory twice.
func (d Dir) Names() iter.Seq[string] {
	return func(yield func(string) bool) {
		d.walk("", map[string]bool{}, yield)
	}
}

func (d Dir) walk(prefix string, seen map[string]bool, yield func(string) bool) bool {
	folder, err := filepath.EvalSymlinks(string(d) + "/" + prefix)
	if err != nil || seen[folder] {
		return true
	}
	seen[folder] = true
	children, _ := os.ReadDir(folder) // What cannot be listed cannot be loaded either.
	for _, child := range children {
		kind := child.Type()
		if kind&fs.ModeSymlink != 0 {
			if target, err := os.Stat(filepath.Join(folder, child.Name())); err == nil {
				kind = target.Mode()
			}
		}
		name := prefix + child.Name()
		if kind.IsDir() && !d.walk(name+"/", seen, yield) || kind.IsRegular() && !yield(name) {
			return false
		}
	}
	return true
}

// span returns data[offset:offset+size], and whether that lies within data.
func span(data []byte, offset, size uint64) ([]byte, bool) {
	if offset > uint64(len(data)) || size > uint64(len(data))-offset {
		return nil, false
	}
	return data[offset : offset+size : offset+size], true
}
