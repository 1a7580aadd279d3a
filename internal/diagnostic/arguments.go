package diagnostic

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A Type is that of a parameter, by the name that help and the bean give it.
type Type string

// The types.
const (
	Boolean Type = "BOOLEAN"
	Integer Type = "INT"
	Text    Type = "STRING"
)

// A Parameter is an option, which is given by name, or an argument, which is given by position.
type Parameter struct {
	Name, Description   string
	Type                Type
	Default             string
	IsOption, Mandatory bool
}

func switchOption(name, description string) Parameter {
	return Parameter{Name: name, Description: description, Type: Boolean, Default: "false", IsOption: true}
}

// arguments are the values of a command's parameters, by name. Each is of its parameter's type.
type arguments map[string]string

func (a arguments) on(name string) bool { return a[name] == "true" }

func (a arguments) number(name string) int {
	n, _ := strconv.Atoi(a[name]) // It fails only for one that is absent, which counts as zero.
	return n
}

// split takes a line apart at white space. Single or double quotes keep text together, and are dropped.
func split(line string) (words []string, err error) {
	var word strings.Builder
	var quote rune
	inWord := false
	for _, r := range line + " " {
		switch {
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\'') && (!inWord || strings.HasSuffix(word.String(), "=")):
			quote = r
			inWord = true
		case quote != 0 || r > unicode.MaxASCII || !unicode.IsSpace(r):
			word.WriteRune(r)
			inWord = true
		case inWord:
			words = append(words, word.String())
			word.Reset()
			inWord = false
		}
	}
	if quote != 0 {
		return nil, illegal("Format error in diagnostic command arguments")
	}
	return words, nil
}

// parse gives the words to a command's parameters. An argument may be given by its name too.
func parse(parameters []Parameter, words []string) (arguments, error) {
	if len(parameters) == 0 && len(words) > 0 {
		return nil, illegal("The argument list of this diagnostic command should be empty.")
	}
	args := arguments{}
	isGiven := func(p Parameter) bool {
		_, given := args[p.Name]
		return given
	}
	for _, word := range words {
		key, value, hasValue := strings.Cut(word, "=")
		i := slices.IndexFunc(parameters, func(p Parameter) bool { return p.Name == key && (p.IsOption || hasValue) })
		if i < 0 {
			i = slices.IndexFunc(parameters, func(p Parameter) bool { return !p.IsOption && !isGiven(p) })
			value = word
			if i < 0 || i == 0 && strings.HasPrefix(word, "-") { // A mistyped option is no file's name.
				return nil, illegal("Unknown argument '%s' in diagnostic command.", key)
			}
		}
		if isGiven(parameters[i]) {
			return nil, illegal("Duplicates in diagnostic command arguments")
		}
		value, err := parameters[i].check(value)
		if err != nil {
			return nil, err
		}
		args[parameters[i].Name] = value
	}
	for _, p := range parameters {
		switch {
		case isGiven(p):
		case p.Mandatory:
			return nil, illegal("The argument '%s' is mandatory.", p.Name)
		case p.Default != "":
			args[p.Name] = p.Default
		}
	}
	return args, nil
}

// check returns a value in its one spelling.
func (p Parameter) check(value string) (string, error) {
	switch p.Type {
	case Boolean:
		if value == "" || strings.EqualFold(value, "true") {
			return "true", nil
		}
		if strings.EqualFold(value, "false") {
			return "false", nil
		}
		return "", illegal("Boolean parsing error in command argument '%s'. Could not parse: %s.", p.Name, value)
	case Integer:
		if _, err := strconv.Atoi(value); err != nil {
			return "", illegal("Integer parsing error in command argument '%s'. Could not parse: %s.", p.Name, value)
		}
	}
	return value, nil
}
