package launch

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gojava/internal/config/flags"
	"gojava/internal/jdk"
)

// portableFlags are taken on every release, and need no unlocking. Start-up scripts carry them from
// one JDK to the next, and only some builds of a release have the optional collectors.
const portableFlags = `AOTCache AOTCacheOutput AOTClassLinking AOTConfiguration AOTMode AggressiveOpts
	AlwaysActAsServerClassMachine ArchiveClassesAtExit AutoCreateSharedArchive BiasedLockingStartupDelay
	BytecodeVerificationLocal BytecodeVerificationRemote CMSClassUnloadingEnabled CMSIncrementalMode
	CMSInitiatingOccupancyFraction CMSParallelInitialMarkEnabled CMSParallelRemarkEnabled CMSScavengeBeforeRemark
	CMSWaitDuration CompactStrings CompileThresholdScaling CreateCoredumpOnCrash DebugNonSafepoints
	EnableDynamicAgentLoading ExplicitGCInvokesConcurrentAndUnloadsClasses G1MaxNewSizePercent
	G1MixedGCLiveThresholdPercent G1NewSizePercent G1PeriodicGCInterval GCLogFileSize GuaranteedSafepointInterval
	MaxPermSize NumberOfGCLogFiles PermSize PrintAdaptiveSizePolicy PrintGCApplicationStoppedTime PrintGCCause
	PrintGCDateStamps PrintGCTimeStamps PrintHeapAtGC PrintPromotionFailure PrintTenuringDistribution
	ScavengeBeforeFullGC SegmentedCodeCache SharedArchiveFile ShenandoahGCHeuristics ShenandoahGCMode
	ShowCodeDetailsInExceptionMessages SoftMaxHeapSize TraceClassLoading UseBiasedLocking
	UseCMSCompactAtFullCollection UseCMSInitiatingOccupancyOnly UseCompactObjectHeaders UseConcMarkSweepGC
	UseDynamicNumberOfCompilerThreads UseFastAccessorMethods UseGCLogFileRotation UseParNewGC UseParallelOldGC
	UseShenandoahGC UseZGC ZCollectionInterval ZGenerational ZUncommit ZUncommitDelay`

