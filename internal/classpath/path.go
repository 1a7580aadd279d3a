package classpath

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"slices"
	"strings"
	"sync"
)

// A Path is a list of entries searched in order. An entry is opened when a search first reaches
// it, and skipped from then on if it is missing or broken. Manifests play no part. A Path is
// safe for concurrent use.
type Path struct {
	mu       sync.RWMutex
	elements []*Element // Only appended to.
}

// An Element is one place on a Path.
type Element struct {
	Path string
	open func() (Entry, error)
}

// Open returns the element's entry, or why searches skip it.
func (e *Element) Open() (Entry, error) { return e.open() }

// NewPath returns a Path over directories and JARs. It opens nothing.
func NewPath(paths []string) *Path {
	p := &Path{}
	for _, path := range paths {
		p.Append(path)
	}
	return p
}

// Append adds a directory or JAR at the end.
func (p *Path) Append(path string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.elements = append(p.elements, &Element{path, sync.OnceValues(func() (Entry, error) { return Open(path) })})
}

// Elements lists the places on the path in search order, usable or not.
func (p *Path) Elements() iter.Seq[*Element] { return slices.Values(p.snapshot()) }

func (p *Path) snapshot() []*Element {
	p.mu.RLock()
	defer p.mu.RUnlock()
	return p.elements
}

// Find returns the first readable copy of a file such as "a/B.class", and the entry that has it.
// Without one the error is fs.ErrNotExist, joined with the reasons for any damaged copies that
// were passed over. A copy above MaxFileSize ends the search with ErrTooLarge, since java would
// have used it.
func (p *Path) Find(name string) ([]byte, Entry, error) {
	missing := fs.ErrNotExist
	for _, element := range p.snapshot() {
		entry, err := element.Open()
		if err != nil {
			continue
		}
		switch data, err := entry.Read(name); {
		case err == nil, errors.Is(err, ErrTooLarge):
			return data, entry, err
		case !errors.Is(err, fs.ErrNotExist):
			missing = errors.Join(missing, err)
		}
	}
	return nil, nil, missing
}

// ExpandWildcards replaces each "*" and "folder/*" in a class path with the folder's JARs, as
// java's launcher does: in the order that the file system lists them, and leaving a wildcard
// that matches nothing as it is.
func ExpandWildcards(classPath string) string {
	if !strings.Contains(classPath, "*") {
		return classPath
	}
	elements := strings.Split(classPath, ":")
	for i, element := range elements {
		if element != "*" && !strings.HasSuffix(element, "/*") {
			continue
		}
		if _, err := os.Stat(element); err == nil {
			continue // A file that is really named "*".
		}
		if jars := jarsIn(strings.TrimSuffix(element, "*")); len(jars) > 0 {
			elements[i] = strings.Join(jars, ":")
		}
	}
	return strings.Join(elements, ":")
}

// jarsIn lists the JARs of a folder that is given as a prefix: empty, or ending in a slash.
func jarsIn(prefix string) []string {
	folder, err := os.Open(prefix + ".")
	if err != nil {
		return nil
	}
	defer func() { _ = folder.Close() }()
	names, _ := folder.Readdirnames(-1) // Like java, go on with what could be read.
	var jars []string
	for _, name := range names {
		if (strings.HasSuffix(name, ".jar") || strings.HasSuffix(name, ".JAR")) && !strings.Contains(name, ":") {
			jars = append(jars, prefix+name)
		}
	}
	return jars
}
