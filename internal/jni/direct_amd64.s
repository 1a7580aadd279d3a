#include "go_asm.h"
#include "textflag.h"

// These functions of JNIEnv have C's convention, and run outside Java state. They touch only
// primitives, in an object that C's reference keeps alive. DI is the Env, and SI the jobject.

// ROUTINE begins the function for a slot, and makes it entry n of the table direct.
#define ROUTINE(n, slot, name) \
	DATA ·direct+(16*n)(SB)/8, $(slot); \
	DATA ·direct+(16*n+8)(SB)/8, $name<>(SB); \
	TEXT name<>(SB), NOSPLIT|NOFRAME, $0

// IN_GO leaves a function to its version in Go, which needs the registers of the arguments as they came.
#define IN_GO(slot) \
	MOVQ Env_inGo(DI), AX; \
	MOVQ (8*(slot))(AX), AX; \
	JMP  AX

// OBJECT puts the object's address in AX. It leaves a null or weak reference to Go.
#define OBJECT(slot) \
	MOVQ SI, AX; \
	SHRQ $32, AX; \
	JNE  4(PC); \
	IN_GO(slot); \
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

ROUTINE(20, const_exceptionOccurredSlot, exceptionOccurred)
	MOVL  Env_pending(DI), AX
	TESTL AX, AX
	JNE   2(PC)
	RET
	IN_GO(const_exceptionOccurredSlot)

ROUTINE(21, const_sameObjectSlot, isSameObject)
	MOVL  SI, AX
	NOTL  AX
	TESTL $const_kindMask, AX // Both bits are set in a weak reference.
	JEQ   weak
	MOVL  DX, AX
	NOTL  AX
	TESTL $const_kindMask, AX
	JEQ   weak
	XORL  AX, AX
	XORQ  DX, SI
	SHRQ  $32, SI
	SETEQ AX
	RET

weak:
	IN_GO(const_sameObjectSlot)

// BUFFER is a function that loads a field of a direct buffer, if it is of the class that Go last met.
#define BUFFER(n, slot, name, move, field) \
	ROUTINE(n, slot, name); \
	OBJECT(slot); \
	MOVL const_shapeOffset(AX), CX; \
	CMPL CX, (Env_buffers+bufferLayout_shape)(DI); \
	JNE  4(PC); \
	MOVL (Env_buffers+field)(DI), CX; \
	move (AX)(CX*1), AX; \
	RET; \
	IN_GO(slot)

BUFFER(22, const_bufferAddressSlot, getDirectBufferAddress, MOVQ, bufferLayout_address)
BUFFER(23, const_bufferCapacitySlot, getDirectBufferCapacity, MOVL, bufferLayout_capacity)

// lend is Env.lend for the R9 bytes at R8. Without memory it goes on to the function in R10, which throws.
TEXT lend<>(SB), NOSPLIT|NOFRAME, $0
	PUSHQ DI
	PUSHQ SI
	PUSHQ DX
	PUSHQ R8
	PUSHQ R9
	PUSHQ R10
	PUSHQ R10 // This aligns the stack.
	MOVQ  const_mallocOffset(DI), AX
	LEAQ  2(R9), DI
	CALL  AX
	POPQ  R10
	POPQ  R10
	POPQ  R9
	POPQ  R8
	POPQ  DX
	POPQ  SI
	POPQ  DI
	TESTQ AX, AX
	JNE   2(PC)
	JMP   R10
	MOVW  $0, (AX)(R9*1)
	TESTQ DX, DX // isCopy
	JEQ   2(PC)
	MOVB  $1, (DX)
	MOVQ  const_memmoveOffset(DI), R11
	MOVQ  AX, DI
	MOVQ  R8, SI
	MOVQ  R9, DX
	JMP   R11

#define LEND(slot) \
	MOVQ Env_inGo(DI), R10; \
	MOVQ (8*(slot))(R10), R10; \
	JMP  lend<>(SB)

// releaseElements ends the loan at DX, of the R9 bytes at R8, in the mode in CX.
TEXT releaseElements<>(SB), NOSPLIT|NOFRAME, $0
	CMPL  CX, $const_abort
	JEQ   free
	PUSHQ DI
	PUSHQ DX
	PUSHQ CX
	MOVQ  const_memmoveOffset(DI), AX
	MOVQ  R8, DI
	MOVQ  DX, SI
	MOVQ  R9, DX
	CALL  AX
	POPQ  CX
	POPQ  DX
	POPQ  DI
	CMPL  CX, $const_commit
	JNE   free
	RET

free:
	JMP releaseCopy<>(SB)

TEXT releaseCopy<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ const_freeOffset(DI), AX
	MOVQ DX, DI
	JMP  AX

ROUTINE(24, const_releaseCharsSlot, releaseStringChars)
	JMP releaseCopy<>(SB)

