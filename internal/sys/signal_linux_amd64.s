#include "go_asm.h"
#include "textflag.h"

// relay is a signal handler with C's convention: the number is in DI, and the siginfo_t at SI.
TEXT relay<>(SB), NOSPLIT|NOFRAME, $0
	CMPL 8(SI), $const_sentToThread // si_code
	JEQ  2(PC)
	ADDL $const_relayOffset, DI
	JMP  runtime·sigtramp(SB)

DATA ·relayHandler(SB)/8, $relay<>(SB)
GLOBL ·relayHandler(SB), RODATA, $8

// func raiseInChild(sig Signal) int
TEXT ·raiseInChild(SB), NOSPLIT|NOFRAME, $0-16
	MOVQ  sig+0(FP), R12
	MOVQ  $const_vforkFlags, DI
	XORL  SI, SI // The child shares the stack, and does not touch it.
	MOVQ  $const_sysClone, AX
	SYSCALL
	TESTQ AX, AX
	JEQ   child
	MOVQ  AX, ret+8(FP)
	RET

child:
	MOVQ $const_sysGetpid, AX
	SYSCALL
	MOVQ AX, DI
	MOVQ R12, SI
	MOVQ $const_sysKill, AX
	SYSCALL
	XORL DI, DI
	MOVQ $const_sysExit, AX
	SYSCALL
	UNDEF
