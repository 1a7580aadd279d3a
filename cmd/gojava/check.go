package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gojava/internal/config"
	"gojava/internal/explain/advice"
	"gojava/internal/explain/check"
	"gojava/internal/explain/check/finding"
	"gojava/internal/explain/search"
	"gojava/internal/output"
	"gojava/internal/trace"
)

const (
	mainFlag          = "main"
	baselineFlag      = "baseline"
	writeBaselineFlag = "write-baseline"
	formatFlag        = "format"
	allFlag           = "all"
	ignoreSetting     = "ignore"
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
  gojava check -jar app.jar --ignore org.osgi,'legacy-*.jar' --format sarif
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
	cmd.Flags().StringSlice(ignoreSetting, nil, "leave out what concerns these `packages or JARs`, as in org.acme,acme-*.jar")
	cmd.Flags().Bool(allFlag, false, "list the optional references and every warning")
	cmd.Flags().String(formatFlag, "text", "print `text, json or sarif`")
	return cmd
}

func runCheck(in *inspection) error {
	if len(in.operands) > 1 {
		return usageError(in.cmd, "it takes one application, and got %d; put -cp before a path, join JARs with colons, and quote a wildcard, as in -cp 'lib/*'", len(in.operands))
	}
	if err := in.deploy(strings.Join(in.operands, ""), className(in.flag(mainFlag))); err != nil {
		return err
	}
	if i := slices.IndexFunc(in.path.Places, (*search.Place).IsPastLimit); i >= 0 { // Its classes would seem to be missing.
		return fmt.Errorf("%s %s; unpack the application, and check its folder", in.path.Places[i].Name, in.path.Places[i].Dead)
	}
	in.path.AssumeContainer()
	write, err := in.format()
	if err != nil {
		return err
	}
	ignored, err := in.ignored()
	if err != nil {
		return err
	}
	var baseline finding.Baseline
	if file := in.flag(baselineFlag); file != "" {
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
	result.Ignore(ignored)
	if newBaseline != nil {
		baseline = result.Baseline()
		if err := writeBaseline(newBaseline, baseline); err != nil {
			return err
		}
	}
	result.Accept(baseline)
	err = write(result)
	if err == nil && len(result.Findings) > 0 {
		return statusNo
	}
	return err
}

// format returns the function that writes a result as the options ask.
func (in *inspection) format() (func(*finding.Result) error, error) {
	name := in.flag(formatFlag)
	if in.wantsJSON() {
		if in.cmd.Flag(formatFlag).Changed && name != "json" {
			return nil, usageError(in.cmd, "--json and --format %s contradict each other", name)
		}
		name = "json"
	}
	switch name {
	case "json":
		return func(r *finding.Result) error { return in.printJSON(r) }, nil
	case "sarif":
		return func(r *finding.Result) error { return in.printJSON(r.SARIF(config.Version)) }, nil
	case "text":
		return func(r *finding.Result) error {
			out := bufio.NewWriter(in.cmd.OutOrStdout())
			r.Print(out, trace.StyleOf(in.cmd.OutOrStdout()), in.flag(allFlag) == "true")
			return out.Flush()
		}, nil
	}
	return nil, usageError(in.cmd, "--format is %q, which is none of text, json and sarif", name)
}

func (in *inspection) ignored() (patterns []finding.Pattern, _ error) {
	if err := in.settings.BindPFlag(ignoreSetting, in.cmd.Flag(ignoreSetting)); err != nil {
		return nil, err
	}
	for text := range strings.SplitSeq(in.settings.list(ignoreSetting, ","), ",") {
		text = strings.TrimSpace(text)
		if text == "" {
			continue
		}
		pattern, err := finding.ParsePattern(text)
		if err != nil {
			return nil, fmt.Errorf("--%s: %w", ignoreSetting, err)
		}
		patterns = append(patterns, pattern)
	}
	return patterns, nil
}

func (in *inspection) check() (*finding.Result, error) {
	stderr := in.cmd.ErrOrStderr()
	options := check.Options{Main: in.mainClass(className(in.flag(mainFlag)))}
	if trace.IsTerminal(stderr) {
		options.Progress = stderr
	}
	paceCollector()
	result, err := check.Run(in.path, &in.config, options)
	switch {
	case errors.Is(err, check.ErrNoMain):
		in.cmd.PrintErr("gojava check: ")
		(&advice.Adviser{Path: in.path}).Absent(options.Main).Print(stderr, trace.StyleOf(stderr), "")
		return nil, statusBroken
	case err == nil && len(result.Findings) == 0 && result.Packed > result.Classes && in.path.Jar != "" && in.path.IsApplication(in.path.Jar):
		return nil, fmt.Errorf("%s only launches a web application; name that without -jar: gojava check %s", result.Main, in.path.Jar)
	case err == nil && len(result.Findings) == 0 && result.Packed > result.Classes:
		return nil, fmt.Errorf("%s only launches the %d classes of the archives in it, in a way that check does not know; unpack those, and name them with -cp", result.Main, result.Packed)
	case err != nil || result.Classes > 0 || len(result.Findings) > 0:
		return result, err
	case result.Skipped > 0: // A gate must not pass by checking nothing.
		return nil, errors.New("every class is in a folder such as WEB-INF or BOOT-INF; name the application alone, as in: gojava check shop.war")
	}
	return nil, usageError(in.cmd, "there is no class outside the JDK to check")
}

// paceCollector sets how far Go's heap may grow before the next collection, now and after each one.
// Less costs time and more costs memory, so the growth slows as the heap nears a budget. While little
// is alive, it keeps to what checking the classes takes anyway, as to touch new pages costs more than to collect.
func paceCollector() {
	const usual, budget, leastPercent, mostPercent = 480 << 20, 760 << 20, 30, 500
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := sample[0].Value.Uint64() + 1
	goal := min(max(usual, 3*live), budget)
	room := int(100*goal/live) - 100
	debug.SetGCPercent(min(max(room, leastPercent), mostPercent))
	runtime.AddCleanup(new([32]byte), func(struct{}) { paceCollector() }, struct{}{})
}

func readBaseline(name string) (finding.Baseline, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("baseline %s: %w", name, errors.Unwrap(err))
	}
	defer func() { _ = file.Close() }()
	baseline, err := finding.ReadBaseline(file)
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

func writeBaseline(file *output.File, baseline finding.Baseline) error {
	content, err := baseline.Bytes()
	if err != nil {
		return fmt.Errorf("--%s: %w", writeBaselineFlag, err)
	}
	return file.Replace(content)
}

// className returns the binary name for a class that may be written as a file.
func className(text string) string {
	return strings.ReplaceAll(strings.TrimSuffix(strings.TrimSpace(text), ".class"), "/", ".")
}
