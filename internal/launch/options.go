package launch

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"gojava/internal/config"
)

// errUnrecognized is how one family of options declines an option, so that the next is tried.
var errUnrecognized = errors.New("unrecognized option")

func (b *builder) applyAll(options []option) error {
	for _, o := range options {
		if strings.HasSuffix(o.text, "IgnoreUnrecognizedVMOptions") {
			b.lenient = o.text == "-XX:+IgnoreUnrecognizedVMOptions"
		}
	}
	for _, o := range options {
		if b.inquiryOption(o.text) {
			continue
		}
		err := errUnrecognized
		if b.JDK.Release >= o.since {
			err = b.apply(o.text)
		}
		switch {
		case errors.Is(err, errUnrecognized) && !b.lenient:
			return b.unrecognized(o)
		case err != nil && !errors.Is(err, errUnrecognized):
			return err
		case !strings.HasPrefix(o.text, classPathOption):
			b.VMOptions = append(b.VMOptions, cmp.Or(o.shown, o.text))
		}
	}
	return nil
}

// inquiryOption takes the launcher's questions to the VM, and reports whether text is one.
func (b *builder) inquiryOption(text string) bool {
	module, describes := strings.CutPrefix(text, describeOption)
	switch {
	case text == "-XshowSettings" || strings.HasPrefix(text, "-XshowSettings:"):
		b.Inquiry.ShowSettings = text
	case !b.JDK.Modular():
		return false
	case describes:
		b.Inquiry.DescribeModule = module
	case text == "--list-modules":
		b.Inquiry.ListModules = true
	case text == "--validate-modules":
		b.Inquiry.ValidateModules = true
		b.set("jdk.module.validation", "true")
	case text == "--dry-run":
		b.Inquiry.DryRun = true
	default:
		return false
	}
	return true
}

func (b *builder) unrecognized(o option) error {
	if flag, ok := strings.CutPrefix(o.text, "-XX:"); ok {
		return unrecognizedFlag(b.JDK.Release, flag)
	}
	return optionError("Unrecognized option: %s", o.typed)
}

func (b *builder) apply(text string) error {
	families := [...]func(*builder, string) error{
		(*builder).property,
		(*builder).switchOption,
		(*builder).finalizationOption,
		(*builder).sizeOption,
		(*builder).assertionOption,
		(*builder).bootPathOption,
		(*builder).moduleOption,
		(*builder).agentOption,
		(*builder).debuggerOption,
		(*builder).logOption,
		(*builder).flagOption,
		(*builder).idleOption,
		(*builder).refusedOption,
	}
	for _, family := range families {
		if err := family(b, text); !errors.Is(err, errUnrecognized) {
			return err
		}
	}
	return errUnrecognized
}

func (b *builder) property(text string) error {
	definition, ok := strings.CutPrefix(text, "-D")
	if !ok {
		return errUnrecognized
	}
	name, value, _ := strings.Cut(definition, "=")
	switch {
	case b.JDK.Modular() && reservedProperty(name):
		b.warn("ignoring %s, as the name is reserved for the module options", text)
	case name != "":
		b.set(name, value)
		b.ManagementAgent = b.ManagementAgent || strings.HasPrefix(name, "com.sun.management")
	}
	return nil
}

func (b *builder) switchOption(text string) error {
	switch text {
	case "-Xint":
		b.Execution = config.Interpreted
	case "-Xcomp":
		b.Execution = config.Compiled
	case "-Xmixed":
		b.Execution = config.Mixed
	case "-Xverify", "-Xverify:all", "-Xfuture":
		b.Verify = config.VerifyAll
	case "-Xverify:remote":
		b.Verify = config.VerifyRemote
	case "-Xverify:none":
		b.Verify = config.VerifyNone
	case "-Xrs":
		b.ReduceSignalUsage = true
		b.Flags["ReduceSignalUsage"] = "true"
	case "--enable-preview":
		if !b.JDK.Release.HasPreviewFeatures() {
			return errUnrecognized
		}
		b.Preview = true
	default:
		if strings.HasPrefix(text, "-Xverify:") {
			return optionError("Unrecognized verification option: %s", text)
		}
		return errUnrecognized
	}
	return nil
}

func (b *builder) finalizationOption(text string) error {
	value, ok := strings.CutPrefix(text, "--finalization=")
	switch {
	case !ok || !b.JDK.Release.CanDisableFinalization():
		return errUnrecognized
	case value != "enabled" && value != "disabled":
		return optionError("Invalid finalization value '%s', must be 'disabled' or 'enabled'.", value)
	}
	b.NoFinalization = value == "disabled"
	return nil
}

func (b *builder) assertionOption(text string) error {
	flag, name, _ := strings.Cut(text, ":")
	enabled := strings.HasPrefix(flag, "-e")
	switch {
	case slices.Contains([]string{"-esa", "-dsa", "-enablesystemassertions", "-disablesystemassertions"}, text):
		b.Assertions.System = enabled
	case !slices.Contains([]string{"-ea", "-da", "-enableassertions", "-disableassertions"}, flag):
		return errUnrecognized
	case flag == text:
		b.Assertions.User = enabled
	default:
		name, isPackage := strings.CutSuffix(strings.ReplaceAll(name, "/", "."), "...")
		rules := &b.Assertions.Classes
		if isPackage {
			rules = &b.Assertions.Packages
		}
		*rules = append(*rules, config.AssertionRule{Name: name, Enabled: enabled})
	}
	return nil
}

func (b *builder) agentOption(text string) error {
	agent, ok := strings.CutPrefix(text, "-javaagent:")
	if !ok {
		return errUnrecognized
	}
	b.Agents = append(b.Agents, config.ParseAgent(agent))
	if b.JDK.Modular() && len(b.Agents) == 1 {
		return b.moduleOption("--add-modules=java.instrument")
	}
	return nil
}

// refusedOption names the cause for options that java has and gojava does not.
func (b *builder) refusedOption(text string) error {
	name := text
	if end := strings.IndexAny(text, ":="); end >= 0 {
		name = text[:end]
	}
	switch {
	case text == "-Xshare:dump":
		return optionError("gojava does not write archives for class data sharing: %s", text)
	case name == "-agentlib" || name == "-agentpath" || strings.HasPrefix(name, "-Xrun"):
		return optionError("gojava does not support native agents (JVMTI): %s", text)
	}
	return errUnrecognized
}
