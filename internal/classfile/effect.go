package classfile

// Effect returns the kinds that an instruction pops and pushes, as in "JI>J", or "" if they depend
// on its operands or it also touches a local variable or an array.
func (op Opcode) Effect() string { return effects[op] }

var effects = [256]string{
	OpNop: ">", OpGoto: ">", OpGotoW: ">", OpIconstM1: ">I",
	OpIconst0: ">I", OpIconst1: ">I", OpIconst2: ">I", OpIconst3: ">I",
	OpIconst4: ">I", OpIconst5: ">I", OpBipush: ">I", OpSipush: ">I",
	OpLconst0: ">J", OpLconst1: ">J", OpFconst0: ">F", OpFconst1: ">F",
	OpFconst2: ">F", OpDconst0: ">D", OpDconst1: ">D", OpIadd: "II>I",
	OpIsub: "II>I", OpImul: "II>I", OpIdiv: "II>I", OpIrem: "II>I",
	OpIand: "II>I", OpIor: "II>I", OpIxor: "II>I", OpIneg: "I>I",
	OpIshl: "II>I", OpIshr: "II>I", OpIushr: "II>I", OpI2l: "I>J",
	OpI2f: "I>F", OpI2d: "I>D", OpLadd: "JJ>J", OpLsub: "JJ>J",
	OpLmul: "JJ>J", OpLdiv: "JJ>J", OpLrem: "JJ>J", OpLand: "JJ>J",
	OpLor: "JJ>J", OpLxor: "JJ>J", OpLneg: "J>J", OpLshl: "JI>J",
	OpLshr: "JI>J", OpLushr: "JI>J", OpL2i: "J>I", OpL2f: "J>F",
	OpL2d: "J>D", OpFadd: "FF>F", OpFsub: "FF>F", OpFmul: "FF>F",
	OpFdiv: "FF>F", OpFrem: "FF>F", OpFneg: "F>F", OpF2i: "F>I",
	OpF2l: "F>J", OpF2d: "F>D", OpDadd: "DD>D", OpDsub: "DD>D",
	OpDmul: "DD>D", OpDdiv: "DD>D", OpDrem: "DD>D", OpDneg: "D>D",
	OpD2i: "D>I", OpD2l: "D>J", OpD2f: "D>F", OpI2b: "I>I",
	OpI2c: "I>I", OpI2s: "I>I", OpLcmp: "JJ>I", OpFcmpl: "FF>I",
	OpFcmpg: "FF>I", OpDcmpl: "DD>I", OpDcmpg: "DD>I", OpIfeq: "I>",
	OpIfne: "I>", OpIflt: "I>", OpIfge: "I>", OpIfgt: "I>",
	OpIfle: "I>", OpTableswitch: "I>", OpLookupswitch: "I>",
	OpIfIcmpeq: "II>", OpIfIcmpne: "II>", OpIfIcmplt: "II>",
	OpIfIcmpge: "II>", OpIfIcmpgt: "II>", OpIfIcmple: "II>",
	OpIfAcmpeq: "LL>", OpIfAcmpne: "LL>", OpIfnull: "L>", OpIfnonnull: "L>",
	OpMonitorenter: "L>", OpMonitorexit: "L>",
}
