package launch

import (
	"strings"

	"gojava/internal/classpath"
	"gojava/internal/config"
	"gojava/internal/jdk"
)

// A Line is a command line taken apart.
type Line struct {
	Own []string // gojava's own flags and their values, for the command to parse.

	Help, Version Stream // Where to print these instead of running a program.
	ShowVersion   Stream // Where to print the version before running it.

	Mode config.Mode // Zero if no program is named.
	Main string      // The class, JAR, module or source file.
	Args []string

	options []option
	source  bool // Whether --source was given.
	tool    bool // Whether the launcher is that of a tool such as javac.
}

// A Stream says where to print something. The zero value is nowhere.
type Stream uint8

// java prints to standard error for "-help" and to standard output for "--help".
const (
	Stderr Stream = 1 + iota
	Stdout
)

// An option is one option for the VM.
type option struct {
	text  string      // In the VM's spelling, such as "--module-path=mods".
	typed string      // As the user spelled it, such as "-p".
	since jdk.Release // The first release whose launcher has that spelling, if not all do.
	shown string      // What getInputArguments has for it, if that is not text.
}

// OwnFlags reports whether "--name" is one of gojava's own flags, and whether it needs a value.
type OwnFlags func(name string) (known, needsValue bool)

const (
	classPathOption = "-D" + classPathProperty + "="
	describeOption  = "--describe-module="
)

// A valueFlag is a launcher flag whose value is the next word or, in its long spelling, follows
// an equals sign.
type valueFlag struct {
	prefix string // Of the VM option that it becomes.
	needs  string // For the message when the value is missing.
	since  jdk.Release
}

func valueFlagNamed(name string) (valueFlag, bool) {
	switch name {
	case "-cp", "-classpath", "--class-path":
		return valueFlag{classPathOption, "class path specification", 0}, true
	case "-p", "--module-path":
		return valueFlag{"--module-path=", "module path specification", 9}, true
	case "--upgrade-module-path":
		return valueFlag{name + "=", "upgrade module path specification", 9}, true
	case "--add-modules", "--limit-modules", "--add-exports", "--add-opens", "--add-reads", "--patch-module", "--enable-native-access":
		return valueFlag{name + "=", "modules to be specified", 9}, true
	case "-m", "--module":
		return valueFlag{"-D" + mainModuleProperty + "=", "module name", 9}, true
	case "-d", "--describe-module":
		return valueFlag{describeOption, "module name", 9}, true
	case "--source":
		return valueFlag{"-Djdk.internal.javac.source=", "source version", 11}, true
	}
	return valueFlag{}, false
}

// Split takes a command line apart. The first word that is no option names the program, and
// what follows belongs to the program, untouched.
func Split(args []string, own OwnFlags) (*Line, error) {
	s := splitter{words: words{args: args}, own: own}
	if err := s.split(); err != nil {
		return nil, err
	}
	return &s.Line, nil
}

// SplitCommand is Split for a command that runs no program. Options may stand anywhere, and the
// words that are neither options nor the file of -jar are returned.
func SplitCommand(args []string, own OwnFlags) (line *Line, operands []string, err error) {
	s := splitter{words: words{args: args}, own: own}
	for {
		word, ok, err := s.words.next()
		switch {
		case err != nil:
		case !ok && s.Main == "":
			return &s.Line, operands, s.endWithoutMain()
		case !ok:
			return &s.Line, operands, nil
		case strings.HasPrefix(word, "-"):
			err = s.flag(word)
		case s.Mode == config.ModeJar && s.Main == "":
			s.Main = word
		default:
			operands = append(operands, word)
		}
		if err != nil {
			return nil, nil, err
		}
	}
}

type splitter struct {
	Line
	words    words
	own      OwnFlags
	variable string // The environment variable being split, if any.
}

func (s *splitter) split() error {
	for s.Main == "" {
		word, ok, err := s.words.next()
		if err != nil {
			return err
		}
		if !ok {
			return s.endWithoutMain()
		}
		if !strings.HasPrefix(word, "-") {
			if err := s.setMain(word); err != nil {
				return err
			}
			break
		}
		if err := s.flag(word); err != nil {
			return err
		}
	}
	s.Args = s.words.rest()
	return nil
}

func (s *splitter) endWithoutMain() error {
	if s.Mode == config.ModeJar && s.Help == 0 && s.Version == 0 {
		return &Error{Stderr: "Error: -jar requires jar file specification\n", Usage: true}
	}
	s.Mode = 0
	return nil
}

