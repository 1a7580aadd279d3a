#include "go_asm.h"
#include "funcdata.h"

// Compiled code is entered and left by jumps, and Go is called from here. So every return, on either
// stack, matches the latest call, and the processor predicts it. The stubs switch stacks: Go would
// refuse to walk through a function that did.
TEXT ·Run(SB), 0, $24-24
	NO_LOCAL_POINTERS

again:
	MOVQ cx+0(FP), R15
	MOVQ const_fromGo(R15), CX

	// LEAQ stopped, AX
	BYTE $0x48; BYTE $0x8D; BYTE $0x05; LONG $2

	// JMP CX
	BYTE $0xFF; BYTE $0xE1

	// stopped:
	MOVQ server_itable+8(FP), AX
	MOVQ AX, 0(SP)
	MOVQ server_data+16(FP), AX
	MOVQ AX, 8(SP)
	CALL ·serve(SB)
	CMPB 16(SP), $0
	JNE  again
	RET
