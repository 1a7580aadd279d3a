package test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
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
	build := exec.Command("go", "build", "-race="+strconv.FormatBool(thread.Race), "-o", path, "../cmd/gojava")
	emulated := os.Getenv("GOJAVA_TEST_ARM64") != ""
	if emulated {
		build.Env = append(os.Environ(), "GOARCH=arm64")
	}
	if emulated && !emulatesC() {
		build.Env = append(build.Env, "GOFLAGS=-tags=static")
	}
	if messages, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building gojava: %w\n%s", err, messages)
	}
	if emulated {
		return underQEMU(path)
	}
	return path, nil
})

// emulatesC reports whether the arm64 build is to run native code, which takes a C compiler and library for it.
func emulatesC() bool { return os.Getenv("GOJAVA_TEST_ARM64") == "native" }

// underQEMU returns the path of a script that runs an arm64 program.
func underQEMU(program string) (string, error) {
	qemu, err := exec.LookPath("qemu-aarch64")
	if err != nil {
		return "", fmt.Errorf("%w; Debian has it in qemu-user", err)
	}
	script := fmt.Sprintf("#!/bin/sh\nexec '%s' -0 \"$0\" '%s' \"$@\"\n", qemu, program)
	syscall.ForkLock.RLock() // A child that inherited the open file would keep it from being run.
	defer syscall.ForkLock.RUnlock()
	return program + ".sh", os.WriteFile(program+".sh", []byte(script), 0o755)
}
