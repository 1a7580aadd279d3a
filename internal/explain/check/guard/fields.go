package guard

import (
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/ir"
)

// This file follows the outcome of a test through the field that keeps it.

// holdsTests reports whether values of a type are what programs keep the outcome of a test in.
func holdsTests(descriptor string) bool {
	switch descriptor {
	case "Z", "Ljava/lang/Class;", "Ljava/lang/invoke/MethodHandle;", "Ljava/lang/Throwable;", "Ljava/lang/ClassNotFoundException;":
		return true
	}
	return strings.HasPrefix(descriptor, "Ljava/lang/reflect/")
}

func (e *evaluation) field(op classfile.Opcode, i classfile.Index) {
	descriptor := e.pool.Member(i).Descriptor
	if descriptor == "" {
		e.broken = true
		return
	}
	var f *class.Field
	if holdsTests(descriptor) {
		f = e.resolveField(op, i)
	}
	size := classfile.KindOf(descriptor).Slots()
	writes := op == classfile.OpPutstatic || op == classfile.OpPutfield
	if writes {
		e.store(f, e.pop(size))
	}
	if op == classfile.OpGetfield || op == classfile.OpPutfield {
		e.pop(1)
	}
	if writes {
		return
	}
	v := e.valueOf(f)
	v.absent = v.truth == zero && descriptor == "Ljava/lang/Class;"
	e.tested = e.tested || v.truth != unknown
	e.push(v, size)
}

func (e *evaluation) resolveField(op classfile.Opcode, i classfile.Index) *class.Field {
	ops := [...]ir.Op{ir.GetStatic, ir.PutStatic, ir.GetField, ir.PutField}
	f, _ := e.context.ResolveField(e.method, i, ops[op-classfile.OpGetstatic]) // The check itself reports the error.
	return f
}

// valueOf returns what is known of a field, which may be nil.
func (e *evaluation) valueOf(f *class.Field) value {
	if f == nil || !e.isOwn(f.Class) || e.depth >= maxDepth {
		return value{}
	}
	return e.read(fieldRead{f, e.depth + 1})
}

func (e *evaluation) store(f *class.Field, slots []value) {
	if f == nil {
		return
	}
	if e.stores == nil {
		e.stores = map[*class.Field]possible{}
	}
	stored := e.stores[f]
	stored.add(slots[0])
	e.stores[f] = stored
}

// read returns the value of a field, if each method of its class that assigns it does so after a test.
func (a *Analysis) read(r fieldRead) value {
	if known, ok := a.fields[r]; ok {
		return known
	}
	var all possible
	assigners := a.assignersOf(r.field)
	for _, m := range assigners {
		o := a.evaluate(invocation{method: m, depth: r.depth})
		if !o.tested {
			all.add(value{})
			break
		}
		if o.stores[r.field].some {
			all.add(o.stores[r.field].value)
		}
	}
	if len(assigners) > 0 && (!all.some || !r.field.Flags.Has(classfile.Final)) {
		all.add(value{truth: zero}) // Its default.
	}
	a.fields[r] = all.value
	return all.value
}

// assignersOf returns the methods of a field's class that assign it.
func (a *Analysis) assignersOf(f *class.Field) []*class.Method {
	methods, known := a.assigners[f]
	if known {
		return methods
	}
	for i := range f.Class.Methods {
		if m := &f.Class.Methods[i]; assigns(m, f) {
			methods = append(methods, m)
		}
	}
	a.assigners[f] = methods
	return methods
}

func assigns(m *class.Method, f *class.Field) bool {
	if f.Flags.Has(classfile.Final) && !strings.HasPrefix(m.Name, "<") {
		return false
	}
	code, _ := m.Code()
	for use := range code.Uses() {
		if (use.Op == classfile.OpPutstatic || use.Op == classfile.OpPutfield) && m.Class.File.Pool.Member(use.Index).Name == f.Name {
			return true
		}
	}
	return false
}
