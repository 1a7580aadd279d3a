package interp

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/ir"
	"gojava/internal/loader"
	"gojava/internal/loader/fault"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// This file has the slow paths of the instructions on constants, fields, objects and arrays.

func (t *Interpreter) loadConstant(c *class.Version, in *ir.Insn, info *ir.Info) (err error) {
	v := c.Mirror.Value()
	if info.Index != 0 {
		if v, err = t.ResolveConstant(c, info.Index); err != nil {
			return err
		}
	}
	*t.stack.FP.At(in.A) = v
	rewrite(in, ir.Insn{Op: ir.Const}.WithWide(v.Long()))
	return nil
}

// initialize initialises a class on behalf of an instruction in a method, and reports whether the
// instruction can do without from now on. It cannot while the initialiser is running, or other
// threads would skip the wait; except in the class's own static methods, which they cannot enter.
func (t *Interpreter) initialize(c *class.Class, from *class.Method, reason trace.Reason) (settled bool, err error) {
	if err := t.Initialize(c, loader.Why{Reason: reason, For: from.Class}); err != nil {
		return false, err
	}
	return c.IsInitialized() || from.Class == c && from.IsStatic(), nil
}

func (t *Interpreter) accessField(from *class.Method, in *ir.Insn, info *ir.Info) error {
	static, writes := info.Op.IsStatic(), info.Op.Stores()
	field, err := t.ResolveField(from, info.Index, info.Op)
	if err != nil {
		return err
	}
	holder, settled := field.Class.Mirror, true
	if static {
		if settled, err = t.initialize(field.Class, from, trace.StaticField); err != nil {
			return err
		}
	} else if holder = t.stack.FP.Ref(in.B); holder == heap.Null {
		return nullPointer()
	}
	if static && writes && field.Flags.Has(classfile.Final) && from.Name != classfile.ClassInit {
		t.Reassign(field) // Class files before version 53 may do this (JVMS §6.5 putstatic).
	}
	if d := t.Machine.Debugger; d != nil && d.Watches(field) {
		if err := t.reportAccess(field, holder, writes); err != nil {
			return err
		}
	}
	volatile := field.Flags.Has(classfile.Volatile)
	t.order(volatile, holder)
	if writes {
		field.Set(holder, *t.stack.FP.At(in.A))
	} else {
		*t.stack.FP.At(in.A) = field.Get(holder)
	}
	t.order(volatile, holder)
	if d := t.Machine.Debugger; settled && (!racing || !volatile) && (d == nil || !d.Watches(field)) {
		rewrite(in, fieldAccess(field, writes))
	}
	return nil
}

// order is the full fence on either side of a volatile access.
func (t *Interpreter) order(volatile bool, holder heap.Ref) {
	if volatile {
		t.fence.Order()
		t.RaceAcquire(holder)
		t.RaceRelease(holder)
	}
}

// fieldAccess returns the instruction that reads or writes a field. The volatile forms also serve
// the kinds of static field that are too rare to have an op of their own.
func fieldAccess(field *class.Field, writes bool) ir.Insn {
	var ops [4]ir.Op // To get and put an instance's field, and a static one.
	general := [4]ir.Op{ir.GetVolatile, ir.PutVolatile, ir.GetStaticVolatile, ir.PutStaticVolatile}
	switch field.Kind {
	case classfile.Boolean:
		ops = [4]ir.Op{ir.GetB, ir.PutZ, ir.GetStaticB, ir.PutStaticVolatile}
	case classfile.Byte:
		ops = [4]ir.Op{ir.GetB, ir.PutB, ir.GetStaticB, ir.PutStaticVolatile}
	case classfile.Char:
		ops = [4]ir.Op{ir.GetC, ir.PutS, ir.GetStaticVolatile, ir.PutStaticVolatile}
	case classfile.Short:
		ops = [4]ir.Op{ir.GetS, ir.PutS, ir.GetStaticVolatile, ir.PutStaticVolatile}
	case classfile.Long, classfile.Double:
		ops = [4]ir.Op{ir.GetL, ir.PutL, ir.GetStaticL, ir.PutStaticL}
	case classfile.Reference:
		ops = [4]ir.Op{ir.GetI, ir.PutRef, ir.GetStaticI, ir.PutStaticRef}
	default:
		ops = [4]ir.Op{ir.GetI, ir.PutI, ir.GetStaticI, ir.PutStaticI}
	}
	if field.Flags.Has(classfile.Volatile) && (writes || heap.WeaklyOrdered) {
		ops = general
	}
	which := 0
	if field.IsStatic() {
		which = 2
	}
	if writes {
		which++
	}
	return ir.Insn{Op: ops[which], Aux: uint8(field.Kind), X: int32(field.Offset), Y: int32(field.Class.Mirror)}
}

