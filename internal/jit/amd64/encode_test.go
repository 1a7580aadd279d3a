package amd64

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"golang.org/x/arch/x86/x86asm"
)

func assemble(a *Assembler, emit func()) []byte {
	a.Reset()
	emit()
	a.Layout()
	return a.Append(nil)
}

// A checker compares instructions with what the disassembler makes of them.
type checker struct {
	*testing.T
	Assembler
}

// expect takes a mnemonic, with LOCK before it if that is wanted.
func (c *checker) expect(emit func(), mnemonic string, args ...x86asm.Arg) x86asm.Inst {
	code := assemble(&c.Assembler, emit)
	in, err := x86asm.Decode(code, 64)
	name := in.Op.String()
	if slices.Contains(in.Prefix[:], x86asm.PrefixLOCK) && code[0] != 0xC4 { // The bytes of a VEX prefix are listed too.
		name = "LOCK " + name
	}
	var got, want x86asm.Args
	copy(want[:], args)
	for i, arg := range in.Args {
		got[i] = canonical(arg)
	}
	if in.Op == x86asm.XCHG && got[0] == want[1] {
		got[0], got[1] = got[1], got[0]
	}
	if err != nil || in.Len != len(code) || name != mnemonic || got != want {
		c.Helper()
		c.Fatalf("% x is %s %v in %d bytes (%v), want %s %v", code, name, got, in.Len, err, mnemonic, want)
	}
	return in
}

// canonical drops the differences between encodings of one address.
func canonical(arg x86asm.Arg) x86asm.Arg {
	m, ok := arg.(x86asm.Mem)
	if !ok {
		return arg
	}
	m.Disp = int64(int32(m.Disp))
	if m.Index == 0 {
		m.Scale = 0
	}
	return m
}

func (r Reg) decoded(w Width) x86asm.Reg {
	switch {
	case r == absent:
		return 0
	case r.IsSSE():
		return x86asm.X0 + x86asm.Reg(r-X0)
	case w == W8 && r >= SP:
		return x86asm.SPB + x86asm.Reg(r-SP)
	}
	return [...]x86asm.Reg{W8: x86asm.AL, W16: x86asm.AX, W32: x86asm.EAX, W64: x86asm.RAX}[w] + x86asm.Reg(r)
}

func (o Operand) decoded(w Width) x86asm.Arg {
	if o.direct {
		return o.base.decoded(w)
	}
	return canonical(x86asm.Mem{Base: o.base.decoded(W64), Index: o.index.decoded(W64), Scale: 1 << o.shift, Disp: int64(o.offset)})
}

// bank returns the sixteen registers from AX or X0.
func bank(first Reg) (all []Reg) {
	for i := range Reg(16) {
		all = append(all, first+i)
	}
	return all
}

var edges = []int32{0, 1, -1, 127, 128, -128, -129, math.MaxInt32, math.MinInt32}

// places has every base at every size of offset, and every index.
func places() (all []Operand) {
	for _, r := range bank(AX) {
		for _, offset := range edges {
			all = append(all, At(r, offset))
			if r != SP {
				all = append(all, Scaled(r, uint8(offset&3), offset), Indexed(Reg(len(all)%16), r, uint8(len(all)%4), offset))
			}
		}
		all = append(all, Indexed(r, R12, 3, 0))
	}
	return all
}

// operands returns the places and the registers from first, unless that is absent.
func operands(first Reg) []Operand {
	all := places()
	if first != absent {
		for _, r := range bank(first) {
			all = append(all, R(r))
		}
	}
	return all
}

var (
	everyWidth = []Width{W8, W16, W32, W64}
	words      = []Width{W32, W64}
	arithmetic = map[Op]string{Add: "ADD", AddWithCarry: "ADC", Or: "OR", And: "AND", Sub: "SUB", Xor: "XOR", Cmp: "CMP"}
	conditions = map[Cond]string{
		Overflow: "O", NoOverflow: "NO", Below: "B", AboveOrEqual: "AE", Equal: "E", NotEqual: "NE", BelowOrEqual: "BE", Above: "A",
		Sign: "S", NoSign: "NS", Parity: "P", NoParity: "NP", Less: "L", GreaterOrEqual: "GE", LessOrEqual: "LE", Greater: "G",
	}
)

