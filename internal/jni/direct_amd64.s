#include "go_asm.h"
#include "textflag.h"

// These functions of JNIEnv have C's convention, and run outside Java state. They touch only
// primitives, in an object that C's reference keeps alive. DI is the Env, and SI the jobject.

// ROUTINE begins the function for a slot, and makes it entry n of the table direct.
#define ROUTINE(n, slot, name) \
	DATA ·direct+(16*n)(SB)/8, $(slot); \
	DATA ·direct+(16*n+8)(SB)/8, $name<>(SB); \
	TEXT name<>(SB), NOSPLIT|NOFRAME, $0

// OBJECT puts the object's address in AX. It leaves a null or weak reference to Go.
#define OBJECT(slot) \
	MOVQ SI, AX; \
	SHRQ $32, AX; \
	JNE  4(PC); \
	MOVQ Env_inGo(DI), AX; \
	MOVQ (8*(slot))(AX), AX; \
	JMP  AX; \
	SHLQ $const_refShift, AX; \
	ADDQ Env_heapBase(DI), AX

// FIELD is a function that does one move on the field at (AX)(DX*1), whose jfieldID is in DX.
#define FIELD(n, slot, name, move, from, to) \
	ROUTINE(n, slot, name); \
	OBJECT(slot); \
	ANDL $((1<<const_offsetBits)-1), DX; \
	move from, to; \
	RET

FIELD(0, const_getFieldSlot+1, getBooleanField, MOVBLZX, (AX)(DX*1), AX)
FIELD(1, const_getFieldSlot+2, getByteField, MOVBLSX, (AX)(DX*1), AX)
FIELD(2, const_getFieldSlot+3, getCharField, MOVWLZX, (AX)(DX*1), AX)
FIELD(3, const_getFieldSlot+4, getShortField, MOVWLSX, (AX)(DX*1), AX)
FIELD(4, const_getFieldSlot+5, getIntField, MOVL, (AX)(DX*1), AX)
FIELD(5, const_getFieldSlot+6, getLongField, MOVQ, (AX)(DX*1), AX)
FIELD(6, const_getFieldSlot+7, getFloatField, MOVSS, (AX)(DX*1), X0)
FIELD(7, const_getFieldSlot+8, getDoubleField, MOVSD, (AX)(DX*1), X0)
FIELD(8, const_setFieldSlot+2, setByteField, MOVB, CX, (AX)(DX*1))
FIELD(9, const_setFieldSlot+3, setCharField, MOVW, CX, (AX)(DX*1))
FIELD(10, const_setFieldSlot+4, setShortField, MOVW, CX, (AX)(DX*1))
FIELD(11, const_setFieldSlot+5, setIntField, MOVL, CX, (AX)(DX*1))
FIELD(12, const_setFieldSlot+6, setLongField, MOVQ, CX, (AX)(DX*1))
FIELD(13, const_setFieldSlot+7, setFloatField, MOVSS, X0, (AX)(DX*1))
FIELD(14, const_setFieldSlot+8, setDoubleField, MOVSD, X0, (AX)(DX*1))

ROUTINE(15, const_setFieldSlot+1, setBooleanField)
	OBJECT(const_setFieldSlot+1)
	ANDL $((1<<const_offsetBits)-1), DX
	ANDL $1, CX
	MOVB CX, (AX)(DX*1)
	RET

ROUTINE(16, const_arrayLengthSlot, getArrayLength)
	OBJECT(const_arrayLengthSlot)
	MOVL const_lengthOffset(AX), AX
	RET

ROUTINE(17, const_getCriticalSlot, getPrimitiveArrayCritical)
	OBJECT(const_getCriticalSlot)
	ADDQ  $const_elementsOffset, AX
	TESTQ DX, DX // isCopy
	JEQ   2(PC)
	MOVB  $0, (DX)
	RET

ROUTINE(18, const_releaseCriticalSlot, releasePrimitiveArrayCritical)
	RET

ROUTINE(19, const_exceptionCheckSlot, exceptionCheck)
	XORL  AX, AX
	CMPL  Env_pending(DI), $0
	SETNE AX
	RET

GLOBL ·direct(SB), RODATA, $320
