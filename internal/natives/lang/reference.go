package lang

import (
	"time"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/object"
)

const referenceClass = "java/lang/ref/Reference"

func (l *lang) referenceTables() []native.Table {
	age := []native.Method{{Method: "maxObjectInspectionAge()J", Func: l.timeSinceFullCollection}}
	return []native.Table{
		{Class: referenceClass, Since: 17, Methods: []native.Method{
			{Method: "refersTo0(Ljava/lang/Object;)Z", Func: refersTo},
			{Method: "clear0()V", Func: clearReferent},
		}},
		{Class: "java/lang/ref/PhantomReference", Since: 17, Methods: []native.Method{
			{Method: "refersTo0(Ljava/lang/Object;)Z", Func: refersTo},
			{Method: "clear0()V", Func: clearReferent, Since: 25},
		}},
		{
			Class: referenceClass,
			Methods: []native.Method{
				{Method: "waitForReferencePendingList()V", Func: l.awaitPending, Since: 11},
				{Method: "hasReferencePendingList()Z", Func: l.hasPending, Since: 11},
				{Method: "getAndClearReferencePendingList()Ljava/lang/ref/Reference;", Func: l.takePending, Since: 11},
			},
			Hooks: []native.Hook{{Method: "tryHandlePending(Z)Z", Func: l.offerPending, Until: 8}},
		},
		{Class: "java/lang/ref/Finalizer", Since: 21, Methods: []native.Method{
			{Method: "isFinalizationEnabled()Z", Func: isFinalizationEnabled},
			{Method: "reportComplete(Ljava/lang/Object;)V", Func: native.Nothing}, // For the flight recorder.
		}},
		{Class: "sun/misc/GC", Until: 8, Methods: age},
		{Class: "sun/rmi/transport/GC", Since: 11, Methods: age},
	}
}

func isFinalizationEnabled(t *java.Env, _ java.Args) (heap.Value, error) {
	return heap.Bool(!t.Classes.NoFinalization), nil
}

func refersTo(t *java.Env, a java.Args) (heap.Value, error) {
	reference, candidate := a[0].Ref(), a[1].Ref()
	return heap.Bool(t.Heap.Load(reference, t.Classes.ClassOf(reference).Shape().Referent) == candidate), nil
}

func clearReferent(t *java.Env, a java.Args) (heap.Value, error) {
	reference := a[0].Ref()
	t.Heap.Store(reference, t.Classes.ClassOf(reference).Shape().Referent, heap.Null)
	return heap.Void, nil
}

func (l *lang) awaitPending(t *java.Env, _ java.Args) (heap.Value, error) {
	t.Waiting(l.Pending.Await)
	return heap.Void, nil
}

func (l *lang) hasPending(*java.Env, java.Args) (heap.Value, error) {
	return heap.Bool(l.Pending.Len() > 0), nil
}

// takePending returns the pending references as a list through their discovered fields.
func (l *lang) takePending(t *java.Env, _ java.Args) (heap.Value, error) {
	list := heap.Null
	for reference := l.Pending.Take(); reference != heap.Null; reference = l.Pending.Take() {
		object.FieldsOf(t.Classes, reference, referenceClass).SetRef("discovered", list)
		list = reference
	}
	return list.Value(), nil
}

// offerPending serves JDK 8, which expects the collector to take a Java lock and fill a static
// field. Instead, each call of tryHandlePending first waits here, and then finds one reference in that field.
func (l *lang) offerPending(t *java.Env, a java.Args) (heap.Value, bool, error) {
	waitForNotify := a[0].Bool()
	statics, err := t.Statics(referenceClass)
	if err != nil {
		return heap.Void, false, err
	}
	if waitForNotify && statics.Ref("pending") == heap.Null {
		t.Waiting(l.Pending.Await)
	}
	a[0] = heap.Bool(false) // The Java code must not wait as well.
	lock := statics.Ref("lock")
	t.Lock(lock)
	if statics.Ref("pending") == heap.Null {
		statics.SetRef("pending", l.Pending.Take())
	}
	return heap.Void, false, t.Unlock(lock)
}

func (l *lang) timeSinceFullCollection(*java.Env, java.Args) (heap.Value, error) {
	_, full := l.Collections.Latest()
	return heap.Long(min(time.Since(l.Started), time.Since(full.Ended)).Milliseconds()), nil
}
