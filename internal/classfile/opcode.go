package classfile

import "strconv"

// An Opcode is the first byte of an instruction (JVMS §6.5).
type Opcode uint8

// The opcodes, in numerical order.
const (
	OpNop Opcode = iota
	OpAconstNull
	OpIconstM1
	OpIconst0
	OpIconst1
	OpIconst2
	OpIconst3
	OpIconst4
	OpIconst5
	OpLconst0
	OpLconst1
	OpFconst0
	OpFconst1
	OpFconst2
	OpDconst0
	OpDconst1
	OpBipush
	OpSipush
	OpLdc
	OpLdcW
	OpLdc2W
	OpIload
	OpLload
	OpFload
	OpDload
	OpAload
	OpIload0
	OpIload1
	OpIload2
	OpIload3
	OpLload0
	OpLload1
	OpLload2
	OpLload3
	OpFload0
	OpFload1
	OpFload2
	OpFload3
	OpDload0
	OpDload1
	OpDload2
	OpDload3
	OpAload0
	OpAload1
	OpAload2
	OpAload3
	OpIaload
	OpLaload
	OpFaload
	OpDaload
	OpAaload
	OpBaload
	OpCaload
	OpSaload
	OpIstore
	OpLstore
	OpFstore
	OpDstore
	OpAstore
	OpIstore0
	OpIstore1
	OpIstore2
	OpIstore3
	OpLstore0
	OpLstore1
	OpLstore2
	OpLstore3
	OpFstore0
	OpFstore1
	OpFstore2
	OpFstore3
	OpDstore0
	OpDstore1
	OpDstore2
	OpDstore3
	OpAstore0
	OpAstore1
	OpAstore2
	OpAstore3
	OpIastore
	OpLastore
	OpFastore
	OpDastore
	OpAastore
	OpBastore
	OpCastore
	OpSastore
	OpPop
	OpPop2
	OpDup
	OpDupX1
	OpDupX2
	OpDup2
	OpDup2X1
	OpDup2X2
	OpSwap
	OpIadd
	OpLadd
	OpFadd
	OpDadd
	OpIsub
	OpLsub
	OpFsub
	OpDsub
	OpImul
	OpLmul
	OpFmul
	OpDmul
	OpIdiv
	OpLdiv
	OpFdiv
	OpDdiv
	OpIrem
	OpLrem
	OpFrem
	OpDrem
	OpIneg
	OpLneg
	OpFneg
	OpDneg
	OpIshl
	OpLshl
	OpIshr
	OpLshr
	OpIushr
	OpLushr
	OpIand
	OpLand
	OpIor
	OpLor
	OpIxor
	OpLxor
	OpIinc
	OpI2l
	OpI2f
	OpI2d
	OpL2i
	OpL2f
	OpL2d
	OpF2i
	OpF2l
	OpF2d
	OpD2i
	OpD2l
	OpD2f
	OpI2b
	OpI2c
	OpI2s
	OpLcmp
	OpFcmpl
	OpFcmpg
	OpDcmpl
	OpDcmpg
	OpIfeq
	OpIfne
	OpIflt
	OpIfge
	OpIfgt
	OpIfle
	OpIfIcmpeq
	OpIfIcmpne
	OpIfIcmplt
	OpIfIcmpge
	OpIfIcmpgt
	OpIfIcmple
	OpIfAcmpeq
	OpIfAcmpne
	OpGoto
	OpJsr
	OpRet
	OpTableswitch
	OpLookupswitch
	OpIreturn
	OpLreturn
	OpFreturn
	OpDreturn
	OpAreturn
	OpReturn
	OpGetstatic
	OpPutstatic
	OpGetfield
	OpPutfield
	OpInvokevirtual
	OpInvokespecial
	OpInvokestatic
	OpInvokeinterface
	OpInvokedynamic
	OpNew
	OpNewarray
	OpAnewarray
	OpArraylength
	OpAthrow
	OpCheckcast
	OpInstanceof
	OpMonitorenter
	OpMonitorexit
	OpWide
	OpMultianewarray
	OpIfnull
	OpIfnonnull
	OpGotoW
	OpJsrW
)

