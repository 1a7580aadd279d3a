package management

import (
	"errors"
	"time"

	"gojava/internal/heap"
	"gojava/internal/java"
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
		}},
		{Class: collectorClass, Until: 8, Methods: []native.Method{notify}},
		{Class: "com/sun/management/internal/GarbageCollectorExtImpl", Since: 11, Methods: []native.Method{notify}},
		{Class: m.extension("GcInfoBuilder"), Methods: []native.Method{
			{Method: "getNumGcExtAttributes(" + bean + ")I", Func: native.Constant(heap.Int(0))},
			{Method: "fillGcAttributeInfo(" + bean + "I[Ljava/lang/String;[C[Ljava/lang/String;)V", Func: native.Nothing},
			{Method: "getLastGcInfo0(" + bean + "I[Ljava/lang/Object;[C[L" + usageClass + ";[L" + usageClass + ";)Lcom/sun/management/GcInfo;", Func: m.lastCollection},
		}},
	}
}

// latest returns the last collection of a collector's bean.
func (m *management) latest(t *java.Env, collector heap.Ref) (native.Collection, error) {
	all, err := managers(t)
	minor, full := m.Collections.Latest()
	if err == nil && collector == all[fullCollector] {
		return full, nil
	}
	return minor, err
}

func (m *management) collectionCount(t *java.Env, a java.Args) (heap.Value, error) {
	collector := a[0].Ref()
	c, err := m.latest(t, collector)
	return heap.Long(c.Ordinal), err
}

func (m *management) collectionTime(t *java.Env, a java.Args) (heap.Value, error) {
	collector := a[0].Ref()
	c, err := m.latest(t, collector)
	if c.Full {
		return heap.Long(t.Heap.Stats().FullTime.Milliseconds()), err
	}
	if c.Ordinal == 0 {
		return heap.Long(0), err
	}
	return heap.Long(t.Heap.Stats().MinorTime.Milliseconds()), err
}

func (m *management) lastCollection(t *java.Env, a java.Args) (heap.Value, error) {
	builder, collector := a[0].Ref(), a[1].Ref()
	c, err := m.latest(t, collector)
	if err != nil || c.Ordinal == 0 {
		return heap.Null.Value(), err
	}
	return native.Object(m.newInfo(t, builder, c))
}

// newInfo returns the GcInfo of a collection.
func (m *management) newInfo(t *java.Env, builder heap.Ref, c native.Collection) (heap.Ref, error) {
	b := &batch{t: t}
	end := c.Ended.Sub(m.Started)
	metadata := b.ref(m.usageOf(false).toJava(t)).Ref()
	usages := func(used int64) heap.Value {
		return b.array(usageClass, b.ref(m.heapUsage(c, used).toJava(t)).Ref(), metadata)
	}
	return b.construct("com/sun/management/GcInfo",
		"(L"+m.extension("GcInfoBuilder")+";JJJ[L"+usageClass+";[L"+usageClass+";[Ljava/lang/Object;)V",
		builder.Value(), heap.Long(c.Ordinal), heap.Long((end - c.Pause).Milliseconds()), heap.Long(end.Milliseconds()),
		usages(c.Before), usages(c.After), b.array("java/lang/Object"))
}

// startNotifier starts the thread that tells listeners of collections and thresholds, unless it runs already.
func (m *management) startNotifier(_ *java.Env, _ java.Args) (heap.Value, error) {
	collections := m.Collections.Watch()
	if collections == nil {
		return heap.Void, nil
	}
	t, err := m.Threads.New(0)
	if err != nil {
		return heap.Void, err
	}
	go t.Guard(func() {
		t.Enter()
		if err := t.Attach(m.Threads.SystemGroup, "Notification Thread", true); err != nil {
			m.Threads.Supervisor.Warn("gojava: cannot send notifications of collections: " + err.Error() + "\n")
			t.Exit()
			return
		}
		for mark := t.Mark(); ; t.ReleaseTo(mark) {
			// There is nobody to throw to. The library reports what a listener throws.
			_ = m.notifyOnce(&t.Env, collections)
		}
	})
	return heap.Void, nil
}

// notifyOnce waits for a collection, or for the time to look at the pools, and tells the listeners.
func (m *management) notifyOnce(t *java.Env, collections <-chan native.Collection) error {
	var c native.Collection
	collected := false
	t.Blocking(func() {
		select {
		case c, collected = <-collections:
		case <-m.thresholds.changed:
		case <-m.thresholds.nextLook():
		}
	})
	if collected {
		return errors.Join(m.checkCollection(t, c), m.announce(t, c))
	}
	inHeap, inMetadata := m.usageOf(true), m.usageOf(false)
	if len(collections) > 0 { // They came first, and a sensor must see usages in their order.
		return nil
	}
	now := time.Now()
	return errors.Join(m.checkUsage(t, heapPool, inHeap, now), m.checkUsage(t, metadataPool, inMetadata, now))
}

func (m *management) announce(t *java.Env, c native.Collection) error {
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
		heap.Long(time.Now().UnixMilli()), t.Fields(collector, managerClass).Ref("name").Value(),
		b.ref(t.NewString(action)), b.ref(t.NewString(string(c.Cause))), b.ref(m.newInfo(t, builder.Ref(), c)))
}
