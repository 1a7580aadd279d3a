package launch

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"gojava/internal/config"
)

// These flags are gojava's own. HotSpot has PrintIR and DeoptimizeRandom in its debug builds only.
const (
	stressFlag     = "StressGC"
	printIRFlag    = "PrintIR"
	optimizeFlag   = "OptimizeAtOnce"
	deoptimizeFlag = "DeoptimizeRandom"
)

var errOutOfRange = errors.New("out of range")

// An effect carries out a flag. Its value is of the flag's type, as flags.Type.Parse returns it.
type effect func(value string) error

// flagEffect returns what a flag does, and nil if gojava has nothing that it could change.
func (b *builder) flagEffect(name string) effect {
	switch name {
	case "MaxHeapSize":
		return setSize(&b.MaxHeap)
	case "InitialHeapSize":
		return setSize(&b.InitialHeap)
	case "MaxMetaspaceSize":
		return setSize(&b.MaxMetaspace)
	case "MaxDirectMemorySize":
		return setSize(&b.MaxDirectMemory)
	case "ThreadStackSize":
		return number(0, maxStack>>10, func(kib float64) { b.StackSize = config.Bytes(kib) << 10 })
	case "InitialRAMPercentage", "MinRAMPercentage", "MaxRAMPercentage": // sizeHeap reads these and the next.
		return number(0, 100, func(float64) {})
	case "InitialRAMFraction", "MinRAMFraction", "MaxRAMFraction":
		return number(1, math.MaxUint64, func(float64) {})
	case "ActiveProcessorCount":
		return number(-1, math.MaxInt32, func(n float64) { b.ActiveProcessors = int(max(n, 0)) })
	case "AutoBoxCacheMax":
		return number(0, math.MaxInt32, func(n float64) { b.set("java.lang.Integer.IntegerCache.high", strconv.Itoa(int(n))) })
	case "EnableContended", "RestrictContended": // The VM reads these and the next.
		return boolean(func(bool) {})
	case "ContendedPaddingWidth":
		return number(0, 8192, func(float64) {})
	case stressFlag:
		return number(0, math.MaxInt32, func(n float64) { b.StressGC = int(n) })

	case "DisableExplicitGC":
		return setBool(&b.DisableExplicitGC)
	case "ReduceSignalUsage":
		return setBool(&b.ReduceSignalUsage)
	case "MaxFDLimit":
		return boolean(func(on bool) { b.KeepFDLimit = !on })
	case "UseCompiler":
		return boolean(func(on bool) { b.setExecution(config.Interpreted, !on) })
	case "UseInterpreter":
		return boolean(func(on bool) { b.setExecution(config.Compiled, !on) })
	case "TieredStopAtLevel":
		return number(0, 4, func(level float64) {
			b.Compiler.BaselineOnly = level < 4
			if level == 0 {
				b.Execution = config.Interpreted
			}
		})
	case "BytecodeVerificationRemote":
		return boolean(func(on bool) { b.setVerify(config.VerifyNone, !on) })
	case "BytecodeVerificationLocal":
		return boolean(func(on bool) { b.setVerify(config.VerifyAll, on) })
	case "AOTMode":
		return aotMode

	case "MaxJavaStackTraceDepth":
		return b.setTraceDepth
	case "StackTraceInThrowable":
		return boolean(func(on bool) { b.NoStackTraces = !on })
	case "ShowHiddenFrames":
		return setBool(&b.ShowHiddenFrames)
	case "ShowCodeDetailsInExceptionMessages":
		return setBool(&b.HelpfulNullMessages)

	case "ExitOnOutOfMemoryError":
		return setBool(&b.Failure.ExitOnOutOfMemory)
	case "CrashOnOutOfMemoryError":
		return setBool(&b.Failure.CrashOnOutOfMemory)
	case "OnOutOfMemoryError":
		return setString(&b.Failure.OnOutOfMemory)
	case "OnError":
		return setString(&b.Failure.OnError)
	case "ErrorFile":
		return setString(&b.Failure.ErrorFile)
	case "ErrorFileToStdout":
		return boolean(func(on bool) { b.setErrorStream(config.Stdout, on) })
	case "ErrorFileToStderr":
		return boolean(func(on bool) { b.setErrorStream(config.Stderr, on) })
	case "CreateCoredumpOnCrash":
		return boolean(func(on bool) { b.Failure.NoCoreDump = !on })
	case "SuppressFatalErrorMessage":
		return setBool(&b.Failure.Quiet)

	case "HeapDumpOnOutOfMemoryError": // The VM reads these three when it needs them, as they may be set later.
		return boolean(func(bool) {})
	case "HeapDumpPath":
		return setString(new(string))
	case "HeapDumpGzipLevel":
		return number(0, 9, func(float64) {})

	case "DisableAttachMechanism":
		return setBool(&b.Attach.Disabled)
	case "StartAttachListener":
		return setBool(&b.Attach.ListenAtOnce)
	case "UsePerfData", "PerfDisableSharedMem": // finish reads these.
		return boolean(func(bool) {})
	case "ManagementServer":
		return setBool(&b.ManagementAgent)

	case "DisplayVMOutputToStderr":
		return setBool(&b.OutputToStderr)
	case "DisplayVMOutputToStdout":
		return boolean(func(on bool) { b.OutputToStderr = b.OutputToStderr && !on })
	case "PrintWarnings":
		return boolean(func(on bool) { b.silent = !on })
	case "PrintCompilation":
		return setBool(&b.PrintCompilation)
	case printIRFlag:
		return setBool(&b.Compiler.PrintIR)
	case optimizeFlag:
		return setBool(&b.Compiler.OptimizeAtOnce)
	case deoptimizeFlag:
		return setBool(&b.Compiler.DeoptimizeRandom)
	case "PrintAssembly":
		return setBool(&b.Compiler.PrintAssembly)
	case "CompileCommand":
		return b.setCompileCommands
	case "PrintFlagsFinal":
		return setBool(&b.Inquiry.FinalFlags)
	case "PrintFlagsInitial":
		return setBool(&b.Inquiry.InitialFlags)
	case "PrintCommandLineFlags":
		return setBool(&b.Inquiry.ChangedFlags)
	case "PrintVMOptions":
		return setBool(&b.Inquiry.FlagOptions)
	case "TraceClassLoading":
		return boolean(func(on bool) { b.Log(config.Stdout).Topics.Turn(config.LogClassLoad, on) })
	case "TraceClassUnloading":
		return boolean(func(on bool) { b.Log(config.Stdout).Topics.Turn(config.LogClassUnload, on) })
	case "PrintGC", "PrintGCDetails", "PrintGCTimeStamps", "PrintGCDateStamps": // addGCLog reads these.
		return boolean(func(bool) {})
	}
	return nil
}