// A form describes an instruction with a register and an operand.
type form struct {
	op           Op
	name         string
	widths       []Width
	reg, operand Reg     // The first of the registers that each may be.
	source       []Width // If the operand has a width of its own.
	stores       bool
}

func forms() []form {
	all := []form{
		{op: Load, name: "MOV", widths: everyWidth},
		{op: Store, name: "MOV", widths: everyWidth, stores: true},
		{op: Test, name: "TEST", widths: everyWidth, stores: true},
		{op: Xchg, name: "XCHG", widths: everyWidth, stores: true},
		{op: Lea, name: "LEA", widths: words, operand: absent},
		{op: Mul, name: "IMUL", widths: words},
		{op: Bsf, name: "BSF", widths: words},
		{op: Bsr, name: "BSR", widths: words},
		{op: Bt, name: "BT", widths: words, stores: true},
		{op: Popcnt, name: "POPCNT", widths: words},
		{op: ZeroExtend8, name: "MOVZX", widths: words, source: []Width{W8}},
		{op: SignExtend8, name: "MOVSX", widths: words, source: []Width{W8}},
		{op: ZeroExtend16, name: "MOVZX", widths: words, source: []Width{W16}},
		{op: SignExtend16, name: "MOVSX", widths: words, source: []Width{W16}},
		{op: SignExtend32, name: "MOVSXD", widths: []Width{W64}, source: []Width{W32}},
		{op: LockCmpxchg, name: "LOCK CMPXCHG", widths: words, operand: absent, stores: true},
		{op: LockXadd, name: "LOCK XADD", widths: words, operand: absent, stores: true},
		{op: LoadSSE, name: "MOVD", widths: []Width{W32}, reg: X0},
		{op: LoadSSE, name: "MOVQ", widths: []Width{W64}, reg: X0},
		{op: StoreSSE, name: "MOVD", widths: []Width{W32}, reg: X0, stores: true},
		{op: StoreSSE, name: "MOVQ", widths: []Width{W64}, reg: X0, stores: true},
		{op: FromInt, name: "CVTSI2SD", widths: words, reg: X0},
		{op: FromInt.Single(), name: "CVTSI2SS", widths: words, reg: X0},
		{op: ToInt, name: "CVTTSD2SI", widths: words, operand: X0},
		{op: ToInt.Single(), name: "CVTTSS2SI", widths: words, operand: X0},
	}
	sse := map[Op]string{
		Load128: "MOVUPS", Store128: "MOVUPS", CopySSE: "MOVAPS", AndSSE: "ANDPS", XorSSE: "XORPS",
		ConvertF: "CVTSD2SS", ConvertF.Single(): "CVTSS2SD",
	}
	for op, name := range map[Op]string{SqrtF: "SQRT", AddF: "ADD", MulF: "MUL", SubF: "SUB", DivF: "DIV", CompareF: "UCOMI"} {
		sse[op], sse[op.Single()] = name+"SD", name+"SS"
	}
	for op, name := range sse {
		all = append(all, form{op: op, name: name, widths: []Width{W32}, reg: X0, operand: X0, stores: op == Store128})
	}
	for op, name := range arithmetic {
		all = append(all, form{op: op, name: name, widths: everyWidth})
	}
	for cond, name := range conditions {
		all = append(all, form{op: MoveIf(cond), name: "CMOV" + name, widths: words})
	}
	return all
}

func TestRegisterAndOperand(t *testing.T) {
	c := checker{T: t}
	for _, f := range forms() {
		for _, o := range operands(f.operand) {
			for _, r := range bank(f.reg) {
				for _, w := range f.widths {
					args := []x86asm.Arg{r.decoded(w), o.decoded(slices.Concat(f.source, []Width{w})[0])}
					if f.stores {
						slices.Reverse(args)
					}
					c.expect(func() { c.Do(f.op, w, r, o) }, f.name, args...)
				}
			}
		}
	}
}

