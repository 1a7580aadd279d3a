package main

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gojava/internal/config"
	"gojava/internal/output"
)

// newOutputs returns an empty set of outputs that knows the files which a command line reads.
func newOutputs(args []string, settings settings, cfg *config.Config) *output.Set {
	classPath, _ := cfg.Properties.Get("java.class.path")
	inputs := slices.Concat([]string{settings.file}, filepath.SplitList(classPath), cfg.BootPrepend, cfg.BootPath, cfg.BootAppend)
	for _, agent := range cfg.Agents {
		inputs = append(inputs, agent.Jar)
	}
	if cfg.Mode == config.ModeSource && len(cfg.Args) > 0 {
		inputs = append(inputs, cfg.Args[0])
	}
	for _, arg := range args {
		if argFile, ok := strings.CutPrefix(arg, "@"); ok {
			inputs = append(inputs, argFile)
		}
	}
	return &output.Set{Inputs: inputs}
}

// claim checks the file that a setting names. It returns nil if the setting is empty. In the name,
// %p is the process's ID, so that VMs which inherit the setting each get a file, and %%p is a plain %p.
func (s settings) claim(outputs *output.Set, name string) (*output.File, error) {
	file := strings.NewReplacer("%%p", "%p", "%p", strconv.Itoa(os.Getpid())).Replace(s.GetString(name))
	return outputs.Claim("--"+name, file)
}
