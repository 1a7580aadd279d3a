package jdwp

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"gojava/internal/class"
	"gojava/internal/exec"
	"gojava/internal/heap"
)

func virtualMachineCommands() map[byte]handler {
	return map[byte]handler{
		1:  version,
		2:  classesBySignature,
		3:  func(c *command) { allClasses(c, false) },
		4:  func(c *command) { list(&c.out, c.listedThreads(), c.out.object) },
		5:  func(c *command) { list(&c.out, []heap.Ref{c.threads.SystemGroup}, c.out.object) },
		6:  func(c *command) { c.endsSession = true },
		7:  idSizes,
		8:  suspendVM,
		9:  func(c *command) { c.resumeAll() },
		10: exit,
		11: createString,
		12: func(c *command) { capabilities(c, 7) },
		13: classPaths,
		14: disposeObjects,
		15: func(c *command) { c.holding = true },
		16: releaseEvents,
		17: func(c *command) { capabilities(c, 32) },
		18: redefineClasses,
		19: func(c *command) { c.stratum = c.in.Text() },
		20: func(c *command) { allClasses(c, true) },
		21: instanceCounts,
		22: allModules,
	}
}

func version(c *command) {
	jdk := c.config.JDK
	major, minor := jdk.Release.JDWPVersion()
	c.out.Text(fmt.Sprintf("Java Debug Wire Protocol version %d.%d\nJVM version %s (gojava, %v)", major, minor, jdk.Version, c.config.Execution))
	c.out.Int(major)
	c.out.Int(minor)
	c.out.Text(jdk.Version)
	c.out.Text("gojava")
}

func idSizes(c *command) {
	for range 5 { // Of fields, methods, objects, types and frames.
		c.out.Int(8)
	}
}

// capabilities writes the first of the flags of CapabilitiesNew.
func capabilities(c *command, count int) {
	const canAddMethod, canUnrestrictedlyRedefineClasses, reserved = 8, 9, 21
	for i := range count {
		c.out.Bool(i != canAddMethod && i != canUnrestrictedlyRedefineClasses && i < reserved)
	}
}

// isListed reports whether a debugger is told of a class without having an instance.
func isListed(c *class.Class) bool {
	return c.IsArray() || !c.IsPrimitive() && c.State() >= class.Linked
}

// listedClasses returns the listed classes that pass a test.
func (s *session) listedClasses(test func(*class.Class) bool) []*class.Class {
	return slices.DeleteFunc(s.own.Classes.Classes(), func(c *class.Class) bool { return !isListed(c) || !test(c) })
}

func classesBySignature(c *command) {
	signature := c.in.Text()
	list(&c.out, c.listedClasses(func(k *class.Class) bool { return signatureOf(k) == signature }), func(k *class.Class) {
		c.out.taggedClass(k)
		c.out.status(k)
	})
}

func allClasses(c *command, generic bool) {
	list(&c.out, c.listedClasses(isListed), func(k *class.Class) {
		c.out.taggedClass(k)
		c.out.classSignature(k, generic)
		c.out.status(k)
	})
}

func allModules(c *command) {
	if !c.require(c.config.JDK.Modular(), notImplemented) {
		return
	}
	modules, loaders := c.own.Classes.NamedModules()
	modules = append(modules, c.own.Classes.Boot.Unnamed.Object)
	for _, l := range loaders {
		modules = append(modules, c.own.Fields(l, class.ClassLoaderClass).Ref("unnamedModule"))
	}
	list(&c.out, slices.DeleteFunc(modules, func(m heap.Ref) bool { return m == heap.Null }), c.out.object)
}

// programThreads returns the live threads but for the agent's own.
func (s *session) programThreads() []*exec.JavaThread {
	return slices.DeleteFunc(s.threads.All(), func(t *exec.JavaThread) bool { return t == s.own })
}

func (s *session) listedThreads() (threads []heap.Ref) {
	for _, t := range s.programThreads() {
		if !t.IsVirtual() || s.options.IncludeVirtualThreads {
			threads = append(threads, t.Self)
		}
	}
	return threads
}

func suspendVM(c *command) {
	c.suspendAll()
	c.then = c.awaitSuspension
}

func exit(c *command) {
	status := c.in.Int()
	if !c.ok() {
		return
	}
	c.reply()
	c.vm.Halt(&c.own.Env, status)
}

func createString(c *command) {
	text, err := c.own.NewString(c.in.Text())
	if c.require(err == nil, outOfMemory) {
		c.keep(text)
		c.out.object(text)
	}
}

func classPaths(c *command) {
	folder, err := os.Getwd()
	c.require(err == nil, internalError)
	c.out.Text(folder)
	path, _ := c.config.Properties.Get("java.class.path")
	list(&c.out, filepath.SplitList(path), c.out.Text)
	var boot []string
	if !c.config.JDK.Modular() {
		boot = c.config.BootClassPath()
	}
	list(&c.out, boot, c.out.Text)
}

// disposeObjects keeps the ID of a Class object, which is also that of its type.
func disposeObjects(c *command) {
	c.each(func() {
		h, count := c.objects.byID[objectID(c.in.Long())], c.in.Int()
		if h == nil || c.classOf(h.ref) == c.own.Classes.Known.Class {
			return
		}
		h.sent -= count
		if h.sent <= 0 {
			c.objects.remove(h)
		}
	})
}

func releaseEvents(c *command) {
	for _, p := range c.heldEvents {
		c.conn.Send(p)
	}
	c.holding, c.heldEvents = false, nil
}
