package vm

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"

	"gojava/internal/sys/accounts"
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
func workingFolder() (string, error) {
	folder, err := unix.Getwd()
	if err != nil {
		return "", fmt.Errorf("Could not determine current working directory: %w", err)
	}
	return folder, nil
}

// currentUser returns the user's name and home, or "?" as java does for a user with no entry.
func currentUser() (name, home string) {
	if user, _ := accounts.Users.ByID(os.Getuid()); user.Name != "" {
		return user.Name, user.Home
	}
	return "?", "?"
}
