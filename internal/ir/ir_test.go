package ir_test

import (
	"runtime"
	"slices"
	"testing"
	"unsafe"
	"weak"

	cf "gojava/internal/classfile"
	"gojava/internal/classfile/writer"
	"gojava/internal/ir"
)

// translate returns the register form of a static method of class T.
func translate(t *testing.T, flags cf.Flags, descriptor string, assemble func(*writer.Code)) *ir.Body {
	t.Helper()
	body, _ := translateWithPool(t, flags, descriptor, assemble)
	return body
}

func translateWithPool(t *testing.T, flags cf.Flags, descriptor string, assemble func(*writer.Code)) (*ir.Body, *cf.Pool) {
	t.Helper()
	class := writer.New("T", "java/lang/Object")
	assemble(class.Method(cf.Static|flags, "m", descriptor).Code(8, 1000))
	data, err := class.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	file, err := cf.Parse(data, cf.Options{Release: 25, Trusted: true})
	if err != nil {
		t.Fatal(err)
	}
	body, err := new(ir.Translator).Translate(ir.Method{Pool: &file.Pool, Method: &file.Methods[0]})
	if err != nil {
		t.Fatal(err)
	}
	return body, &file.Pool
}

func callGC(c *writer.Code) *writer.Code { return c.Invoke(cf.OpInvokestatic, "T", "gc", "()V") }

func TestTranslate(t *testing.T) {
	for _, tt := range []struct {
		rule, descriptor string
		flags            cf.Flags
		assemble         func(*writer.Code)
		want             []ir.Op
	}{
		{"loads and stores cost nothing", "(II)I", 0, func(c *writer.Code) {
			c.Op(cf.OpIload0, cf.OpIload1, cf.OpIadd, cf.OpIstore2, cf.OpIload2, cf.OpIreturn)
		}, []ir.Op{ir.AddI, ir.Return}},
		{"a constant is an operand, on either side", "(I)I", 0, func(c *writer.Code) {
			c.Op(cf.OpIconst3, cf.OpIload0, cf.OpImul, cf.OpIconst1, cf.OpIsub, cf.OpIreturn)
		}, []ir.Op{ir.MulIK, ir.AddIK, ir.Return}},
		{"a division by zero is left to throw", "(I)I", 0, func(c *writer.Code) {
			c.Op(cf.OpIload0, cf.OpIconst0, cf.OpIdiv, cf.OpIreturn)
		}, []ir.Op{ir.Const, ir.DivI, ir.Return}},
		{"a local on the stack is copied before it changes", "(I)I", 0, func(c *writer.Code) {
			c.Op(cf.OpIload0, cf.OpIconst1, cf.OpIstore0, cf.OpIreturn)
		}, []ir.Op{ir.Move, ir.Const, ir.Return}},
		{"an index may have a constant added", "([II)I", 0, func(c *writer.Code) {
			c.Op(cf.OpAload0, cf.OpIload1, cf.OpIconst1, cf.OpIsub, cf.OpIaload, cf.OpIreturn)
		}, []ir.Op{ir.LoadI, ir.Return}},
		{"arguments move together", "(IJI)V", 0, func(c *writer.Code) {
			c.LoadParameters("(IJI)V", 0).Invoke(cf.OpInvokestatic, "T", "m", "(IJI)V").Op(cf.OpReturn)
		}, []ir.Op{ir.Move3, ir.InvokeStatic, ir.ReturnVoid}},
		{"a loop's test is repeated at its end", "(I)V", 0, func(c *writer.Code) {
			c.Mark("test").Op(cf.OpIload0).Jump(cf.OpIfle, "end").Raw(byte(cf.OpIinc), 0, 0xFF).Jump(cf.OpGoto, "test").Mark("end").Op(cf.OpReturn)
		}, []ir.Op{ir.IfLtK, ir.AddIK, ir.IfGeK, ir.ReturnVoid}},
		{"lcmp fuses with its branch", "(JJ)V", 0, func(c *writer.Code) {
			c.Op(cf.OpLload0, cf.OpLload2, cf.OpLcmp).Jump(cf.OpIfgt, "end").Op(cf.OpAconstNull, cf.OpAthrow).Mark("end").Op(cf.OpReturn)
		}, []ir.Op{ir.IfLtL, ir.Const, ir.Throw, ir.ReturnVoid}},
		{"dead code is left out", "()V", 0, func(c *writer.Code) {
			c.Op(cf.OpReturn, cf.OpPop, cf.OpIadd)
		}, []ir.Op{ir.ReturnVoid}},
		{"a result is narrowed", "(I)Z", 0, func(c *writer.Code) {
			c.Op(cf.OpIload0, cf.OpIreturn)
		}, []ir.Op{ir.AndIK, ir.Return}},
		{"a synchronized method unlocks on both ways out", "()V", cf.Synchronized, func(c *writer.Code) {
			c.Op(cf.OpReturn)
		}, []ir.Op{ir.Ldc, ir.MonitorEnter, ir.MonitorExit, ir.ReturnVoid, ir.MonitorExit, ir.Throw}},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			var got []ir.Op
			for _, in := range translate(t, tt.flags, tt.descriptor, tt.assemble).Insns {
				got = append(got, in.Op)
			}
			if !slices.Equal(got, tt.want) {
				t.Errorf("got ops %v, want %v", got, tt.want)
			}
		})
	}
}

