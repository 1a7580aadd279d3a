package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gojava/internal/config"
	"gojava/internal/explain/search"
	"gojava/internal/launch"
	"gojava/internal/output"
	"gojava/internal/trace"
)

// This file has what the commands share that look at the paths without running a program.

const jsonFlag = "json"

// The exit statuses of these commands, besides 0.
const (
	statusNo     exitStatus = 1
	statusBroken exitStatus = 2
)

const pathOptions = `It takes the options that say where classes come from, as a run does: -cp, -jar,
-Xbootclasspath/a: and /p:, -Djava.ext.dirs, --module-path, -m, --add-modules and the like, and @file.
An application is a JAR, a Spring Boot JAR or a WAR, packed or not. With a WAR, -cp names the container's JARs.`

// An inspection is the command line of such a command, with the paths opened.
type inspection struct {
	cmd      *cobra.Command
	operands []string
	settings settings
	config   config.Config
	path     *search.Path
	outputs  *output.Set
}

// inspecting completes a command. Whatever keeps it from running ends it with status 2.
func inspecting(cmd *cobra.Command, run func(*inspection) error) *cobra.Command {
	cmd.DisableFlagParsing = true // pflag cannot read java's spellings.
	cmd.DisableFlagsInUseLine = true
	cmd.Flags().Bool(jsonFlag, false, "print one JSON object instead of text")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		in, err := inspect(cmd, args)
		switch {
		case errors.Is(err, errHelp):
			return cmd.Help()
		case err == nil:
			err = run(in)
		}
		if _, isStatus := errors.AsType[exitStatus](err); isStatus || err == nil {
			return err
		}
		message := err.Error()
		if refusal, ok := errors.AsType[*launch.Error](err); ok { // Its other lines speak of a VM.
			message = strings.TrimPrefix(trace.FirstLine(strings.TrimPrefix(refusal.Error(), "Error occurred during initialization of VM\n")), "Error: ")
		}
		for line := range strings.SplitSeq("gojava "+cmd.Name()+": "+message, "\n") {
			cmd.PrintErrln(trace.Printable(line))
		}
		return statusBroken
	}
	return cmd
}

var errHelp = errors.New("help was asked for")

func inspect(cmd *cobra.Command, args []string) (*inspection, error) {
	line, operands, err := launch.SplitCommand(args, ownFlags(cmd))
	if err == nil {
		err = cmd.Flags().Parse(line.Own)
	}
	if err != nil {
		return nil, err
	}
	if line.Help != 0 {
		return nil, errHelp
	}
	in := &inspection{cmd: cmd, operands: operands}
	settings, err := loadSettings(cmd)
	in.settings = settings
	if err == nil {
		in.config, err = configure(cmd, settings, line)
	}
	if err == nil {
		in.outputs = newOutputs(args, settings, &in.config)
		in.path, err = search.New(&in.config)
	}
	return in, err
}

func (in *inspection) flag(name string) string { return in.cmd.Flag(name).Value.String() }

func (in *inspection) wantsJSON() bool { return in.flag(jsonFlag) == "true" }

func (in *inspection) printJSON(value any) error {
	encoder := json.NewEncoder(in.cmd.OutOrStdout())
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// completeClass offers the packages and classes on the paths that the words so far name.
func completeClass(cmd *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	in, err := inspect(cmd, args)
	if err != nil || strings.HasPrefix(prefix, "-") { // An error here is an option that awaits a path.
		return nil, cobra.ShellCompDirectiveDefault
	}
	if in.deploy(strings.Join(in.operands, ""), "") != nil {
		return nil, cobra.ShellCompDirectiveDefault
	}
	found := map[string]bool{}
	directive := cobra.ShellCompDirectiveNoFileComp
	for _, place := range in.path.Places {
		if place.InJDK && !strings.Contains(prefix, ".") {
			continue
		}
		for file := range place.Files() {
			class, ok := search.ClassOf(file)
			if rest, matches := strings.CutPrefix(class, prefix); ok && matches && !strings.Contains(rest, "$") && class == trace.Printable(class) {
				if dot := strings.IndexByte(rest, '.'); dot >= 0 {
					class = prefix + rest[:dot+1]
					directive |= cobra.ShellCompDirectiveNoSpace
				}
				found[class] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(found)), directive
}

func usageError(cmd *cobra.Command, format string, args ...any) error {
	return fmt.Errorf("%s; see gojava %s --help", fmt.Sprintf(format, args...), cmd.Name())
}
