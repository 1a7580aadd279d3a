package baseline_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gojava/internal/class"
	"gojava/internal/frame"
	"gojava/internal/heap"
	"gojava/internal/interp/interptest"
	"gojava/internal/jit/abi"
	"gojava/internal/jit/amd64"
	"gojava/internal/jit/assume"
	"gojava/internal/jit/baseline"
	"gojava/internal/loader/loadertest"
)

// These tests read the code. Package jit's run it, and TestRandomMethods holds it against java.

const box = "class Box | n I | next LBox;" +
	" | size ()I = aload_0, getfield Box n I, iconst_1, iadd, ireturn" +
	" | static triple (I)I = iload_0, iconst_3, imul, ireturn" +
	" | static opaque (I)I = iload_0, ireturn"

// An assumer knows of no subclasses if it is trusting, and else grants nothing.
type assumer struct {
	assume.Assumer
	trusting bool
	compiled []string
}

func (a *assumer) OnlyClass(root *class.Class) *class.Class {
	if a.trusting {
		return root
	}
	return nil
}

func (*assumer) OnlyImplementation(*class.Class, class.Selector) *class.Code { return nil }
func (*assumer) Refers(heap.Ref)                                             {}
func (a *assumer) Compiles(m *class.Method)                                  { a.compiled = append(a.compiled, m.Name) }

// compile interprets a method of a Box and the int 2 once, so that it is resolved, and then compiles it.
func compile(t *testing.T, a *assumer, code string) abi.Unit {
	t.Helper()
	vm := interptest.New(t, "class Main version 49 | static main (LBox;I)I = "+code, box)
	argument, err := vm.Allocate(vm.Class("Box"))
	loadertest.Must(t, err)
	_, err = vm.Main(argument.Value(), heap.Int(2))
	loadertest.Must(t, err)
	compiler := baseline.New(vm.Classes, vm.Machine.Intrinsics, baseline.Options{MayInline: func(m *class.Method) bool { return m.Name != "opaque" }})
	unit, ok := compiler.Compile(vm.Class("Main").Methods[0].Translated.Load(), 0, false, a)
	if !ok {
		t.Fatal("the method is refused")
	}
	return unit
}

// listing returns the instructions, and then a line for each state.
func listing(unit abi.Unit) string {
	var text strings.Builder
	for _, line := range amd64.Disassemble(unit.Code, 0) {
		fmt.Fprintln(&text, line)
	}
	actions := map[frame.Action]string{frame.Call: "call", frame.Deoptimize: "deoptimise", frame.Step: "step", frame.Poll: "poll"}
	for _, s := range unit.States {
		fmt.Fprintf(&text, "; %s in %s (%v)\n", actions[s.Action], s.Code.Method.Name, s.Reason)
	}
	return text.String()
}

func TestCode(t *testing.T) {
	const (
		getN    = "aload_0, getfield Box n I, "
		size    = "aload_0, invokevirtual Box size ()I, ireturn"
		barrier = `mov byte ptr .*\n`
	)
	for _, tt := range []struct {
		rule, code, pattern string
		want                int
	}{
		{"null is checked once", getN + getN + "iadd, ireturn", "; deoptimise", 1},
		{"a constant is an operand", "iconst_3, istore_0, iload_1, iload_0, ixor, ireturn", `xor \w+, 0x3\n`, 1},
		{"a dead local is never stored", "iload_1, iload_1, imul, istore_1, iload_1, ireturn", `mov \w+ ptr \[rbp`, 0},
		{"a divisor is checked", "iload_1, iload_1, idiv, ireturn", "; deoptimise", 1},
		{"unless it is a constant", "iload_1, bipush 7, idiv, ireturn", "; deoptimise|idiv", 0},
		{"a stored reference dirties a card", "aload_0, aload_0, putfield Box next LBox;, iconst_0, ireturn", barrier, 1},
		{"unless it is null", "aload_0, aconst_null, putfield Box next LBox;, iconst_0, ireturn", barrier, 0},
		{"a small method is inlined", "iload_1, invokestatic Box triple (I)I, ireturn", "; call", 0},
		{"unless the options forbid it", "iload_1, invokestatic Box opaque (I)I, ireturn", "; call in main", 1},
		{"a receiver from the profile is guarded", size, `; deoptimise in main \(unexpected receiver\)`, 1},
		{"a loop polls", "again:, iload_1, iconst_1, isub, istore_1, iload_1, ifgt again, iload_1, ireturn", "; poll", 1},
		{"what has never run is left out", "iload_1, ifne end, " + getN + "ireturn, end:, iconst_0, ireturn", `; deoptimise in main \(unresolved\)`, 1},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			text := listing(compile(t, new(assumer), tt.code))
			if got := len(regexp.MustCompile(tt.pattern).FindAllString(text, -1)); got != tt.want {
				t.Errorf("%q matches %d times, want %d:\n%s", tt.pattern, got, tt.want, text)
			}
		})
	}
}

func TestAnAssumptionTakesThePlaceOfAGuard(t *testing.T) {
	a := &assumer{trusting: true}
	text := listing(compile(t, a, "aload_0, invokevirtual Box size ()I, ireturn"))
	if strings.Contains(text, "unexpected receiver") || strings.Contains(text, "; call") {
		t.Errorf("the call is guarded or not inlined:\n%s", text)
	}
	if !slices.Contains(a.compiled, "size") {
		t.Errorf("the code depends on %v, so it would outlast a redefinition of size", a.compiled)
	}
}

func TestAnExitKnowsWhatWasNotStored(t *testing.T) {
	unit := compile(t, new(assumer), "bipush 42, istore_1, aload_0, getfield Box n I, iload_1, iadd, ireturn")
	isTheLocal := func(l frame.Location) bool { return l.Register == 1 && !l.InMachine && l.Constant == heap.Int(42) }
	if len(unit.States) != 1 || !slices.ContainsFunc(unit.States[0].Pending, isTheLocal) {
		t.Errorf("got the states %+v", unit.States)
	}
}
