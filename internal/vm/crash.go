package vm

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"gojava/internal/config"
	"gojava/internal/diagnostic"
	"gojava/internal/java"
	"gojava/internal/loader"
	"gojava/internal/sys"
)

const (
	crashStatus       = 134 // As after abort(3), which is how HotSpot ends.
	outOfMemoryStatus = 3
	crashFrames       = 20

	javaErrorFile = "hs_err_pid%p.log"
)

// Crashed reports a bug of ours: briefly on standard error, and with Go's trace in a file.
func (vm *VM) Crashed(t *java.Env, problem any) {
	summary := vm.summarize("gojava has crashed, which is a bug in gojava unless the program misused Unsafe or turned verification off.", problem, t)
	vm.reportCrash(summary, string(debug.Stack()), "")
	vm.halted <- crashStatus
	select {}
}

// abortFor answers a fault that another process has sent.
func (vm *VM) abortFor(sig sys.Signal) {
	name := sys.SignalName(sig)
	vm.reportCrash(vm.summarize("gojava: aborting, as "+name+" was sent to the process", name, nil), "", javaErrorFile)
	vm.abort()
}

// Exhausted does what the options ask for when the heap or the metaspace is full. As in HotSpot,
// only the first such error dumps the heap and runs commands, and the program stands still meanwhile.
func (vm *VM) Exhausted(t *java.Env, message string) {
	if message == loader.MetaspaceMessage && vm.observer != nil && !vm.ranOutOfMetaspace.Swap(true) {
		t.StopTheWorld(func() { vm.observer.MetaspaceFull(vm.StoppedHeap()) })
	}
	failure := &vm.config.Failure
	problem := "java.lang.OutOfMemoryError: " + message
	if !vm.wasExhausted.Load() {
		t.StopTheWorld(func() { // No other thread may find the flag set, and exit, before the dump is written.
			if !vm.wasExhausted.Swap(true) {
				vm.host.Commands.DumpOnOutOfMemory(t, problem)
			}
		})
	}
	runs := failure.OnOutOfMemory != "" && !vm.ranOutOfMemory.Swap(true)
	if !runs && !failure.CrashOnOutOfMemory && !failure.ExitOnOutOfMemory {
		return
	}
	t.StopTheWorld(func() {
		if runs {
			fmt.Fprintf(vm.output(), "#\n# %s\n", problem)
			vm.runCommands("OnOutOfMemoryError", failure.OnOutOfMemory, `"...`)
		}
		switch {
		case failure.CrashOnOutOfMemory:
			fmt.Fprintln(vm.output(), "Aborting due to", problem)
			vm.reportCrash(vm.summarize("gojava: aborting, as -XX:+CrashOnOutOfMemoryError asks", problem, t), "", javaErrorFile)
			vm.finish()
			vm.abort()
		case failure.ExitOnOutOfMemory:
			fmt.Fprintln(vm.output(), "Terminating due to", problem)
			vm.finish()
			vm.halted <- outOfMemoryStatus
			select {}
		}
	})
}

// abort ends the process as HotSpot does after a fatal error.
func (vm *VM) abort() {
	if !vm.config.Failure.NoCoreDump {
		vm.closeToTools()
		sys.Abort()
	}
	vm.halted <- 1
	select {}
}

// summarize describes a fatal error. The thread is nil if none caused it.
func (vm *VM) summarize(headline string, problem any, t *java.Env) string {
	var summary strings.Builder
	fmt.Fprintf(&summary, "%s\n  problem: %v\n  gojava:  %s\n  JDK:     %v\n", headline, problem, config.Version, vm.config.JDK)
	if t != nil {
		describeStack(&summary, t)
	}
	return summary.String()
}

func describeStack(report *strings.Builder, t *java.Env) {
	defer func() {
		if recover() != nil {
			report.WriteString("    (the rest cannot be read)\n")
		}
	}()
	fmt.Fprintf(report, "  thread:  %q\n", t.Name())
	n := 0
	for frame := range t.Frames() {
		n++
		if n > crashFrames {
			report.WriteString("    ...\n")
			break
		}
		fmt.Fprintf(report, "    at %v\n", frame)
	}
}

// reportCrash prints the summary, writes it with the details to -XX:ErrorFile or else to usualFile,
// and runs -XX:OnError. Of several threads that crash, only the first does so; the others never return.
func (vm *VM) reportCrash(summary, details, usualFile string) {
	if vm.crashed.Swap(true) {
		select {}
	}
	failure := &vm.config.Failure
	if failure.Quiet {
		return
	}
	report := fmt.Sprintf("%s  options: %s\n\n%s", summary, strings.Join(vm.config.VMOptions, " "), details)
	switch failure.ErrorStream {
	case config.Stdout:
		fmt.Print(report)
	case config.Stderr:
		fmt.Fprint(os.Stderr, report)
	default:
		fmt.Fprint(os.Stderr, summary)
		if name, err := writeErrorFile(diagnostic.WithPID(cmp.Or(failure.ErrorFile, usualFile)), report); err != nil {
			fmt.Fprintln(os.Stderr, "The report could not be saved:", err)
		} else {
			fmt.Fprintf(os.Stderr, "The report is saved as %s\n", name)
		}
	}
	if failure.OnError != "" {
		fmt.Fprintln(vm.output(), "#")
		vm.runCommands("OnError", failure.OnError, `" ...`)
	}
}

// writeErrorFile uses a temporary file if name is empty or cannot be created. It returns the file's name.
func writeErrorFile(name, report string) (string, error) {
	file, err := os.Create(name)
	if err != nil {
		file, err = os.CreateTemp("", "gojava-crash-*.txt")
	}
	if err != nil {
		return "", err
	}
	_, err = io.WriteString(file, report)
	return file.Name(), errors.Join(err, file.Close())
}

// runCommands runs the value of -XX:OnError or -XX:OnOutOfMemoryError, and says so in HotSpot's
// words, in which the two differ by their ending.
func (vm *VM) runCommands(flag, commands, ending string) {
	const shell = "/bin/sh"
	fmt.Fprintf(vm.output(), "# -XX:%s=\"%s\"\n", flag, commands)
	for command := range strings.SplitSeq(commands, ";") {
		command = diagnostic.WithPID(strings.TrimLeft(command, " "))
		if command == "" {
			continue
		}
		fmt.Fprintf(vm.output(), "#   Executing %s -c \"%s%s\n", shell, command, ending)
		attributes := &os.ProcAttr{Env: sys.Environ(), Files: []*os.File{os.Stdin, os.Stdout, os.Stderr}}
		child, err := os.StartProcess(shell, []string{"sh", "-c", command}, attributes)
		if err == nil {
			_, err = child.Wait()
		}
		if err != nil {
			fmt.Fprintf(os.Stderr, "gojava: warning: -XX:%s: %v\n", flag, err)
		}
	}
}
