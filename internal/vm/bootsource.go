package vm

import (
	"cmp"
	"errors"
	"io/fs"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/classpath"
	"gojava/internal/config"
)

// A BootSource is where the bootstrap loader finds class files.
type BootSource struct {
	Image *classpath.Image // Nil on JDK 8.

	// front is searched before the image and back after it. On JDK 8, front is the whole boot path.
	front, back *classpath.Path
	patches     map[string]*classpath.Path // By module.
}

// NewBootSource returns the boot class path of a configuration.
func NewBootSource(c *config.Config) (*BootSource, error) {
	if !c.JDK.Modular() {
		return &BootSource{front: classpath.NewPath(c.BootClassPath())}, nil
	}
	image, err := classpath.OpenImage(c.JDK.Image())
	if err != nil {
		return nil, err
	}
	s := &BootSource{Image: image, patches: map[string]*classpath.Path{}, back: classpath.NewPath(c.BootAppend)}
	if len(c.BootPrepend) > 0 {
		s.front = classpath.NewPath(c.BootPrepend)
	}
	for _, patch := range c.Patches {
		s.patches[patch.Module] = classpath.NewPath(patch.Path)
	}
	return s, nil
}

// isPatched reports whether any of the library's classes may not be the JDK's own.
func isPatched(c *config.Config) bool { return len(c.BootPrepend)+len(c.BootPath)+len(c.Patches) > 0 }

// Append adds a JAR or folder at the end of the path.
func (s *BootSource) Append(path string) { cmp.Or(s.back, s.front).Append(path) }

// Find implements class.Source. A package that is in a module comes from nowhere else, unless it
// is put in front.
func (s *BootSource) Find(name, module string) ([]byte, string, error) {
	file := classfile.ToUTF8(name) + ".class"
	if strings.Contains(name, ".") {
		return nil, "", fs.ErrNotExist // No class has such a name, and ".." must not lead out of a folder.
	}
	for _, path := range [...]*classpath.Path{s.front, s.patches[module]} {
		if data, source, err := find(path, file); !errors.Is(err, fs.ErrNotExist) {
			return data, source, err
		}
	}
	if module == "" {
		return find(s.back, file)
	}
	data, err := s.Image.Read(module, file)
	return data, "jrt:/" + module, err
}

func find(path *classpath.Path, file string) ([]byte, string, error) {
	if path == nil {
		return nil, "", fs.ErrNotExist
	}
	data, entry, err := path.Find(file)
	if err != nil {
		return nil, "", err
	}
	return data, entry.String(), nil
}
