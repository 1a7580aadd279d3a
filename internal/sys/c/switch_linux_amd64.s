//go:build !static

#include "go_asm.h"
#include "textflag.h"

// A callback has a Frame on C's stack, and after it the registers that C expects to be preserved.
#define SAVED Frame__size
#define CALLBACK_SIZE (Frame__size+48)

// TO_GO returns from switchToC, for the Thread in BX.
#define TO_GO \
	MOVQ Thread_goSP(BX), SP; \
	MOVQ Thread_goFP(BX), BP; \
	MOVQ $0, Thread_goSP(BX); \
	RET

// func switchToC(t *Thread)
TEXT ·switchToC(SB), NOSPLIT|NOFRAME, $0-8
	MOVQ  t+0(FP), BX
	MOVQ  SP, Thread_goSP(BX)
	MOVQ  BP, Thread_goFP(BX)
	MOVQ  Thread_sp(BX), SP
	MOVQ  Thread_function(BX), R11
	TESTQ R11, R11
	JNE   call
	JMP   leaveCallback<>(SB)

call:
	MOVQ (Frame_Ints+0)(BX), DI // The Frame is the first field.
	MOVQ (Frame_Ints+8)(BX), SI
	MOVQ (Frame_Ints+16)(BX), DX
	MOVQ (Frame_Ints+24)(BX), CX
	MOVQ (Frame_Ints+32)(BX), R8
	MOVQ (Frame_Ints+40)(BX), R9
	MOVQ (Frame_Floats+0)(BX), X0
	MOVQ (Frame_Floats+8)(BX), X1
	MOVQ (Frame_Floats+16)(BX), X2
	MOVQ (Frame_Floats+24)(BX), X3
	MOVQ (Frame_Floats+32)(BX), X4
	MOVQ (Frame_Floats+40)(BX), X5
	MOVQ (Frame_Floats+48)(BX), X6
	MOVQ (Frame_Floats+56)(BX), X7
	MOVL $8, AX // A variadic function is told how many float registers may be in use.
	XORL BP, BP
	CALL R11
	JMP  leaveCall<>(SB)

// leaveCall gives Go the results of a function, for the Thread in BX.
TEXT leaveCall<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ AX, (Frame_Ints+0)(BX)
	MOVQ DX, (Frame_Ints+8)(BX)
	MOVQ X0, (Frame_Floats+0)(BX)
	MOVQ X1, (Frame_Floats+8)(BX)
	MOVQ Thread_errnoAt(BX), AX
	MOVL (AX), AX
	MOVL AX, Thread_errno(BX)
	MOVQ $0, Thread_callback(BX)
	TO_GO

// enterCallback is where a thunk jumps, with the callback's number in R10.
TEXT enterCallback<>(SB), NOSPLIT|NOFRAME, $0
	LEAQ 8(SP), R11
	LEAQ -CALLBACK_SIZE(SP), AX
	MOVQ AX, SP
	MOVQ DI, (Frame_Ints+0)(AX)
	MOVQ SI, (Frame_Ints+8)(AX)
	MOVQ DX, (Frame_Ints+16)(AX)
	MOVQ CX, (Frame_Ints+24)(AX)
	MOVQ R8, (Frame_Ints+32)(AX)
	MOVQ R9, (Frame_Ints+40)(AX)
	MOVQ X0, (Frame_Floats+0)(AX)
	MOVQ X1, (Frame_Floats+8)(AX)
	MOVQ X2, (Frame_Floats+16)(AX)
	MOVQ X3, (Frame_Floats+24)(AX)
	MOVQ X4, (Frame_Floats+32)(AX)
	MOVQ X5, (Frame_Floats+40)(AX)
	MOVQ X6, (Frame_Floats+48)(AX)
	MOVQ X7, (Frame_Floats+56)(AX)
	MOVQ R11, Frame_Stack(AX)
	MOVQ R10, Frame_callback(AX)
	MOVQ BX, (SAVED+0)(AX)
	MOVQ BP, (SAVED+8)(AX)
	MOVQ R12, (SAVED+16)(AX)
	MOVQ R13, (SAVED+24)(AX)
	MOVQ R14, (SAVED+32)(AX)
	MOVQ R15, (SAVED+40)(AX)

	MOVL ·libc+cLibrary_key(SB), DI
	MOVQ ·libc+cLibrary_getSpecific(SB), AX
	CALL AX
	CMPQ AX, $const_retired
	JLS  foreign
	MOVQ AX, BX
	MOVQ SP, Thread_callback(BX)
	TO_GO

