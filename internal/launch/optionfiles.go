package launch

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
)

// The -XX options that name a file of options.
const (
	optionsFilePrefix  = "-XX:VMOptionsFile="
	settingsFilePrefix = "Flags="
)

// expandOptionsFile replaces -XX:VMOptionsFile with the options in that file. One source of
// options, such as the command line, may name one file, and the file may not name another.
func expandOptionsFile(options []option) ([]option, error) {
	namesFile := func(o option) bool { return strings.HasPrefix(o.text, optionsFilePrefix) }
	i := slices.IndexFunc(options, namesFile)
	if i < 0 {
		return options, nil
	}
	if next := slices.IndexFunc(options[i+1:], namesFile); next >= 0 {
		return nil, optionError("The option '%s' is already specified, so '%s' is an error.", options[i].text, options[i+1+next].text)
	}
	path := strings.TrimPrefix(options[i].text, optionsFilePrefix)
	text, err := readOptionsFile(path, "Could not open options file '%s'")
	if err != nil {
		return nil, err
	}
	texts, ok := splitVariable(text)
	if !ok {
		return nil, optionError("Unmatched quote in %s", path)
	}
	inner := asOptions(texts)
	if slices.ContainsFunc(inner, namesFile) {
		return nil, optionError("A VM options file may not refer to a VM options file. "+
			"Specification of '-XX:VMOptionsFile=<file-name>' in the options file '%s' is an error.", path)
	}
	return slices.Concat(options[:i], inner, options[i+1:]), nil
}

// settingsFile returns the options in the last file that -XX:Flags names. It holds flags without
// their "-XX:", and comments from a # that begins a word.
func settingsFile(options []option) ([]option, error) {
	for _, o := range slices.Backward(options) {
		path, ok := strings.CutPrefix(o.text, "-XX:"+settingsFilePrefix)
		if !ok {
			continue
		}
		text, err := readOptionsFile(path, "Could not open settings file %s")
		if err != nil {
			return nil, err
		}
		var settings []option
		for line := range strings.Lines(text) {
			for _, word := range splitSettings(line) {
				settings = append(settings, option{text: "-XX:" + word, typed: word, shown: word})
			}
		}
		return settings, nil
	}
	return nil, nil
}

// splitSettings returns the words of one line of a settings file. A quote ends with the line at the latest.
func splitSettings(line string) (all []string) {
	var word []byte
	var quote byte
	for _, c := range []byte(strings.TrimRight(line, "\r\n")) {
		switch {
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
			word = append(word, c)
		case c == '"' || c == '\'':
			quote = c
		case c == '#' && word == nil:
			return all
		case strings.IndexByte(argFileSpace, c) < 0:
			word = append(word, c)
		case word != nil:
			all = append(all, string(word))
			word = nil
		}
	}
	if word != nil {
		all = append(all, string(word))
	}
	return all
}

// readOptionsFile reads a file under the rules and the limit of an argument file.
func readOptionsFile(path, cannotOpen string) (string, error) {
	text, err := readText(path, maxArgFileBytes)
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return "", optionError(cannotOpen, path)
	}
	if err != nil {
		return "", optionError("Options file %s %v", path, err)
	}
	return text, nil
}

func asOptions(texts []string) []option {
	options := make([]option, len(texts))
	for i, text := range texts {
		options[i] = option{text: text, typed: text}
	}
	return options
}
