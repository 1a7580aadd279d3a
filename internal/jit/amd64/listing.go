package amd64

import (
	"iter"

	"golang.org/x/arch/x86/x86asm"
)

// Disassemble yields the offset and text, in Intel's syntax, of each instruction of code that runs at
// an address. A jump table comes out as whatever instructions its bytes spell.
func Disassemble(code []byte, address uintptr) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for offset := 0; offset < len(code); {
			text, length := "(bad)", 1
			if inst, err := x86asm.Decode(code[offset:], 64); err == nil {
				text, length = x86asm.IntelSyntax(inst, uint64(address)+uint64(offset), nil), inst.Len
			}
			if !yield(offset, text) {
				return
			}
			offset += length
		}
	}
}
