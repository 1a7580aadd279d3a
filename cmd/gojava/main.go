// Gojava runs Java programs as java does, on the class library of an installed JDK.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"gojava/internal/home"
	"gojava/internal/launch"
	"gojava/internal/sys"
	"gojava/internal/sys/c"
)

func main() {
	if err := sys.HideGoVariables(); err != nil {
		fmt.Fprintln(os.Stderr, "gojava: warning: cannot start again without Go's variables, such as GODEBUG:", err)
	}
	c.Exit(execute(os.Args, os.Stdout, os.Stderr))
}

// An exitStatus is the error of a command that has said all that there is to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// execute runs a whole command line and returns the exit status.
func execute(argv []string, stdout, stderr io.Writer) int {
	self := home.Running()
	root := newRootCommand(self)
	root.SetOut(stdout)
	root.SetErr(stderr)
	args := argv[1:]
	// Under the name java, or as a tool in a home, every word means what it means there.
	if self.Home != "" || filepath.Base(argv[0]) == "java" || len(args) == 0 || !isSubcommand(root, args[0]) {
		args = slices.Concat([]string{endOfCommands}, args)
	}
	root.SetArgs(args)
	return report(root, root.Execute())
}

// endOfCommands keeps cobra from taking a main class for a subcommand.
const endOfCommands = "--"

func isSubcommand(root *cobra.Command, word string) bool {
	return slices.Contains([]string{"completion", cobra.ShellCompRequestCmd, cobra.ShellCompNoDescRequestCmd}, word) ||
		slices.ContainsFunc(root.Commands(), func(cmd *cobra.Command) bool { return cmd.Name() == word })
}

// newRootCommand declares gojava's subcommands and its own long flags. A flag declared here is
// recognised among java's options with no further work.
func newRootCommand(self home.Program) *cobra.Command {
	root := &cobra.Command{
		Use:                "gojava",
		Short:              "Run a Java program on the installed JDK's class library",
		Args:               cobra.ArbitraryArgs,
		DisableFlagParsing: true, // pflag cannot read java's spellings.
		SilenceErrors:      true,
		SilenceUsage:       true,
		RunE:               func(cmd *cobra.Command, args []string) error { return runProgram(cmd, self, args[1:]) },
	}
	root.PersistentFlags().String(javaHomeSetting, "", "run on the JDK in `folder`")
	root.PersistentFlags().String(configFlag, "", "read settings from `file`")
	root.Flags().String(transformedFlag, "", "save the class files that agents have changed in `folder`")
	root.Flags().String(cpuProfileFlag, "", "write a pprof profile of the Java methods to `file`")
	root.Flags().String(vmProfileFlag, "", "write a pprof profile of gojava's own Go code to `file`")
	addWatchFlags(root.Flags())
	root.AddCommand(newWhichCommand(), newCheckCommand(), newHomeCommand(), newCacheCommand())
	return root
}

// report prints a command's error and returns the exit status.
func report(root *cobra.Command, err error) int {
	var status exitStatus
	var refusal *launch.Error
	switch {
	case err == nil:
		return 0
	case errors.As(err, &status):
		return int(status)
	case errors.As(err, &refusal):
		printOn(root, launch.Stdout, refusal.Stdout)
		printOn(root, launch.Stderr, refusal.Stderr)
		if refusal.Usage {
			printOn(root, launch.Stderr, usage(root))
		}
	default:
		root.PrintErrln("gojava:", err)
	}
	return 1
}

// printOn prints text on a stream. If that fails, there is nowhere left to say so.
func printOn(cmd *cobra.Command, stream launch.Stream, text string) {
	switch stream {
	case launch.Stdout:
		_, _ = io.WriteString(cmd.OutOrStdout(), text)
	case launch.Stderr:
		cmd.PrintErr(text)
	}
}