// expectSized is expect where no register shows the width of a place in memory.
func (c *checker) expectSized(w Width, emit func(), mnemonic string, args ...x86asm.Arg) {
	if in := c.expect(emit, mnemonic, args...); in.MemBytes != 0 && in.MemBytes != 1<<w {
		c.Fatalf("%v touches %d bytes, want %d", in, in.MemBytes, 1<<w)
	}
}

func TestImmediates(t *testing.T) {
	c := checker{T: t}
	for _, o := range operands(AX) {
		for _, w := range everyWidth {
			for _, k := range edges {
				if unused := 32 - 8<<min(w, W32); k<<unused>>unused != k {
					continue
				}
				shown := x86asm.Imm(k)
				if w == W8 {
					shown &= 0xFF
				}
				for op, name := range arithmetic {
					c.expectSized(w, func() { c.Imm(op, w, o, k) }, name, o.decoded(w), shown)
				}
				c.expectSized(w, func() { c.Imm(Store, w, o, k) }, "MOV", o.decoded(w), shown)
				if w >= W32 {
					c.expect(func() { c.MulImm(w, R9, o, k) }, "IMUL", R9.decoded(w), o.decoded(w), x86asm.Imm(k))
				}
			}
		}
	}
	for _, r := range bank(AX) {
		for _, k := range []int64{0, math.MaxInt32, math.MaxInt32 + 1, math.MaxUint32} {
			c.expect(func() { c.Const(r, k) }, "MOV", r.decoded(W32), x86asm.Imm(int32(k)))
		}
		for _, k := range []int64{-1, math.MinInt32, math.MinInt32 - 1, math.MaxUint32 + 1, math.MinInt64} {
			c.expect(func() { c.Const(r, k) }, "MOV", r.decoded(W64), x86asm.Imm(k))
		}
	}
}

func TestOneOperand(t *testing.T) {
	c := checker{T: t}
	for _, o := range operands(AX) {
		for op, name := range map[Unary]string{Call: "CALL", JumpVia: "JMP", Push: "PUSH"} {
			c.expect(func() { c.Unary(op, W32, o) }, name, o.decoded(W64))
		}
		for _, w := range words {
			for op, name := range map[Unary]string{Not: "NOT", Neg: "NEG", MulWide: "IMUL", Div: "IDIV", Dec: "DEC"} {
				c.expectSized(w, func() { c.Unary(op, w, o) }, name, o.decoded(w))
			}
			for op, name := range map[Unary]string{Rol: "ROL", Ror: "ROR", Shl: "SHL", Shr: "SHR", Sar: "SAR"} {
				c.expectSized(w, func() { c.Unary(op, w, o) }, name, o.decoded(w), x86asm.CL)
				if r, ok := o.Register(); ok {
					c.expect(func() { c.Shift(op, w, r, 31) }, name, o.decoded(w), x86asm.Imm(31))
				}
			}
		}
	}
}

func TestMoves(t *testing.T) {
	c := checker{T: t}
	place := At(R13, 0)
	for r := range Reg(NumRegs) {
		name := "MOV"
		if r.IsSSE() {
			name = "MOVQ"
		}
		c.expect(func() { c.Move(r, place) }, name, r.decoded(W64), place.decoded(W64))
		c.expect(func() { c.Put(W64, place, r) }, name, place.decoded(W64), r.decoded(W64))
		for from := range Reg(NumRegs) {
			move := func() { c.Move(r, R(from)) }
			switch {
			case from == r:
				if !c.IsEmpty(move) {
					t.Errorf("moving %v to itself takes code", r.decoded(W64))
				}
			case from.IsSSE() != r.IsSSE():
				c.expect(move, "MOVQ", r.decoded(W64), from.decoded(W64))
			case r.IsSSE():
				c.expect(move, "MOVAPS", r.decoded(W64), from.decoded(W64))
			default:
				c.expect(move, "MOV", r.decoded(W64), from.decoded(W64))
			}
		}
	}
}