func (s *splitter) setMain(word string) error {
	if s.variable != "" {
		return launcherError("Cannot specify main class in environment variable %s", s.variable)
	}
	s.Main = word
	if s.Mode == 0 {
		s.Mode = config.ModeClass
	}
	return nil
}

func (s *splitter) flag(word string) error {
	name, value, attached := word, "", false
	if strings.HasPrefix(word, "--") {
		name, value, attached = strings.Cut(word, "=")
	}
	if s.variable != "" && endsOptions(name) {
		return launcherError("Option %s is not allowed in environment variable %s", word, s.variable)
	}
	if flag, ok := valueFlagNamed(name); ok {
		return s.valueFlag(flag, word, value, attached)
	}
	if known, err := s.launcherFlag(word); known {
		return err
	}
	if long, ok := strings.CutPrefix(name, "--"); ok && s.own != nil {
		if known, needsValue := s.own(long); known {
			return s.ownFlag(word, needsValue && !attached)
		}
	}
	s.options = append(s.options, option{text: respell(word), typed: word})
	return nil
}

// endsOptions reports whether a flag names the program or replaces it with something else to do.
func endsOptions(name string) bool {
	switch name {
	case "-jar", "-m", "--module", "-h", "-?", "-help", "--help", "-X", "--help-extra", "-version", "--version", "--dry-run":
		return true
	}
	return false
}

func (s *splitter) valueFlag(flag valueFlag, word, value string, attached bool) error {
	ok := value != "" || flag.prefix == classPathOption
	if !attached {
		var err error
		if value, ok, err = s.words.next(); err != nil {
			return err
		}
		ok = ok && !strings.HasPrefix(value, "-") && (value != "" || flag.prefix == classPathOption)
	}
	if !ok {
		return launcherError("%s requires %s", word, flag.needs)
	}
	switch name, _, _ := strings.Cut(word, "="); name {
	case "-cp", "-classpath", "--class-path":
		value = classpath.ExpandWildcards(value)
	case "--source":
		s.source = true
	case "-m", "--module":
		if s.source {
			return launcherError("Option %s is not allowed with --source", word)
		}
		s.Mode, s.Main = config.ModeModule, value
		value, _, _ = strings.Cut(value, "/")
	}
	s.options = append(s.options, option{text: flag.prefix + value, typed: word, since: flag.since})
	return nil
}

// launcherFlag handles the flags without a value that never reach the VM.
func (s *splitter) launcherFlag(word string) (known bool, err error) {
	switch word {
	case "-jar":
		if s.source {
			return true, launcherError("Option -jar is not allowed with --source")
		}
		s.Mode = config.ModeJar
	case "-h", "-?", "-help", "-X":
		s.Help = Stderr
	case "--help", "--help-extra":
		s.Help = Stdout
	case "-version", "-fullversion":
		s.Version = Stderr
	case "--version", "--full-version", "-Xinternalversion":
		s.Version = Stdout
	case "-showversion":
		s.ShowVersion = Stderr
	case "--show-version":
		s.ShowVersion = Stdout
	case "--disable-@files":
		s.words.literal = true
	case "-server", "-client", "-d64":
	default:
		return strings.HasPrefix(word, "-splash:"), nil
	}
	return true, nil
}

func (s *splitter) ownFlag(word string, valueFollows bool) error {
	s.Own = append(s.Own, word)
	if !valueFollows {
		return nil
	}
	value, ok, err := s.words.next()
	if ok && strings.HasPrefix(value, "-") { // Or a forgotten file name would make a file named -cp.
		return launcherError("%s requires a value, but %s follows it", word, value)
	}
	if ok {
		s.Own = append(s.Own, value)
	}
	return err // The command reports a missing value.
}

// respell returns the VM option that one of the launcher's other spellings stands for.
func respell(word string) string {
	switch word {
	case "-noverify":
		return "-Xverify:none"
	case "-verify":
		return "-Xverify:all"
	case "-verifyremote":
		return "-Xverify:remote"
	case "-verbosegc":
		return "-verbose:gc"
	case "-noclassgc":
		return "-Xnoclassgc"
	case "-Xdiag":
		return "-Dsun.java.launcher.diag=true"
	}
	if len(word) > 3 && '0' <= word[3] && word[3] <= '9' {
		if prefix := word[:3]; prefix == "-mx" || prefix == "-ms" || prefix == "-ss" {
			return "-X" + word[1:]
		}
	}
	return word
}
