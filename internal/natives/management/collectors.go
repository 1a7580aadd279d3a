package management

import (
	"time"

	"gojava/internal/heap"
	"gojava/internal/interp"
	"gojava/internal/natives/native"
)

const collectorClass = "sun/management/GarbageCollectorImpl"

func (m *management) collectorTables() []native.Table {
	const bean = "Ljava/lang/management/GarbageCollectorMXBean;"
	notify := native.Method{Method: "setNotificationEnabled(Lcom/sun/management/GarbageCollectorMXBean;Z)V", Func: m.startNotifier}
	return []native.Table{
		{Class: collectorClass, Methods: []native.Method{
			{Method: "getCollectionCount()J", Func: m.collectionCount},
			{Method: "getCollectionTime()J", Func: m.collectionTime},
			notify,
		}},
		{Class: "com/sun/management/internal/GarbageCollectorExtImpl", Methods: []native.Method{notify}},
		{Class: m.extension("GcInfoBuilder"), Methods: []native.Method{
			{Method: "getNumGcExtAttributes(" + bean + ")I", Func: native.Constant(heap.Int(0))},
			{Method: "fillGcAttributeInfo(" + bean + "I[Ljava/lang/String;[C[Ljava/lang/String;)V", Func: native.Nothing},
			{Method: "getLastGcInfo0(" + bean + "I[Ljava/lang/Object;[C[L" + usageClass + ";[L" + usageClass + ";)Lcom/sun/management/GcInfo;", Func: m.lastCollection},
		}},
	}
}

// latest returns the last collection of a collector's bean.
func (m *management) latest(t *interp.Thread, collector heap.Value) (native.Collection, error) {
	all, err := managers(t)
	minor, full := m.Collections.Latest()
	if err == nil && collector.Ref() == all[fullCollector] {
		return full, nil
	}
	return minor, err
}

func (m *management) collectionCount(t *interp.Thread, a interp.Args) (heap.Value, error) {
	c, err := m.latest(t, a[0])
	return heap.Long(c.Ordinal), err
}

func (m *management) collectionTime(t *interp.Thread, a interp.Args) (heap.Value, error) {
	c, err := m.latest(t, a[0])
	if c.Full {
		return heap.Long(t.Heap.Stats().FullTime.Milliseconds()), err
	}
	if c.Ordinal == 0 {
		return heap.Long(0), err
	}
	return heap.Long(t.Heap.Stats().MinorTime.Milliseconds()), err
}

func (m *management) lastCollection(t *interp.Thread, a interp.Args) (heap.Value, error) {
	c, err := m.latest(t, a[1])
	if err != nil || c.Ordinal == 0 {
		return heap.Null.Value(), err
	}
	return native.Object(m.newInfo(t, a[0], c))
}

// newInfo returns the GcInfo of a collection.
func (m *management) newInfo(t *interp.Thread, builder heap.Value, c native.Collection) (heap.Ref, error) {
	b, end := &batch{t: t}, c.Ended.Sub(m.Started)
	metadata := b.ref(m.usageOf(false).object(t)).Ref()
	usages := func(used int64) heap.Value {
		return b.array(usageClass, b.ref(m.heapUsage(c, used).object(t)).Ref(), metadata)
	}
	return b.construct("com/sun/management/GcInfo",
		"(L"+m.extension("GcInfoBuilder")+";JJJ[L"+usageClass+";[L"+usageClass+";[Ljava/lang/Object;)V",
		builder, heap.Long(c.Ordinal), heap.Long((end - c.Pause).Milliseconds()), heap.Long(end.Milliseconds()),
		usages(c.Before), usages(c.After), b.array("java/lang/Object"))
}

// startNotifier starts the thread that tells listeners of collections and thresholds, unless it runs already.
func (m *management) startNotifier(caller *interp.Thread, _ interp.Args) (heap.Value, error) {
	collections := m.Collections.Watch()
	if collections == nil {
		return heap.Void, nil
	}
	t, err := caller.Machine.NewThread(0)
	if err != nil {
		return heap.Void, err
	}
	go t.Guard(func() {
		t.Enter()
		if err := t.Attach(t.Machine.SystemGroup, "Notification Thread", true); err != nil {
			t.Machine.Warn("gojava: cannot send notifications of collections: " + err.Error() + "\n")
			t.Exit()
			return
		}
		for mark := t.Mark(); ; t.ReleaseTo(mark) {
			var c native.Collection
			t.Blocking(func() { c = <-collections })
			// There is nobody to throw to. The library reports what a listener throws.
			_ = m.checkThresholds(t, c)
			_ = m.announce(t, c)
		}
	})
	return heap.Void, nil
}

func (m *management) announce(t *interp.Thread, c native.Collection) error {
	all, err := managers(t)
	if err != nil {
		return err
	}
	collector, action := all[minorCollector], "end of minor GC"
	if c.Full {
		collector, action = all[fullCollector], "end of major GC"
	}
	builder, err := t.CallVirtual(collector, "getGcInfoBuilder()L"+m.extension("GcInfoBuilder")+";")
	if err != nil {
		return err
	}
	b := &batch{t: t}
	return b.call(collector, "createGCNotification(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V",
		heap.Long(time.Now().UnixMilli()), t.Object(collector, managerClass).Ref("name").Value(),
		b.ref(t.NewString(action)), b.ref(t.NewString(string(c.Cause))), b.ref(m.newInfo(t, builder, c)))
}

// checkThresholds compares the pools' thresholds with what a collection has left. A usage threshold
// counts once for each crossing; a collection threshold counts each full collection that ends above it.
func (m *management) checkThresholds(t *interp.Thread, c native.Collection) error {
	all, err := pools(t)
	if err != nil {
		return err
	}
	b := &batch{t: t}
	check := func(index int, u usage, thresholdField, sensorField string, repeat bool) {
		pool := t.Object(all[index], poolClass)
		threshold, sensor := pool.Long(thresholdField), pool.Ref(sensorField)
		on := t.Object(sensor, "sun/management/Sensor").Bool("on")
		switch above := threshold > 0 && u.used >= threshold; {
		case above && (repeat || !on):
			_ = b.call(sensor, "trigger(IL"+usageClass+";)V", heap.Int(1), b.ref(u.object(t)))
		case !above && on:
			_ = b.call(sensor, "clear()V")
		}
	}
	check(heapPool, m.heapUsage(c, c.After), "usageThreshold", "usageSensor", false)
	check(metadataPool, m.usageOf(false), "usageThreshold", "usageSensor", false)
	if c.Full {
		check(heapPool, m.heapUsage(c, c.After), "collectionThreshold", "gcSensor", true)
	}
	return b.err
}
