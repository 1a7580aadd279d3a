package search

import (
	"bytes"
	"encoding/xml"
	"io"
	"slices"
	"strings"
)

// A Dependency is one that a POM declares. Its Version is empty if a parent POM has it.
type Dependency struct {
	Group    string `xml:"groupId"`
	Artifact string `xml:"artifactId"`
	Version  string `xml:"version"`
	Scope    string `xml:"scope"`
	Optional string `xml:"optional"`
}

// Dependencies returns what the POM in a JAR says that its code needs. It is for one goroutine at a time, and
// the caller must not change the result.
func (p *Place) Dependencies() []Dependency {
	if p.dependencies == nil {
		p.dependencies = append([]Dependency{}, p.readDependencies()...)
	}
	return p.dependencies
}

func (p *Place) readDependencies() []Dependency {
	own, ok := p.Coordinates()
	if !ok {
		return nil
	}
	var pom struct {
		Dependencies []Dependency `xml:"dependencies>dependency"`
		Properties   struct {
			All []struct {
				XMLName xml.Name
				Value   string `xml:",chardata"`
			} `xml:",any"`
		} `xml:"properties"`
	}
	file, _ := p.read("META-INF/maven/" + own.Group + "/" + own.Artifact + "/pom.xml")
	decoder := xml.NewDecoder(bytes.NewReader(bytes.ToValidUTF8(file.Data, nil))) // Coordinates are ASCII in any encoding.
	decoder.CharsetReader = func(_ string, in io.Reader) (io.Reader, error) { return in, nil }
	if decoder.Decode(&pom) != nil {
		return nil
	}
	pairs := []string{"${project.version}", own.Version, "${project.groupId}", own.Group}
	for _, property := range pom.Properties.All {
		pairs = append(pairs, "${"+property.XMLName.Local+"}", strings.TrimSpace(property.Value))
	}
	properties := strings.NewReplacer(pairs...)
	all := slices.DeleteFunc(pom.Dependencies, func(d Dependency) bool { return d.Scope == "test" })
	for i := range all {
		d := &all[i]
		d.Group, d.Version = properties.Replace(d.Group), properties.Replace(properties.Replace(d.Version))
		if strings.Contains(d.Version, "$") {
			d.Version = ""
		}
	}
	return all
}
