package config

import (
	"errors"
	"slices"
	"strings"

	"gojava/internal/classfile"
)

// CompilerCommands say which methods to compile, and what to print of them.
type CompilerCommands struct {
	Commands               []CompileCommand
	PrintIR, PrintAssembly bool

	BaselineOnly, OptimizeAtOnce, DeoptimizeRandom bool
}

// A Verb is what a CompileCommand asks for.
type Verb string

// The verbs that have an effect. The others tune HotSpot's compilers.
const (
	Exclude     Verb = "exclude"
	CompileOnly Verb = "compileonly"
	DontInline  Verb = "dontinline"
	Print       Verb = "print"
)

// A CompileCommand is the value of a -XX:CompileCommand option. Class, an internal name, and Method may
// each start or end with "*". Descriptor is a prefix, so the empty one matches all.
type CompileCommand struct {
	Verb                      Verb
	Class, Method, Descriptor string
}

// ParseCompileCommand reads "verb,a.B::m(I)V", or HotSpot's other forms "verb,a/B.m" and "verb a/B m".
// Of a command without effect it reads only the verb.
func ParseCompileCommand(text string) (CompileCommand, error) {
	const separators = ", "
	end := strings.IndexAny(text+" ", separators)
	c := CompileCommand{Verb: Verb(strings.ToLower(text[:end]))}
	if !slices.Contains([]Verb{Exclude, CompileOnly, DontInline, Print}, c.Verb) {
		return c, nil
	}
	pattern := text[end:]
	if open := strings.IndexByte(pattern, '('); open >= 0 {
		c.Descriptor = strings.ReplaceAll(pattern[open:], ".", "/")
		pattern = pattern[:open]
	}
	pattern = strings.Trim(pattern, separators)
	className, method, found := strings.Cut(pattern, "::")
	if last := strings.LastIndexAny(pattern, "."+separators); !found && last >= 0 {
		className, method = pattern[:last], pattern[last+1:]
	}
	if className == "" || method == "" {
		return c, errors.New("it names no method, such as java.lang.String::indexOf")
	}
	c.Class, c.Method = strings.ReplaceAll(className, ".", "/"), method
	return c, nil
}

func matchesName(pattern, name string) bool {
	name = classfile.ToUTF8(name)
	pattern, anyStart := strings.CutPrefix(pattern, "*")
	pattern, anyEnd := strings.CutSuffix(pattern, "*")
	switch {
	case anyStart && anyEnd:
		return strings.Contains(name, pattern)
	case anyStart:
		return strings.HasSuffix(name, pattern)
	case anyEnd:
		return strings.HasPrefix(name, pattern)
	}
	return name == pattern
}

func (cs *CompilerCommands) applies(verb Verb, className, name, descriptor string) bool {
	return slices.ContainsFunc(cs.Commands, func(c CompileCommand) bool {
		return c.Verb == verb && matchesName(c.Class, className) && matchesName(c.Method, name) && strings.HasPrefix(descriptor, c.Descriptor)
	})
}

// Excludes reports whether a method is to be neither compiled nor inlined.
func (cs *CompilerCommands) Excludes(className, name, descriptor string) bool {
	isLimited := slices.ContainsFunc(cs.Commands, func(c CompileCommand) bool { return c.Verb == CompileOnly })
	return cs.applies(Exclude, className, name, descriptor) || isLimited && !cs.applies(CompileOnly, className, name, descriptor)
}

// ForbidsInlining reports whether a method is to stay a call.
func (cs *CompilerCommands) ForbidsInlining(className, name, descriptor string) bool {
	return cs.applies(DontInline, className, name, descriptor)
}

// PrintsAssembly reports whether a method's machine code is to be printed.
func (cs *CompilerCommands) PrintsAssembly(className, name, descriptor string) bool {
	return cs.PrintAssembly || cs.applies(Print, className, name, descriptor)
}
