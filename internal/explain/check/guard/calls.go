package guard

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/throw"
)

// This file evaluates calls, among which are the presence tests themselves.

// invoke executes a call, and reports whether it can return.
func (e *evaluation) invoke(op classfile.Opcode, bci int) bool {
	i := indexAt(e.code.Bytes, bci)
	_, descriptor := e.pool.NameAndType(e.pool.NameAndTypeOf(i))
	if !strings.HasPrefix(descriptor, "(") {
		e.broken = true
		return false
	}
	slots, result := classfile.ParameterSlots(descriptor), classfile.ReturnType(descriptor)
	if op != classfile.OpInvokestatic && op != classfile.OpInvokedynamic {
		slots++
	}
	args := e.pop(slots)
	var o outcome
	if holdsTests(result) || slices.ContainsFunc(args, func(v value) bool { return IsClassName(v.text) }) {
		if callee := e.Callee(e.method.Class, op, i); callee != nil {
			o = e.call(callee, args)
		}
	}
	switch {
	case o.tested && o.result.some:
		e.tested = true
		if o.thrown != "" {
			e.mayThrow(bci)
		}
	case o.tested && o.thrown != "" && e.throws(bci, o.thrown):
		return false
	default:
		e.mayThrow(bci)
	}
	e.push(o.result.value, classfile.KindOf(result).Slots())
	return true
}

// call returns the outcome of a test, or of a method that may hold one.
func (e *evaluation) call(callee *class.Method, args []value) outcome {
	in := invocation{method: callee, depth: e.depth + 1}
	if slot := slices.IndexFunc(args, func(v value) bool { return IsClassName(v.text) }); slot >= 0 {
		in.slot, in.text = slot, args[slot].text
	}
	l, result := e.method.Class.Loader, classfile.ReturnType(callee.Descriptor)
	returns := func(v value) outcome { return outcome{tested: true, result: possible{v, true}} }
	switch file, isFile := strings.CutSuffix(in.text, ".class"); {
	case isFile:
		if strings.HasPrefix(callee.Name, "getResource") && e.load(l, strings.TrimPrefix(file, "/")) == nil {
			return returns(value{truth: zero})
		}
	case in.text != "" && result == "Ljava/lang/Class;" && declares(callee, throw.ClassNotFoundException):
		if c := e.load(l, in.text); c != nil {
			return returns(value{truth: nonzero, class: c})
		}
		if !e.makesLoader() {
			return outcome{tested: true, thrown: throw.ClassNotFoundException}
		}
	case callee.Name == "equals" && len(args) == 2 && args[1].absent:
		return returns(value{truth: zero})
	case findsMethod(callee) && len(args) == 3:
		if args[0].class != nil && args[1].text != "" && !hasMethod(args[0].class, args[1].text) {
			return outcome{tested: true, thrown: "java/lang/NoSuchMethodException"}
		}
	case e.isOwn(callee.Class):
		return *e.evaluate(in)
	}
	return outcome{}
}

func findsMethod(m *class.Method) bool {
	return m.Class.Name == class.ClassClass && (m.Name == "getMethod" || m.Name == "getDeclaredMethod")
}

// makesLoader reports whether the method's class makes a class loader, which may have what the path lacks.
func (e *evaluation) makesLoader() bool {
	for i := range classfile.Index(e.pool.Len()) {
		if ref := e.pool.Member(i); strings.HasSuffix(ref.Class, "ClassLoader") && (ref.Name == classfile.InstanceInit || ref.Name == "newInstance") {
			return true
		}
	}
	return false
}

// IsClassName reports whether a literal reads like "a.b.Name" or "a/b/Name.class".
func IsClassName(text string) bool {
	name := strings.TrimSuffix(text, ".class")
	dot := strings.LastIndexAny(name, "./")
	initial, _ := utf8.DecodeRuneInString(name[dot+1:])
	return unicode.IsUpper(initial) && !strings.ContainsAny(name, " :;[")
}

func declares(m *class.Method, thrown throw.Class) bool {
	return slices.ContainsFunc(m.Attributes.Exceptions(), func(i classfile.Index) bool { return m.Class.File.Pool.ClassName(i) == string(thrown) })
}

func hasMethod(c *class.Class, name string) bool {
	for super := range c.Supertypes() {
		for i := range super.Methods {
			if super.Methods[i].Name == name {
				return true
			}
		}
	}
	return false
}
