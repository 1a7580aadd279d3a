package flags

import (
	"fmt"
	"strings"

	"gojava/internal/jdk"
)

// A Setting is a flag with its value in one run.
type Setting struct {
	Flag
	Value  string
	Origin Origin
}

// An Origin says what gave a flag its value, in the words of -XX:+PrintFlagsFinal.
type Origin string

// The origins.
const (
	Default     Origin = "default"
	CommandLine Origin = "command line"
	Ergonomic   Origin = "ergonomic" // The VM chose it.
)

// Settings returns the flags that a run shows, which are all but the locked ones. What the VM
// actually does goes before what was given, and that before HotSpot's default.
func Settings(release jdk.Release, given, actual Values) (settings []Setting) {
	for f := range All(release) {
		if _, key := f.Lock(); !f.isListed() || key != "" && !given.On(key) {
			continue
		}
		s := Setting{f, f.Default, Default}
		if value, ok := given[f.Name]; ok {
			s.Value, s.Origin = value, CommandLine
		}
		if value, ok := actual[f.Name]; ok && value != s.Value {
			s.Value, s.Origin = value, Ergonomic
		}
		settings = append(settings, s)
	}
	return settings
}

// Row returns the setting's lines in a release's -XX:+PrintFlagsFinal.
func (s Setting) Row(release jdk.Release) string {
	var row strings.Builder
	kind := "{" + s.Kind + "}"
	for i, value := range strings.Split(s.Value, "\n") {
		sign := "="
		switch {
		case i > 0:
			sign = "+="
		case !release.ShowsFlagOrigins() && s.Origin != Default:
			sign = ":="
		}
		if !release.ShowsFlagOrigins() {
			fmt.Fprintf(&row, "%9s %-40s %2s %-35s %s\n", s.Type, s.Name, sign, value, kind)
		} else {
			fmt.Fprintf(&row, "%9s %-39s %2s %-30s %20s {%s}\n", s.Type, s.Name, sign, value, kind, s.Origin)
		}
	}
	return row.String()
}

// Option returns the option that gives the flag its value.
func (s Setting) Option() string {
	switch {
	case s.Type != Bool:
		return "-XX:" + s.Name + "=" + strings.ReplaceAll(s.Value, "\n", " -XX:"+s.Name+"=")
	case s.Value == "true":
		return "-XX:+" + s.Name
	}
	return "-XX:-" + s.Name
}
