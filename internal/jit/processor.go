package jit

import (
	"iter"
	"runtime"

	"gojava/internal/jit/abi"
	"gojava/internal/jit/amd64"
	loweramd64 "gojava/internal/jit/amd64/lower"
	"gojava/internal/jit/arm64"
	lowerarm64 "gojava/internal/jit/arm64/lower"
	"gojava/internal/jit/baseline"
)

// HasBaseline says whether this processor has the baseline compiler and native wrappers.
const HasBaseline = runtime.GOARCH == "amd64"

// A processor is all that differs between the two. Only the one that runs is linked.
type processor interface {
	stubs(start uintptr) ([]byte, abi.Stubs)
	faultHandler(start uintptr, size int32, stubs *abi.Stubs, next uintptr) []byte
	run(*abi.Context, abi.Server)
	disassemble(code []byte, address uintptr) iter.Seq2[int, string]

	// These are for the code space: before its first use, before freed room is written again, and after any write.
	prepare() error
	reclaim(address uintptr, size int) error
	publish(address uintptr, size int) error

	firstTier(*Compiler) firstTier
	// target returns the optimiser's. See [loweramd64.Machine] for failBelow.
	target(failBelow int32) target
}

func thisProcessor() processor {
	if runtime.GOARCH == "arm64" {
		return onARM64{}
	}
	return onAMD64{}
}

// operandRegister is where an exit has its operand, in a frame.Registers: AX or X0.
const operandRegister = 0

type onAMD64 struct{}

func (onAMD64) stubs(start uintptr) ([]byte, abi.Stubs) { return amd64.Stubs(start) }

func (onAMD64) faultHandler(start uintptr, size int32, stubs *abi.Stubs, next uintptr) []byte {
	return amd64.FaultHandler(start, size, stubs, next)
}

func (onAMD64) run(cx *abi.Context, server abi.Server) { amd64.Run(cx, server) }

func (onAMD64) disassemble(code []byte, address uintptr) iter.Seq2[int, string] {
	return amd64.Disassemble(code, address)
}

// The processor keeps its caches of instructions coherent by itself.
func (onAMD64) prepare() error             { return nil }
func (onAMD64) reclaim(uintptr, int) error { return nil }
func (onAMD64) publish(uintptr, int) error { return nil }

func (onAMD64) firstTier(c *Compiler) firstTier {
	return baseline.New(c.classes, c.intrinsics, baseline.Options{Eager: c.options.Eager, MayInline: c.mayInline})
}

func (onAMD64) target(failBelow int32) target {
	machine := loweramd64.New(amd64.AskFeatures())
	machine.FailBelow = failBelow
	return machine
}

type onARM64 struct{}

func (onARM64) stubs(start uintptr) ([]byte, abi.Stubs) { return arm64.Stubs(start) }

func (onARM64) faultHandler(start uintptr, size int32, stubs *abi.Stubs, next uintptr) []byte {
	return arm64.FaultHandler(start, size, stubs, next)
}

func (onARM64) run(cx *abi.Context, server abi.Server) { arm64.Run(cx, server) }

func (onARM64) disassemble(code []byte, address uintptr) iter.Seq2[int, string] {
	return arm64.Disassemble(code, address)
}

func (onARM64) prepare() error                          { return arm64.Prepare() }
func (onARM64) reclaim(address uintptr, size int) error { return arm64.Reclaim(address, size) }
func (onARM64) publish(address uintptr, size int) error { return arm64.Publish(address, size) }
func (onARM64) firstTier(c *Compiler) firstTier         { return &quickTier{compiler: c} }
func (onARM64) target(failBelow int32) target           { return &lowerarm64.Machine{FailBelow: failBelow} }
