package lower

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"gojava/internal/class"
	cf "gojava/internal/classfile"
	"gojava/internal/frame"
	"gojava/internal/heap"
	"gojava/internal/jit/abi"
	x "gojava/internal/jit/amd64"
	"gojava/internal/jit/ssa"
	"gojava/internal/jit/ssa/opt"
	"gojava/internal/jit/ssa/ssatest"
)

// These tests read the code. TestRandomMethods runs it, and holds it against java.

// compile ends a sketch by returning a value, and gives its code after the first tier's passes.
func compile(s *ssatest.Sketch, features x.Features, result *ssa.Value) (abi.Unit, string) {
	s.Helper()
	s.Add(ssa.Return, ssa.Void, result)
	s.Code.Parameters = []cf.Kind{cf.Int, cf.Reference}
	s.Classes = &class.Universe{Heap: new(heap.Heap)}
	s.Analyze()
	if err := opt.Run(s.Func, opt.Options{Quick: true}); err != nil {
		s.Fatal(err)
	}
	unit, err := New(features).Compile(s.Func)
	if err != nil {
		s.Fatal(err)
	}
	var text strings.Builder
	for _, line := range x.Disassemble(unit.Code, 0) {
		fmt.Fprintln(&text, line)
	}
	return unit, text.String()
}

type sketch = ssatest.Sketch

func TestInstructionsAreChosen(t *testing.T) {
	with := func(op ssa.Op, k int32) func(*sketch) *ssa.Value {
		return func(s *sketch) *ssa.Value { return s.Add(op, ssa.Int, s.X, s.Int(k)) }
	}
	store := func(value func(*sketch) *ssa.Value) func(*sketch) *ssa.Value {
		return func(s *sketch) *ssa.Value {
			s.Store(s.Old, s.Next, value(s))
			return s.X
		}
	}
	const barrier, fence = `mov byte ptr`, `lock |mfence`
	for _, tt := range []struct {
		rule, want, unwanted string
		build                func(*sketch) *ssa.Value
	}{
		{"times five is an address", `lea \w+, ptr \[\w+\+4\*\w+\]`, "imul", with(ssa.Mul, 5)},
		{"a constant divides by multiplying", "imul", "idiv", with(ssa.Div, 7)},
		{"a masked byte is one load", `movzx \w+, byte ptr`, "movsx|and ", func(s *sketch) *ssa.Value {
			f := &class.Field{Field: new(cf.Field), Class: s.Cell, Kind: cf.Byte}
			return s.Add(ssa.And, ssa.Int, s.Load(s.Old, f), s.Int(0xff))
		}},
		{"a test of bits keeps no result", `test \w+, 0x30\n`, "and ", func(s *sketch) *ssa.Value {
			bits := s.Add(ssa.And, ssa.Int, s.X, s.Int(0x30))
			s.At(s.Add(ssa.Guard, ssa.Void, s.Add(ssa.Eq, ssa.Int, bits, s.Int(0))))
			return s.X
		}},
		{"a stored reference dirties a card if the object is old", `(?s)bt .*jnb .*` + barrier, fence, store(func(s *sketch) *ssa.Value { return s.Old })},
		{"null does not", `mov dword ptr \[.*\], 0x0`, barrier, store(func(s *sketch) *ssa.Value { return s.Null() })},
		{"a volatile store is fenced", fence, barrier, func(s *sketch) *ssa.Value {
			s.Store(s.Old, s.N, s.X)
			s.Block.Values[len(s.Block.Values)-1].Ordered = true
			return s.X
		}},
		{"a leaf checks neither stack nor budget", "ret", "cmp|dec", with(ssa.Add, 1)},
		{"a caller checks both", `(?s)cmp .*dec .*call `, fence, func(s *sketch) *ssa.Value {
			s.At(s.Add(ssa.Call, ssa.Void, s.X)).Code = s.Code
			return s.X
		}},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			s := ssatest.NewSketch(t)
			_, text := compile(s, 0, tt.build(s))
			if !regexp.MustCompile(tt.want).MatchString(text) || regexp.MustCompile(tt.unwanted).MatchString(text) {
				t.Errorf("want %q without %q:\n%s", tt.want, tt.unwanted, text)
			}
		})
	}
}

func TestOnlyThePresentFeaturesAreUsed(t *testing.T) {
	for features, want := range map[x.Features]bool{0: false, x.HasBMI2 | x.HasPopcnt: true} {
		s := ssatest.NewSketch(t)
		_, text := compile(s, features, s.Add(ssa.Shl, ssa.Int, s.X, s.Load(s.Old, s.N)))
		if shiftsByCL := regexp.MustCompile(`shl \w+, cl`).MatchString(text); shiftsByCL == want || New(features).Supports(ssa.BitCount) != want {
			t.Errorf("with the features %b:\n%s", features, text)
		}
	}
}

func TestAFaultStandsForANullCheck(t *testing.T) {
	s := ssatest.NewSketch(t)
	s.At(s.Add(ssa.Guard, ssa.Void, s.Add(ssa.Eq, ssa.Int, s.Old, s.Null()))).Negated = true
	unit, text := compile(s, 0, s.Load(s.Old, s.N))
	if len(unit.States) != 1 || unit.States[0].Action != frame.Fault {
		t.Fatalf("got the states %+v for:\n%s", unit.States, text)
	}
	for _, line := range x.Disassemble(unit.Code[unit.States[0].Offset-1:], 0) {
		if !strings.Contains(line, "[r14+") {
			t.Errorf("the state is at %q, and not at the access:\n%s", line, text)
		}
		break
	}
}