foreign:
	MOVL $const_borrowedStack, DI
	MOVQ ·libc+cLibrary_malloc(SB), AX
	CALL AX
	MOVQ AX, R12
	LEAQ (const_borrowedStack-16)(AX), R13
	MOVQ SP, (R13)
	MOVQ R13, SP
	MOVQ ·adoptFunc(SB), DI
	MOVQ (DI), DI
	MOVQ R13, SI
	XORL CX, CX
	XORL BP, BP
	MOVQ $crosscall2(SB), AX
	CALL AX
	MOVQ (R13), SP
	MOVQ R12, DI
	MOVQ ·libc+cLibrary_free(SB), AX
	CALL AX
	JMP  leaveCallback<>(SB)

// leaveCallback returns to C from the callback whose frame is on top of the stack.
TEXT leaveCallback<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ SP, CX
	MOVQ (Frame_Ints+0)(CX), AX
	MOVQ (Frame_Ints+8)(CX), DX
	MOVQ (Frame_Floats+0)(CX), X0
	MOVQ (Frame_Floats+8)(CX), X1
	MOVQ (SAVED+0)(CX), BX
	MOVQ (SAVED+8)(CX), SI
	XCHGQ BP, SI // go vet takes a plain move for a mistake.
	MOVQ (SAVED+16)(CX), R12
	MOVQ (SAVED+24)(CX), R13
	MOVQ (SAVED+32)(CX), R14
	MOVQ (SAVED+40)(CX), R15
	LEAQ CALLBACK_SIZE(CX), SP
	RET

// enterFault is a signal handler. It turns a fault in C into a callback, and passes on any other signal.
TEXT enterFault<>(SB), NOSPLIT|NOFRAME, $0
	CMPL  8(SI), $0 // An si_code that is not positive means that a process sent it.
	JLE   next
	PUSHQ DI
	PUSHQ SI
	PUSHQ DX
	MOVL  ·libc+cLibrary_key(SB), DI
	MOVQ  ·libc+cLibrary_getSpecific(SB), AX
	CALL  AX
	POPQ  DX
	POPQ  SI
	POPQ  DI
	CMPQ  AX, $const_retired
	JLS   unbound
	CMPQ  Thread_goSP(AX), $0
	JEQ   next

crashed:
	MOVL $const_faultCallback, R10
	JMP  enterCallback<>(SB)

unbound:
	MOVQ  (TLS), AX // A thread that C made has no goroutine.
	TESTQ AX, AX
	JEQ   crashed

next:
	MOVL DI, DI
	LEAQ ·nextHandlers(SB), AX
	MOVQ (AX)(DI*8), AX
	JMP  AX

// enterExit is the destructor of the thread-specific value, which is in DI.
TEXT enterExit<>(SB), NOSPLIT|NOFRAME, $0
	CMPQ DI, $const_retired
	JNE  adopted
	MOVQ $0, (TLS) // Go has left the thread, so to later destructors it is one that C made.
	RET

adopted:
	PUSHQ DI
	MOVQ  DI, SI
	MOVL  ·libc+cLibrary_key(SB), DI
	MOVQ  ·libc+cLibrary_setSpecific(SB), AX
	CALL  AX
	POPQ  DI
	MOVL  $const_exitCallback, R10
	JMP   enterCallback<>(SB)

// enterLeaf makes the leafCall in DI.
TEXT enterLeaf<>(SB), NOSPLIT|NOFRAME, $0
	PUSHQ DI
	MOVQ  leafCall_function(DI), AX
	MOVQ  leafCall_second(DI), SI
	MOVQ  leafCall_first(DI), DI
	CALL  AX
	POPQ  DI
	MOVQ  AX, leafCall_result(DI)
	RET

DATA ·callbackEntry(SB)/8, $enterCallback<>(SB)
GLOBL ·callbackEntry(SB), RODATA, $8
DATA ·faultEntry(SB)/8, $enterFault<>(SB)
GLOBL ·faultEntry(SB), RODATA, $8
DATA ·exitEntry(SB)/8, $enterExit<>(SB)
GLOBL ·exitEntry(SB), RODATA, $8
DATA ·returnEntry(SB)/8, $leaveCall<>(SB)
GLOBL ·returnEntry(SB), RODATA, $8
DATA ·leafEntry(SB)/8, $enterLeaf<>(SB)
GLOBL ·leafEntry(SB), RODATA, $8