// opcodes gives each mnemonic and instruction length. Zero means that the length varies.
var opcodes = [...]struct {
	mnemonic string
	length   uint8
}{
	{"nop", 1}, {"aconst_null", 1}, {"iconst_m1", 1}, {"iconst_0", 1}, {"iconst_1", 1}, {"iconst_2", 1},
	{"iconst_3", 1}, {"iconst_4", 1}, {"iconst_5", 1}, {"lconst_0", 1}, {"lconst_1", 1}, {"fconst_0", 1},
	{"fconst_1", 1}, {"fconst_2", 1}, {"dconst_0", 1}, {"dconst_1", 1}, {"bipush", 2}, {"sipush", 3}, {"ldc", 2},
	{"ldc_w", 3}, {"ldc2_w", 3}, {"iload", 2}, {"lload", 2}, {"fload", 2}, {"dload", 2}, {"aload", 2},
	{"iload_0", 1}, {"iload_1", 1}, {"iload_2", 1}, {"iload_3", 1}, {"lload_0", 1}, {"lload_1", 1},
	{"lload_2", 1}, {"lload_3", 1}, {"fload_0", 1}, {"fload_1", 1}, {"fload_2", 1}, {"fload_3", 1},
	{"dload_0", 1}, {"dload_1", 1}, {"dload_2", 1}, {"dload_3", 1}, {"aload_0", 1}, {"aload_1", 1},
	{"aload_2", 1}, {"aload_3", 1}, {"iaload", 1}, {"laload", 1}, {"faload", 1}, {"daload", 1}, {"aaload", 1},
	{"baload", 1}, {"caload", 1}, {"saload", 1}, {"istore", 2}, {"lstore", 2}, {"fstore", 2}, {"dstore", 2},
	{"astore", 2}, {"istore_0", 1}, {"istore_1", 1}, {"istore_2", 1}, {"istore_3", 1}, {"lstore_0", 1},
	{"lstore_1", 1}, {"lstore_2", 1}, {"lstore_3", 1}, {"fstore_0", 1}, {"fstore_1", 1}, {"fstore_2", 1},
	{"fstore_3", 1}, {"dstore_0", 1}, {"dstore_1", 1}, {"dstore_2", 1}, {"dstore_3", 1}, {"astore_0", 1},
	{"astore_1", 1}, {"astore_2", 1}, {"astore_3", 1}, {"iastore", 1}, {"lastore", 1}, {"fastore", 1},
	{"dastore", 1}, {"aastore", 1}, {"bastore", 1}, {"castore", 1}, {"sastore", 1}, {"pop", 1}, {"pop2", 1},
	{"dup", 1}, {"dup_x1", 1}, {"dup_x2", 1}, {"dup2", 1}, {"dup2_x1", 1}, {"dup2_x2", 1}, {"swap", 1},
	{"iadd", 1}, {"ladd", 1}, {"fadd", 1}, {"dadd", 1}, {"isub", 1}, {"lsub", 1}, {"fsub", 1}, {"dsub", 1},
	{"imul", 1}, {"lmul", 1}, {"fmul", 1}, {"dmul", 1}, {"idiv", 1}, {"ldiv", 1}, {"fdiv", 1}, {"ddiv", 1},
	{"irem", 1}, {"lrem", 1}, {"frem", 1}, {"drem", 1}, {"ineg", 1}, {"lneg", 1}, {"fneg", 1}, {"dneg", 1},
	{"ishl", 1}, {"lshl", 1}, {"ishr", 1}, {"lshr", 1}, {"iushr", 1}, {"lushr", 1}, {"iand", 1}, {"land", 1},
	{"ior", 1}, {"lor", 1}, {"ixor", 1}, {"lxor", 1}, {"iinc", 3}, {"i2l", 1}, {"i2f", 1}, {"i2d", 1}, {"l2i", 1},
	{"l2f", 1}, {"l2d", 1}, {"f2i", 1}, {"f2l", 1}, {"f2d", 1}, {"d2i", 1}, {"d2l", 1}, {"d2f", 1}, {"i2b", 1},
	{"i2c", 1}, {"i2s", 1}, {"lcmp", 1}, {"fcmpl", 1}, {"fcmpg", 1}, {"dcmpl", 1}, {"dcmpg", 1}, {"ifeq", 3},
	{"ifne", 3}, {"iflt", 3}, {"ifge", 3}, {"ifgt", 3}, {"ifle", 3}, {"if_icmpeq", 3}, {"if_icmpne", 3},
	{"if_icmplt", 3}, {"if_icmpge", 3}, {"if_icmpgt", 3}, {"if_icmple", 3}, {"if_acmpeq", 3}, {"if_acmpne", 3},
	{"goto", 3}, {"jsr", 3}, {"ret", 2}, {"tableswitch", 0}, {"lookupswitch", 0}, {"ireturn", 1}, {"lreturn", 1},
	{"freturn", 1}, {"dreturn", 1}, {"areturn", 1}, {"return", 1}, {"getstatic", 3}, {"putstatic", 3},
	{"getfield", 3}, {"putfield", 3}, {"invokevirtual", 3}, {"invokespecial", 3}, {"invokestatic", 3},
	{"invokeinterface", 5}, {"invokedynamic", 5}, {"new", 3}, {"newarray", 2}, {"anewarray", 3},
	{"arraylength", 1}, {"athrow", 1}, {"checkcast", 3}, {"instanceof", 3}, {"monitorenter", 1},
	{"monitorexit", 1}, {"wide", 0}, {"multianewarray", 4}, {"ifnull", 3}, {"ifnonnull", 3}, {"goto_w", 5},
	{"jsr_w", 5},
}

// String returns the mnemonic.
func (op Opcode) String() string {
	if op > OpJsrW {
		return "opcode " + strconv.Itoa(int(op))
	}
	return opcodes[op].mnemonic
}
