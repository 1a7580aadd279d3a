package amd64

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/arch/x86/x86asm"
)

// vexOps reads the ops from their source, so that none goes unchecked.
func vexOps(t *testing.T) map[string]VexOp {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "vex_ops.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := new(types.Config).Check("amd64", files, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	ops := map[string]VexOp{}
	for _, name := range pkg.Scope().Names() {
		if c, ok := pkg.Scope().Lookup(name).(*types.Const); ok && c.Exported() && name != "Wide" {
			bits, _ := constant.Uint64Val(c.Val())
			ops[name] = VexOp(bits)
		}
	}
	return ops
}

func TestVexOpsHaveTheirNames(t *testing.T) {
	var a Assembler
	for name, op := range vexOps(t) {
		var got []string
		for _, o := range []Operand{R(X1), At(SI, 8)} {
			for _, emit := range []func(){
				func() { a.Vex2(op, XMM, Reg(op>>extension), o) },
				func() { a.Vex2(op, YMM, Reg(op>>extension), o) },
				func() { a.Legacy(op, Reg(op>>extension), o) },
			} {
				if in, err := x86asm.Decode(append(assemble(&a, emit), 0), 64); err == nil {
					got = append(got, strings.TrimPrefix(in.Op.String(), "V"))
				}
			}
		}
		want := strings.NewReplacer("Store", "", "Imm", "", "Byte", "").Replace(name)
		if !slices.Contains(got, want) {
			t.Errorf("%s is %v", name, got)
		}
	}
}

func TestVexOperands(t *testing.T) {
	c := checker{T: t}
	ymm := func(r Reg) x86asm.Reg { return x86asm.Y0 + x86asm.Reg(r-X0) }
	for i, o := range operands(X0) {
		r, first := X0+Reg(i%16), X0+Reg(i/3%16)
		c.expect(func() { c.Vex(PADDD, XMM, r, first, o) }, "VPADDD", r.decoded(W32), first.decoded(W32), o.decoded(W32))
		c.expect(func() { c.Vex(FMADD231SD, XMM, r, first, o) }, "VFMADD231SD", r.decoded(W32), first.decoded(W32), o.decoded(W32))
		c.expect(func() { c.Vex2(PBROADCASTD, YMM, r, o) }, "VPBROADCASTD", ymm(r), o.decoded(W32))
		c.expect(func() { c.VexShift(PSRLDImm, YMM, r, first, 5) }, "VPSRLD", ymm(r), ymm(first), x86asm.Imm(5))
		c.expect(func() { c.Legacy(PSHUFB, r, o) }, "PSHUFB", r.decoded(W32), o.decoded(W32))
		c.expect(func() { c.Legacy(PXOR, r, o) }, "PXOR", r.decoded(W32), o.decoded(W32))
	}
	for i, o := range operands(AX) {
		r, first := Reg(i%16), Reg(i/3%16)
		c.expect(func() { c.Vex(ANDN|Wide, XMM, r, first, o) }, "ANDN", r.decoded(W64), first.decoded(W64), o.decoded(W64))
		c.expect(func() { c.Legacy(LZCNT|Wide, r, o) }, "LZCNT", r.decoded(W64), o.decoded(W64))
	}
	c.expect(c.ZeroUpper, "VZEROUPPER")
}

func TestDataIsAlignedAndFound(t *testing.T) {
	var a Assembler
	code := assemble(&a, func() {
		a.AddressOf(R9, a.Data([]byte("constant")))
		a.Ret()
	})
	in, err := x86asm.Decode(code, 64)
	if err != nil {
		t.Fatal(err)
	}
	at := in.Len + int(in.Args[1].(x86asm.Mem).Disp)
	if in.Args[0] != x86asm.R9 || at%alignment != 0 || string(code[at:]) != "constant" {
		t.Errorf("%v in % x", in, code)
	}
}

func TestFeaturesAreTheKernels(t *testing.T) {
	info, err := os.ReadFile("/proc/cpuinfo")
	flags := strings.Fields(string(info))
	if highest, _, _ := cpuid(0); err != nil || highest == 0 || !slices.Contains(flags, "sse2") {
		t.Skip("the kernel lists no features of amd64")
	}
	features := AskFeatures()
	for flag, feature := range map[string]Features{
		"sse4_1": HasRound, "popcnt": HasPopcnt, "sse4_2": HasCRC32, "aes": HasAES, "pclmulqdq": HasPCLMUL, "sha_ni": HasSHA,
		"movbe": HasMOVBE, "abm": HasLZCNT, "bmi1": HasBMI1, "bmi2": HasBMI2, "avx": HasAVX, "avx2": HasAVX2,
		"fma": HasFMA,
	} {
		if features.Has(feature) != slices.Contains(flags, flag) {
			t.Errorf("%s: found: %v", flag, features.Has(feature))
		}
	}
}
