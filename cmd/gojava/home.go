package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"gojava/internal/home"
	"gojava/internal/jdk"
	"gojava/internal/launch"
)

func newHomeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "home [folder]",
		Short: "Make a JAVA_HOME whose programs all run on gojava, and print its path",
		Long: "Makes a folder that is shaped like the JDK in use, and prints its path. There java, javac, jar and\n" +
			"the other tools run on gojava, and so does each VM that a program starts from java.home.\n\n" +
			"The folder is in the user's cache, unless a new or empty one is named. Running the command again\n" +
			"brings it up to date with gojava and the JDK, and replaces nothing that gojava did not make.",
		Example: `  export JAVA_HOME=$(gojava home)
  gojava home --java-home /usr/lib/jvm/java-21-openjdk-amd64 ~/.jdks/gojava-21`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE:              makeHome,
	}
}

func makeHome(cmd *cobra.Command, args []string) error {
	folder := ""
	if len(args) > 0 {
		folder = args[0]
	}
	if len(args) > 0 && folder == "" {
		return errors.New("the name of the folder is empty")
	}
	settings, err := loadSettings(cmd)
	if err != nil {
		return err
	}
	j, err := settings.findJDK()
	if err != nil {
		return err
	}
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	made, err := home.Make(folder, j, executable)
	if err != nil {
		return err
	}
	for _, name := range made.Kept {
		cmd.PrintErrf("gojava: warning: kept %s, which gojava did not make\n", filepath.Join(made.Folder, name))
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), made.Folder)
	return err
}

// findJDK returns the JDK to run on. A program in a home keeps to it, unless --java-home is given.
func (s settings) findJDK() (jdk.JDK, error) {
	search := s.search()
	if s.ownHome != "" {
		search.Home = s.ownHome
	}
	j, err := search.Find()
	if err != nil {
		return j, explainStaleHome(search.Chosen(), err)
	}
	return j, nil
}

// explainStaleHome words the failure to use a folder as a JDK, if it is a home whose JDK has gone.
func explainStaleHome(folder string, failure error) error {
	if folder == "" {
		return failure
	}
	base, err := home.JDKOf(folder)
	if err != nil || base == "" {
		return errors.Join(failure, err)
	}
	return fmt.Errorf("%s was made from the JDK in %s, which has moved or changed.\n"+
		"Make it again with: gojava home --java-home <JDK> %[1]q", folder, base)
}

// splitToolLine takes apart the command line of a tool in a home, such as javac.
func splitToolLine(cmd *cobra.Command, tool home.Program, args []string) (*launch.Line, error) {
	j, err := jdk.Open(tool.Home)
	if err != nil {
		return nil, explainStaleHome(tool.Home, err)
	}
	launcher, ok := j.Release.Launcher(tool.Name)
	if !ok {
		return nil, fmt.Errorf("%s is none of the JDK's tools", tool.Name)
	}
	if launcher.CopiesRuntime {
		base, err := home.JDKOf(tool.Home)
		if err != nil {
			return nil, err
		}
		launcher.Options = append(launcher.Options, "-Djava.home="+base)
	}
	line, err := launch.SplitTool(launcher, tool.Parent, args, ownFlags(cmd))
	if err != nil {
		return nil, err
	}
	return line, cmd.Flags().Parse(line.Own)
}
