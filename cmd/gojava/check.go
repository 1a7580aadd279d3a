package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"gojava/internal/explain/advice"
	"gojava/internal/explain/check"
	"gojava/internal/output"
	"gojava/internal/trace"
)

const (
	mainFlag          = "main"
	baselineFlag      = "baseline"
	writeBaselineFlag = "write-baseline"
)

func newCheckCommand() *cobra.Command {
	cmd := inspecting(&cobra.Command{
		Use:   "check [options] [application]",
		Short: "Find what would fail to load or link, without running anything",
		Long: "Loads, verifies and resolves every class on the paths with the VM's own loader, and reports\n" +
			"missing classes and members, illegal access, incompatible changes, unimplemented methods,\n" +
			"verify errors, classes too new, differing duplicates and dead entries.\n\n" +
			pathOptions + "\n\nThe exit status is 0 without findings, 1 with some, and 2 if it could not check.",
		Example: `  gojava check -cp 'out:lib/*'
  gojava check -cp 'out:lib/*' --main com.acme.App
  gojava check -cp '/opt/tomcat/lib/*' shop.war
  gojava check -p mods -m com.acme.app
  gojava check -jar app.jar --write-baseline linkage.json
  gojava check -jar app.jar --baseline linkage.json`,
		ValidArgsFunction: func(cmd *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
			if n := len(args); n > 0 && args[n-1] == "--"+mainFlag {
				return completeClass(cmd, args[:n-1], prefix)
			}
			return nil, cobra.ShellCompDirectiveDefault
		},
	}, runCheck)
	cmd.Flags().String(mainFlag, "", "check only what the main method of `class` can reach; -jar implies it")
	cmd.Flags().String(baselineFlag, "", "leave out the findings that `file` accepts")
	cmd.Flags().String(writeBaselineFlag, "", "accept all present findings, by writing them to `file`")
	return cmd
}

func runCheck(in *inspection) error {
	if len(in.operands) > 1 {
		return usageError(in.cmd, "it takes one application, and got %d; put -cp before a path, join JARs with colons, and quote a wildcard, as in -cp 'lib/*'", len(in.operands))
	}
	if err := in.deploy(strings.Join(in.operands, ""), className(in.flag(mainFlag))); err != nil {
		return err
	}
	in.path.AssumeContainer()
	var baseline check.Baseline
	if file := in.flag(baselineFlag); file != "" {
		var err error
		if baseline, err = readBaseline(file); err != nil {
			return err
		}
	}
	newBaseline, err := in.claimBaseline()
	if err != nil {
		return err
	}
	result, err := in.check()
	if err != nil {
		return err
	}
	if newBaseline != nil {
		baseline = result.Baseline()
		if err := writeBaseline(newBaseline, baseline); err != nil {
			return err
		}
	}
	result.Accept(baseline)
	if in.wantsJSON() {
		err = in.printJSON(result)
	} else {
		out := bufio.NewWriter(in.cmd.OutOrStdout())
		result.Print(out, trace.StyleOf(in.cmd.OutOrStdout()))
		err = out.Flush()
	}
	if err == nil && len(result.Findings) > 0 {
		return statusNo
	}
	return err
}

func (in *inspection) check() (*check.Result, error) {
	stderr := in.cmd.ErrOrStderr()
	options := check.Options{Main: in.mainClass(className(in.flag(mainFlag)))}
	if trace.IsTerminal(stderr) {
		options.Progress = stderr
	}
	defer debug.SetGCPercent(debug.SetGCPercent(400)) // Nearly all that a check allocates lives to its end.
	result, err := check.Run(in.path, &in.config, options)
	switch {
	case errors.Is(err, check.ErrNoMain):
		in.cmd.PrintErr("gojava check: ")
		(&advice.Adviser{Path: in.path}).Absent(options.Main).Print(stderr, trace.StyleOf(stderr), "")
		return nil, statusBroken
	case err == nil && len(result.Findings) == 0 && result.Packed > result.Classes:
		return nil, fmt.Errorf("%s only launches the %d classes of the archives in it, in a way that check does not know; unpack those, and name them with -cp", result.Main, result.Packed)
	case err != nil || result.Classes > 0 || len(result.Findings) > 0:
		return result, err
	case result.Skipped > 0: // A gate must not pass by checking nothing.
		return nil, errors.New("every class is in a folder such as WEB-INF or BOOT-INF; name the application alone, as in: gojava check shop.war")
	}
	return nil, usageError(in.cmd, "there is no class outside the JDK to check")
}

func readBaseline(name string) (check.Baseline, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("baseline %s: %w", name, errors.Unwrap(err))
	}
	defer func() { _ = file.Close() }()
	baseline, err := check.ReadBaseline(file)
	if err != nil {
		return nil, fmt.Errorf("baseline %s: %w", name, err)
	}
	return baseline, nil
}

// claimBaseline checks the file of --write-baseline, if there is one. Only a baseline is replaced.
func (in *inspection) claimBaseline() (*output.File, error) {
	name := in.flag(writeBaselineFlag)
	file, err := in.outputs.Claim("--"+writeBaselineFlag, name)
	if file == nil || !file.IsRegular() {
		return file, err
	}
	if info, err := os.Stat(name); err == nil && info.Size() > 0 {
		if _, err := readBaseline(name); err != nil {
			return nil, fmt.Errorf("%w; delete it first, if it is to be replaced", err)
		}
	}
	return file, nil
}

func writeBaseline(file *output.File, baseline check.Baseline) error {
	content, err := baseline.Bytes()
	if err != nil {
		return fmt.Errorf("--%s: %w", writeBaselineFlag, err)
	}
	return file.Replace(content)
}
