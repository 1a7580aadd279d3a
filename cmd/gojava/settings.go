package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/viper"

	"gojava/internal/jdk"
	"gojava/internal/launch"
)

const (
	configFlag       = "config"
	javaHomeSetting  = "java-home"
	classPathSetting = "class-path"
	verboseSetting   = "verbose-class"

	bootPrependSetting = "boot-prepend"
	bootAppendSetting  = "boot-append"
	extDirsSetting     = "ext-dirs"
)

// An optionSetting is a setting that gives the default for one of java's options.
type optionSetting struct {
	name   string
	prefix string // Of the option.
	size   bool   // Otherwise it is a path.
}

func optionSettings() []optionSetting {
	return []optionSetting{
		{name: bootPrependSetting, prefix: "-Xbootclasspath/p:"},
		{name: bootAppendSetting, prefix: "-Xbootclasspath/a:"},
		{name: extDirsSetting, prefix: "-Djava.ext.dirs="},
		{name: "max-heap", prefix: "-Xmx", size: true},
		{name: "initial-heap", prefix: "-Xms", size: true},
		{name: "stack-size", prefix: "-Xss", size: true},
	}
}

// settings layers flags over environment variables over the config file. Each of gojava's own
// flags is also a setting.
type settings struct {
	*viper.Viper
	file    string // The config file, if there is one.
	ownHome string // The home that gojava runs from, which beats the java-home setting.
}

func loadSettings(cmd *cobra.Command) (settings, error) {
	s := settings{Viper: viper.New()}
	s.SetEnvPrefix("GOJAVA")
	s.SetEnvKeyReplacer(strings.NewReplacer("-", "_"))
	s.AutomaticEnv()
	// java's own variables come after gojava's, but before the file.
	err := errors.Join(s.BindPFlags(cmd.Root().Flags()), s.BindPFlags(cmd.Root().PersistentFlags()),
		s.BindEnv(javaHomeSetting, "JAVA_HOME"), s.BindEnv(classPathSetting, "CLASSPATH"))
	if err != nil {
		return s, err
	}
	s.file = s.GetString(configFlag)
	if s.file == "" {
		s.file = defaultConfigFile()
	}
	if s.file == "" {
		return s, nil
	}
	values, err := readConfigFile(s.file, s.names())
	if err != nil {
		return s, fmt.Errorf("config file %s: %w", s.file, err)
	}
	return s, s.MergeConfigMap(values)
}

// names returns the settings that a config file may have, in order.
func (s settings) names() []string {
	names := append(s.AllKeys(), verboseSetting, ignoreSetting, cacheSetting, cacheDirSetting)
	for _, setting := range optionSettings() {
		names = append(names, setting.name)
	}
	slices.Sort(names)
	return slices.DeleteFunc(names, func(name string) bool { return name == "help" || name == configFlag })
}

// path returns a setting that the file may give as a list.
func (s settings) path(name string) string { return s.list(name, ":") }

func (s settings) list(name, separator string) string {
	switch s.Get(name).(type) {
	case []any, []string:
		return strings.Join(s.GetStringSlice(name), separator)
	}
	return s.GetString(name)
}

func (s settings) search() jdk.Search {
	search := jdk.DefaultSearch()
	if home := s.path(javaHomeSetting); home != search.JavaHome {
		search.Home = home
	}
	return search
}

// options returns the VM options that the settings stand for.
func (s settings) options() ([]string, error) {
	var options []string
	for _, setting := range optionSettings() {
		value := s.path(setting.name)
		if value == "" {
			continue
		}
		if _, ok := launch.ParseSize(value); setting.size && !ok {
			return nil, fmt.Errorf("the setting %s is %q, which is not a size such as 512m or 2g", setting.name, value)
		}
		options = append(options, setting.prefix+value)
	}
	if value := s.path(verboseSetting); value != "" {
		verbose, err := strconv.ParseBool(value)
		if err != nil {
			return nil, fmt.Errorf("the setting %s is %q, which is neither true nor false", verboseSetting, value)
		}
		if verbose {
			options = append(options, "-verbose:class")
		}
	}
	return options, nil
}
