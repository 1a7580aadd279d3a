package classpath

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const manifestName = "META-INF/MANIFEST.MF"

// ErrBadManifest is wrapped by the error for a manifest whose main section does not parse.
var ErrBadManifest = errors.New("invalid manifest")

// A Manifest holds the main attributes of a JAR's manifest. The zero value has none.
type Manifest struct {
	attributes map[string]string // By lower-case name.
}

// ParseManifest reads the main section as java.util.jar.Manifest does: lines end in CRLF, LF or
// CR, a line without an end is dropped, and the last of a repeated attribute wins.
func ParseManifest(data []byte) (Manifest, error) {
	var lines [][]byte
	for {
		end := bytes.IndexAny(data, "\r\n")
		if end <= 0 {
			break
		}
		if line := data[:end:end]; line[0] == ' ' && len(lines) > 0 {
			lines[len(lines)-1] = append(lines[len(lines)-1], line[1:]...)
		} else {
			lines = append(lines, line)
		}
		if bytes.HasPrefix(data[end:], []byte("\r\n")) {
			end++
		}
		data = data[end+1:]
	}
	m := Manifest{attributes: make(map[string]string, len(lines))}
	for _, line := range lines {
		name, value, ok := strings.Cut(string(line), ": ")
		if !ok || strings.ContainsAny(name, ": ") {
			return Manifest{}, fmt.Errorf("%w: %.80q is not of the form \"Name: value\"", ErrBadManifest, line)
		}
		m.attributes[strings.ToLower(name)] = value
	}
	return m, nil
}

// Get returns an attribute, whose name may be in any case, or "".
func (m Manifest) Get(name string) string { return m.attributes[strings.ToLower(name)] }

// MainClass returns the Main-Class attribute as the launcher uses it.
func (m Manifest) MainClass() string { return strings.TrimSpace(m.Get("Main-Class")) }

// MultiRelease reports whether files under META-INF/versions count.
func (m Manifest) MultiRelease() bool { return strings.EqualFold(m.Get("Multi-Release"), "true") }

// A Reference is one element of a Class-Path attribute.
type Reference struct {
	Path string
	// Dir is whether it ended in a slash. URLClassLoader goes by that alone, so it finds
	// nothing in a directory named without one.
	Dir bool
}

// ClassPath resolves the Class-Path attribute as URLClassLoader does: its elements are URLs
// relative to the JAR's, and those that name no local file are dropped. The application loader
// resolves symbolic links in its own path first, so pass such a path to match it.
func (m Manifest) ClassPath(jarPath string) []Reference {
	var references []Reference
	for _, element := range strings.FieldsFunc(m.Get("Class-Path"), func(r rune) bool { return r == ' ' || r == '\t' || r == '\f' }) {
		element, _, _ = strings.Cut(element, "#")
		if scheme, rest, ok := strings.Cut(element, ":"); ok && !strings.Contains(scheme, "/") {
			if !strings.EqualFold(scheme, "file") {
				continue
			}
			element = rest
		}
		path, err := url.PathUnescape(strings.TrimPrefix(element, "//localhost"))
		if err != nil || path == "" {
			continue
		}
		last := path[strings.LastIndexByte(path, '/')+1:]
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(jarPath), path)
		}
		references = append(references, Reference{filepath.Clean(path), last == "" || last == "." || last == ".."})
	}
	return references
}

// Manifest reads the manifest, whose name may be in any case. Without one it returns fs.ErrNotExist.
func (j *Jar) Manifest() (Manifest, error) {
	for i := uint32(len(j.slots) - 1); i > 0; i-- {
		if h := j.header(i); bytes.EqualFold(h.name(), []byte(manifestName)) {
			return j.readManifest(h)
		}
	}
	return Manifest{}, fs.ErrNotExist
}

func (j *Jar) readManifest(h header) (Manifest, error) {
	data, err := j.read(h)
	if err != nil {
		return Manifest{}, err
	}
	return ParseManifest(data)
}

// PeekManifest reads a manifest as the native part of java's launcher does: the first one whose
// name is in upper case, without indexing the archive.
func PeekManifest(path string) (Manifest, error) {
	data, err := peek(path, manifestName)
	if err != nil {
		return Manifest{}, err
	}
	return ParseManifest(data)
}

// VersionedName returns the file that stands for name in a multi-release JAR on a release of
// Java: the one under the highest META-INF/versions/N that is not above it, or else name.
func (j *Jar) VersionedName(name string, release int) string {
	if release < 9 || strings.HasPrefix(name, "META-INF/") {
		return name
	}
	j.listVersions.Do(func() { j.versions = j.findVersions() })
	for _, version := range j.versions {
		if version > release {
			continue
		}
		if versioned := versionsFolder + strconv.Itoa(version) + "/" + name; j.Has(versioned) {
			return versioned
		}
	}
	return name
}

const versionsFolder = "META-INF/versions/"

// findVersions returns the releases from 8 on that have files of their own, the newest first.
func (j *Jar) findVersions() (versions []int) {
	for i := range j.Len() {
		rest, versioned := bytes.CutPrefix(j.Member(i).Name(), []byte(versionsFolder))
		if !versioned {
			continue
		}
		folder, _, _ := bytes.Cut(rest, []byte("/"))
		if version, err := strconv.Atoi(string(folder)); err == nil && version >= 8 {
			versions = append(versions, version)
		}
	}
	slices.Sort(versions)
	slices.Reverse(versions)
	return slices.Compact(versions)
}
