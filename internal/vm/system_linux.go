package vm

import (
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

func systemVersion() string {
	var name unix.Utsname
	if unix.Uname(&name) != nil {
		return "unknown"
	}
	return unix.ByteSliceToString(name.Release[:])
}

func isTerminal(fd int) bool {
	_, err := unix.IoctlGetTermios(fd, unix.TCGETS)
	return err == nil
}

// workingFolder is the real path, where os.Getwd would prefer $PWD with its links.
func workingFolder() string {
	folder, _ := unix.Getwd()
	return folder
}

// currentUser returns the user's name and home, or "?" as java does for a user with no entry.
// Package os/user would bring in cgo.
func currentUser() (name, home string) {
	entries, _ := os.ReadFile("/etc/passwd")
	id := strconv.Itoa(os.Getuid())
	for line := range strings.Lines(string(entries)) {
		if fields := strings.Split(line, ":"); len(fields) > 5 && fields[2] == id {
			return fields[0], fields[5]
		}
	}
	return "?", "?"
}
