// Package ch implements the natives of sun.nio.ch and of mapped buffers.
//
// Most of them are one system call on a descriptor and on native memory. They report the outcomes
// that Java code handles itself as a negative status, and throw for the rest.
package ch

import (
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/natives/net/inet"
	"gojava/internal/sys"
	"gojava/internal/sys/socket"
	"gojava/internal/sys/wakeup"
	"gojava/internal/throw"
)

// The constants of sun.nio.ch.IOStatus.
const (
	statusEOF             = -1
	statusUnavailable     = -2
	statusInterrupted     = -3
	statusUnsupportedCase = -6
)

// A threadToken is what NativeThread.current returns. It is only ever compared.
type threadToken int64

func tokenOf(t *java.Env) threadToken { return threadToken(uintptr(unsafe.Pointer(t))) }

type channels struct {
	host      *native.Host
	stack     *inet.Stack
	calls     wakeup.Calls[threadToken]
	disabler  wakeup.Disabler
	selectors nestedSelectors
}

// Tables returns the bindings of this package.
func Tables(host *native.Host, stack *inet.Stack) []native.Table {
	c := &channels{host: host, stack: stack}
	return slices.Concat(
		c.threadTables(), c.dispatcherTables(), c.fileTables(), mappingTables(), c.descriptorTables(), c.selectorTables(),
		c.socketTables(), c.optionTables(), c.datagramTables(), c.unixDomainTables(), c.inheritedTables(), sctpTables())
}

func (c *channels) threadTables() []native.Table {
	return []native.Table{{Class: "sun/nio/ch/NativeThread", Methods: []native.Method{
		{Method: "init()V", Func: native.Nothing},
		{Method: "current()J", Func: currentThread, Until: 17},
		{Method: "current0()J", Func: currentThread, Since: 21},
		{Method: "signal(J)V", Func: c.signalThread, Until: 17},
		{Method: "signal0(J)V", Func: c.signalThread, Since: 21},
		{Method: "supportPendingSignals0()Z", Func: native.Constant(heap.Bool(false)), Since: 25},
	}}}
}

func currentThread(t *java.Env, _ java.Args) (heap.Value, error) {
	return heap.Long(int64(tokenOf(t))), nil
}

func (c *channels) signalThread(t *java.Env, a java.Args) (heap.Value, error) {
	token := threadToken(a[0].Long())
	c.calls.Wake(token)
	return heap.Void, nil
}

// block makes a system call that may wait. It fails with EINTR if NativeThread.signal ended it.
func (c *channels) block(t *java.Env, call func() error) (err error) {
	t.Blocking(func() { err = c.calls.Do(tokenOf(t), call) })
	return err
}

// blockFor is block for a call that returns a count.
func (c *channels) blockFor(t *java.Env, call func() (int, error)) (count int64, err error) {
	err = c.block(t, func() error {
		n, err := call()
		count = int64(n)
		return err
	})
	return count, err
}

// blockForAll is blockFor for a call that a signal would end with part of its work done.
func (c *channels) blockForAll(t *java.Env, call func() (int, error)) (int64, error) {
	return c.blockFor(t, func() (n int, err error) {
		sys.Undisturbed(func() { n, err = call() })
		return n, err
	})
}

// status turns the outcome of a call into a count or an IOStatus, or else into an exception by fail.
func status(n int64, err error, fail func(error) error) (int64, error) {
	switch socket.Errno(err) {
	case 0:
		return n, nil
	case unix.EAGAIN:
		return statusUnavailable, nil
	case unix.EINTR:
		return statusInterrupted, nil
	}
	return 0, fail(err)
}

func ioFailure(err error) error { return inet.Failure(throw.IOException, err) }

// A counter is a native whose result is an int in some declarations and a long in others.
type counter func(t *java.Env, a java.Args) (int64, error)

func asInt(f counter) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) {
		n, err := f(t, a)
		return heap.Int(int32(n)), err
	}
}

func asLong(f counter) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) {
		n, err := f(t, a)
		return heap.Long(n), err
	}
}

func intConstant[N int | uintptr](n N) java.Native { return native.Constant(heap.Int(int32(n))) }

// sctpTables refuses to make an SCTP socket, as java does without libsctp. The other natives of
// that package all need such a socket.
func sctpTables() []native.Table {
	return []native.Table{{Class: "sun/nio/ch/sctp/SctpNet", Methods: []native.Method{
		{Method: "init()V", Func: native.Nothing},
		{Method: "socket0(Z)I", Func: native.Unsupported(throw.UnsupportedOperationException, "SCTP is not supported by gojava")},
	}}}
}
