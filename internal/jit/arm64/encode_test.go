package arm64

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"gojava/internal/jit/abi"
)

func listing(emit func(*Assembler)) string {
	a := new(Assembler)
	a.Reset()
	emit(a)
	return text(a.finish())
}

func text(code []byte) string {
	var lines []string
	for _, line := range Disassemble(code, 0) {
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func expect(t *testing.T, want string, emit func(*Assembler)) {
	t.Helper()
	if got := listing(emit); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// each tries both widths of an op with some registers.
func each(op Op, try func(w Width, registers [3]Reg, names []any)) {
	for _, w := range []Width{W32, W64} {
		for _, numbers := range [][3]Reg{{1, 2, 3}, {30, 17, 8}, {4, 27, 16}} {
			var names []any
			for i, n := range numbers {
				prefix := "wx"[w-W32]
				if op>>24 == 0x1E {
					prefix, numbers[i] = "sd"[w-W32], V0+n
				}
				names = append(names, fmt.Sprintf("%c%d", prefix, n))
			}
			try(w, numbers, names)
		}
	}
}

func TestOpsOnRegisters(t *testing.T) {
	for name, op := range map[string]Op{
		"add": Add, "sub": Sub, "subs": SubFlags, "and": And, "orr": Or, "eor": Xor, "ands": AndFlags, "mul": Mul, "sdiv": Div,
		"lsl": Shl, "lsr": Ushr, "asr": Shr, "ror": RotateRight, "fmul": MulF, "fdiv": DivF, "fadd": AddF, "fsub": SubF,
	} {
		each(op, func(w Width, r [3]Reg, names []any) {
			expect(t, fmt.Sprintf(name+" %s, %s, %s", names...), func(a *Assembler) { a.Do(op, w, r[0], r[1], r[2]) })
		})
	}
	for name, op := range map[string]Op{
		"rbit": ReverseBits, "clz": LeadingZeros, "fabs": AbsF, "fneg": NegF, "fsqrt": SqrtF, "frintn": RintF, "frintp": CeilF, "frintm": FloorF,
	} {
		each(op, func(w Width, r [3]Reg, names []any) {
			expect(t, fmt.Sprintf(name+" %s, %s", names[:2]...), func(a *Assembler) { a.Unary(op, w, r[0], r[1]) })
		})
	}
	for name, op := range map[string]Op{"csel": OrElse, "csinc": OrElseNext, "csneg": OrElseNegated, "fcsel": OrElseF} {
		for condition, c := range map[string]Cond{
			"eq": Equal, "ne": NotEqual, "cs": AboveOrEqual, "cc": Below, "mi": Negative, "pl": NotNegative,
			"hi": Above, "ls": BelowOrEqual, "ge": GreaterOrEqual, "lt": Less, "gt": Greater, "le": LessOrEqual,
		} {
			each(op, func(w Width, r [3]Reg, names []any) {
				expect(t, fmt.Sprintf(name+" %s, %s, %s, "+condition, names...), func(a *Assembler) { a.Choose(op, w, c, r[0], r[1], r[2]) })
			})
		}
	}
}

func TestShifts(t *testing.T) {
	for name, op := range map[string]Op{"lsl": Shl, "lsr": Ushr, "asr": Shr, "ror": RotateRight} {
		each(op, func(w Width, r [3]Reg, names []any) {
			for n := int64(1); n < int64(w.Bits()); n++ {
				want := fmt.Sprintf("%s %s, %s, #%d", name, names[0], names[1], n)
				expect(t, want, func(a *Assembler) { a.Shift(op, w, r[0], r[1], n-int64(w.Bits())) })
			}
		})
	}
}

func TestOtherInstructions(t *testing.T) {
	const d = V0 + 17
	for want, emit := range map[string]func(*Assembler){
		"smulh x1, x2, x3":        func(a *Assembler) { a.Do(MulHigh, W64, 1, 2, 3) },
		"msub w1, w3, w4, w2":     func(a *Assembler) { a.MulSub(W32, 1, 2, 3, 4) },
		"rev w1, w2":              func(a *Assembler) { a.Unary(ReverseBytes32, W32, 1, 2) },
		"rev x1, x2":              func(a *Assembler) { a.Unary(ReverseBytes64, W64, 1, 2) },
		"sxtb w1, w2":             func(a *Assembler) { a.Unary(SignExtend8, W32, 1, 2) },
		"sxth w1, w2":             func(a *Assembler) { a.Unary(SignExtend16, W32, 1, 2) },
		"uxth w1, w2":             func(a *Assembler) { a.Unary(ZeroExtend16, W32, 1, 2) },
		"sxtw x1, w2":             func(a *Assembler) { a.Unary(SignExtend32, W64, 1, 2) },
		"fcvt d17, s1":            func(a *Assembler) { a.Unary(ToDouble, W32, d, V1) },
		"fcvt s17, d1":            func(a *Assembler) { a.Unary(ToFloat, W64, d, V1) },
		"cset w1, lt":             func(a *Assembler) { a.Set(Less, 1) },
		"add x1, x2, w3, uxtw #3": func(a *Assembler) { a.AddScaled(1, 2, 3, 3) },
		"cmp x1, x2":              func(a *Assembler) { a.Compare(W64, 1, 2) },
		"fcmp s17, s1":            func(a *Assembler) { a.Compare(W32, d, V1) },
		"mov x1, x2":              func(a *Assembler) { a.Move(1, 2) },
		"fmov d17, d1":            func(a *Assembler) { a.Move(d, V1) },
		"fmov d17, x2":            func(a *Assembler) { a.Move(d, 2) },
		"fmov x2, d17":            func(a *Assembler) { a.Move(2, d) },
		"fmov s17, w2":            func(a *Assembler) { a.Copy(W32, d, 2) },
		"scvtf s17, x2":           func(a *Assembler) { a.FromInteger(W32, W64, d, 2) },
		"scvtf d17, w2":           func(a *Assembler) { a.FromInteger(W64, W32, d, 2) },
		"fcvtzs x2, d17":          func(a *Assembler) { a.ToInteger(W64, W64, 2, d) },
		"fcvtzs w2, s17":          func(a *Assembler) { a.ToInteger(W32, W32, 2, d) },

		"fmov d0, x2; cnt v0.8b, v0.8b; addv b0, v0.8b; fmov w1, s0": func(a *Assembler) { a.BitCount(W64, 1, 2) },

		"add w1, w2, #0xfff":                func(a *Assembler) { a.Imm(Add, W32, 1, 2, 4095) },
		"sub x1, x2, #0x5, lsl #12":         func(a *Assembler) { a.Imm(Add, W64, 1, 2, -0x5000) },
		"cmn w1, #0x1":                      func(a *Assembler) { a.CompareImm(W32, 1, math.MaxUint32) },
		"mov w17, #0x1001; cmp x1, x17":     func(a *Assembler) { a.CompareImm(W64, 1, 4097) },
		"mov w17, #0x5; and w1, w2, w17":    func(a *Assembler) { a.Imm(And, W32, 1, 2, 5) },
		"mov w17, #0x80000000; cmp w1, w17": func(a *Assembler) { a.CompareImm(W32, 1, math.MinInt32) },

		"ldr x1, [x2,#32760]":                func(a *Assembler) { a.At(Load, W64, 1, 2, 32760) },
		"mov w17, #0x8000; ldr x1, [x2,x17]": func(a *Assembler) { a.At(Load, W64, 1, 2, 32768) },
		"ldur w1, [x2,#-256]":                func(a *Assembler) { a.At(Load, W32, 1, 2, -256) },
		"stur d17, [x2,#3]":                  func(a *Assembler) { a.At(Store, W64, d, 2, 3) },
		"ldr s17, [x2,#4]":                   func(a *Assembler) { a.At(Load, W32, d, 2, 4) },
		"ldrsb w1, [x2,#1]":                  func(a *Assembler) { a.At(LoadSigned, W8, 1, 2, 1) },
		"ldrsh w1, [x2,#2]":                  func(a *Assembler) { a.At(LoadSigned, W16, 1, 2, 2) },
		"strh wzr, [x2,#2]":                  func(a *Assembler) { a.At(Store, W16, ZR, 2, 2) },
		"ldr x1, [x2,w3,uxtw #3]":            func(a *Assembler) { a.Indexed(Load, W64, 1, 2, 3) },
		"strb w1, [x2,w3,uxtw]":              func(a *Assembler) { a.Indexed(Store, W8, 1, 2, 3) },
		"str x30, [x23,#-8]!":                func(a *Assembler) { a.Push(LR) },
		"ldr x30, [x23],#8; ret":             func(a *Assembler) { a.Return() },
		"ldp d17, d18, [x2,#240]":            func(a *Assembler) { a.pair(Load, d, 2, 30) },
		"stp x4, x5, [x2,#32]":               func(a *Assembler) { a.pair(Store, 4, 2, 4) },

		"ldarb w1, [x2]":     func(a *Assembler) { a.LoadAcquire(W8, 1, 2) },
		"stlr x1, [x2]":      func(a *Assembler) { a.StoreRelease(W64, 1, 2) },
		"ldaxr w1, [x2]":     func(a *Assembler) { a.LoadExclusive(W32, 1, 2) },
		"stlxr w3, x1, [x2]": func(a *Assembler) { a.StoreExclusive(W64, 3, 1, 2) },
		"dmb ish":            (*Assembler).Fence,
		"dmb ishst":          (*Assembler).StoreFence,
		"br x1; blr x30":     func(a *Assembler) { a.JumpVia(1); a.CallVia(LR) },
	} {
		expect(t, want, emit)
	}
}

func TestAsidesComeLast(t *testing.T) {
	expect(t, "cbz w1, 0xc; adr x3, 0x0; ret; cbnz x2, 0x14; b 0x0; b.lt 0x0", func(a *Assembler) {
		start := a.Here()
		a.JumpIfZero(W32, 1, a.Aside(func() {
			a.JumpUnlessZero(W64, 2, a.Aside(func() { a.JumpIf(Less, start) }))
			a.Jump(start)
		}))
		a.AddressOf(3, start)
		a.Ret()
	})
}

func TestCodeBeyondTheReachOfJumpsIsRefused(t *testing.T) {
	a := new(Assembler)
	a.Reset()
	for range largest / instructionSize {
		a.Ret()
	}
	if _, err := a.Finish(); err == nil {
		t.Error("no error")
	}
}

func TestEveryBitmask(t *testing.T) {
	for period := 2; period <= 64; period *= 2 {
		for ones := 1; ones < period; ones++ {
			var k uint64
			for at := 0; at < 64; at += period {
				k |= (1<<ones - 1) << at
			}
			for rotation := range period {
				k := bits.RotateLeft64(k, rotation)
				expect(t, fmt.Sprintf("eor x1, x2, #%#x", k), func(a *Assembler) { a.Imm(Xor, W64, 1, 2, int64(k)) })
				if period < 64 {
					expect(t, fmt.Sprintf("and w1, w2, #%#x", uint32(k)), func(a *Assembler) { a.Imm(And, W32, 1, 2, int64(int32(k))) })
				}
			}
		}
	}
}

// TestConstants works out what the listing of each would leave in the register.
func TestConstants(t *testing.T) {
	move := regexp.MustCompile(`^(mov|movk|orr) ([wx])1, (?:[wx]zr, )?#(\w+)(?:, lsl #(\d+))?$`)
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var k uint64
		for range 4 {
			k = k<<16 | [...]uint64{0, 0xFFFF, 0xFF00, 1, random.Uint64N(1 << 16)}[random.IntN(5)]
		}
		w := W32 + Width(random.IntN(2))
		code, got := listing(func(a *Assembler) { a.Const(w, 1, int64(k)) }), uint64(0xBAD)
		for line := range strings.SplitSeq(code, "; ") {
			parts := move.FindStringSubmatch(line)
			if parts == nil {
				t.Fatalf("%#x gives %s", k, code)
			}
			value, _ := strconv.ParseUint(parts[3], 0, 64)
			shift, _ := strconv.Atoi(parts[4])
			if parts[1] != "movk" {
				got = 0
			}
			got = got&^(0xFFFF<<shift) | value<<shift
			if parts[2] == "w" {
				got &= math.MaxUint32
			}
		}
		if want := k & (1<<w.Bits() - 1); got != want {
			t.Fatalf("%#x gives %s", want, code)
		}
	}
}

func TestEveryStopOrdersEarlierStores(t *testing.T) {
	code, _ := Stubs(0)
	all := text(code)
	before, after, _ := strings.Cut(all, "dmb ishst")
	toGo := listing(func(a *Assembler) { a.InContext(Load, W64, T0, abi.ContextGoPC) })
	if strings.Contains(before, toGo) || strings.Count(after, toGo) != 1 {
		t.Errorf("the one way to Go does not follow a fence: %s", all)
	}
}
