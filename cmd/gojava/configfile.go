package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/viper"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// configVersion is the version of the config file's format, and of a file that names none.
	configVersion = "1"

	// maxConfigBytes leaves room for a class path of several thousand JARs.
	maxConfigBytes = 1 << 20
	// maxConfigStructure bounds the keys, lists and tables of a file, which needs a few dozen. The
	// TOML parser's cost grows with the square of their number and depth.
	maxConfigStructure = 1000
)

// defaultConfigFile returns the user's config file, or "" if none can be seen. A service's home may
// be missing, no folder, or closed to it.
func defaultConfigFile() string {
	folder, err := os.UserConfigDir()
	if err != nil || !filepath.IsAbs(folder) { // A relative one would lead into the current folder.
		return ""
	}
	path := filepath.Join(folder, "gojava", "config.toml")
	if _, err := os.Stat(path); err != nil {
		return ""
	}
	return path
}

// readConfigFile returns the settings in a file, each of which must be a known one.
func readConfigFile(path string, known []string) (map[string]any, error) {
	text, err := readConfigText(path)
	if err != nil {
		return nil, err
	}
	content := viper.New()
	content.SetConfigType("toml")
	if err := content.ReadConfig(bytes.NewReader(text)); err != nil {
		return nil, withLine(errors.Unwrap(err))
	}
	if got := content.Get("version"); got != nil && fmt.Sprint(got) != configVersion {
		return nil, fmt.Errorf("this gojava reads only \"version = %s\", and found %.40q", configVersion, fmt.Sprint(got))
	}
	values := map[string]any{}
	for _, key := range slices.Sorted(slices.Values(content.AllKeys())) {
		if key == "version" {
			continue
		}
		if !slices.Contains(known, key) {
			return nil, fmt.Errorf("unknown setting %.80q; the settings are %s", key, strings.Join(known, ", "))
		}
		values[key], err = configValue(key, content.Get(key))
		if err != nil {
			return nil, fmt.Errorf("the setting %s: %w", key, err)
		}
	}
	return values, nil
}

// readConfigText returns a file in UTF-8, if it is within the limits.
func readConfigText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxConfigBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(text) > maxConfigBytes:
		return nil, fmt.Errorf("it is larger than gojava's limit of %d MiB", maxConfigBytes>>20)
	case structureOf(text) > maxConfigStructure && structureOf(withoutStrings(text)) > maxConfigStructure:
		return nil, fmt.Errorf("it has more than gojava's limit of %d keys, lists and tables", maxConfigStructure)
	}
	return text, nil
}

// structureOf counts the characters that make a key, a list or a table in TOML.
func structureOf(text []byte) (n int) {
	for _, c := range text {
		if c == '=' || c == '.' || c == '[' || c == '{' {
			n++
		}
	}
	return n
}

// withoutStrings drops TOML's four kinds of string, and its comments. A string that is not closed
// reaches as far as it can, so that no text is scanned twice.
func withoutStrings(text []byte) []byte {
	return regexp.MustCompile(`(?s)"""(?:\\.?|[^\\])*?(?:"{3,5}|$)|'''.*?(?:'{3,5}|$)|"(?:\\.|[^"\\\n])*"?|'[^'\n]*'?|#[^\n]*`).ReplaceAll(text, nil)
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

// configValue checks the shape of a setting's value, and expands ~ in its paths.
func configValue(key string, value any) (any, error) {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	var texts []string
	for _, item := range items {
		switch item.(type) {
		case []any, map[string]any:
			return nil, errors.New("a list cannot hold lists or tables")
		}
		texts = append(texts, fmt.Sprint(item))
	}
	switch key {
	case classPathSetting, bootPrependSetting, bootAppendSetting, extDirsSetting:
		paths := strings.Split(strings.Join(texts, ":"), ":")
		for i, path := range paths {
			expanded, err := expandHome(path)
			if err != nil {
				return nil, err
			}
			paths[i] = expanded
		}
		return paths, nil
	case javaHomeSetting, reportSetting, traceFileSetting, cpuProfileFlag, vmProfileFlag, transformedFlag, cacheDirSetting:
		if len(texts) > 1 {
			return nil, errors.New("it takes one path, and has several")
		}
		return expandHome(strings.Join(texts, ""))
	}
	return value, nil
}

// expandHome does what a shell does for a path that is ~ or begins with ~/.
func expandHome(path string) (string, error) {
	if path != "~" && !strings.HasPrefix(path, "~/") {
		return path, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("%q: %w", path, err)
	}
	return home + path[1:], nil
}
