package vm

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"gojava/internal/interp"
)

const (
	crashStatus = 134 // As after abort(3), which is how HotSpot ends.
	crashFrames = 20
)

// crash reports a bug of ours: briefly on standard error, and with Go's trace in a file.
func (vm *VM) crash(t *interp.Thread, problem any) {
	var report strings.Builder
	fmt.Fprintf(&report, "gojava has crashed, which is a bug in gojava unless the program misused Unsafe or turned verification off.\n"+
		"  problem: %v\n  gojava:  %s\n  JDK:     %v\n", problem, vm.config.Version, vm.config.JDK)
	describeStack(&report, t)
	fmt.Fprint(os.Stderr, report.String())

	if file, err := os.CreateTemp("", "gojava-crash-*.txt"); err == nil {
		_, err = fmt.Fprintf(file, "%s\n%s", report.String(), debug.Stack())
		if file.Close() == nil && err == nil {
			fmt.Fprintf(os.Stderr, "Please attach %s to a bug report.\n", file.Name())
		}
	}
	vm.halted <- crashStatus
	select {}
}

func describeStack(report *strings.Builder, t *interp.Thread) {
	defer func() {
		if recover() != nil {
			report.WriteString("    (the rest cannot be read)\n")
		}
	}()
	fmt.Fprintf(report, "  thread:  %q\n", t.Name())
	n := 0
	for frame := range t.Frames() {
		if n++; n > crashFrames {
			report.WriteString("    ...\n")
			break
		}
		fmt.Fprintf(report, "    at %v\n", frame)
	}
}
