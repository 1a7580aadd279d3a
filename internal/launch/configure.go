package launch

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"gojava/internal/classpath"
	"gojava/internal/config"
	"gojava/internal/jdk"
)

const (
	classPathProperty  = "java.class.path"
	mainModuleProperty = "jdk.module.main"
)

// A Context is what decides a launch besides the command line.
type Context struct {
	JDK       jdk.JDK
	LookupEnv func(name string) (string, bool)
	Stderr    io.Writer // For notes and warnings.

	// ClassPath stands in for CLASSPATH if it is not empty.
	ClassPath string
	// Defaults are VM options from gojava's settings. Each yields to any other option of its kind.
	Defaults []string
}

// Configure gives the line's options their meaning. For a line that names no program, it returns
// a Config without a Mode.
func (l *Line) Configure(ctx Context) (config.Config, error) {
	line, err := l.withLauncherVariable(ctx)
	if err != nil {
		return config.Config{}, err
	}
	if line.Mode == config.ModeJar {
		if err := checkJar(line.Main); err != nil {
			return config.Config{}, err
		}
	}
	line.chooseMode(ctx.JDK)
	options, err := line.allOptions(ctx)
	if err != nil {
		return config.Config{}, err
	}
	b, err := build(ctx.JDK, options)
	if err != nil {
		return config.Config{}, err
	}
	if !b.JDK.Tested() {
		b.warn("%v is not a release that gojava is tested on (8, 11, 17, 21, 25); trying anyway", b.JDK)
	}
	b.printWarnings(ctx.Stderr)
	b.setProgram(line)
	b.IgnoredClassPath = line.ignoredClassPath(ctx)
	return b.Config, nil
}

// withLauncherVariable returns a copy of the line with JDK_JAVA_OPTIONS in front.
func (l *Line) withLauncherVariable(ctx Context) (*Line, error) {
	const name = "JDK_JAVA_OPTIONS"
	line := *l
	value, ok := ctx.LookupEnv(name)
	if !ok || l.tool || !ctx.JDK.Modular() {
		return &line, nil
	}
	_, _ = fmt.Fprintf(ctx.Stderr, "NOTE: Picked up %s: %s\n", name, value)
	args, ok := splitVariable(value)
	if !ok {
		return nil, launcherError("Unmatched quote in environment variable %s", name)
	}
	s := splitter{words: words{args: args}, variable: name}
	if err := s.split(); err != nil {
		return nil, err
	}
	line.options = slices.Concat(s.options, l.options)
	line.source = l.source || s.source
	return &line, nil
}

// checkJar makes the checks that java makes before it starts a VM for -jar.
func checkJar(path string) error {
	_, err := classpath.PeekManifest(path)
	var unreadable *fs.PathError
	switch {
	case err == nil:
		return nil
	case errors.As(err, &unreadable):
		return launcherError("Unable to access jarfile %s", path)
	case errors.Is(err, classpath.ErrTooLarge):
		return launcherError("%v", err)
	}
	return launcherError("Invalid or corrupt jarfile %s", path)
}

// chooseMode tells a source file from a main class.
func (l *Line) chooseMode(j jdk.JDK) {
	if l.Mode != config.ModeClass || !j.Release.LaunchesSourceFiles() {
		return
	}
	if !l.source && strings.HasSuffix(l.Main, ".java") {
		if _, err := os.Stat(l.Main); err == nil {
			l.Mode = config.ModeSource
		}
	}
	if l.source {
		l.Mode = config.ModeSource
	}
}

// allOptions returns the options from every source, in the order in which they apply.
func (l *Line) allOptions(ctx Context) ([]option, error) {
	first, err := optionsVariable(ctx, "JAVA_TOOL_OPTIONS")
	if err != nil {
		return nil, err
	}
	last, err := optionsVariable(ctx, "_JAVA_OPTIONS")
	if err != nil {
		return nil, err
	}
	own := slices.Concat(l.defaultClassPath(ctx), l.options)
	switch l.Mode {
	case config.ModeJar:
		own = append(own, option{text: classPathOption + l.Main})
	case config.ModeSource:
		own = append(own, option{text: "--add-modules=ALL-DEFAULT"})
	}
	var given []option
	for _, source := range [...][]option{first, own, last} {
		if ctx.JDK.Modular() {
			if source, err = expandOptionsFile(source); err != nil {
				return nil, err
			}
		}
		given = append(given, source...)
	}
	settings, err := settingsFile(given)
	if err != nil {
		return nil, err
	}
	given = append(settings, given...)
	var defaults []option
	for _, text := range ctx.Defaults {
		kind := text[:strings.IndexAny(text, ":=")+1] // Empty for an option that a later one replaces anyway.
		if kind == "" || !slices.ContainsFunc(given, func(o option) bool { return strings.HasPrefix(o.text, kind) }) {
			defaults = append(defaults, option{text: text, typed: text})
		}
	}
	return append(defaults, given...), nil
}

// ignoredClassPath returns what the class path would have been, had -jar not overridden it.
func (l *Line) ignoredClassPath(ctx Context) (path string) {
	for _, o := range slices.Concat(l.defaultClassPath(ctx), l.options) {
		if given, ok := strings.CutPrefix(o.text, classPathOption); ok && l.Mode == config.ModeJar && (given != "." || o.typed != "") {
			path = given
		}
	}
	return path
}

func (l *Line) defaultClassPath(ctx Context) []option {
	path, ok := ctx.ClassPath, true
	if path == "" {
		path, ok = ctx.LookupEnv("CLASSPATH")
	}
	switch {
	case ok:
		return []option{{text: classPathOption + classpath.ExpandWildcards(path)}}
	case l.Mode == config.ModeModule || l.source:
		return nil
	}
	return []option{{text: classPathOption + "."}}
}

// optionsVariable reads one of the VM's variables, which know none of the launcher's spellings.
func optionsVariable(ctx Context, name string) ([]option, error) {
	value, ok := ctx.LookupEnv(name)
	if !ok {
		return nil, nil
	}
	_, _ = fmt.Fprintf(ctx.Stderr, "Picked up %s: %s\n", name, value)
	texts, ok := splitVariable(value)
	if !ok {
		return nil, optionError("Unmatched quote in %s", name)
	}
	return asOptions(texts), nil
}
