package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/viper"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gojava/internal/jdk"
	"gojava/internal/launch"
)

const (
	configFlag       = "config"
	javaHomeSetting  = "java-home"
	classPathSetting = "class-path"
	verboseSetting   = "verbose-class"

	// configVersion is the version of the config file's format.
	configVersion = "1"
)

// An optionSetting is a setting that gives the default for one of java's options.
type optionSetting struct {
	name   string
	prefix string // Of the option.
	size   bool   // Otherwise it is a path.
}

func optionSettings() []optionSetting {
	return []optionSetting{
		{name: "boot-prepend", prefix: "-Xbootclasspath/p:"},
		{name: "boot-append", prefix: "-Xbootclasspath/a:"},
		{name: "ext-dirs", prefix: "-Djava.ext.dirs="},
		{name: "max-heap", prefix: "-Xmx", size: true},
		{name: "initial-heap", prefix: "-Xms", size: true},
		{name: "stack-size", prefix: "-Xss", size: true},
	}
}

// settings layers flags over environment variables over the config file. Each of gojava's own
// flags is also a setting.
type settings struct{ *viper.Viper }

func loadSettings(cmd *cobra.Command) (settings, error) {
	s := settings{viper.New()}
	s.SetEnvPrefix("GOJAVA")
	s.SetEnvKeyReplacer(strings.NewReplacer("-", "_"))
	s.AutomaticEnv()
	// java's own variables come after gojava's, but before the file.
	err := errors.Join(s.BindPFlags(cmd.Root().Flags()), s.BindPFlags(cmd.Root().PersistentFlags()),
		s.BindEnv(javaHomeSetting, "JAVA_HOME"), s.BindEnv(classPathSetting, "CLASSPATH"))
	if err != nil {
		return s, err
	}
	path := s.GetString(configFlag)
	optional := path == ""
	if optional {
		folder, _ := os.UserConfigDir()
		if !filepath.IsAbs(folder) { // No home, or one that would lead into the current folder.
			return s, nil
		}
		path = filepath.Join(folder, "gojava", "config.toml")
	}
	if err := s.read(path); err != nil && (!optional || !errors.Is(err, fs.ErrNotExist)) {
		return s, fmt.Errorf("config file %s: %w", path, err)
	}
	return s, nil
}

func (s settings) read(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return errors.Unwrap(err)
	}
	defer func() { _ = file.Close() }()
	known := append(s.AllKeys(), verboseSetting)
	for _, setting := range optionSettings() {
		known = append(known, setting.name)
	}
	known = slices.DeleteFunc(known, func(key string) bool { return key == "help" || key == configFlag })
	slices.Sort(known)

	content := viper.New()
	content.SetConfigType("toml")
	if err := content.ReadConfig(transform.NewReader(file, unicode.BOMOverride(transform.Nop))); err != nil {
		return withLine(errors.Unwrap(err))
	}
	if got := content.GetString("version"); got != configVersion {
		return fmt.Errorf("this gojava needs the line \"version = %s\", and found %q", configVersion, got)
	}
	for _, key := range content.AllKeys() {
		if key != "version" && !slices.Contains(known, key) {
			return fmt.Errorf("unknown setting %q; the settings are %s", key, strings.Join(known, ", "))
		}
	}
	return s.MergeConfigMap(content.AllSettings())
}

// withLine adds the line to a TOML syntax error.
func withLine(err error) error {
	var syntax interface{ Position() (line, column int) }
	if errors.As(err, &syntax) {
		line, _ := syntax.Position()
		return fmt.Errorf("line %d: %w", line, err)
	}
	return err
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
