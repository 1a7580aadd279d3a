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
	Ergonomic   Origin = "ergonomic"  // The VM chose it.
	Management  Origin = "management" // JMX or jcmd set it in the running VM.
	Attach      Origin = "attach"     // jinfo did.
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

// Table returns what -XX:+PrintFlagsFinal prints.
func Table(release jdk.Release, settings []Setting) string {
	var table strings.Builder
	table.WriteString("[Global flags]\n")
	for _, s := range settings {
		table.WriteString(s.Row(release))
	}
	return table.String()
}

// Changed returns what -XX:+PrintCommandLineFlags prints: a line of the options that differ from the defaults.
func Changed(settings []Setting) string {
	var line strings.Builder
	for _, s := range settings {
		if s.Origin != Default {
			line.WriteString(s.Option() + " ")
		}
	}
	return line.String() + "\n"
}

// IsWritable reports whether the flag can be set in a running VM. Of those that HotSpot lets be set, these are
// the ones about heap dumps that gojava honours, and the ones that only tune HotSpot's collectors.
func (f Flag) IsWritable() bool {
	changesOutput := strings.HasPrefix(f.Name, "Print") || strings.HasPrefix(f.Name, "Show") || strings.Contains(f.Name, "FullGC")
	return strings.HasSuffix(string(f.Kind), "manageable") && !changesOutput
}
