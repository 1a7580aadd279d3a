package test

import (
	"testing"

	"gojava/internal/classfile"
	"gojava/internal/jdk/jdktest"
)

func TestRefusedRunChangesNoFile(t *testing.T) {
	s := newShell(t, jdktest.All(t)[0])
	files := map[string]string{
		"app":         archive(t, nil, mainClass(t, "Main", classfile.ObjectClass, "return")),
		"args":        "-cp app",
		"config.toml": "version = 1",
		"earlier":     "an earlier output",
	}
	for name, content := range files {
		s.write(name, content)
	}
	options := []string{"--trace-file", "--report", "--cpuprofile", "--vmprofile"}
	for i, option := range options {
		other := options[(i+1)%len(options)]
		for name, want := range map[string]string{"app": "an input", "args": "an input", "config.toml": "an input", "earlier": "both name", "absent/file": "no such file"} {
			got := s.gojava("--config", "config.toml", other, "earlier", option, name, "@args", "Main")
			s.contains(s.exits(got, 1).stderr, option, want)
		}
	}
	for name, want := range files {
		if got := s.read(name); got != want {
			t.Errorf("%s now holds %.100q", name, got)
		}
	}
}