func listed(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

// A flagOption is the text after "-XX:", taken apart: "+Name", "-Name", "Name=value", or
// "Name:=value", which replaces a list instead of adding to it.
type flagOption struct {
	sign, name, value  string
	hasValue, replaces bool
	unsigned           string // The text without its sign, as java's messages quote it.
}

func parseFlagOption(text string) (o flagOption) {
	if strings.HasPrefix(text, "+") || strings.HasPrefix(text, "-") {
		o.sign, text = text[:1], text[1:]
	}
	o.unsigned = text
	o.name, o.value, o.hasValue = strings.Cut(text, "=")
	if o.hasValue {
		o.name, o.replaces = strings.CutSuffix(o.name, ":")
	}
	return o
}

// flagOption takes the -XX options.
func (b *builder) flagOption(text string) error {
	rest, ok := strings.CutPrefix(text, "-XX:")
	if !ok {
		return errUnrecognized
	}
	switch {
	case strings.HasPrefix(rest, settingsFilePrefix): // It has been read already.
		return nil
	case isRecorderOption(rest):
		b.notHonoured(text)
		return nil
	}
	o := parseFlagOption(rest)
	f, err := b.findFlag(o)
	if err == nil && f.Kind != flags.Obsolete {
		err = b.setFlag(f, o)
	}
	if err != nil && b.lenient && !b.JDK.Modular() { // JDK 8 passes over a misused flag too.
		return errUnrecognized
	}
	return err
}

// isRecorderOption tells the flags of Flight Recorder, whose value may be absent or follow a colon.
func isRecorderOption(text string) bool {
	name, _, _ := strings.Cut(strings.Replace(text, ":", "=", 1), "=")
	return name == "StartFlightRecording" || name == "FlightRecorderOptions"
}

// findFlag returns the flag that an option names, and gives java's warning if it is on its way out.
func (b *builder) findFlag(o flagOption) (flags.Flag, error) {
	switch o.name {
	case stressFlag:
		return flags.Flag{Name: o.name, Type: "uint"}, nil
	case printIRFlag, optimizeFlag, deoptimizeFlag:
		return flags.Flag{Name: o.name, Type: flags.Bool}, nil
	}
	f, ok := flags.Lookup(b.JDK.Release, o.name)
	if !ok {
		return b.foreignFlag(o)
	}
	if lock, key := f.Lock(); key != "" && !b.Flags.On(key) && !listed(portableFlags, f.Name) {
		message := fmt.Sprintf("Error: VM option '%s' is %s and must be enabled via -XX:+%s.", f.Name, lock, key)
		if b.JDK.Modular() {
			message += fmt.Sprintf("\nError: The unlock option must precede '%s'.", f.Name)
		}
		if b.JDK.Release.CallsLockedFlagsImproper() {
			message += fmt.Sprintf("\nImproperly specified VM option '%s'", o.unsigned)
		}
		return f, optionError("%s", message)
	}
	if f.Since != "" {
		b.vmWarnings = append(b.vmWarnings, retirement(f, o, b.JDK.Modular()))
	}
	if f.Replacement != "" {
		f.Name = f.Replacement
	}
	return f, nil
}

// foreignFlag takes a portable flag that the release lacks, in the form that it first had.
func (b *builder) foreignFlag(o flagOption) (flags.Flag, error) {
	if !listed(portableFlags, o.name) {
		return flags.Flag{}, errUnrecognized
	}
	f := flags.Forms(o.name)[0]
	if b.flagEffect(f.Name) != nil {
		return f, nil
	}
	if !b.lenient {
		b.warn("JDK %d has no flag %s, so it is ignored", b.JDK.Release, o.name)
	}
	f.Kind = flags.Obsolete
	return f, nil
}

// retirement returns java's warning for a deprecated or obsolete flag.
func retirement(f flags.Flag, o flagOption, modular bool) string {
	const future = " and will likely be removed in a future release."
	switch {
	case f.Kind == flags.Obsolete && modular:
		return "Ignoring option " + f.Name + "; support was removed in " + f.Since
	case f.Kind == flags.Obsolete:
		return "ignoring option " + o.unsigned + "; support was removed in " + f.Since
	case modular && f.Replacement != "":
		return "Option " + f.Name + " was deprecated in version " + f.Since + future + " Use option " + f.Replacement + " instead."
	case modular:
		return "Option " + f.Name + " was deprecated in version " + f.Since + future
	case f.Replacement != "":
		return f.Name + " is deprecated" + future + " Use " + f.Replacement + " instead."
	}
	return f.Name + " is deprecated" + future
}

// setFlag checks an option's value against the flag's type, records it, and gives it its effect.
func (b *builder) setFlag(f flags.Flag, o flagOption) error {
	value, ok := f.Type.Parse(o.value)
	switch {
	case f.Type == flags.Bool && o.sign == "":
		return optionError("Missing +/- setting for VM option '%s'", o.unsigned)
	case f.Type == flags.Bool:
		value = strconv.FormatBool(o.sign == "+")
		ok = !o.hasValue
	case o.sign != "":
		return optionError("Unexpected +/- setting in VM option '%s'", o.unsigned)
	case !ok && f.Name == "MaxDirectMemorySize" && !b.JDK.Modular():
		return optionError("Invalid maximum direct memory size: -XX:%s", o.unsigned)
	case !o.hasValue:
		ok = false
	case f.Type == flags.List && !o.replaces && b.Flags[f.Name] != "":
		value = b.Flags[f.Name] + "\n" + value
	}
	improper := optionError("Improperly specified VM option '%s'", o.unsigned)
	if !ok {
		return improper
	}
	if effect := b.flagEffect(f.Name); effect != nil {
		if err := effect(value); errors.Is(err, errOutOfRange) {
			return improper
		} else if err != nil {
			return err
		}
	} else if isMissed(f, value) {
		b.notHonoured("-XX:" + o.sign + o.unsigned)
	}
	b.Flags[f.Name] = value
	return nil
}

// unrecognizedFlag is java's refusal of a name that it does not know.
func unrecognizedFlag(release jdk.Release, text string) error {
	o := parseFlagOption(text)
	f, found := flags.Nearest(release, o.name)
	switch {
	case !found:
		return optionError("Unrecognized VM option '%s'", o.unsigned)
	case f.Type == flags.Bool:
		return optionError("Unrecognized VM option '%s'\nDid you mean '(+/-)%s'?", o.unsigned, f.Name)
	}
	return optionError("Unrecognized VM option '%s'\nDid you mean '%s=<value>'?", o.unsigned, f.Name)
}
