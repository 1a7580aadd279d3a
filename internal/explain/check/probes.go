package check

import (
	"slices"
	"strings"
	"sync"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/explain/check/finding"
	"gojava/internal/explain/check/guard"
	"gojava/internal/explain/survey"
	"gojava/internal/trace"
)

// This file weighs the classes that the libraries of an application miss. A framework keeps the outcome of
// a presence test in an enum, a setting or the choice of a strategy, where package guard loses it. But
// the test still shows that the framework expects the other library to be absent.

// probes are the absent classes that each source has the name of in a string.
type probes struct {
	mu       sync.Mutex
	bySource map[string][]string // Binary names.
}

func (e examiner) noteProbes(c *class.Class) {
	for i := range classfile.Index(c.File.Pool.Len()) {
		text := c.File.Pool.String(i)
		if !strings.Contains(text, ".") || strings.Contains(text, "/") || !guard.IsClassName(text) {
			continue
		}
		if name := classfile.ToUTF8(text); len(e.PlacesOf(slashed(name))) == 0 {
			e.probes.add(c.Source, strings.Clone(name))
		}
	}
}

func (p *probes) add(source, name string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bySource == nil {
		p.bySource = map[string][]string{}
	}
	p.bySource[source] = append(p.bySource[source], name)
}

// doubtProbed makes warnings of the missing classes whose library the user's JAR tests for. What the
// application's own code calls directly remains a finding.
func (c *checker) doubtProbed(all []*record, own map[string]bool) {
	if len(c.probes.bySource) == 0 {
		return
	}
	present := map[string]bool{} // The libraries.
	for _, name := range c.Names {
		present[survey.LibraryOf(classfile.BinaryName(name))] = true
	}
	isOwn := func(site trace.Site) bool { return own[c.SourceOf(slashed(site.Class))] }
	for _, f := range all {
		if f.Doubt != finding.Certain || f.Kind != finding.MissingClass || own[f.Source] || len(f.Chains) == 0 {
			continue
		}
		library := survey.LibraryOf(f.Subject)
		probed := slices.ContainsFunc(c.probes.bySource[f.Source], func(name string) bool {
			return classfile.PackageOfBinary(name) == classfile.PackageOfBinary(f.Subject) || !present[library] && survey.LibraryOf(name) == library
		})
		for _, chain := range f.Chains {
			probed = probed && len(chain) >= 2 && !slices.ContainsFunc(chain[len(chain)-2:], isOwn)
		}
		if probed {
			f.Doubt = finding.Probed
		}
	}
}
