package jit

import (
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/ir"
	x "gojava/internal/jit/amd64"
	"gojava/internal/loader"
)

// An access is a method of Unsafe whose arguments are an object or null, an offset, and any values.
type access struct {
	op       accessOp
	kind     classfile.Kind
	absolute bool // It takes no object.
}

type accessOp uint8

const (
	get accessOp = iota
	put
	putVolatile
	getAndAdd
	compareAndSet
)

func (op accessOp) values() ir.Reg {
	return [...]ir.Reg{put: 1, putVolatile: 1, getAndAdd: 1, compareAndSet: 2}[op]
}

// accessOfShortcut is for those from Get32 to SwapRef.
func accessOfShortcut(id ir.Shortcut) access {
	const narrow, wide, reference = classfile.Int, classfile.Long, classfile.Reference
	return [...]access{
		ir.Get32: {op: get, kind: narrow}, ir.GetVolatile32: {op: get, kind: narrow},
		ir.Get64: {op: get, kind: wide}, ir.GetVolatile64: {op: get, kind: wide},
		ir.Put32: {op: put, kind: narrow}, ir.Put64: {op: put, kind: wide},
		ir.PutReference: {op: put, kind: reference}, ir.PutVolatileRef: {op: putVolatile, kind: reference},
		ir.Add32: {op: getAndAdd, kind: narrow}, ir.Add64: {op: getAndAdd, kind: wide},
		ir.Swap32: {op: compareAndSet, kind: narrow}, ir.Swap64: {op: compareAndSet, kind: wide},
		ir.SwapRef: {op: compareAndSet, kind: reference},
	}[id]
}

// accessOfMethod recognises the methods of Unsafe that get or put a number.
func accessOfMethod(m *loader.Method) (a access, ok bool) {
	rest, hasObject := strings.CutPrefix(m.Descriptor, "(Ljava/lang/Object;")
	rest, ok = strings.CutPrefix(strings.TrimPrefix(rest, "("), "J")
	if !ok || len(rest) < 2 || !m.IsNative() && !strings.HasSuffix(m.Name, "Unaligned") {
		return a, false
	}
	switch {
	case strings.HasPrefix(m.Name, "get") && rest[0] == ')':
		a = access{get, classfile.Kind(rest[1]), !hasObject}
	case !strings.HasPrefix(m.Name, "put") || rest[1:] != ")V":
		return a, false
	case strings.HasSuffix(m.Name, "Volatile"):
		a = access{putVolatile, classfile.Kind(rest[0]), !hasObject}
	default:
		a = access{put, classfile.Kind(rest[0]), !hasObject}
	}
	return a, strings.ContainsRune("BCSIJFD", rune(a.kind))
}

func (c *compilation) unsafeAccess(a access) {
	receiver, object, offset := c.in.B, c.in.B+1, c.in.B+2
	if a.absolute {
		offset--
	}
	for r := object; r <= offset+a.op.values(); r++ {
		c.want(r)
	}
	c.checkNull(receiver)
	if a.kind == classfile.Reference {
		c.checkNull(object) // The barrier is for the heap alone.
	}
	switch {
	case a.absolute, c.isNull(object):
		c.Const(x.DX, 0)
	case c.slot(object).has(nonZero):
		c.Do(x.Lea, x.W64, x.DX, within(c.use(object, x.DX), 0))
	default:
		reg := c.use(object, x.AX)
		c.Do(x.Lea, x.W64, x.DX, within(reg, 0))
		c.Do(x.Test, x.W32, reg, x.R(reg))
		c.Do(x.MoveIf(x.Equal), x.W64, x.DX, x.R(reg))
	}
	place := x.At(x.DX, int32(c.slot(offset).bits))
	if s := c.slot(offset); !s.has(constant) || !fitsImmediate(s.bits) {
		c.Do(x.Add, x.W64, x.DX, x.R(c.use(offset, x.CX)))
		place = x.At(x.DX, 0)
	}
	if a.op != get {
		c.fetch(x.AX, c.at(offset+1))
	}
	replacement, w := x.CX, x.Width(loader.SizeShift(a.kind))
	if a.op == compareAndSet {
		replacement = c.use(offset+2, x.CX)
	}
	c.mark(fault, none, 0)
	switch a.op {
	case get:
		c.Do(widening(a.kind), max(w, x.W32), x.AX, place)
	case put:
		c.Put(w, place, x.AX)
	case putVolatile:
		c.Do(x.Xchg, w, x.AX, place)
	case getAndAdd:
		c.Do(x.LockXadd, w, x.AX, place)
	case compareAndSet:
		c.Do(x.LockCmpxchg, w, replacement, place)
		c.Set(x.Equal, x.AX)
		c.Do(x.ZeroExtend8, x.W32, x.AX, x.R(x.AX))
	}
	if a.kind == classfile.Reference {
		c.barrier(place)
	}
	c.resultFrom(x.AX)
}