ROUTINE(25, const_releaseUTFCharsSlot, releaseStringUTFChars)
	JMP releaseCopy<>(SB)

ROUTINE(26, const_releaseCriticalCharsSlot, releaseStringCritical)
	JMP releaseCopy<>(SB)

// ELEMENTS puts the address of the elements of the array at AX in R8, and their size in R9.
#define ELEMENTS(shift) \
	LEAQ const_elementsOffset(AX), R8; \
	MOVL const_lengthOffset(AX), R9; \
	SHLQ $(shift), R9

// STRING is ELEMENTS for the array of the string at AX, whose own address goes to R11. The array never
// changes, and so lives as long as the string.
#define STRING(slot) \
	MOVQ  AX, R11; \
	MOVL  Env_stringValue(DI), AX; \
	MOVL  (R11)(AX*1), AX; \
	TESTL AX, AX; \
	JNE   4(PC); \
	IN_GO(slot); \
	SHLQ  $const_refShift, AX; \
	ADDQ  Env_heapBase(DI), AX; \
	ELEMENTS(0)

ROUTINE(27, const_stringLengthSlot, getStringLength)
	OBJECT(const_stringLengthSlot)
	STRING(const_stringLengthSlot)
	MOVL    Env_stringCoder(DI), CX
	TESTL   CX, CX
	JEQ     2(PC)
	MOVBLZX (R11)(CX*1), CX
	MOVL    R9, AX
	SHRL    CX, AX
	RET

// This takes only a Latin-1 string whose characters are all from 1 to 127, which need no encoding.
ROUTINE(28, const_getUTFCharsSlot, getStringUTFChars)
	OBJECT(const_getUTFCharsSlot)
	STRING(const_getUTFCharsSlot)
	MOVL  Env_stringCoder(DI), CX
	TESTL CX, CX
	JEQ   encode
	CMPB  (R11)(CX*1), $0
	JNE   encode
	MOVQ  R9, CX

next:
	SUBQ $1, CX
	JLT  plain
	CMPB (R8)(CX*1), $0
	JGT  next

encode:
	IN_GO(const_getUTFCharsSlot)

plain:
	LEND(const_getUTFCharsSlot)

// REGION copies between part of an array and C's buffer. DX has the start, CX the length and R8 the
// buffer. The part's address goes to AX. Go throws if it is out of bounds, as a negative number is when
// taken as unsigned.
#define REGION(n, slot, name, shift, to, from) \
	ROUTINE(n, slot, name); \
	OBJECT(slot); \
	MOVL DX, R9; \
	MOVL CX, R10; \
	ADDQ R9, R10; \
	MOVL const_lengthOffset(AX), R11; \
	CMPQ R10, R11; \
	JLS  4(PC); \
	IN_GO(slot); \
	SHLQ $(shift), R9; \
	LEAQ const_elementsOffset(AX)(R9*1), AX; \
	MOVQ const_memmoveOffset(DI), R11; \
	MOVL CX, DX; \
	SHLQ $(shift), DX; \
	MOVQ to, DI; \
	MOVQ from, SI; \
	JMP  R11

// ARRAY is the four functions for the type with index i, whose elements have 1<<shift bytes.
#define ARRAY(i, shift, get, release, getRegion, setRegion) \
	ROUTINE((29+4*i), const_getElementsSlot+i, get); \
	OBJECT(const_getElementsSlot+i); \
	ELEMENTS(shift); \
	LEND(const_getElementsSlot+i); \
	ROUTINE((30+4*i), const_releaseElementsSlot+i, release); \
	OBJECT(const_releaseElementsSlot+i); \
	ELEMENTS(shift); \
	JMP releaseElements<>(SB); \
	REGION((31+4*i), const_getRegionSlot+i, getRegion, shift, R8, AX); \
	REGION((32+4*i), const_setRegionSlot+i, setRegion, shift, AX, R8)

ARRAY(0, 0, getBooleans, releaseBooleans, getBooleanRegion, setBooleanRegion)
ARRAY(1, 0, getBytes, releaseBytes, getByteRegion, setByteRegion)
ARRAY(2, 1, getChars, releaseChars, getCharRegion, setCharRegion)
ARRAY(3, 1, getShorts, releaseShorts, getShortRegion, setShortRegion)
ARRAY(4, 2, getInts, releaseInts, getIntRegion, setIntRegion)
ARRAY(5, 3, getLongs, releaseLongs, getLongRegion, setLongRegion)
ARRAY(6, 2, getFloats, releaseFloats, getFloatRegion, setFloatRegion)
ARRAY(7, 3, getDoubles, releaseDoubles, getDoubleRegion, setDoubleRegion)

GLOBL ·direct(SB), RODATA, $(16*61)
