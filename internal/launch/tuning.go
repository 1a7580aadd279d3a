package launch

import (
	"math"
	"slices"
	"strings"
)

// The options that scripts carry for HotSpot, which gojava takes and ignores. A test keeps
// docs/launcher.md in step with these lists.
const (
	idleOptions = `-Xbatch -Xcheck:jni -Xdebug -Xincgc -Xnoagent -Xnoclassgc -Xrs -Xshare:auto -Xshare:off
		-Xshare:on -verbose:jni -verbose:module --finalization=enabled`

	// Each is followed by a value.
	idlePrefixes = `-Xloggc: -Xmaxf -Xminf`

	// As in -XX:+Name.
	idleSwitches = `AggressiveOpts AlwaysPreTouch AutoCreateSharedArchive BackgroundCompilation
		CMSClassUnloadingEnabled CMSParallelRemarkEnabled CompactStrings CrashOnOutOfMemoryError
		DisableAttachMechanism DoEscapeAnalysis EnableDynamicAgentLoading
		ExplicitGCInvokesConcurrent HeapDumpOnOutOfMemoryError
		OmitStackTraceInFastThrow OptimizeStringConcat ParallelRefProcEnabled PerfDisableSharedMem
		PrintGCDateStamps PrintGCDetails PrintGCTimeStamps PrintWarnings ShowMessageBoxOnError
		TieredCompilation UnlockDiagnosticVMOptions UnlockExperimentalVMOptions UseAdaptiveSizePolicy
		UseBiasedLocking UseCMSInitiatingOccupancyOnly UseCompactObjectHeaders
		UseCompressedClassPointers UseCompressedOops UseConcMarkSweepGC UseContainerSupport UseG1GC
		UseGCLogFileRotation UseGCOverheadLimit UseLargePages UseNUMA UseParNewGC UseParallelGC
		UseParallelOldGC UsePerfData UseSerialGC UseShenandoahGC UseStringDeduplication UseTLAB
		UseTransparentHugePages UseZGC ZGenerational`

	// As in -XX:Name=value.
	idleSettings = `CICompilerCount CMSInitiatingOccupancyFraction CompileCommand CompileThreshold
		CompressedClassSpaceSize ConcGCThreads ErrorFile G1HeapRegionSize G1ReservePercent
		GCLogFileSize GCTimeRatio HeapDumpPath InitialCodeCacheSize
		InitiatingHeapOccupancyPercent MaxGCPauseMillis MaxHeapFreeRatio MaxInlineLevel
		MaxNewSize MaxPermSize MaxTenuringThreshold
		MetaspaceSize MinHeapFreeRatio NativeMemoryTracking NewRatio NewSize
		NumberOfGCLogFiles OnError OnOutOfMemoryError ParallelGCThreads PermSize
		ReservedCodeCacheSize SharedArchiveFile SoftRefLRUPolicyMSPerMB StringTableSize
		SurvivorRatio TieredStopAtLevel`
)

func listed(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

// tuningOption takes the -XX options, and the other options that have no effect.
func (b *builder) tuningOption(text string) error {
	flag, ok := strings.CutPrefix(text, "-XX:")
	if !ok {
		hasPrefix := func(prefix string) bool { return strings.HasPrefix(text, prefix) }
		if listed(idleOptions, text) || slices.ContainsFunc(strings.Fields(idlePrefixes), hasPrefix) {
			return nil
		}
		return errUnrecognized
	}
	if strings.HasPrefix(flag, "+") || strings.HasPrefix(flag, "-") {
		if b.tuningSwitch(flag[1:], flag[0] == '+') {
			return nil
		}
		return errUnrecognized
	}
	name, value, _ := strings.Cut(flag, "=")
	if b.tuningSwitch(name, false) {
		return optionError("Missing +/- setting for VM option '%s'", flag)
	}
	return b.tuningSetting(name, value)
}

func (b *builder) tuningSwitch(name string, on bool) (known bool) {
	switch name {
	case "ShowCodeDetailsInExceptionMessages":
		b.HelpfulNullMessages = on
	case "TraceClassLoading":
		b.VerboseClass = on
	case "DisableExplicitGC":
		b.DisableExplicitGC = on
	case "ExitOnOutOfMemoryError":
		b.ExitOnOutOfMemory = on
	case "PrintGC":
		b.VerboseGC = on
	case "PrintCompilation":
		b.PrintCompilation = on
	case "IgnoreUnrecognizedVMOptions": // It applies to earlier options too, so applyAll looks for it.
	default:
		return listed(idleSwitches, name)
	}
	return true
}

func (b *builder) tuningSetting(name, value string) error {
	number, ok := ParseSize(value)
	switch name {
	case "MaxHeapSize":
		b.MaxHeap = number
	case "InitialHeapSize":
		b.InitialHeap = number
	case "MaxMetaspaceSize":
		b.MaxMetaspace = number
	case "MaxRAM":
		b.ram.total = number
	case "InitialRAMPercentage", "MinRAMPercentage", "MaxRAMPercentage":
		return b.ram.setShare(name, value)
	case "ThreadStackSize": // In KiB.
		b.StackSize, ok = number<<10, ok && number <= maxStack>>10
	case "MaxDirectMemorySize":
		if b.MaxDirectMemory = number; !ok && !b.JDK.Modular() {
			return optionError("Invalid maximum direct memory size: -XX:%s=%s", name, value)
		}
	case "ActiveProcessorCount":
		b.ActiveProcessors, ok = int(number), ok && number <= math.MaxInt32 || value == "-1"
	case "StressGC":
		b.StressGC = int(number)
	default:
		if !listed(idleSettings, name) {
			return errUnrecognized
		}
		ok = true
	}
	if !ok {
		return optionError("Improperly specified VM option '%s=%s'", name, value)
	}
	return nil
}
