package arm64

import (
	"fmt"
	"iter"
	"strings"

	"golang.org/x/arch/arm64/arm64asm"
)

// Disassemble yields the offset and text, in GNU's syntax, of each instruction of code that runs at an address.
func Disassemble(code []byte, address uintptr) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for offset := 0; offset < len(code); offset += instructionSize {
			if !yield(offset, describe(code[offset:], address+uintptr(offset))) {
				return
			}
		}
	}
}

func describe(code []byte, address uintptr) string {
	inst, err := arm64asm.Decode(code)
	if err != nil {
		return "(bad)"
	}
	text := strings.TrimSpace(arm64asm.GNUSyntax(inst))
	for _, arg := range inst.Args {
		if distance, ok := arg.(arm64asm.PCRel); ok {
			text = strings.Replace(text, distance.String(), fmt.Sprintf("%#x", address+uintptr(distance)), 1)
		}
	}
	return text
}
