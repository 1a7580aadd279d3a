package jdwp

import (
	"slices"

	"gojava/internal/classfile"
	"gojava/internal/exec"
	"gojava/internal/heap"
	"gojava/internal/interp"
	"gojava/internal/object"
	"gojava/internal/thread"
)

func threadCommands() map[byte]handler {
	onThread := func(handle func(*command, heap.Ref)) handler { return on((*command).threadObject, handle) }
	onLive := func(handle func(*command, *debuggee)) handler { // It does nothing for any other thread.
		return onThread(func(c *command, ref heap.Ref) {
			if d := c.debuggeeOf(ref); d != nil {
				handle(c, d)
			}
		})
	}
	onSuspended := func(handle func(*command, *debuggee)) handler { return on((*command).suspendedThread, handle) }
	return map[byte]handler{
		1: onThread(func(c *command, ref heap.Ref) {
			c.out.Text(c.textOf(c.own.Fields(ref, object.ThreadClass).Ref("name")))
		}),
		2:  onLive(suspendThread),
		3:  onLive(resumeThread),
		4:  onThread(threadStatus),
		5:  onThread(func(c *command, ref heap.Ref) { c.out.object(c.groupOf(ref)) }),
		6:  onSuspended(frames),
		7:  onSuspended(func(c *command, d *debuggee) { c.out.Int(d.Depth()) }),
		8:  onSuspended(func(c *command, d *debuggee) { ownedMonitors(c, d, false) }),
		9:  onSuspended(contendedMonitor),
		10: onLive(stopThread),
		11: onLive(func(_ *command, d *debuggee) { d.InterruptForVM() }),
		12: onThread(func(c *command, ref heap.Ref) { c.out.Int(c.suspensionsOf(ref)) }),
		13: onSuspended(func(c *command, d *debuggee) { ownedMonitors(c, d, true) }),
		14: onSuspended(forceEarlyReturn),
		15: onThread(func(c *command, ref heap.Ref) { c.out.Bool(exec.IsVirtual(c.own.Classes, ref)) }),
	}
}

func (c *command) threadObject() heap.Ref { return instanceOf(object.ThreadClass, invalidThread)(c) }

// thread reads a thread that is alive.
func (c *command) thread() *debuggee {
	d := c.debuggeeOf(c.threadObject())
	c.require(d != nil, invalidThread)
	return d
}

func (c *command) suspendedThread() *debuggee {
	d := c.thread()
	c.require(d != nil && d.suspensions > 0, threadNotSuspended)
	return d
}

func (s *session) suspensionsOf(ref heap.Ref) int {
	if d := s.debuggeeOf(ref); d != nil {
		return d.suspensions
	}
	return 0
}

func suspendThread(c *command, d *debuggee) {
	d.suspend()
	c.then = c.awaitSuspension
}

func resumeThread(c *command, d *debuggee) {
	d.resume()
	c.releaseFresh()
}

func threadStatus(c *command, ref heap.Ref) {
	const notStarted, zombie, running, sleeping, monitor, wait = -1, 0, 1, 2, 3, 4
	_, settings := exec.Settings(c.own.Classes, ref)
	switch thread.State(settings.Int("threadStatus")) {
	case 0:
		c.out.Int(notStarted)
	case thread.Terminated:
		c.out.Int(zombie)
	case thread.Runnable:
		c.out.Int(running)
	case thread.Sleeping:
		c.out.Int(sleeping)
	case thread.Blocked:
		c.out.Int(monitor)
	default:
		c.out.Int(wait)
	}
	c.out.Int(min(c.suspensionsOf(ref), 1))
}

func (s *session) groupOf(ref heap.Ref) heap.Ref {
	_, settings := exec.Settings(s.own.Classes, ref)
	if !settings.Has("group") { // Its constructor has not made the holder yet.
		return heap.Null
	}
	return settings.Ref("group")
}

func ownedMonitors(c *command, d *debuggee, withDepths bool) {
	var monitors []heap.Ref
	depths := map[heap.Ref]int{}
	for depth, f := range d.DebugFrames() {
		locks := f.Locks()
		if n := len(locks) - 1; n > 0 && f.Method.Flags.Has(classfile.Synchronized) { // java lists the method's own first.
			locks = slices.Concat(locks[n:], locks[:n])
		}
		for _, ref := range locks {
			if c.threads.Registry.Owner(ref) == d.Thread && !slices.Contains(monitors, ref) {
				monitors = append(monitors, ref)
				depths[ref] = depth
			}
		}
	}
	list(&c.out, monitors, func(ref heap.Ref) {
		c.out.taggedObject(ref)
		if withDepths {
			c.out.Int(depths[ref])
		}
	})
}

func contendedMonitor(c *command, d *debuggee) {
	if d.State() == thread.Blocked || c.config.JDK.Release.CountsWaitAsContention() {
		c.out.taggedObject(d.WaitingFor())
	} else {
		c.out.taggedObject(heap.Null)
	}
}

func stopThread(c *command, d *debuggee) {
	throwable := instanceOf("java/lang/Throwable", invalidObject)(c)
	if c.ok() {
		d.Stop(&c.own.Env, throwable)
	}
}

// frames gives each frame its height as its ID: 1 for the outermost.
func frames(c *command, d *debuggee) {
	all, start, length := d.DebugFrames(), c.in.Int(), c.in.Int()
	if length == -1 {
		length = len(all) - start
	}
	if !c.require(0 <= start && start <= len(all), invalidIndex) || !c.require(0 <= length && length <= len(all)-start, invalidLength) {
		return
	}
	height := len(all) - start
	list(&c.out, all[start:start+length], func(f interp.DebugFrame) {
		c.out.Long(uint64(height))
		c.out.location(f.Frame)
		height--
	})
}

func groupName(c *command, group heap.Ref) {
	c.out.Text(c.textOf(c.own.Fields(group, threadGroupClass).Ref("name")))
}

func groupParent(c *command, group heap.Ref) {
	c.out.object(c.own.Fields(group, threadGroupClass).Ref("parent"))
}

func groupChildren(c *command, group heap.Ref) {
	list(&c.out, slices.DeleteFunc(c.listedThreads(), func(t heap.Ref) bool { return c.groupOf(t) != group }), c.out.object)
	fields := c.own.Fields(group, threadGroupClass)
	var groups []heap.Ref
	for i := range int(fields.Int("ngroups")) {
		groups = append(groups, c.own.Heap.Element(fields.Ref("groups"), i))
	}
	if fields.Has("weaks") {
		for i := range int(fields.Int("nweaks")) {
			if weak := c.own.Heap.Element(fields.Ref("weaks"), i); weak != heap.Null {
				groups = append(groups, c.own.Fields(weak, "java/lang/ref/Reference").Ref("referent"))
			}
		}
	}
	list(&c.out, slices.DeleteFunc(groups, func(g heap.Ref) bool { return g == heap.Null }), c.out.object)
}
