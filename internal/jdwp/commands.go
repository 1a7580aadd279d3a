package jdwp

import (
	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/jdwp/wire"
)

// A command is one that is being run. Once it has failed, what it reads is nil or zero.
type command struct {
	*session
	id      uint32
	in      wire.Reader
	out     encoder
	failure errorCode

	// then, if set, is the rest of the command, which cannot run while the world is stopped.
	then         func()
	repliesLater bool
	endsSession  bool
}

// fail sets the command's error, unless it has one.
func (c *command) fail(code errorCode) {
	if c.ok() {
		c.failure = code
	}
}

// ok reports whether all has been well so far.
func (c *command) ok() bool {
	if c.in.Short && c.failure == none {
		c.failure = illegalArgument
	}
	return c.failure == none
}

// require fails the command unless a condition holds, and returns ok.
func (c *command) require(condition bool, otherwise errorCode) bool {
	if !condition {
		c.fail(otherwise)
	}
	return c.ok()
}

// execute runs a command, and reports whether the session goes on.
func (s *session) execute(p wire.Packet) bool {
	c := &command{session: s, id: p.ID, in: wire.Reader{Data: p.Data}, out: s.encoder()}
	mark := s.own.Mark()
	s.own.StopTheWorld(func() {
		handle := handlerFor(byte(p.Code>>8), byte(p.Code))
		if c.require(handle != nil, notImplemented) {
			handle(c)
		}
		if c.then == nil && !c.repliesLater {
			c.reply() // Before any event of a thread that it has resumed.
		}
	})
	if c.then != nil {
		c.then()
		c.reply()
	}
	s.own.ReleaseTo(mark)
	return !c.endsSession
}

func (c *command) reply() {
	if !c.ok() {
		c.out.Data = nil
	}
	c.conn.Send(wire.Packet{ID: c.id, IsReply: true, Code: uint16(c.failure), Data: c.out.Data})
}

type handler func(*command)

// on makes a handler of a function of the command's first argument.
func on[T any](read func(*command) T, handle func(*command, T)) handler {
	return func(c *command) {
		subject := read(c)
		if c.ok() {
			handle(c, subject)
		}
	}
}

// handlerFor returns nil for a command that the protocol does not have.
func handlerFor(set, number byte) handler {
	var commands map[byte]handler
	switch set {
	case 1:
		commands = virtualMachineCommands()
	case 2:
		commands = referenceTypeCommands()
	case 3: // ClassType
		commands = map[byte]handler{
			1: on((*command).class, superclass), 2: on((*command).class, setStaticValues),
			3: on((*command).class, invokeStatic), 4: on((*command).class, newInstance),
		}
	case 4: // ArrayType
		commands = map[byte]handler{1: on((*command).class, newArray)}
	case 5: // InterfaceType
		commands = map[byte]handler{1: on((*command).class, invokeStatic)}
	case 6:
		commands = methodCommands()
	case 9:
		commands = objectCommands()
	case 10: // StringReference
		commands = map[byte]handler{1: on(instanceOf("java/lang/String", invalidString), stringValue)}
	case 11:
		commands = threadCommands()
	case 12: // ThreadGroupReference
		group := instanceOf(threadGroupClass, invalidThreadGroup)
		commands = map[byte]handler{1: on(group, groupName), 2: on(group, groupParent), 3: on(group, groupChildren)}
	case 13: // ArrayReference
		commands = map[byte]handler{1: on((*command).array, arrayLength), 2: on((*command).array, getElements), 3: on((*command).array, setElements)}
	case 14: // ClassLoaderReference
		commands = map[byte]handler{1: on(instanceOf(class.ClassLoaderClass, invalidClassLoader), visibleClasses)}
	case 15: // EventRequest
		commands = map[byte]handler{1: setRequest, 2: clearRequest, 3: clearAllBreakpoints}
	case 16:
		commands = frameCommands()
	case 17: // ClassObjectReference
		commands = map[byte]handler{1: on((*command).class, func(c *command, k *class.Class) { c.out.taggedClass(k) })}
	case 18: // ModuleReference
		module := instanceOf(moduleClass, invalidModule)
		commands = map[byte]handler{
			1: on(module, func(c *command, m heap.Ref) { c.out.Text(c.textOf(c.own.Fields(m, moduleClass).Ref("name"))) }),
			2: on(module, func(c *command, m heap.Ref) { c.out.object(c.own.Fields(m, moduleClass).Ref("loader")) }),
		}
	}
	return commands[number]
}

// list writes the number of some items, and then each.
func list[T any](w *encoder, items []T, write func(T)) {
	w.Int(len(items))
	for _, item := range items {
		write(item)
	}
}

// each reads a count, and calls read so often or until the command fails.
func (c *command) each(read func()) {
	for n := c.in.Count(); n > 0 && c.ok(); n-- {
		read()
	}
}

// answerEach is each for a command whose reply has as many items.
func (c *command) answerEach(answer func()) {
	count := c.in
	c.out.Int(count.Count())
	c.each(answer)
}
