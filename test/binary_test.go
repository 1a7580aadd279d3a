package test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"testing"

	"gojava/internal/thread"
)

// binaryFolder is where gojava is built.
var binaryFolder string

func TestMain(m *testing.M) {
	var err error
	if binaryFolder, err = os.MkdirTemp("", "gojava-test-"); err == nil {
		err = os.Chmod(binaryFolder, 0o755) // Some tests run it as another user.
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(binaryFolder)
	m.Run()
}

// gojavaBinary builds gojava, with the race detector if the tests have it, and returns its path.
var gojavaBinary = sync.OnceValues(func() (string, error) {
	// The go command caches a result until a folder that the test has read changes.
	for _, sources := range []string{"../cmd", "../internal"} {
		if err := filepath.WalkDir(sources, func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
			return "", err
		}
	}
	path := filepath.Join(binaryFolder, "gojava")
	if messages, err := exec.Command("go", "build", "-race="+strconv.FormatBool(thread.Race), "-o", path, "../cmd/gojava").CombinedOutput(); err != nil {
		return "", fmt.Errorf("building gojava: %w\n%s", err, messages)
	}
	return path, nil
})
