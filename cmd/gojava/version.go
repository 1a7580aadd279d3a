package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"gojava/internal/config"
	"gojava/internal/launch"
	"gojava/internal/vm"
)

// versionText returns the answer to -version or, on standard output, to --version. The first line
// has java's form and the JDK's version, since scripts read it to learn what they can run.
func versionText(cfg *config.Config, stream launch.Stream) string {
	if stream == 0 {
		return ""
	}
	first := fmt.Sprintf("openjdk version %q", cfg.JDK.Version)
	if stream == launch.Stdout {
		first = "openjdk " + cfg.JDK.Version
	}
	return fmt.Sprintf("%s\nClass library of %v\ngojava %s 64-Bit VM (commit %s, %s/%s, %v)\n",
		first, cfg.JDK, config.Version, commit(), runtime.GOOS, runtime.GOARCH, vm.ExecutionInThisBuild(cfg.Execution))
}

// builtFrom is set by the linker in the Makefile's builds, as GOFLAGS may turn off go's own stamp.
var builtFrom string

func commit() string {
	if builtFrom != "" {
		return builtFrom
	}
	revision, modified := "unknown", ""
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			switch {
			case setting.Key == "vcs.revision":
				revision = fmt.Sprintf("%.12s", setting.Value)
			case setting.Key == "vcs.modified" && setting.Value == "true":
				modified = "+changes"
			}
		}
	}
	return revision + modified
}
