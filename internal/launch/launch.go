package launch

import "fmt"

// An Error is a refusal to start, worded as java words it. The exit status is 1.
type Error struct {
	Stdout, Stderr string // Whole lines. HotSpot reports some failures on standard output.
	Usage          bool   // Whether the usage text should follow.
}

func (e *Error) Error() string { return e.Stdout + e.Stderr }

const cannotCreate = "Error: Could not create the Java Virtual Machine.\n" +
	"Error: A fatal exception has occurred. Program will exit.\n"

// launcherError reports a command line that cannot be taken apart.
func launcherError(format string, args ...any) *Error {
	return &Error{Stderr: "Error: " + fmt.Sprintf(format, args...) + "\n"}
}

// optionError reports an option that the VM does not take.
func optionError(format string, args ...any) *Error {
	return &Error{Stderr: fmt.Sprintf(format, args...) + "\n" + cannotCreate}
}

// initError reports options that the VM cannot start with.
func initError(message string) *Error {
	return &Error{Stdout: "Error occurred during initialization of VM\n" + message + "\n"}
}