func TestListing(t *testing.T) {
	body, pool := translateWithPool(t, 0, "([II)I", func(c *writer.Code) {
		c.Mark("from").Op(cf.OpIload1).Jump(cf.OpIfeq, "zero")
		c.Op(cf.OpAload0, cf.OpIload1, cf.OpIconst1, cf.OpIsub, cf.OpIaload, cf.OpIconst3, cf.OpImul, cf.OpIload1)
		c.Invoke(cf.OpInvokestatic, "T", "m", "(II)I").Op(cf.OpIreturn)
		c.Mark("zero").Field(cf.OpGetstatic, "T", "\x1b", "I").Op(cf.OpIreturn)
		c.Mark("handler").Op(cf.OpAthrow).Catch("from", "zero", "handler", "E")
	})
	const want = `    0  @1    IfEqK r1, 0 -> 6
    1  @8    r2 = LoadI r0, r1, -1
    2  @10   r2 = MulIK r2, 3
    3  @12   Move r3 = r1
    4  @12   r2 = InvokeStatic r2, r3, T.m(II)I
    5  @15   Return r2
    6  @16   r2 = GetStatic "T.\x1b"
    7  @19   Return r2
    8  @20   Throw r2
       catch E from @0 to @16 -> 8
`
	if got := body.Listing(pool); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestEveryOpIsDescribed(t *testing.T) {
	for op := range ir.Exit + 1 {
		if op.String() == "" {
			t.Errorf("op %d has no row", uint8(op))
		}
		if !op.IsConditional() {
			continue
		}
		opposites := map[ir.Operator][]ir.Operator{
			ir.Eq: {ir.Ne}, ir.Ne: {ir.Eq}, ir.Lt: {ir.Ge, ir.NotLt}, ir.Ge: {ir.Lt}, ir.NotLt: {ir.Lt}, ir.Le: {ir.NotLe}, ir.NotLe: {ir.Le},
		}
		other := op.Negated()
		if !slices.Contains(opposites[op.Operator()], other.Operator()) || other.OperandKind() != op.OperandKind() || other.HasImmediate() != op.HasImmediate() {
			t.Errorf("%s is negated to %s", op, other)
		}
	}
}

func TestOnlyUsedSlotsGetRegisters(t *testing.T) {
	body := translate(t, 0, "(J)V", func(c *writer.Code) { c.Op(cf.OpIconst0).Store(cf.Int, 999).Op(cf.OpReturn) })
	if body.Locals != 2 {
		t.Errorf("got %d locals, want 2", body.Locals)
	}
}

func TestRoots(t *testing.T) {
	const object = "(Ljava/lang/Object;I)V"
	for _, tt := range []struct {
		rule     string
		assemble func(*writer.Code)
		want     []ir.Reg // At the call.
	}{
		{"a local is a root although it is not read again", func(c *writer.Code) {
			callGC(c).Op(cf.OpReturn)
		}, []ir.Reg{0}},
		{"an overwritten local is not", func(c *writer.Code) {
			callGC(c.Op(cf.OpIconst0, cf.OpIstore0)).Op(cf.OpReturn)
		}, nil},
		{"nor is one that is a reference on one path only", func(c *writer.Code) {
			callGC(c.Op(cf.OpIload1).Jump(cf.OpIfeq, "join").Op(cf.OpAload0, cf.OpAstore1).Mark("join")).Op(cf.OpReturn)
		}, []ir.Reg{0}},
		{"a temporary under the call is a root", func(c *writer.Code) {
			callGC(c.Type(cf.OpNew, "T")).Op(cf.OpAthrow)
		}, []ir.Reg{0, 2}},
		{"one that was popped is not", func(c *writer.Code) {
			callGC(c.Type(cf.OpNew, "T").Op(cf.OpPop, cf.OpIconst0)).Op(cf.OpReturn)
		}, []ir.Reg{0}},
		{"a handler sees the locals of every instruction that it covers", func(c *writer.Code) {
			c.Mark("from").Type(cf.OpNew, "T").Op(cf.OpIconst0, cf.OpIstore0).Op(cf.OpAthrow).Mark("to")
			callGC(c).Op(cf.OpAthrow).Catch("from", "to", "to", "")
		}, []ir.Reg{2}},
		{"a subroutine keeps a reference that only one caller has", func(c *writer.Code) {
			c.Jump(cf.OpJsr, "sub").Op(cf.OpAload0, cf.OpAstore1).Jump(cf.OpJsr, "sub").Op(cf.OpAload1, cf.OpAthrow)
			callGC(c.Mark("sub").Op(cf.OpAstore2)).Local(cf.OpRet, 2)
		}, []ir.Reg{0, 2, 4}},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			body := translate(t, 0, object, tt.assemble)
			call := slices.IndexFunc(body.Info, func(info ir.Info) bool { return info.Op == ir.InvokeStatic })
			if got := slices.Collect(body.Roots(call).All()); !slices.Equal(got, tt.want) {
				t.Errorf("got roots %v, want %v", got, tt.want)
			}
		})
	}
}

