#include "go_asm.h"
#include "textflag.h"

// This is one turn of the loop in Run.
TEXT ·runUntilStop(SB), NOSPLIT|NOFRAME, $0-8
	MOVQ cx+0(FP), R15
	MOVQ const_fromGo(R15), CX

	// LEAQ stopped, AX
	BYTE $0x48; BYTE $0x8D; BYTE $0x05; LONG $2

	// JMP CX
	BYTE $0xFF; BYTE $0xE1

	// stopped:
	RET
