//go:build !static

#include "go_asm.h"
#include "textflag.h"

// A callback has a Frame on C's stack, and after it the registers that C expects to be preserved.
// One of them is R27, which the assembler uses to reach a global variable.
#define SAVED Frame__size
#define CALLBACK_SIZE (Frame__size+168)

// TO_GO returns from switchToC, for the Thread in R19.
#define TO_GO \
	MOVD Thread_goSP(R19), R9; \
	MOVD R9, RSP; \
	MOVD Thread_goFP(R19), R29; \
	MOVD Thread_goLR(R19), R30; \
	MOVD Thread_goG(R19), g; \
	MOVD ZR, Thread_goSP(R19); \
	RET

// func switchToC(t *Thread)
TEXT ·switchToC(SB), NOSPLIT|NOFRAME, $0-8
	MOVD t+0(FP), R19
	MOVD RSP, R9
	MOVD R9, Thread_goSP(R19)
	MOVD R29, Thread_goFP(R19)
	MOVD R30, Thread_goLR(R19)
	MOVD g, Thread_goG(R19)
	MOVD Thread_sp(R19), R9
	MOVD R9, RSP
	MOVD Thread_function(R19), R9
	CBNZ R9, call
	JMP  leaveCallback<>(SB)

call:
	LDP   (Frame_Ints+0)(R19), (R0, R1) // The Frame is the first field.
	LDP   (Frame_Ints+16)(R19), (R2, R3)
	LDP   (Frame_Ints+32)(R19), (R4, R5)
	LDP   (Frame_Ints+48)(R19), (R6, R7)
	FLDPD (Frame_Floats+0)(R19), (F0, F1)
	FLDPD (Frame_Floats+16)(R19), (F2, F3)
	FLDPD (Frame_Floats+32)(R19), (F4, F5)
	FLDPD (Frame_Floats+48)(R19), (F6, F7)
	MOVD  Frame_Indirect(R19), R8
	MOVD  ZR, R29
	CALL  (R9)
	STP   (R0, R1), (Frame_Ints+0)(R19)
	FSTPD (F0, F1), (Frame_Floats+0)(R19)
	FSTPD (F2, F3), (Frame_Floats+16)(R19)
	MOVD  Thread_errnoAt(R19), R0
	MOVW  (R0), R0
	MOVW  R0, Thread_errno(R19)
	MOVD  ZR, Thread_callback(R19)
	TO_GO

// enterCallback is where a thunk jumps, with the callback's number in R17.
TEXT enterCallback<>(SB), NOSPLIT|NOFRAME, $0
	MOVD  RSP, R10
	SUB   $CALLBACK_SIZE, R10, R9
	MOVD  R9, RSP
	STP   (R0, R1), (Frame_Ints+0)(R9)
	STP   (R2, R3), (Frame_Ints+16)(R9)
	STP   (R4, R5), (Frame_Ints+32)(R9)
	STP   (R6, R7), (Frame_Ints+48)(R9)
	FSTPD (F0, F1), (Frame_Floats+0)(R9)
	FSTPD (F2, F3), (Frame_Floats+16)(R9)
	FSTPD (F4, F5), (Frame_Floats+32)(R9)
	FSTPD (F6, F7), (Frame_Floats+48)(R9)
	MOVD  R8, Frame_Indirect(R9)
	MOVD  R10, Frame_Stack(R9)
	MOVD  R17, Frame_callback(R9)
	STP   (R19, R20), (SAVED+0)(R9)
	STP   (R21, R22), (SAVED+16)(R9)
	STP   (R23, R24), (SAVED+32)(R9)
	STP   (R25, R26), (SAVED+48)(R9)
	STP   (R27, g), (SAVED+64)(R9)
	STP   (R29, R30), (SAVED+80)(R9)
	FSTPD (F8, F9), (SAVED+96)(R9)
	FSTPD (F10, F11), (SAVED+112)(R9)
	FSTPD (F12, F13), (SAVED+128)(R9)
	FSTPD (F14, F15), (SAVED+144)(R9)
	MOVD  R9, R20

	MOVWU ·libc+cLibrary_key(SB), R0
	MOVD  ·libc+cLibrary_getSpecific(SB), R9
	CALL  (R9)
	CMP   $const_retired, R0
	BLS   foreign
	MOVD  R0, R19
	MOVD  R20, Thread_callback(R19)
	TO_GO

foreign:
	MOVD $const_borrowedStack, R0
	MOVD ·libc+cLibrary_malloc(SB), R9
	CALL (R9)
	MOVD R0, R21
	ADD  $(const_borrowedStack-16), R0, R22
	MOVD R20, (R22)
	MOVD R22, RSP
	MOVD ·adoptFunc(SB), R0
	MOVD (R0), R0
	MOVD R22, R1
	MOVD ZR, R3
	MOVD ZR, R29
	MOVD $crosscall2(SB), R9
	CALL (R9)
	MOVD (R22), R9
	MOVD R9, RSP
	MOVD R21, R0
	MOVD ·libc+cLibrary_free(SB), R9
	CALL (R9)
	JMP  leaveCallback<>(SB)

