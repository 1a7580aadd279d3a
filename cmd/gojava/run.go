package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime/pprof"
	"strings"

	"github.com/spf13/cobra"

	"gojava/internal/config"
	"gojava/internal/explain/watch"
	"gojava/internal/home"
	"gojava/internal/launch"
	"gojava/internal/output"
	"gojava/internal/vm"
)

const (
	cpuProfileFlag  = "cpuprofile"
	vmProfileFlag   = "vmprofile"
	transformedFlag = "dump-transformed"
)

// runProgram does with a command line what java does, or the tool of a home that gojava runs as.
func runProgram(cmd *cobra.Command, self home.Program, args []string) (err error) {
	var line *launch.Line
	isTool := self.Home != "" && self.Name != "java"
	if isTool {
		line, err = splitToolLine(cmd, self, args)
	} else {
		line, err = splitLine(cmd, args)
	}
	switch {
	case err != nil:
		return err
	case line.Help != 0:
		printOn(cmd, line.Help, usage(cmd))
		return nil
	case len(args) == 0 && !isTool:
		return &launch.Error{Usage: true}
	}
	settings, err := loadSettings(cmd)
	if err != nil {
		return err
	}
	if !cmd.Flag(javaHomeSetting).Changed {
		settings.ownHome = self.Home
	}
	cfg, err := configure(cmd, settings, line)
	if err != nil {
		return err
	}
	outputs := newOutputs(args, settings, &cfg)
	if cfg.Inquiry.ReplacesProgram() {
		return runVM(settings, outputs, cfg, nil)
	}
	for _, name := range []string{whySetting, reportSetting, traceFileSetting, cpuProfileFlag, vmProfileFlag, transformedFlag} {
		if flag := cmd.Flag(name); flag.Changed && cfg.Mode == 0 && line.Version == 0 {
			return fmt.Errorf("--%s took %s as its value, and no main class or -jar follows", name, strings.Trim(flag.Value.String(), "[]"))
		}
	}
	if line.Version != 0 || cfg.Mode == 0 {
		return runWithoutProgram(cmd, line, settings, outputs, cfg)
	}
	printOn(cmd, line.ShowVersion, versionText(&cfg, line.ShowVersion))
	options, err := settings.watchOptions(cmd.Flags(), outputs, cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	cfg.Cache.WatchesBoot = options.Trace != 0 || len(options.Why) > 0 || options.Report != nil
	var observer vm.Observer
	if options.Wanted() {
		observer = watch.New(options, &cfg, cmd.ErrOrStderr())
	}
	return runVM(settings, outputs, cfg, observer)
}

// runWithoutProgram ends in the version or the usage. It starts a VM only if an option needs one.
func runWithoutProgram(cmd *cobra.Command, line *launch.Line, settings settings, outputs *output.Set, cfg config.Config) error {
	cfg.Mode = 0
	if cfg.NeedsVM() {
		if err := runVM(settings, outputs, cfg, nil); !errors.Is(err, exitStatus(0)) {
			return err
		}
	}
	stream := cmp.Or(line.Version, line.ShowVersion)
	printOn(cmd, stream, versionText(&cfg, stream))
	if line.Version == 0 {
		return &launch.Error{Usage: true}
	}
	return nil
}

// splitLine takes apart a command line in java's spellings, and parses cmd's own flags in it.
func splitLine(cmd *cobra.Command, args []string) (*launch.Line, error) {
	line, err := launch.Split(args, ownFlags(cmd))
	if err != nil {
		return nil, err
	}
	return line, cmd.Flags().Parse(line.Own)
}

func ownFlags(cmd *cobra.Command) launch.OwnFlags {
	flags := cmd.Flags()
	flags.AddFlagSet(cmd.Root().PersistentFlags())
	return func(name string) (known, needsValue bool) {
		flag := flags.Lookup(name)
		return flag != nil, flag != nil && flag.NoOptDefVal == ""
	}
}

// configure finds the JDK, and combines a command line with the settings and the environment.
func configure(cmd *cobra.Command, settings settings, line *launch.Line) (cfg config.Config, err error) {
	ctx := launch.Context{LookupEnv: os.LookupEnv, Stderr: cmd.ErrOrStderr(), ClassPath: settings.path(classPathSetting)}
	if ctx.Defaults, err = settings.options(); err != nil {
		return config.Config{}, err
	}
	if ctx.JDK, err = settings.findJDK(); err != nil {
		return config.Config{}, err
	}
	cfg, err = line.Configure(ctx)
	return cfg, err
}

// runVM runs a VM under the profilers that the settings ask for.
func runVM(settings settings, outputs *output.Set, cfg config.Config, observer vm.Observer) (err error) {
	cfg.TransformedFolder = settings.GetString(transformedFlag)
	if cfg.CPUProfile, err = settings.claim(outputs, cpuProfileFlag); err != nil {
		return err
	}
	vmProfile, err := settings.claim(outputs, vmProfileFlag)
	if err != nil {
		return err
	}
	cacheFolder, isCacheOn, err := settings.cacheFolder()
	if err != nil {
		return err
	}
	if isCacheOn {
		cfg.Cache.Folder = cacheFolder
	}
	signals := prepareProcess(&cfg, vmProfile != nil)
	if vmProfile == nil {
		return exitStatus(vm.Run(cfg, observer, watch.Live{Config: &cfg}, signals))
	}
	var samples bytes.Buffer
	if err := pprof.StartCPUProfile(&samples); err != nil {
		return err
	}
	status := vm.Run(cfg, observer, watch.Live{Config: &cfg}, signals)
	pprof.StopCPUProfile()
	if err := vmProfile.Replace(samples.Bytes()); err != nil {
		return err
	}
	return exitStatus(status)
}
