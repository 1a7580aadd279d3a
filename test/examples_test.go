package test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gojava/internal/jdk/jdktest"
)

// TestHiddenJarExample holds the manual to what the example prints.
func TestHiddenJarExample(t *testing.T) {
	t.Parallel()
	s := newShell(t, jdktest.Release(t, 17))
	script, err := filepath.Abs("../examples/hidden-jar/run")
	s.must(err)
	var manual []byte
	for _, page := range []string{"explain.md", "check.md"} {
		text, err := os.ReadFile("../docs/" + page)
		s.must(err)
		manual = append(manual, text...)
	}
	readme, err := os.ReadFile("../README.md")
	s.must(err)
	output := s.exits(s.run(script, s.link("gojava")), 0).stdout
	for command := range strings.SplitSeq(strings.TrimSpace(strings.TrimPrefix(output, "$ ")), "\n\n$ ") {
		if !strings.Contains(string(manual), "\n$ "+command+"\n") {
			t.Errorf("the docs do not show:\n$ %s", command)
		}
	}
	explained, _, _ := strings.Cut(output, "(exit status")
	s.contains(string(readme), explained)
	s.contains(output, "NoSuchMethodError", "prices-1.0.jar comes first and hides it", "differs", "missing method")
}
