package sys

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// hiddenPrefix is put before the name of a variable that Go's runtime must not see.
const hiddenPrefix = "GOJAVA_HIDDEN_"

func isGoVariable(entry string) bool {
	name, _, _ := strings.Cut(entry, "=")
	return slices.Contains([]string{"GODEBUG", "GOGC", "GOMAXPROCS", "GOMEMLIMIT", "GOTRACEBACK"}, name)
}

func isHidden(entry string) bool {
	rest, prefixed := strings.CutPrefix(entry, hiddenPrefix)
	return prefixed && isGoVariable(rest)
}

// HideGoVariables starts the program again, in the same process, if the environment has a variable
// that Go's runtime obeys. The new start finds it under another name. Nothing less undoes GODEBUG,
// most of whose settings are read once, before main.
func HideGoVariables() error {
	env := os.Environ()
	if !slices.ContainsFunc(env, isGoVariable) {
		if slices.ContainsFunc(env, isHidden) {
			// The kernel has named the process "exe". The name only serves ps and its kin.
			_ = os.WriteFile("/proc/self/comm", []byte(filepath.Base(os.Args[0])), 0)
		}
		return nil
	}
	for i, entry := range env {
		if isGoVariable(entry) {
			env[i] = hiddenPrefix + entry
		}
	}
	NewSignals().PrepareExec() // Go sees to the limit on open files.
	return syscall.Exec("/proc/self/exe", os.Args, env)
}

// Environ returns the environment as the user gave it, which is what the Java program and child
// processes must get.
func Environ() []string {
	env := os.Environ()
	for i, entry := range env {
		if isHidden(entry) {
			env[i] = entry[len(hiddenPrefix):]
		}
	}
	return env
}
