package launch

import (
	"slices"
	"strings"

	"gojava/internal/config/flags"
)

// The options of HotSpot that gojava takes and does nothing for. Most tune a collector or compiler
// that it does not have, and pass in silence. Those whose effect a program or a script would miss
// get a warning. A test keeps docs/launcher.md in step with these lists.
const (
	idleOptions = `-Xbatch -Xboundthreads -Xcheck:jni -Xconcgc -Xconcurrentio -Xdebug -Xincgc -Xnoagent -Xnoconcgc
		-Xnoincgc -Xoptimize -Xshare:auto -Xshare:off -Xshare:on -Xsqnopause -Xusealtsigs`

	// Each is followed by a value.
	idlePrefixes = `-Xmaxf -Xmaxjitcodesize -Xminf -Xoss`

	missedOptions = `-Xnoclassgc -Xprof -verbose:jni -verbose:module`

	// These are missed when they have any value but their default.
	missedFlags = `AOTCacheOutput AbortVMOnException AllocateHeapAt AllowNonVirtualCalls AllowParallelDefineClass
		AlwaysLockClassLoader ArchiveClassesAtExit CITime CheckEndorsedAndExtDirs ClassUnloading
		DiagnoseSyncOnValueBasedClasses DisplayVMOutput DumpLoadedClassList HeapDumpAfterFullGC HeapDumpBeforeFullGC
		IgnoreEmptyClassPaths JavaMonitorsInStackTrace LogClassLoadingCauseFor MallocLimit
		MustCallLoadClassInternal PauseAtExit PauseAtStartup PerfDataSaveToFile PreserveAllAnnotations
		RegisterFinalizersAtInit RelaxAccessControlCheck SelfDestructTimer ShowCarrierFrames ShowMessageBoxOnError
		UnsyncloadClass UseContainerSupport UseEpsilonGC UseGCLogFileRotation VMContinuations
		VerboseVerification WhiteBoxAPI hashCode`

	// A flag whose name starts so asks for output, and is missed when it is turned on.
	missedPrefixes = `Dump Log Print Trace`
)

func hasListedPrefix(list, text string) bool {
	return slices.ContainsFunc(strings.Fields(list), func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// idleOption takes the options outside -XX that have no effect.
func (b *builder) idleOption(text string) error {
	switch {
	case listed(missedOptions, text):
		b.notHonoured(text)
	case !listed(idleOptions, text) && !hasListedPrefix(idlePrefixes, text):
		return errUnrecognized
	}
	return nil
}

// isMissed reports whether giving a value to a flag without an effect deserves a warning.
func isMissed(f flags.Flag, value string) bool {
	return value != f.Default && (listed(missedFlags, f.Name) || value == "true" && hasListedPrefix(missedPrefixes, f.Name))
}

func (b *builder) notHonoured(option string) {
	b.warn("%s is not honoured, and has no effect", option)
}
