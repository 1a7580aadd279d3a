#include "go_asm.h"
#include "textflag.h"

// relay is a signal handler with C's convention: the number is in R0, and the siginfo_t at R1.
TEXT relay<>(SB), NOSPLIT|NOFRAME, $0
	MOVW 8(R1), R3 // si_code
	CMP  $const_sentToThread, R3
	BEQ  2(PC)
	ADD  $const_relayOffset, R0
	JMP  runtime·sigtramp(SB)

DATA ·relayHandler(SB)/8, $relay<>(SB)
GLOBL ·relayHandler(SB), RODATA, $8

// func raiseInChild(sig Signal) int
TEXT ·raiseInChild(SB), NOSPLIT|NOFRAME, $0-16
	MOVD sig+0(FP), R9
	MOVD $const_vforkFlags, R0
	MOVD ZR, R1 // The child shares the stack, and does not touch it.
	MOVD $const_sysClone, R8
	SVC
	CBZ  R0, child
	MOVD R0, ret+8(FP)
	RET

child:
	MOVD $const_sysGetpid, R8
	SVC
	MOVD R9, R1
	MOVD $const_sysKill, R8
	SVC
	MOVD ZR, R0
	MOVD $const_sysExit, R8
	SVC
	UNDEF
