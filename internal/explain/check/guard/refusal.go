package guard

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/throw"
)

// This file finds the reverse of a guard: a test that stops the program because a class is there.
// Two libraries that would call each other for ever keep apart like this:
//
//	static {
//		try { Class.forName("other.Bridge"); throw new IllegalStateException(); } catch (ClassNotFoundException e) {}
//	}

// Refuses reports whether presence tests leave a method no way to return.
func (a *Analysis) Refuses(m *class.Method) bool {
	e := evaluation{Analysis: a, invocation: invocation{method: m}, pool: &m.Class.File.Pool, heedsDeclarations: true}
	e.code, _ = m.Code()
	if !e.mayTest() {
		return false
	}
	e.run()
	return e.tested && !e.broken && !e.result.some
}

// declaresNone reports whether the call or athrow at an offset can throw no checked exception, by the
// rules of the Java language.
func (e *evaluation) declaresNone(bci int) bool {
	const callLength = 3
	if classfile.Opcode(e.code.Bytes[bci]) != classfile.OpAthrow {
		callee := e.Callee(e.method.Class, classfile.Opcode(e.code.Bytes[bci]), indexAt(e.code.Bytes, bci))
		return classfile.Opcode(e.code.Bytes[bci]) == classfile.OpInvokedynamic || callee != nil && len(callee.Attributes.Exceptions()) == 0
	}
	call := bci - callLength
	if call < 0 || !e.executed[call] || classfile.Opcode(e.code.Bytes[call]) != classfile.OpInvokespecial {
		return false
	}
	made := e.Callee(e.method.Class, classfile.OpInvokespecial, indexAt(e.code.Bytes, call))
	if made == nil || made.Name != classfile.InstanceInit {
		return false
	}
	for super := range made.Class.Supertypes() {
		if name := throw.Class(super.Name); name == "java/lang/RuntimeException" || name == "java/lang/Error" {
			return true
		}
	}
	return false
}
