package foreign

import (
	"math"
	"runtime"
	"testing"

	"gojava/internal/class/ccall"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/throw"
)

// The numbers are those of the library's X86_64Architecture, and the order is that of the System V ABI, §3.2.3.
func TestLocateOnAmd64(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("the convention is the host's")
	}
	const (
		integer, vector, x87, stack, placeholder = 0, 1, 2, 3, 4
		rax, rcx, rdx, rbx, rdi, r9              = 0, 1, 2, 3, 7, 9
	)
	v := hostConvention()
	for _, tt := range []struct {
		rule        string
		storageType int8
		index       int32
		registers   []int32
		area        ccall.Area
		want        int
	}{
		{"rdi has the first argument", integer, rdi, v.arguments, ccall.IntegerRegister, 0},
		{"rdx has the third", integer, rdx, v.arguments, ccall.IntegerRegister, 2},
		{"rcx has the fourth", integer, rcx, v.arguments, ccall.IntegerRegister, 3},
		{"r9 has the last", integer, r9, v.arguments, ccall.IntegerRegister, 5},
		{"among arguments rax counts vectors", integer, rax, v.arguments, ccall.ExtraRegister, 0},
		{"among results it is the first", integer, rax, v.results, ccall.IntegerRegister, 0},
		{"and rdx the second", integer, rdx, v.results, ccall.IntegerRegister, 1},
		{"a vector register keeps its number", vector, 7, v.arguments, ccall.FloatRegister, 7},
		{"the stack goes by bytes", stack, 24, v.arguments, ccall.StackBytes, 24},
		{"the function is a placeholder", placeholder, 0, v.arguments, ccall.TargetAddress, 0},
		{"so is the place for errno", placeholder, 2, v.arguments, ccall.CapturedState, 0},
	} {
		got, err := v.locate(tt.storageType, tt.index, tt.registers)
		if want := (ccall.Location{Area: tt.area, Index: tt.want}); got != want || err != nil {
			t.Errorf("%s: got %+v, %v; want %+v", tt.rule, got, err, want)
		}
	}
	for _, storageType := range []int8{integer, x87} {
		if _, err := v.locate(storageType, rbx, v.arguments); !throw.Is(err, throw.UnsupportedOperationException) {
			t.Errorf("register %d of type %d carries no argument, but gave %v", rbx, storageType, err)
		}
	}
}

func TestUpperHalvesOfRegisters(t *testing.T) {
	if got := toC(classfile.Int, heap.Int(-2)); got != math.MaxUint64-1 {
		t.Errorf("-2 goes to C as %#x, which does not extend its sign", got)
	}
	const word = 0xdeadbeef_bf800000
	for kind, want := range map[classfile.Kind]heap.Value{
		classfile.Int: heap.Int(-0x40800000), classfile.Float: heap.Float(-1), classfile.Long: word, classfile.Double: word,
	} {
		if got := fromC(kind, word); got != want {
			t.Errorf("a %v comes from C as %#x, want %#x", kind, got, want)
		}
	}
}
