package interp

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// One call in the loop makes Go keep pc and fp in memory, and halves the interpreter's speed.
func TestLoopIsALeaf(t *testing.T) {
	for _, arch := range []string{"amd64", "arm64"} {
		build := exec.CommandContext(t.Context(), "go", "build", "-gcflags=-S", ".")
		build.Env = append(os.Environ(), "GOARCH="+arch, "CGO_ENABLED=0")
		listing, err := build.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%.2000s", err, listing)
		}
		_, body, found := strings.Cut(string(listing), "interp.(*Interpreter).loop STEXT")
		if !found {
			t.Fatalf("%s: the listing has no loop", arch)
		}
		body, _, _ = strings.Cut(body, " STEXT")
		for line := range strings.Lines(body) {
			if strings.Contains(line, "\tCALL\t") && !strings.Contains(line, "runtime.panic") { // Those never return.
				t.Errorf("%s: %s", arch, strings.TrimSpace(line))
			}
		}
	}
}
