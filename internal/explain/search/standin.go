package search

import (
	"io/fs"
	"iter"
	"strings"
	"sync"

	"gojava/internal/classfile"
	"gojava/internal/classfile/writer"
)

// StandInName is the name of the place that [Path.AssumeContainer] adds.
const StandInName = "the container"

// AssumeContainer gives a web application without a container an empty class for each of a container's.
// Its servlets then load, so that what else they need can be checked.
func (p *Path) AssumeContainer() {
	if app := p.Application; app != nil && app.IsWeb() && !app.HasContainer {
		entry := standIns{sync.OnceValue(func() map[string]bool { return p.superclasses(app.Places) })}
		p.Places = append(p.Places, &Place{Name: StandInName, Real: StandInName, Loader: ContainerLoader, Provided: true, entry: entry})
		p.indexed = nil
	}
}

// superclasses returns the container's classes that those of some places extend.
func (p *Path) superclasses(places []*Place) map[string]bool {
	extended := map[string]bool{}
	for _, place := range places {
		for _, file := range p.Classes(place) {
			if IsContainerClass(file.Super) {
				extended[strings.Clone(file.Super)] = true
			}
		}
	}
	return extended
}

// Classes lists the class files of a place that parse, by their internal names. It passes over any of more
// than 1 MiB, which are very rare, so that a small JAR cannot make it slow.
func (p *Path) Classes(place *Place) iter.Seq2[string, *classfile.File] {
	return func(yield func(string, *classfile.File) bool) {
		for file := range place.Files() {
			if !IsClassFile(file) {
				continue
			}
			name := strings.TrimSuffix(file, ".class")
			if parsed := p.ClassIn(place, name); parsed != nil && !yield(name, parsed) {
				return
			}
		}
	}
}

// ClassIn returns one of [Path.Classes], or nil.
func (p *Path) ClassIn(place *Place, name string) *classfile.File {
	if size, _ := place.PackedSize(name + ".class"); size > 1<<20 {
		return nil
	}
	c, _ := place.read(name + ".class")
	parsed, err := classfile.Parse(c.Data, classfile.Options{Release: p.JDK.Release, Preview: true, Trusted: true})
	if err != nil {
		return nil
	}
	return parsed
}

// standIns is an entry that makes up the classes of a container. Each is an interface, unless it is
// an exception or something extends it.
type standIns struct{ extended func() map[string]bool }

func (standIns) String() string { return StandInName }

func (standIns) Names() iter.Seq[string] { return func(func(string) bool) {} }

func (s standIns) Read(file string) ([]byte, error) {
	name, ok := strings.CutSuffix(file, ".class")
	if !ok || !IsContainerClass(name) {
		return nil, fs.ErrNotExist
	}
	c := writer.New(name, classfile.ObjectClass)
	if strings.HasSuffix(name, "Exception") {
		c.Super = "java/lang/Exception"
	} else if !s.extended()[name] {
		c.Flags = classfile.Public | classfile.Interface | classfile.Abstract
	}
	return c.Bytes()
}
