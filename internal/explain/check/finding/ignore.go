package finding

import (
	"fmt"
	"path"
	"strings"
)

// A Pattern names what to ignore: a package or class with all that is in it, or a JAR or folder.
type Pattern struct {
	name string // Of a package or class.
	file string // For [path.Match], with the end of a source.
}

// ParsePattern reads a name such as org.acme or org.acme.*, or else a file such as lib/acme-*.jar.
func ParsePattern(text string) (Pattern, error) {
	if strings.Contains(text, "/") || strings.HasSuffix(text, ".jar") || strings.HasSuffix(text, ".war") || strings.HasSuffix(text, ".zip") {
		if _, err := path.Match(text, ""); err != nil {
			return Pattern{}, fmt.Errorf("%q: %w", text, err)
		}
		return Pattern{file: path.Clean(text)}, nil
	}
	name := strings.TrimSuffix(text, ".*")
	if name == "" || strings.ContainsAny(name, "*?- :") || strings.HasSuffix(name, ".") {
		return Pattern{}, fmt.Errorf("%q is neither a package, as org.acme is, nor a JAR or folder, as acme-*.jar and out/ are", text)
	}
	return Pattern{name: name}, nil
}

func (p Pattern) coversClass(name string) bool {
	rest, ok := strings.CutPrefix(name, p.name)
	return p.name != "" && ok && (rest == "" || rest[0] == '.' || rest[0] == '$')
}

func (p Pattern) coversSource(source string) bool {
	for rest, more := path.Clean(source), source != "" && p.file != ""; more; _, rest, more = strings.Cut(rest, "/") {
		if ok, _ := path.Match(p.file, rest); ok { // ParsePattern has checked the syntax.
			return true
		}
	}
	return false
}

// Ignore takes out the findings and warnings whose subject, user or source one of some patterns covers.
func (r *Result) Ignore(patterns []Pattern) {
	r.ignored = Baseline{}
	covered := func(f *Finding, user string) bool {
		for _, p := range patterns {
			if p.coversClass(user) || p.coversSource(f.Source) || p.coversSource(f.Sources[user]) || p.coversSubject(f) {
				r.ignored[f.entryFor(user)] = true
				return true
			}
		}
		return false
	}
	r.Ignored = takeOut(&r.Findings, covered) + takeOut(&r.Warnings, covered)
	takeOut(&r.Optional, covered)
}

// coversSubject reports whether the pattern names the class, package or dead entry that a finding is about.
func (p Pattern) coversSubject(f *Finding) bool {
	if f.Kind == DeadEntry {
		return p.coversSource(f.Subject)
	}
	return p.coversClass(f.Subject)
}