func TestReceiverProfile(t *testing.T) {
	const large, larger = 40_000, 4_000_000
	body := translate(t, 0, "(LT;)V", func(c *writer.Code) {
		c.Op(cf.OpAload0).Invoke(cf.OpInvokevirtual, "T", "v", "()V").Op(cf.OpReturn)
	})
	call := &body.Insns[slices.IndexFunc(body.Info, func(info ir.Info) bool { return info.Op == ir.InvokeVirtual })]
	for _, step := range []struct {
		meets ir.ClassID
		want  []ir.ClassID
	}{
		{large, []ir.ClassID{large}},
		{large, []ir.ClassID{large}},
		{larger, []ir.ClassID{large, larger}},
		{large, []ir.ClassID{large, larger}},
		{1, nil},
		{large, nil},
	} {
		call.Y = body.ProfileWith(call, step.meets)
		call.Op = ir.CallVirtual
		if got := call.Receivers(); !slices.Equal(got, step.want) {
			t.Fatalf("after %d: got %v, want %v", step.meets, got, step.want)
		}
	}
}

// The interpreter's loop holds such a pointer, and in a race build Go's collector can stop it there.
func TestAPointerBeforeTheFirstInstructionIsInsideTheCode(t *testing.T) {
	first := &translate(t, 0, "()V", func(c *writer.Code) { callGC(c).Op(cf.OpReturn) }).Insns[0]
	before, code := unsafe.Add(unsafe.Pointer(first), -ir.InsnSize), weak.Make(first)
	runtime.GC()
	if code.Value() == nil {
		t.Error("the pointer does not keep the instructions, so it is to something else")
	}
	runtime.KeepAlive(before)
}
