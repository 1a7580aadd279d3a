package management

import (
	"errors"
	"sync"
	"time"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
)

// lookInterval is how often the notifier compares usage with a threshold. Looking from outside
// keeps the test off the path of allocation.
const lookInterval = 10 * time.Millisecond

// A threshold is off at zero bytes. It does not apply to what happened before it was set.
type threshold struct {
	bytes int64
	since time.Time
}

// thresholds are those of the memory pools.
type thresholds struct {
	mu         sync.Mutex
	usage      [2]threshold // By pool.
	collection threshold    // The heap's.
	changed    chan struct{}
}

func (ts *thresholds) set(which *threshold, bytes int64) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	*which = threshold{bytes, time.Now()}
	select {
	case ts.changed <- struct{}{}:
	default:
	}
}

// at returns the bytes of a threshold for something that happened at a time, or zero.
func (ts *thresholds) at(which *threshold, when time.Time) int64 {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if when.Before(which.since) {
		return 0
	}
	return which.bytes
}

// nextLook returns a channel that is ready when usage is due to be checked, which may be never.
func (ts *thresholds) nextLook() <-chan time.Time {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if ts.usage[heapPool].bytes == 0 && ts.usage[metadataPool].bytes == 0 {
		return nil
	}
	return time.After(lookInterval)
}

func (m *management) setUsageThreshold(t *java.Env, a java.Args) (heap.Value, error) {
	bean, bytes := a[0].Ref(), a[2].Long()
	pool := metadataPool
	if isHeap(t, bean) {
		pool = heapPool
	}
	m.thresholds.set(&m.thresholds.usage[pool], bytes)
	return m.startNotifier(t, a)
}

func (m *management) setCollectionThreshold(t *java.Env, a java.Args) (heap.Value, error) {
	bytes := a[2].Long()
	m.thresholds.set(&m.thresholds.collection, bytes)
	return m.startNotifier(t, a)
}

// A sensorKind is the field of a pool's bean that holds the sensor.
type sensorKind string

const (
	usageSensor      sensorKind = "usageSensor" // It counts each crossing once.
	collectionSensor sensorKind = "gcSensor"    // It counts each full collection that ends above the threshold.
)

func (m *management) checkUsage(t *java.Env, pool int, u usage, when time.Time) error {
	return sense(t, pool, usageSensor, u, m.thresholds.at(&m.thresholds.usage[pool], when))
}

// checkCollection also catches a crossing that the collection has undone before the next look.
func (m *management) checkCollection(t *java.Env, c native.Collection) error {
	before, after := m.heapUsage(c, c.Before), m.heapUsage(c, c.After)
	err := errors.Join(m.checkUsage(t, heapPool, before, c.Ended), m.checkUsage(t, heapPool, after, c.Ended),
		m.checkUsage(t, metadataPool, m.usageOf(false), time.Now()))
	if !c.Full {
		return err
	}
	return errors.Join(err, sense(t, heapPool, collectionSensor, after, m.thresholds.at(&m.thresholds.collection, c.Ended)))
}

// sense turns one of a pool's sensors on or off. The sensor counts and notifies.
func sense(t *java.Env, pool int, kind sensorKind, u usage, threshold int64) error {
	if threshold == 0 {
		return nil
	}
	all, err := pools(t)
	if err != nil {
		return err
	}
	b := &batch{t: t}
	sensor := t.Fields(all[pool], poolClass).Ref(string(kind))
	on, above := t.Fields(sensor, "sun/management/Sensor").Bool("on"), u.used >= threshold
	switch {
	case above && (!on || kind == collectionSensor):
		return b.call(sensor, "trigger(IL"+usageClass+";)V", heap.Int(1), b.ref(u.toJava(t)))
	case !above && on:
		return b.call(sensor, "clear()V")
	}
	return nil
}
