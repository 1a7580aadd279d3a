package instrument

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"gojava/internal/classpath"
	"gojava/internal/config"
)

// An Entry is the attribute of a manifest that names an agent's class, for one way of starting it.
type Entry string

// The ways to start an agent.
const (
	AtStartUp   Entry = "Premain-Class"
	ByAttaching Entry = "Agent-Class"
	byLauncher  Entry = "Launcher-Agent-Class"
)

// ErrBadJar is wrapped by the error for a JAR that cannot be read, or that names no agent.
var ErrBadJar = errors.New("not an agent's JAR")

// A Manifest is an agent as its JAR describes it.
type Manifest struct {
	config.Agent
	BootPath []string // Boot-Class-Path
	Expected bool     // The user has allowed agents to attach, so no warning is due.

	entry                               Entry
	class                               string
	redefines, retransforms, setsPrefix bool
}

// A badJar has java's words for it.
type badJar struct{ message string }

func (e badJar) Error() string { return e.message }
func (e badJar) Unwrap() error { return ErrBadJar }

// ReadManifest reads the manifest of an agent.
func ReadManifest(agent config.Agent, entry Entry) (*Manifest, error) {
	attributes, err := classpath.PeekManifest(agent.Jar)
	if err != nil {
		return nil, badJar{fmt.Sprintf("Error opening zip file or JAR manifest missing : %s\ngojava: %v", agent.Jar, err)}
	}
	get := func(name string) string { return strings.TrimSpace(attributes.Get(name)) }
	can := func(name string) bool { return strings.EqualFold(get(name), "true") }
	m := &Manifest{
		Agent: agent, entry: entry, class: get(string(entry)),
		redefines: can("Can-Redefine-Classes"), retransforms: can("Can-Retransform-Classes"), setsPrefix: can("Can-Set-Native-Method-Prefix"),
	}
	if m.class == "" {
		return nil, badJar{fmt.Sprintf("Failed to find %s manifest attribute in %s", entry, agent.Jar)}
	}
	m.BootPath, err = bootPath(agent.Jar, get("Boot-Class-Path"))
	return m, err
}

// bootPath resolves the elements of Boot-Class-Path. Each is the path of a URI, relative to the folder
// that the JAR really is in. One that is malformed is left out, as the specification says.
func bootPath(jar, attribute string) (paths []string, err error) {
	if jar, err = filepath.EvalSymlinks(jar); err == nil {
		jar, err = filepath.Abs(jar)
	}
	for element := range strings.FieldsSeq(attribute) {
		element, _, _ = strings.Cut(element, "?")
		path, malformed := url.PathUnescape(element)
		if malformed != nil {
			continue
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(jar), path)
		}
		paths = append(paths, path)
	}
	return paths, err
}
