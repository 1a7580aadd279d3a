// Package vm assembles the machine, boots the class library and runs a program.
package vm

import (
	"fmt"
	"os"
)

// Run runs the program that config describes and returns its exit status.
func Run(config Config) int {
	fmt.Fprintf(os.Stderr, "gojava: cannot run %s: this build has no execution engine\n", config.Main)
	return 1
}
