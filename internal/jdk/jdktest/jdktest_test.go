package jdktest

import (
	"os/exec"
	"strings"
	"testing"
)

// TestAll also gives "make test" its list of JDKs.
func TestAll(t *testing.T) {
	for _, j := range All(t) {
		t.Log("testing on", j)
		out, err := exec.Command(j.Tool("javac"), "-version").CombinedOutput()
		if err != nil || !strings.Contains(string(out), "javac "+j.Version) {
			t.Errorf("javac -version: %s, %v; want %s", out, err, j.Version)
		}
	}
}
