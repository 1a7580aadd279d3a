package amd64

import (
	"runtime"
	"sync/atomic"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"gojava/internal/jit/abi"
)

// If Go waited for the code, this test would never end.
func TestGoGoesOnWhileCodeRunsAsSystemCall(t *testing.T) {
	memory, err := unix.Mmap(-1, 0, 1<<16, unix.PROT_READ|unix.PROT_WRITE|unix.PROT_EXEC, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		t.Skip("no executable memory:", err)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	start := uintptr(unsafe.Pointer(&memory[0]))
	shared, stubs := Stubs(start)
	cx := &abi.Context{Stubs: stubs, Target: start + uintptr(copy(memory, shared)), SP: unsafe.Pointer(&memory[len(memory)-8])}

	a := new(Assembler) // Set the first operand, and spin until it is cleared.
	a.Reset()
	a.Imm(Store, W64, InContext(abi.ContextOperands), 1)
	spin := a.Here()
	a.Imm(Cmp, W64, InContext(abi.ContextOperands), 0)
	a.JumpIf(NotEqual, spin)
	a.Const(AX, 0)
	a.Unary(JumpVia, W32, InContext(abi.StubInterpret))
	copy(memory[len(shared):], a.Append(make([]byte, 0, a.Layout())))

	go func() {
		for atomic.LoadUint64(&cx.Operands[0]) == 0 {
			runtime.Gosched()
		}
		runtime.GC()
		atomic.StoreUint64(&cx.Operands[0], 0)
	}()
	RunAsSystemCall(cx)
	if cx.Stop != abi.Calling {
		t.Errorf("the code stopped for %d", cx.Stop)
	}
}
