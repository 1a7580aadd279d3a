package launch

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gojava/internal/config"
)

// The options that scripts carry for HotSpot, which gojava takes and ignores. A test keeps
// docs/launcher.md in step with these lists.
const (
	idleOptions = `-Xbatch -Xcheck:jni -Xdebug -Xincgc -Xnoagent -Xnoclassgc -Xshare:auto -Xshare:off
		-Xshare:on -verbose:jni -verbose:module`

	// Each is followed by a value.
	idlePrefixes = `-Xloggc: -Xmaxf -Xminf`

	// As in -XX:+Name.
	idleSwitches = `AOTClassLinking AggressiveOpts AlwaysActAsServerClassMachine AlwaysPreTouch
		AutoCreateSharedArchive BackgroundCompilation CMSClassUnloadingEnabled CMSIncrementalMode
		CMSParallelInitialMarkEnabled CMSParallelRemarkEnabled CMSScavengeBeforeRemark
		ClassUnloadingWithConcurrentMark CompactStrings CrashOnOutOfMemoryError CreateCoredumpOnCrash
		DebugNonSafepoints DisableAttachMechanism DisplayVMOutputToStderr DoEscapeAnalysis EliminateAllocations
		EliminateLocks EnableContended EnableDynamicAgentLoading ExplicitGCInvokesConcurrent
		ExplicitGCInvokesConcurrentAndUnloadsClasses HeapDumpOnOutOfMemoryError Inline
		OmitStackTraceInFastThrow OptimizeStringConcat ParallelRefProcEnabled PerfDisableSharedMem
		PreserveFramePointer PrintAdaptiveSizePolicy PrintGCApplicationStoppedTime PrintGCCause
		PrintGCDateStamps PrintGCDetails PrintGCTimeStamps PrintHeapAtGC PrintPromotionFailure
		PrintTenuringDistribution PrintWarnings ResizePLAB ResizeTLAB RestrictContended ScavengeBeforeFullGC
		SegmentedCodeCache ShowMessageBoxOnError TieredCompilation UnlockDiagnosticVMOptions
		UnlockExperimentalVMOptions UseAdaptiveSizePolicy UseBiasedLocking UseCMSCompactAtFullCollection
		UseCMSInitiatingOccupancyOnly UseCodeCacheFlushing UseCompactObjectHeaders UseCompressedClassPointers
		UseCompressedOops UseConcMarkSweepGC UseCondCardMark UseContainerSupport UseCountedLoopSafepoints
		UseDynamicNumberOfCompilerThreads UseDynamicNumberOfGCThreads UseFastAccessorMethods UseG1GC
		UseGCLogFileRotation UseGCOverheadLimit UseLargePages UseNUMA UseOnStackReplacement UseParNewGC
		UseParallelGC UseParallelOldGC UsePerfData UseSerialGC UseShenandoahGC UseStringDeduplication
		UseSuperWord UseTLAB UseThreadPriorities UseTransparentHugePages UseZGC ZGenerational ZUncommit`

	// As in -XX:Name=value.
	idleSettings = `AOTCache AOTCacheOutput AOTConfiguration AdaptiveSizePolicyWeight ArchiveClassesAtExit
		BiasedLockingStartupDelay CICompilerCount CMSInitiatingOccupancyFraction CMSWaitDuration CompileCommand
		CompileThreshold CompileThresholdScaling CompressedClassSpaceSize ConcGCThreads ErrorFile FreqInlineSize
		G1HeapRegionSize G1HeapWastePercent G1MaxNewSizePercent G1MixedGCCountTarget
		G1MixedGCLiveThresholdPercent G1NewSizePercent G1PeriodicGCInterval G1RSetUpdatingPauseTimePercent
		G1ReservePercent GCLogFileSize GCTimeRatio GuaranteedSafepointInterval HeapDumpPath InitialCodeCacheSize
		InitiatingHeapOccupancyPercent InlineSmallCode LargePageSizeInBytes MaxGCPauseMillis MaxHeapFreeRatio
		MaxInlineLevel MaxInlineSize MaxNewSize MaxPermSize MaxTenuringThreshold MetaspaceSize MinHeapFreeRatio
		NativeMemoryTracking NewRatio NewSize NumberOfGCLogFiles OnError OnOutOfMemoryError ParallelGCThreads
		PermSize PretenureSizeThreshold ReservedCodeCacheSize SharedArchiveFile ShenandoahGCHeuristics
		ShenandoahGCMode SoftMaxHeapSize SoftRefLRUPolicyMSPerMB StringTableSize SurvivorRatio
		TargetSurvivorRatio ThreadPriorityPolicy TieredStopAtLevel TypeProfileLevel ZCollectionInterval
		ZUncommitDelay`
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
	case "BytecodeVerificationRemote":
		if !on {
			b.Verify = config.VerifyNone
		} else if b.Verify == config.VerifyNone {
			b.Verify = config.VerifyRemote
		}
	case "BytecodeVerificationLocal":
		if on {
			b.Verify = config.VerifyAll
		} else if b.Verify == config.VerifyAll {
			b.Verify = config.VerifyRemote
		}
	case "ReduceSignalUsage":
		b.ReduceSignalUsage = on
	case "MaxFDLimit":
		b.KeepFDLimit = !on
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
	case "MaxJavaStackTraceDepth": // Zero means no limit, as does a negative number on JDK 8.
		if b.JDK.Release == 8 && strings.HasPrefix(value, "-") {
			_, ok = ParseSize(value[1:])
			number = 0
		}
		b.TraceDepth = int(min(cmp.Or(number, math.MaxInt32), math.MaxInt32))
	case "AutoBoxCacheMax":
		b.set("java.lang.Integer.IntegerCache.high", fmt.Sprintf("%d", number))
	case "AOTMode": // There is no cache to use. To create one, java would not run the program.
		ok = listed("auto off on record", value)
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
