// Package process implements the natives that start, await, signal and describe other processes.
package process

import (
	"os"
	"strings"
	"sync"
	"syscall"

	"gojava/internal/sys/process"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/sys"
)

type processes struct {
	host     *native.Host
	bootTime func() int64
}

// Tables returns the bindings of this package.
func Tables(host *native.Host) []native.Table {
	p := processes{host, sync.OnceValue(process.BootTime)}
	initializer := native.Method{Method: "init()V", Func: p.initialize}
	start := native.Method{Method: "forkAndExec(I[B[B[BI[BI[B[IZ)I", Func: p.forkAndExec}
	return []native.Table{
		{Class: "java/lang/ProcessEnvironment", Methods: []native.Method{{Method: "environ()[[B", Func: environment}}},
		{Class: "java/lang/ProcessImpl", Since: 11, Methods: []native.Method{initializer, start}},
		{Class: "java/lang/UNIXProcess", Until: 8, Methods: []native.Method{
			initializer, start,
			{Method: "waitForProcessExit(I)I", Func: awaitChild},
			{Method: "destroyProcess(IZ)V", Func: destroyChild},
		}},
		{Class: "java/lang/ProcessHandleImpl", Since: 11, Methods: []native.Method{
			{Method: "getCurrentPid0()J", Func: currentProcess},
			{Method: "waitForProcessExit0(JZ)I", Func: awaitProcess},
			{Method: "destroy0(JJZ)Z", Func: p.destroy},
			{Method: "isAlive0(J)J", Func: p.startTime},
			{Method: "parent0(JJ)J", Func: p.parent},
			{Method: "getProcessPids0(J[J[J[J)I", Func: p.children},
		}},
		{Class: "java/lang/ProcessHandleImpl$Info", Since: 11, Methods: []native.Method{{Method: "info0(J)V", Func: p.describe}}},
	}
}

// initialize precedes the first child. It gives SIGCHLD its default action, as the kernel keeps no
// exit status while it is ignored.
func (p processes) initialize(*java.Env, java.Args) (heap.Value, error) {
	p.host.Signals.Set(syscall.SIGCHLD, sys.Action{})
	p.host.Signals.PrepareExec()
	return heap.Void, nil
}

// environment returns names and values in turn.
func environment(t *java.Env, _ java.Args) (heap.Value, error) {
	var parts []string
	for _, entry := range sys.Environ() {
		if name, value, ok := strings.Cut(entry, "="); ok {
			parts = append(parts, name, value)
		}
	}
	array, err := t.NewArray("[[B", len(parts))
	if err != nil {
		return heap.Void, err
	}
	for i, part := range parts {
		bytes, err := t.NewBytes([]byte(part))
		if err != nil {
			return heap.Void, err
		}
		t.Heap.SetElement(array, i, bytes)
	}
	return array.Value(), nil
}

func currentProcess(*java.Env, java.Args) (heap.Value, error) {
	return heap.Long(int64(os.Getpid())), nil
}

// awaitChild returns 0 if the status is lost, as when SIGCHLD is ignored.
func awaitChild(t *java.Env, a java.Args) (heap.Value, error) {
	pid := int(a[1].Int())
	var status int32
	t.Blocking(func() { status, _ = process.Wait(pid, true) })
	return heap.Int(status), nil
}

func awaitProcess(t *java.Env, a java.Args) (heap.Value, error) {
	pid, reap := int(a[0].Long()), a[1].Bool()
	const notAChild = -2 // As in ProcessHandleImpl.
	var status int32
	var err error
	t.Blocking(func() { status, err = process.Wait(pid, reap) })
	if err != nil {
		status = notAChild
	}
	return heap.Int(status), nil
}

func destroyChild(_ *java.Env, a java.Args) (heap.Value, error) {
	pid, forcibly := int(a[0].Int()), a[1].Bool()
	process.Terminate(pid, forcibly)
	return heap.Void, nil
}

func (p processes) destroy(_ *java.Env, a java.Args) (heap.Value, error) {
	pid, startTime, forcibly := a[0].Long(), a[1].Long(), a[2].Bool()
	_, same := p.statusIfStarted(pid, startTime)
	return heap.Bool(same && process.Terminate(int(pid), forcibly)), nil
}
