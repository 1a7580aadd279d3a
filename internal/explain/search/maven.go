package search

import (
	"path"
	"strings"
)

// Coordinates name one version of a Maven artifact.
type Coordinates struct{ Group, Artifact, Version string }

func (c Coordinates) String() string { return c.Group + ":" + c.Artifact + ":" + c.Version }

// Artifacts returns the coordinates in each pom.properties of the place. A merged JAR has several.
// It is for one goroutine at a time.
func (p *Place) Artifacts() []Coordinates {
	if p.artifacts != nil || p.Dead != "" || p.InJDK || p.IsFolder() {
		return p.artifacts
	}
	p.artifacts = []Coordinates{}
	for file := range p.Files() {
		if !strings.HasPrefix(file, "META-INF/maven/") || path.Base(file) != "pom.properties" {
			continue
		}
		pom, _ := p.read(file)
		values := Properties(pom.Data)
		if c := (Coordinates{values["groupId"], values["artifactId"], values["version"]}); c.Group != "" && c.Artifact != "" && c.Version != "" {
			p.artifacts = append(p.artifacts, c)
		}
	}
	return p.artifacts
}

// Coordinates returns the artifact that the place is. Of several, that is the one that its file is named after.
func (p *Place) Coordinates() (own Coordinates, ok bool) {
	all := p.Artifacts()
	if len(all) == 1 {
		return all[0], true
	}
	for _, c := range all {
		if strings.HasPrefix(path.Base(p.Real), c.Artifact) && len(c.Artifact) > len(own.Artifact) {
			own = c
		}
	}
	return own, own.Artifact != ""
}

// Properties reads a .properties file whose keys and values need no escapes, as names of classes do not.
func Properties(data []byte) map[string]string {
	values, pending := map[string]string{}, ""
	for line := range strings.Lines(strings.TrimPrefix(string(data), byteOrderMark)) {
		line = strings.TrimSpace(line)
		if pending == "" && (line == "" || line[0] == '#' || line[0] == '!') {
			continue
		}
		if start, continues := strings.CutSuffix(line, `\`); continues {
			pending += start
			continue
		}
		line, pending = pending+line, ""
		if end := strings.IndexAny(line, "=: \t"); end >= 0 {
			values[line[:end]] = strings.TrimLeft(line[end:], "=: \t")
		}
	}
	if key, value, ok := strings.Cut(pending, "="); ok { // The last line ended in a backslash.
		values[strings.TrimSpace(key)] = strings.TrimSpace(value)
	}
	return values
}

const byteOrderMark = "\uFEFF"
