#include "textflag.h"

TEXT ·prefetch(SB), NOSPLIT, $0-32
	MOVQ base+0(FP), AX
	MOVQ objects_base+8(FP), SI
	MOVQ objects_len+16(FP), CX
	JMP  test

next:
	MOVL       (SI)(CX*4), DX
	PREFETCHT0 (AX)(DX*8)

test:
	DECQ CX
	JGE  next
	RET