func boolean(set func(on bool)) effect {
	return func(value string) error {
		set(value == "true")
		return nil
	}
}

func number(least, most float64, set func(n float64)) effect {
	return func(value string) error {
		n, err := strconv.ParseFloat(value, 64)
		if err != nil || n < least || n > most {
			return errOutOfRange
		}
		set(n)
		return nil
	}
}

func setBool(field *bool) effect { return boolean(func(on bool) { *field = on }) }

func setString(field *string) effect {
	return func(value string) error {
		*field = value
		return nil
	}
}

func setSize(field *config.Bytes) effect {
	return func(value string) error {
		size, err := strconv.ParseUint(value, 10, 64)
		*field = config.Bytes(min(size, math.MaxInt64))
		return err
	}
}

// setExecution selects a mode, or goes back to the default if that mode is selected.
func (b *builder) setExecution(mode config.Execution, on bool) {
	if on {
		b.Execution = mode
	} else if b.Execution == mode {
		b.Execution = config.Mixed
	}
}

// setVerify selects what is verified, or goes back to the default, as setExecution does for a mode.
func (b *builder) setVerify(mode config.Verify, on bool) {
	if on {
		b.Verify = mode
	} else if b.Verify == mode {
		b.Verify = config.VerifyRemote
	}
}

// setErrorStream selects a stream, or goes back to the default, as setExecution does for a mode.
func (b *builder) setErrorStream(stream config.Output, on bool) {
	if on {
		b.Failure.ErrorStream = stream
	} else if b.Failure.ErrorStream == stream {
		b.Failure.ErrorStream = ""
	}
}

// setTraceDepth takes zero for no limit, and on JDK 8 a negative number too.
func (b *builder) setTraceDepth(value string) error {
	depth, err := strconv.Atoi(value)
	if err != nil || depth < 0 && b.JDK.Modular() {
		return errOutOfRange
	}
	if depth <= 0 {
		depth = math.MaxInt32
	}
	b.TraceDepth = min(depth, math.MaxInt32)
	return nil
}

// setCompileCommands is given all the commands so far, one a line, the new one last.
func (b *builder) setCompileCommands(value string) error {
	lines := strings.Split(value, "\n")
	b.Compiler.Commands = nil
	for i, line := range lines {
		command, err := config.ParseCompileCommand(line)
		if err == nil {
			b.Compiler.Commands = append(b.Compiler.Commands, command)
		} else if i == len(lines)-1 {
			b.warn("ignoring -XX:CompileCommand=%q: %v", line, err)
		}
	}
	return nil
}

// aotMode takes the values of -XX:AOTMode that run the program, and keeps no start-up cache. It refuses
// "create", with which java would only write one.
func aotMode(value string) error {
	if !listed("auto off on record", value) {
		return errOutOfRange
	}
	return nil
}
