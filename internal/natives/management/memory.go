package management

import (
	"runtime/metrics"
	"slices"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
)

// There are two pools. The collectors manage the heap; Go's runtime manages the other, which holds
// classes, translated code and the rest of the VM's own data. The library caches the beans in this order.
const (
	heapPool = iota
	metadataPool
)

// The memory managers, in the order of their beans.
const (
	minorCollector = iota
	fullCollector
	runtimeManager
)

const (
	poolBean     = "java/lang/management/MemoryPoolMXBean"
	managerBean  = "java/lang/management/MemoryManagerMXBean"
	usageClass   = "java/lang/management/MemoryUsage"
	memoryClass  = "sun/management/MemoryImpl"
	poolClass    = "sun/management/MemoryPoolImpl"
	managerClass = "sun/management/MemoryManagerImpl"
)

// unknown is what the beans report for a figure that cannot be had.
const unknown = -1

func (m *management) memoryTables() []native.Table {
	const toUsage = ")L" + usageClass + ";"
	return []native.Table{
		{Class: memoryClass, Methods: []native.Method{
			{Method: "getMemoryPools0()[L" + poolBean + ";", Func: newPools},
			{Method: "getMemoryManagers0()[L" + managerBean + ";", Func: m.newManagers},
			{Method: "getMemoryUsage0(Z" + toUsage, Func: m.totalUsage},
			{Method: "setVerboseGC(Z)V", Func: m.setVerbose(native.GCLog), NoReceiver: true},
		}},
		{Class: managerClass, Methods: []native.Method{
			{Method: "getMemoryPools0()[L" + poolBean + ";", Func: poolsOfManager},
		}},
		{Class: poolClass, Methods: []native.Method{
			{Method: "getMemoryManagers0()[L" + managerBean + ";", Func: managersOfPool},
			{Method: "getUsage0(" + toUsage, Func: m.poolUsage},
			{Method: "getPeakUsage0(" + toUsage, Func: m.peakUsage},
			{Method: "getCollectionUsage0(" + toUsage, Func: m.collectionUsage},
			{Method: "resetPeakUsage0()V", Func: m.resetPeak},
			{Method: "setUsageThreshold0(JJ)V", Func: m.setUsageThreshold},
			{Method: "setCollectionThreshold0(JJ)V", Func: m.setCollectionThreshold},
			// The notifier finds the sensors in the bean.
			{Method: "setPoolUsageSensor(Lsun/management/Sensor;)V", Func: native.Nothing},
			{Method: "setPoolCollectionSensor(Lsun/management/Sensor;)V", Func: native.Nothing},
		}},
	}
}

func newPools(t *java.Env, _ java.Args) (heap.Value, error) {
	b := &batch{t: t}
	pool := func(name string, isHeap bool, collectionThreshold int64) heap.Ref {
		return b.ref(b.construct(poolClass, "(Ljava/lang/String;ZJJ)V",
			b.ref(t.NewString(name)), heap.Bool(isHeap), heap.Long(0), heap.Long(collectionThreshold))).Ref()
	}
	pools := b.array(poolBean, pool("Java Heap", true, 0), pool("Metadata", false, unknown))
	return pools, b.err
}

func (m *management) newManagers(t *java.Env, _ java.Args) (heap.Value, error) {
	b := &batch{t: t}
	manager := func(className, name string) heap.Ref {
		return b.ref(b.construct(className, "(Ljava/lang/String;)V", b.ref(t.NewString(name)))).Ref()
	}
	collector := m.extension("GarbageCollectorExtImpl")
	if _, err := t.BootClass(collector); err != nil { // On JDK 8, or without the module jdk.management.
		collector = collectorClass
	}
	managers := b.array(managerBean, manager(collector, "Young Collector"), manager(collector, "Full Collector"), manager(managerClass, "Go Runtime"))
	return managers, b.err
}

func pools(t *java.Env) ([]heap.Ref, error) {
	return cachedBeans(t, "getMemoryPools()[L"+poolBean+";")
}

func managers(t *java.Env) ([]heap.Ref, error) {
	return cachedBeans(t, "getMemoryManagers()[L"+managerBean+";")
}