func TestOtherInstructions(t *testing.T) {
	c := checker{T: t}
	for _, r := range bank(AX) {
		for cond, name := range conditions {
			c.expect(func() { c.Set(cond, r) }, "SET"+name, r.decoded(W8))
		}
		for _, w := range words {
			c.expect(func() { c.SwapBytes(w, r%R8) }, "BSWAP", (r % R8).decoded(w))
		}
		for mode, bits := range map[Rounding]x86asm.Imm{ToNearest: 0, Down: 1, Up: 2} {
			c.expect(func() { c.Round(X0+r, mode) }, "ROUNDSD", (X0 + r).decoded(W64), (X0 + r).decoded(W64), bits)
		}
	}
	c.expect(func() { c.ExtendAX(W32) }, "CDQ")
	c.expect(func() { c.ExtendAX(W64) }, "CQO")
	c.expect(c.Fence, "LOCK ADD", At(SP, -8).decoded(W32), x86asm.Imm(0))
	c.expect(c.Ret, "RET")
}

// listing disassembles code, by offset.
func listing(t *testing.T, code []byte) map[int]x86asm.Inst {
	t.Helper()
	all := map[int]x86asm.Inst{}
	for offset := 0; offset < len(code); offset += all[offset].Len {
		in, err := x86asm.Decode(code[offset:], 64)
		if err != nil {
			t.Fatalf("at %d of % x: %v", offset, code, err)
		}
		all[offset] = in
	}
	return all
}

// The distances pass the limit of a short jump in both directions, with every amount of padding.
func TestJumpsReachTheirLabels(t *testing.T) {
	var a Assembler
	for distance := range 160 {
		for cond, name := range conditions {
			var forward, top, backward, end Label
			code := listing(t, assemble(&a, func() {
				forward, end = a.Here(), a.NewLabel()
				a.JumpIf(cond, end)
				top = a.Here()
				for range distance {
					a.Ret()
				}
				a.Align()
				backward = a.Here()
				a.Jump(top)
				a.Bind(end)
				a.Ret()
			}))
			expect := func(from Label, mnemonic string, to Label) {
				in := code[a.Offset(from)]
				if rel, _ := in.Args[0].(x86asm.Rel); in.Op.String() != mnemonic || a.Offset(from)+in.Len+int(rel) != a.Offset(to) {
					t.Fatalf("at %d is %v, want %s to %d", a.Offset(from), in, mnemonic, a.Offset(to))
				}
				if distance < 64 && in.Len != 2 {
					t.Fatalf("%v takes %d bytes", in, in.Len)
				}
			}
			expect(forward, "J"+name, end)
			expect(backward, "JMP", top)
			if a.Offset(backward)%alignment != 0 {
				t.Fatalf("an aligned label is at %d", a.Offset(backward))
			}
			for offset := a.Offset(top) + distance; offset < a.Offset(backward); offset += code[offset].Len {
				if code[offset].Op != x86asm.NOP {
					t.Fatalf("the padding has %v", code[offset])
				}
			}
		}
	}
}

func TestAsidesGoLastAndGapsInPlace(t *testing.T) {
	var a Assembler
	code := assemble(&a, func() {
		next := a.NewLabel()
		a.Const(AX, 1)
		gap := a.Gap()
		a.Aside(a.NewLabel(), func() { a.Const(AX, 4) })
		a.Jump(next) // It needs no code, once the aside is out of the way.
		a.Bind(next)
		a.Fill(gap, func() { a.Const(AX, 2) })
		a.Const(AX, 3)
	})
	var got strings.Builder
	for offset, all := 0, listing(t, code); offset < len(code); offset += all[offset].Len {
		fmt.Fprint(&got, all[offset], ";")
	}
	if want := "MOV EAX, 0x1;MOV EAX, 0x2;MOV EAX, 0x3;MOV EAX, 0x4;"; got.String() != want {
		t.Errorf("got %s, want %s", &got, want)
	}
}
