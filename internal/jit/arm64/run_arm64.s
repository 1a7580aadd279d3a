#include "go_asm.h"
#include "funcdata.h"
#include "textflag.h"

// Compiled code is entered and left by jumps, and Go is called from here. So every return matches the latest
// call, and the processor predicts it.
TEXT ·Run(SB), 0, $24-24
	NO_LOCAL_POINTERS

again:
	MOVD cx+0(FP), R2
	MOVD const_fromGo(R2), R1
	ADR  stopped, R0
	MOVD R2, R27
	JMP  (R1)

stopped:
	MOVD  server_itable+8(FP), R0
	MOVD  R0, 8(RSP)
	MOVD  server_data+16(FP), R0
	MOVD  R0, 16(RSP)
	CALL  ·serve(SB)
	MOVBU 24(RSP), R0
	CBNZ  R0, again
	RET

// flushCaches writes a range back from the data caches, and drops it from the instruction caches. CTR_EL0 has
// the sizes of their lines, as logarithms of words.
TEXT ·flushCaches(SB), NOSPLIT, $0-16
	MOVD start+0(FP), R0
	MOVD end+8(FP), R1
	MRS  CTR_EL0, R2
	MOVD $4, R3

	UBFX $16, R2, $4, R4
	LSL  R4, R3, R4
	NEG  R4, R5
	AND  R0, R5

data:
	DC  CVAU, R5
	ADD R4, R5
	CMP R1, R5
	BLO data
	DSB $11 // ISH

	AND $15, R2, R4
	LSL R4, R3, R4
	NEG R4, R5
	AND R0, R5

instructions:
	WORD $0xD50B7525 // IC IVAU, R5
	ADD  R4, R5
	CMP  R1, R5
	BLO  instructions
	DSB  $11
	ISB  $15
	RET
