package lower

import (
	"regexp"
	"strings"
	"testing"

	"gojava/internal/class"
	cf "gojava/internal/classfile"
	"gojava/internal/frame"
	"gojava/internal/ir"
	a "gojava/internal/jit/arm64"
	"gojava/internal/jit/ssa"
)

// A method is one block, whose parameters are two objects, an int and a long.
type method struct {
	*ssa.Func
	x, y, i, l *ssa.Value
}

func newMethod() *method {
	code := &class.Code{Body: new(ir.Body)}
	code.Parameters = []cf.Kind{cf.Reference, cf.Reference, cf.Int, cf.Long}
	m := &method{Func: ssa.NewFunc(code, 0, nil)}
	m.NewBlock(1)
	for i, parameter := range []**ssa.Value{&m.x, &m.y, &m.i, &m.l} {
		*parameter = m.add(ssa.Param, ssa.TypeOf(m.Code.Parameters[i]))
		(*parameter).Aux = int64(i)
	}
	return m
}

func (m *method) add(op ssa.Op, t ssa.Type, args ...*ssa.Value) *ssa.Value {
	v := m.Blocks[0].Append(m.NewValue(op, t, args...))
	if op.IsSafepoint() || op == ssa.Dispatch {
		v.State = &ssa.State{Scope: &frame.Scope{Code: m.Code}}
	}
	return v
}

func (m *method) access(op ssa.Op, kind cf.Kind, ordered bool, args ...*ssa.Value) *ssa.Value {
	t := ssa.TypeOf(kind)
	switch op {
	case ssa.StoreField, ssa.StoreElement, ssa.RawStore:
		t = ssa.Void
	case ssa.RawSwap:
		t = ssa.Int
	}
	v := m.add(op, t, args...)
	v.Kind, v.Ordered, v.Field = kind, ordered, &class.Field{Offset: 16}
	return v
}

func (m *method) set(object, value *ssa.Value) {
	m.access(ssa.StoreField, cf.Reference, false, object, value)
}

func (m *method) allocate() *ssa.Value {
	v := m.add(ssa.New, ssa.Ref)
	v.Class = &class.Class{Size: 24}
	return v
}

// compile returns the instructions that order accesses.
func (m *method) compile() (string, error) {
	m.add(ssa.Return, ssa.Void)
	m.Analyze()
	m.FinishLowering()
	m.Renumber()
	unit, err := new(Machine).Compile(m.Func)
	var found []string
	ordering := regexp.MustCompile(`^(ldar|stlr|ldaxr|stlxr|dmb )\w*`)
	for _, line := range a.Disassemble(unit.Code, 0) {
		if name := ordering.FindString(line); name != "" {
			found = append(found, name)
		}
	}
	return strings.Join(found, ", "), err
}

// Emulation on amd64 would hide a missing fence, so this looks at the code.
func TestOrdering(t *testing.T) {
	for _, tt := range []struct {
		rule, want string
		build      func(m *method)
	}{
		{"a plain load needs nothing", "", func(m *method) { m.access(ssa.LoadField, cf.Reference, false, m.x) }},
		{"nor does a plain store of a number", "", func(m *method) { m.access(ssa.StoreField, cf.Int, false, m.x, m.i) }},
		{"nor of null", "", func(m *method) { m.set(m.x, m.Null()) }},
		{"a volatile load acquires", "ldar", func(m *method) { m.access(ssa.LoadField, cf.Int, true, m.x) }},
		{"of a byte too", "ldarb", func(m *method) { m.access(ssa.LoadField, cf.Byte, true, m.x) }},
		{"and of a double", "ldar", func(m *method) { m.access(ssa.LoadField, cf.Double, true, m.x) }},
		{"and through Unsafe", "ldar", func(m *method) { m.access(ssa.RawLoad, cf.Long, true, m.x, m.l) }},
		{"a volatile store releases and is fenced", "stlr, dmb ish", func(m *method) { m.access(ssa.StoreField, cf.Long, true, m.x, m.l) }},
		{"of null too", "stlr, dmb ish", func(m *method) { m.access(ssa.StoreField, cf.Reference, true, m.x, m.Null()) }},
		{"and by Unsafe", "stlrh, dmb ish", func(m *method) { m.access(ssa.RawStore, cf.Char, true, m.x, m.l, m.i) }},
		{"an addition is atomic and fenced", "ldaxr, stlxr, dmb ish", func(m *method) { m.access(ssa.RawAdd, cf.Int, true, m.x, m.l, m.i) }},
		{"so is a swap", "ldaxr, stlxr, dmb ish", func(m *method) { m.access(ssa.RawSwap, cf.Reference, true, m.x, m.l, m.x, m.y) }},
		{"a fence is one", "dmb ish", func(m *method) { m.add(ssa.Fence, ssa.Void).Aux = 1 }},
		{"entering a monitor acquires", "ldaxr, stlxr", func(m *method) { m.add(ssa.Lock, ssa.Void, m.x) }},
		{"leaving it releases", "ldaxr, stlxr", func(m *method) { m.add(ssa.Unlock, ssa.Void, m.x) }},
		{"a dispatch cache's key is acquired", "ldar", func(m *method) { m.add(ssa.Dispatch, ssa.Long, m.x).Aux = 7 }},
		{"a reference in a field publishes", "stlr", func(m *method) { m.set(m.x, m.y) }},
		{"in an element too", "stlr", func(m *method) { m.access(ssa.StoreElement, cf.Reference, false, m.x, m.i, m.y) }},
		{"and where Unsafe says", "stlr", func(m *method) { m.access(ssa.RawStore, cf.Reference, false, m.x, m.l, m.y) }},
		{"but not in an object that is new", "", func(m *method) { m.set(m.allocate(), m.y) }},
		{"unless that has been published", "stlr, stlr", func(m *method) {
			object := m.allocate()
			m.set(m.x, object)
			m.set(object, m.y)
		}},
		{"by a swap too", "ldaxr, stlxr, dmb ish, stlr", func(m *method) {
			object := m.allocate()
			m.access(ssa.RawSwap, cf.Reference, true, m.x, m.l, m.y, object)
			m.set(object, m.y)
		}},
		{"or a callee may have done so", "stlr", func(m *method) {
			object := m.allocate()
			m.add(ssa.Call, ssa.Void, object).Code = m.Code
			m.set(object, m.y)
		}},
	} {
		m := newMethod()
		tt.build(m)
		if got, err := m.compile(); err != nil || got != tt.want {
			t.Errorf("%s: got %q, %v; want %q", tt.rule, got, err, tt.want)
		}
	}
}

func TestUnknownOpIsRefused(t *testing.T) {
	m := newMethod()
	m.add(ssa.LoopEntry, ssa.Void)
	if _, err := m.compile(); err == nil || !strings.Contains(err.Error(), "LoopEntry") {
		t.Errorf("got %v", err)
	}
}
