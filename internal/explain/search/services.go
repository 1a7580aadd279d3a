package search

import (
	"slices"
	"strings"

	"gojava/internal/classfile"
)

// ServicesFolder holds the files that list the providers of each service.
const ServicesFolder = "META-INF/services/"

// A ServiceFile is a provider-configuration file, as ServiceLoader reads it.
type ServiceFile struct {
	Service   string
	Providers []Provider
}

// A Provider is a class that a service file or a module's descriptor lists.
type Provider struct {
	Class string // As it is written, which may be no name at all.
	Place *Place
	Line  int // Zero in a descriptor.
}

// IsLegal reports whether ServiceLoader takes the line for the name of a class.
func (p Provider) IsLegal() bool {
	// It lets keywords pass, and digits after a dot, so the whole is tried as one word.
	return p.Class != "" && isIdentifierStart([]rune(p.Class)[0]) && IsIdentifier(strings.ReplaceAll(p.Class, ".", "_")+"_0")
}

// ServiceFiles returns the place's, in the order of their names.
func (p *Place) ServiceFiles() (files []ServiceFile) {
	for file := range p.Files() {
		if service, ok := strings.CutPrefix(file, ServicesFolder); ok && isQualifiedName(service) {
			c, _ := p.read(file)
			files = append(files, ServiceFile{service, providersIn(c)})
		}
	}
	slices.SortFunc(files, func(a, b ServiceFile) int { return strings.Compare(a.Service, b.Service) })
	return files
}

func providersIn(file Copy) (providers []Provider) {
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(file.Data))
	for i, line := range strings.Split(text, "\n") {
		name, _, _ := strings.Cut(line, "#")
		name = strings.TrimFunc(name, func(r rune) bool { return r <= ' ' })
		if name != "" {
			providers = append(providers, Provider{name, file.Place, i + 1})
		}
	}
	return providers
}

// IsExplicitModule reports whether the place is a module with a descriptor, whose service files do not count.
func (p *Place) IsExplicitModule() bool { return p.Module != nil && !p.Module.Automatic }

// Providers returns those outside the JDK that ServiceLoader finds for a service, given by its binary name.
func (p *Path) Providers(service string) (providers []Provider) {
	if p.Modules != nil {
		for _, m := range p.Modules.found {
			if !m.Resolved || m.Automatic || m.Place == nil {
				continue
			}
			for _, provision := range m.Provides {
				if provision.Service != internal(service) {
					continue
				}
				for _, class := range provision.With {
					providers = append(providers, Provider{Class: classfile.BinaryName(class), Place: m.Place})
				}
			}
		}
	}
	for _, c := range p.Copies(ServicesFolder + service) {
		if !c.Place.InJDK && !c.Place.IsExplicitModule() {
			providers = append(providers, providersIn(c)...)
		}
	}
	return providers
}
