// Package management implements the natives behind the platform MXBeans, the JMX agent and the Attach API.
package management

import (
	"os"
	"slices"
	"sync/atomic"
	"time"

	"gojava/internal/exec"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/throw"
)

// management is the state of the beans in one VM.
type management struct {
	*native.Host
	thresholds   thresholds
	loads        loadMeter
	metadataPeak atomic.Int64
	showsDelays  atomic.Bool // ThreadMXBean's contention monitoring.
}

// Tables returns the natives of the modules java.management and jdk.management.
func Tables(host *native.Host) []native.Table {
	m := &management{Host: host}
	m.thresholds.changed = make(chan struct{}, 1)
	return slices.Concat(m.vmTables(), m.threadTables(), m.usageTables(), m.memoryTables(), m.collectorTables(), m.systemTables(), m.flagTables(),
		m.commandTables(), m.attachTables())
}

// extension returns the name of a class that JDK 9 moved to jdk.management.
func (m *management) extension(simpleName string) string {
	return m.Release.ManagementExtensionPackage() + "/" + simpleName
}

// number makes the native for a getter of type int or long.
func number[T int | int64](get func() T) java.Native {
	return func(*java.Env, java.Args) (heap.Value, error) { return heap.Long(int64(get())), nil }
}

func unsupported(what string) java.Native {
	return native.Unsupported(throw.UnsupportedOperationException, "gojava does not support "+what)
}

func (m *management) vmTables() []native.Table {
	yes := native.Constant(heap.Bool(true))
	internal := unsupported("HotSpot's internal counters")
	threads := func() exec.Counts { return m.Threads.Counts() }
	return []native.Table{
		{Class: "sun/management/VMManagementImpl", Methods: []native.Method{
			{Method: "getVersion0()Ljava/lang/String;", Func: m.version},
			{Method: "initOptionalSupportFields()V", Func: declareSupport},
			// These three are asked only for the initial settings.
			{Method: "isThreadCpuTimeEnabled()Z", Func: yes},
			{Method: "isThreadContentionMonitoringEnabled()Z", Func: native.Constant(heap.Bool(false))},
			{Method: "isThreadAllocatedMemoryEnabled()Z", Func: yes},
			{Method: "getVerboseClass()Z", Func: m.isVerbose(native.ClassLog)},
			{Method: "getVerboseGC()Z", Func: m.isVerbose(native.GCLog)},
			{Method: "getVmArguments0()[Ljava/lang/String;", Func: m.arguments},
			{Method: "getProcessId()I", Func: number(os.Getpid)},
			{Method: "getStartupTime()J", Func: number(func() int64 { return m.Started.UnixMilli() })},
			{Method: "getUptime0()J", Func: number(func() int64 { return time.Since(m.Started).Milliseconds() })},
			{Method: "getAvailableProcessors()I", Func: number(func() int { return m.Processors })},
			{Method: "getTotalClassCount()J", Func: number(func() int64 { return m.Classes.Counts().Loaded })},
			{Method: "getUnloadedClassCount()J", Func: number(func() int64 { return m.Classes.Counts().Unloaded })},
			{Method: "getTotalThreadCount()J", Func: number(func() int64 { return threads().Started })},
			{Method: "getLiveThreadCount()I", Func: number(func() int { return threads().Live })},
			{Method: "getPeakThreadCount()I", Func: number(func() int { return threads().Peak })},
			{Method: "getDaemonThreadCount()I", Func: number(func() int { return threads().Daemons })},
			{Method: "getSafepointCount()J", Func: internal},
			{Method: "getTotalSafepointTime()J", Func: internal},
			{Method: "getSafepointSyncTime()J", Func: internal},
			{Method: "getTotalApplicationNonStoppedTime()J", Func: internal},
			{Method: "getLoadedClassSize()J", Func: internal},
			{Method: "getUnloadedClassSize()J", Func: internal},
			{Method: "getClassLoadingTime()J", Func: internal},
			{Method: "getMethodDataSize()J", Func: internal},
			{Method: "getInitializedClassCount()J", Func: internal},
			{Method: "getClassInitializationTime()J", Func: internal},
			{Method: "getClassVerificationTime()J", Func: internal},
		}},
		{Class: "sun/management/HotspotThread", Methods: []native.Method{
			{Method: "getInternalThreadCount()I", Func: internal},
			{Method: "getInternalThreadTimes0([Ljava/lang/String;[J)I", Func: internal},
		}},
		{Class: "sun/management/ClassLoadingImpl", Methods: []native.Method{
			{Method: "setVerboseClass(Z)V", Func: m.setVerbose(native.ClassLog)},
		}},
	}
}

func (m *management) version(t *java.Env, _ java.Args) (heap.Value, error) {
	return native.Object(t.NewString(m.Release.ManagementVersion()))
}

// declareSupport turns on the optional features. The library keeps callers from the natives of the rest.
func declareSupport(t *java.Env, _ java.Args) (heap.Value, error) {
	fields, err := t.Statics("sun/management/VMManagementImpl")
	if err != nil {
		return heap.Void, err
	}
	for _, feature := range [...]string{
		"currentThreadCpuTime", "otherThreadCpuTime", "threadContentionMonitoring", "threadAllocatedMemory", "objectMonitorUsage",
		"synchronizerUsage", "gcNotification", "bootClassPath", "remoteDiagnosticCommands",
	} {
		if fields.Has(feature + "Support") {
			fields.SetBool(feature+"Support", true)
		}
	}
	return heap.Void, nil
}

func (m *management) arguments(t *java.Env, _ java.Args) (heap.Value, error) {
	b := &batch{t: t}
	options := make([]heap.Ref, len(m.VMOptions))
	for i, option := range m.VMOptions {
		options[i] = b.ref(m.PathString(t, option)).Ref()
	}
	array := b.array("java/lang/String", options...)
	return array, b.err
}

func (m *management) isVerbose(log native.Log) java.Native {
	return func(*java.Env, java.Args) (heap.Value, error) { return heap.Bool(m.VM.IsLogging(log)), nil }
}

func (m *management) setVerbose(log native.Log) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) {
		on := a[0].Bool()
		t.StopTheWorld(func() { m.VM.SetLogging(log, on) })
		return heap.Void, nil
	}
}
