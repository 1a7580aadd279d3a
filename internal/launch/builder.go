package launch

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"gojava/internal/config"
	"gojava/internal/config/flags"
	"gojava/internal/jdk"
)

// A builder gathers the effects of options.
type builder struct {
	config.Config
	positions map[string]int // Of each property in Config.Properties.
	counts    map[string]int // How many of each numbered property there are.
	gcFile    string         // -Xloggc
	lenient   bool           // -XX:+IgnoreUnrecognizedVMOptions

	warnings      []string // gojava's own.
	vmWarnings    []string // Those that java gives too.
	silent        bool     // -XX:-PrintWarnings
	noLogWarnings bool     // -Xlog:disable
}

// build applies options for a JDK, or for the one that they put on the boot path.
func build(j jdk.JDK, options []option) (*builder, error) {
	b := &builder{positions: map[string]int{}, counts: map[string]int{}}
	b.JDK = j
	b.HelpfulNullMessages = j.Release.HasHelpfulNullMessages()
	b.Flags = flags.Values{}
	b.set(classPathProperty, "")
	if err := b.applyAll(options); err != nil {
		return nil, err
	}
	library, err := b.bootLibrary()
	if err != nil {
		return nil, err
	}
	if library.Release != j.Release {
		return build(library, options)
	}
	b.JDK = library
	return b, b.finish()
}

// finish applies the rules that involve the final value of an option, or several options.
func (b *builder) finish() error {
	if dirs, ok := b.get("java.ext.dirs"); ok {
		b.ExtDirs = splitPath(dirs)
	}
	direct := "-1" // The library's word for the size of the heap.
	if b.MaxDirectMemory > 0 {
		direct = strconv.FormatInt(int64(b.MaxDirectMemory), 10)
	}
	b.set("sun.nio.MaxDirectMemorySize", direct)
	if err := b.addEndorsed(); err != nil {
		return err
	}
	b.Attach.NoPerfData = b.Flags["UsePerfData"] == "false" || b.Flags.On("PerfDisableSharedMem")
	if b.ManagementAgent && b.JDK.Modular() {
		if err := b.moduleOption("--add-modules=jdk.management.agent"); err != nil {
			return err
		}
	}
	b.addGCLog()
	b.sizeHeap()
	return b.checkSizes()
}

func (b *builder) setProgram(l *Line) {
	b.Mode, b.Main, b.Args = l.Mode, l.Main, l.Args
	if l.Mode == config.ModeSource {
		b.Main = b.JDK.Release.SourceLauncher()
		b.Args = slices.Concat([]string{l.Main}, l.Args)
	}
	b.set("sun.java.command", strings.Join(slices.Concat([]string{b.Main}, b.Args), " "))
	b.set("sun.java.launcher", "SUN_STANDARD")
}

// set is Properties.Set in constant time, as an argument file may hold any number of them.
func (b *builder) set(name, value string) {
	if i, ok := b.positions[name]; ok {
		b.Properties[i].Value = value
		return
	}
	b.positions[name] = len(b.Properties)
	b.Properties = append(b.Properties, config.Property{Name: name, Value: value})
}

func (b *builder) get(name string) (string, bool) {
	i, ok := b.positions[name]
	if !ok {
		return "", false
	}
	return b.Properties[i].Value, true
}

func (b *builder) warn(format string, args ...any) {
	b.warnings = append(b.warnings, fmt.Sprintf(format, args...))
}

func (b *builder) printWarnings(stderr io.Writer) {
	if b.silent {
		return
	}
	for _, warning := range b.vmWarnings { // Scripts filter these by java's prefix.
		_, _ = fmt.Fprintln(stderr, "OpenJDK 64-Bit Server VM warning:", warning)
	}
	for _, warning := range b.warnings {
		_, _ = fmt.Fprintln(stderr, "gojava: warning:", warning)
	}
}

// splitPath returns the elements of a path that are not empty. It is never nil.
func splitPath(path string) []string {
	return slices.DeleteFunc(strings.Split(path, ":"), func(element string) bool { return element == "" })
}
