package lang

import (
	"errors"
	"math"
	"time"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/jdk"
	"gojava/internal/natives/native"
	"gojava/internal/thread"
	"gojava/internal/throw"
)

func objectTables() []native.Table {
	return []native.Table{
		{Class: "java/lang/Object", Methods: []native.Method{
			{Method: "getClass()Ljava/lang/Class;", Func: getClass},
			{Method: "hashCode()I", Func: identityHash},
			{Method: "clone()Ljava/lang/Object;", Func: clone},
			{Method: "notify()V", Func: notify},
			{Method: "notifyAll()V", Func: notifyAll},
			{Method: "wait(J)V", Func: wait, Until: 17},
			{Method: "wait0(J)V", Func: wait, Since: 21},
		}, Hooks: []native.Hook{
			{Method: "<init>()V", Func: constructObject},
		}},
		{Class: "java/lang/String", Methods: []native.Method{
			{Method: "intern()Ljava/lang/String;", Func: intern},
		}},
		{Class: "java/lang/StringUTF16", Since: 11, Until: 21, Methods: []native.Method{
			{Method: "isBigEndian()Z", Func: never()},
		}},
		{Class: "java/lang/Float", Methods: []native.Method{
			{Method: "floatToRawIntBits(F)I", Func: sameBits},
			{Method: "intBitsToFloat(I)F", Func: sameBits},
		}},
		{Class: "java/lang/Double", Methods: []native.Method{
			{Method: "doubleToRawLongBits(D)J", Func: sameBits},
			{Method: "longBitsToDouble(J)D", Func: sameBits},
		}},
	}
}

func sameBits(_ *java.Env, a java.Args) (heap.Value, error) { return a[0], nil }

func getClass(t *java.Env, a java.Args) (heap.Value, error) {
	this := a[0].Ref()
	return t.Classes.ClassOf(this).Mirror.Value(), nil
}

func identityHash(t *java.Env, a java.Args) (heap.Value, error) {
	this := a[0].Ref()
	return heap.Int(t.Heap.IdentityHash(this)), nil
}

func intern(t *java.Env, a java.Args) (heap.Value, error) {
	this := a[0].Ref()
	return t.Intern(this).Value(), nil
}

func clone(t *java.Env, a java.Args) (heap.Value, error) {
	this := a[0].Ref()
	c := t.Classes.ClassOf(this)
	if !c.IsSubtypeOf(t.Classes.Known.Cloneable) || c.Shape().Strength != heap.Strong {
		return heap.Void, throw.New(throw.CloneNotSupportedException, c.String())
	}
	twin, err := t.Clone(this)
	if err != nil {
		return heap.Void, err
	}
	return twin.Value(), registerFinalizer(t, twin)
}

// constructObject makes an object finalizable, which it is not until its constructors have got as
// far as Object's (JLS §12.6.1).
func constructObject(t *java.Env, a java.Args) (result heap.Value, done bool, err error) {
	this := a[0].Ref()
	return heap.Void, false, registerFinalizer(t, this)
}

func registerFinalizer(t *java.Env, ref heap.Ref) error {
	if !t.Classes.ClassOf(ref).Finalizable {
		return nil
	}
	_, err := t.CallStatic("java/lang/ref/Finalizer", "register(Ljava/lang/Object;)V", ref.Value())
	return err
}

func notify(t *java.Env, a java.Args) (heap.Value, error) {
	this := a[0].Ref()
	return heap.Void, monitorError(t, t.Notify(this))
}

func notifyAll(t *java.Env, a java.Args) (heap.Value, error) {
	this := a[0].Ref()
	return heap.Void, monitorError(t, t.NotifyAll(this))
}

func wait(t *java.Env, a java.Args) (heap.Value, error) {
	this, millis := a[0].Ref(), a[1].Long()
	if millis < 0 {
		return heap.Void, negativeTimeout()
	}
	return heap.Void, monitorError(t, t.Wait(this, milliseconds(millis)))
}

func negativeTimeout() error {
	return throw.New(throw.IllegalArgumentException, "timeout value is negative")
}

// milliseconds converts a timeout, and caps it at the 292 years that a Duration can hold.
func milliseconds(n int64) time.Duration {
	return time.Duration(min(n, math.MaxInt64/int64(time.Millisecond))) * time.Millisecond
}

var notOwner = jdk.Wording{
	{Since: 17, Class: throw.IllegalMonitorStateException, Text: "current thread is not owner"},
	{Since: jdk.Oldest, Class: throw.IllegalMonitorStateException},
}

func monitorError(t *java.Env, err error) error {
	switch {
	case err == nil, errors.Is(err, thread.ErrUnmounting):
		return err
	case errors.Is(err, thread.ErrInterrupted):
		return throw.New(throw.InterruptedException, "")
	}
	return notOwner.New(t.Classes.Release, nil)
}