func (t *Interpreter) newObject(from *class.Method, in *ir.Insn, info *ir.Info) error {
	c, err := t.ResolveNew(from.Version, info.Index)
	if err != nil {
		return err
	}
	settled, err := t.initialize(c, from, trace.New)
	if err != nil {
		return err
	}
	object, err := t.Allocate(c)
	if err != nil {
		return err
	}
	*t.stack.FP.At(in.A) = object.Value()
	if sizeClass, units, small := heap.SizeClass(int64(c.Size)); settled && small {
		rewrite(in, ir.Insn{Op: ir.Alloc, Aux: sizeClass, X: int32(c.ID), Y: int32(units)})
	}
	return nil
}

func (t *Interpreter) newArray(from *class.Version, in *ir.Insn, info *ir.Info) (err error) {
	const firstArrayType = 4 // T_BOOLEAN (JVMS §6.5 newarray)
	var c *class.Class
	if info.Index == 0 {
		c = t.Classes.Known.Primitives[in.C-firstArrayType]
	} else if c, err = t.ResolveClass(from, info.Index, trace.Array); err != nil {
		return err
	}
	var array heap.Ref
	if info.Op == ir.MultiNewArray {
		lengths := make([]int32, in.C)
		for i := range in.C {
			lengths[i] = t.stack.FP.I(in.B + i)
		}
		array, err = t.AllocateArrays(c, lengths)
	} else if c, err = t.ArrayClass(c); err == nil {
		rewrite(in, ir.Insn{Op: ir.AllocArray, Aux: c.Shape().ElementShift, X: int32(c.ID)})
		array, err = t.AllocateArray(c, t.stack.FP.I(in.B))
	}
	if err == nil {
		*t.stack.FP.At(in.A) = array.Value()
	}
	return err
}

// testType runs checkcast or instanceof. Neither resolves its class for null (JVMS §6.5).
func (t *Interpreter) testType(from *class.Version, in *ir.Insn, info *ir.Info) error {
	object, is := t.stack.FP.Ref(in.B), false
	if object != heap.Null {
		target, err := t.ResolveClass(from, info.Index, trace.Cast)
		if err != nil {
			return err
		}
		resolved := ir.Cast
		if info.Op == ir.InstanceOf {
			resolved = ir.Instance
		}
		rewrite(in, pointingTo(resolved, target))
		actual := t.Classes.ClassOf(object)
		is = actual.TestSubtype(target)
		if !is && info.Op == ir.CheckCast {
			return fault.BadCast(actual, target)
		}
	}
	if info.Op == ir.InstanceOf {
		*t.stack.FP.At(in.A) = heap.Bool(is)
	}
	return nil
}

// accessElement runs an array load or store. The loop gives up only on one that throws, or on an
// aastore whose type test is new.
func (t *Interpreter) accessElement(in *ir.Insn, op ir.Op) error {
	array, i := t.stack.FP.Ref(in.B), t.stack.FP.I(in.C)+in.X
	if array == heap.Null {
		return nullPointer()
	}
	if n := t.Heap.Length(array); i < 0 || i >= n {
		return t.OutOfBounds(i, n)
	}
	if op != ir.StoreRef {
		panic("the loop left an instruction that it can run")
	}
	v := t.stack.FP.Ref(in.A)
	if v != heap.Null {
		if actual := t.Classes.ClassOf(v); !actual.TestSubtype(t.Classes.ClassOf(array).Component) {
			return throw.New(throw.ArrayStoreException, actual.String())
		}
	}
	t.Heap.SetElement(array, int(i), v)
	return nil
}