// leaveCallback returns to C from the callback whose frame is on top of the stack.
TEXT leaveCallback<>(SB), NOSPLIT|NOFRAME, $0
	MOVD  RSP, R9
	LDP   (Frame_Ints+0)(R9), (R0, R1)
	FLDPD (Frame_Floats+0)(R9), (F0, F1)
	FLDPD (Frame_Floats+16)(R9), (F2, F3)
	LDP   (SAVED+0)(R9), (R19, R20)
	LDP   (SAVED+16)(R9), (R21, R22)
	LDP   (SAVED+32)(R9), (R23, R24)
	LDP   (SAVED+48)(R9), (R25, R26)
	LDP   (SAVED+64)(R9), (R27, g)
	LDP   (SAVED+80)(R9), (R29, R30)
	FLDPD (SAVED+96)(R9), (F8, F9)
	FLDPD (SAVED+112)(R9), (F10, F11)
	FLDPD (SAVED+128)(R9), (F12, F13)
	FLDPD (SAVED+144)(R9), (F14, F15)
	ADD   $CALLBACK_SIZE, R9
	MOVD  R9, RSP
	RET

// PUSH and POP keep a handler's arguments, and the registers that it must preserve, across calls.
#define PUSH \
	SUB $48, RSP; \
	MOVD RSP, R9; \
	STP (R0, R1), 0(R9); \
	STP (R2, R30), 16(R9); \
	STP (R27, g), 32(R9)

#define POP \
	MOVD RSP, R9; \
	LDP 0(R9), (R0, R1); \
	LDP 16(R9), (R2, R30); \
	LDP 32(R9), (R27, g); \
	ADD $48, RSP

// enterFault is a signal handler. It turns a fault in C into a callback, and passes on any other signal.
TEXT enterFault<>(SB), NOSPLIT|NOFRAME, $0
	PUSH
	MOVWU ·libc+cLibrary_key(SB), R0
	MOVD  ·libc+cLibrary_getSpecific(SB), R9
	CALL  (R9)
	MOVD  R0, R10
	CALL  runtime·load_g(SB)
	MOVD  g, R11
	MOVD  $·nextHandlers(SB), R12
	POP
	MOVW  8(R1), R9 // An si_code that is not positive means that a process sent it.
	CMP   $0, R9
	BLE   next
	CBZ   R11, crashed // A thread that C made has no goroutine.
	CMP   $const_retired, R10
	BLS   next
	MOVD  Thread_goSP(R10), R9
	CBZ   R9, next

crashed:
	MOVD $const_faultCallback, R17
	JMP  enterCallback<>(SB)

next:
	MOVWU R0, R0
	MOVD  (R12)(R0<<3), R9
	JMP   (R9)

// enterExit is the destructor of the thread-specific value, which is in R0.
TEXT enterExit<>(SB), NOSPLIT|NOFRAME, $0
	PUSH
	CMP  $const_retired, R0
	BNE  adopted
	MOVD ZR, g // Go has left the thread, so to later destructors it is one that C made.
	CALL runtime·save_g(SB)
	POP
	RET

adopted:
	MOVD  R0, R1
	MOVWU ·libc+cLibrary_key(SB), R0
	MOVD  ·libc+cLibrary_setSpecific(SB), R9
	CALL  (R9)
	POP
	MOVD  $const_exitCallback, R17
	JMP   enterCallback<>(SB)

// enterLeaf makes the leafCall in R0.
TEXT enterLeaf<>(SB), NOSPLIT|NOFRAME, $0
	SUB  $16, RSP
	STP  (R0, R30), (RSP)
	MOVD leafCall_function(R0), R9
	MOVD leafCall_second(R0), R1
	MOVD leafCall_first(R0), R0
	CALL (R9)
	LDP  (RSP), (R9, R30)
	ADD  $16, RSP
	MOVD R0, leafCall_result(R9)
	RET

DATA ·callbackEntry(SB)/8, $enterCallback<>(SB)
GLOBL ·callbackEntry(SB), RODATA, $8
DATA ·faultEntry(SB)/8, $enterFault<>(SB)
GLOBL ·faultEntry(SB), RODATA, $8
DATA ·exitEntry(SB)/8, $enterExit<>(SB)
GLOBL ·exitEntry(SB), RODATA, $8
DATA ·leafEntry(SB)/8, $enterLeaf<>(SB)
GLOBL ·leafEntry(SB), RODATA, $8