func cachedBeans(t *java.Env, getter string) ([]heap.Ref, error) {
	array, err := t.CallStatic(memoryClass, getter)
	if err != nil {
		return nil, err
	}
	return slices.Clone(heap.Elements[heap.Ref](t.Heap, array.Ref())), nil
}

func isHeap(t *java.Env, pool heap.Ref) bool {
	return t.Fields(pool, poolClass).Bool("isHeap")
}

func managersOfPool(t *java.Env, a java.Args) (heap.Value, error) {
	pool := a[0].Ref()
	all, err := managers(t)
	if err != nil {
		return heap.Void, err
	}
	b := &batch{t: t}
	chosen := all[runtimeManager:]
	if isHeap(t, pool) {
		chosen = all[:runtimeManager]
	}
	array := b.array(managerBean, chosen...)
	return array, b.err
}

func poolsOfManager(t *java.Env, a java.Args) (heap.Value, error) {
	manager := a[0].Ref()
	all, err := pools(t)
	if err != nil {
		return heap.Void, err
	}
	b := &batch{t: t}
	chosen := all[metadataPool]
	if t.Classes.ClassOf(manager).Ancestor(collectorClass) != nil {
		chosen = all[heapPool]
	}
	array := b.array(poolBean, chosen)
	return array, b.err
}

// A usage is a MemoryUsage, in bytes.
type usage struct{ initial, used, committed, max int64 }

func (u usage) toJava(t *java.Env) (heap.Ref, error) {
	committed := max(u.committed, u.used)
	if u.max != unknown {
		u.max = max(u.max, committed) // The reserve for an OutOfMemoryError lies beyond the limit.
	}
	return t.New(usageClass, "(JJJJ)V", heap.Long(u.initial), heap.Long(u.used), heap.Long(committed), heap.Long(u.max))
}

func (m *management) usageOf(isHeap bool) usage {
	if isHeap {
		s := m.Classes.Heap.Stats()
		return usage{unknown, s.Used, s.Total, s.Max}
	}
	samples := []metrics.Sample{
		{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"},
	}
	metrics.Read(samples)
	used := int64(samples[0].Value.Uint64())
	for peak := m.metadataPeak.Load(); peak < used && !m.metadataPeak.CompareAndSwap(peak, used); {
		peak = m.metadataPeak.Load()
	}
	return usage{unknown, used, int64(samples[1].Value.Uint64() - samples[2].Value.Uint64()), unknown}
}

// heapUsage is that of the heap at the time of a collection.
func (m *management) heapUsage(c native.Collection, used int64) usage {
	return usage{unknown, used, c.Total, m.Classes.Heap.Stats().Max}
}

func (m *management) totalUsage(t *java.Env, a java.Args) (heap.Value, error) {
	ofHeap := a[1].Bool()
	return native.Object(m.usageOf(ofHeap).toJava(t))
}

func (m *management) poolUsage(t *java.Env, a java.Args) (heap.Value, error) {
	pool := a[0].Ref()
	return native.Object(m.usageOf(isHeap(t, pool)).toJava(t))
}

func (m *management) peakUsage(t *java.Env, a java.Args) (heap.Value, error) {
	pool := a[0].Ref()
	u := m.usageOf(isHeap(t, pool))
	if isHeap(t, pool) {
		u.used = max(u.used, m.Collections.Peak(false))
	} else {
		u.used = m.metadataPeak.Load()
	}
	return native.Object(u.toJava(t))
}

func (m *management) resetPeak(t *java.Env, a java.Args) (heap.Value, error) {
	pool := a[0].Ref()
	if isHeap(t, pool) {
		m.Collections.Peak(true)
	} else {
		m.metadataPeak.Store(0)
	}
	return heap.Void, nil
}

func (m *management) collectionUsage(t *java.Env, a java.Args) (heap.Value, error) {
	pool := a[0].Ref()
	if !isHeap(t, pool) {
		return heap.Null.Value(), nil
	}
	last, full := m.Collections.Latest()
	if full.Ended.After(last.Ended) {
		last = full
	}
	return native.Object(m.heapUsage(last, last.After).toJava(t))
}
