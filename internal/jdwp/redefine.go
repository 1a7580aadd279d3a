package jdwp

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/loader"
)

func redefineClasses(c *command) {
	var all []loader.Redefinition
	c.each(func() {
		k := c.class()
		if c.ok() {
			c.own.Keep(k.Mirror)
			all = append(all, loader.Redefinition{Class: k, Data: append([]byte{}, c.in.Bytes()...), Agent: "jdwp"})
		}
	})
	if c.ok() {
		c.then = func() { c.redefine(all) }
	}
}

func (c *command) redefine(all []loader.Redefinition) {
	var err error
	if c.own.Self == heap.Null { // Verifying may call class loaders, which need a current thread.
		err = c.own.Attach(c.threads.SystemGroup, "JDWP Command Reader", true)
	}
	if err == nil {
		err = c.own.Redefine(all)
	}
	if refusal, ok := errors.AsType[*loader.Refusal](err); ok {
		c.fail(errorCode(refusal.Reason)) // The protocol has JVMTI's numbers.
	}
	if !c.require(err == nil, outOfMemory) {
		return
	}
	c.own.StopTheWorld(func() {
		c.clearRequests(breakpoint, func(r *request) bool {
			return slices.ContainsFunc(all, func(done loader.Redefinition) bool { return done.Class == r.at.Method.Class })
		})
	})
}

// isSameMethod reports whether a running method, which may be nil, is a current one or equivalent to it.
func isSameMethod(running, current *class.Method) bool {
	return running == current || running != nil && running.Class == current.Class && running.Slot == current.Slot && areEquivalent(running, current)
}

// isObsolete reports whether a redefinition has changed a method. The frames of a method that it has
// left as it was still run the old version, and are debugged as if they ran the new.
func isObsolete(m *class.Method) bool { return !isSameMethod(m, m.Current()) }

// areEquivalent reports whether two methods have the same bytecode, but for where their constants lie in the pool.
func areEquivalent(a, b *class.Method) bool {
	codeA, _ := a.Code()
	codeB, _ := b.Code()
	if len(codeA.Bytes) != len(codeB.Bytes) {
		return false
	}
	for bci := 0; bci < len(codeA.Bytes); {
		end := bci + max(classfile.InstructionLength(codeA.Bytes, bci), 1)
		x, y := codeA.Bytes[bci:end], codeB.Bytes[bci:end]
		width := indexWidth(classfile.Opcode(x[0]))
		if x[0] != y[0] || !bytes.Equal(x[1+width:], y[1+width:]) {
			return false
		}
		if width > 0 && constantAt(a.Version.File, indexIn(x[1:1+width])) != constantAt(b.Version.File, indexIn(y[1:1+width])) {
			return false
		}
		bci = end
	}
	return true
}

// indexWidth returns the size of the index into the constant pool that follows an opcode, if any does.
func indexWidth(op classfile.Opcode) int {
	switch op {
	case classfile.OpLdc:
		return 1
	case classfile.OpLdcW, classfile.OpLdc2W, classfile.OpAnewarray, classfile.OpCheckcast, classfile.OpInstanceof, classfile.OpMultianewarray:
		return 2
	}
	if classfile.OpGetstatic <= op && op <= classfile.OpNew {
		return 2
	}
	return 0
}

func indexIn(operand []byte) (i classfile.Index) {
	for _, b := range operand {
		i = i<<8 | classfile.Index(b)
	}
	return i
}

// constantAt describes a constant without any index.
func constantAt(file *classfile.File, i classfile.Index) string {
	pool := &file.Pool
	switch tag := pool.Tag(i); tag {
	case classfile.TagClass:
		return "class " + pool.ClassName(i)
	case classfile.TagString:
		return "string " + pool.String(i)
	case classfile.TagMethodType:
		return "type " + pool.MethodType(i)
	case classfile.TagMethodHandle:
		kind, member := pool.MethodHandle(i)
		return fmt.Sprint(kind, constantAt(file, member))
	case classfile.TagFieldref, classfile.TagMethodref, classfile.TagInterfaceMethodref:
		m := pool.Member(i)
		return m.Class + "." + m.Name + ":" + m.Descriptor
	case classfile.TagDynamic, classfile.TagInvokeDynamic:
		bootstrap, name, descriptor := pool.Dynamic(i)
		method, args := file.Bootstrap(bootstrap)
		parts := []string{name, descriptor, constantAt(file, method)}
		for _, arg := range args {
			if pool.Tag(arg) == classfile.TagDynamic { // They may form a cycle.
				_, name, descriptor = pool.Dynamic(arg)
				parts = append(parts, name, descriptor)
			} else {
				parts = append(parts, constantAt(file, arg))
			}
		}
		return fmt.Sprintf("%q", parts)
	default:
		return fmt.Sprint(tag, pool.Bits(i))
	}
}
