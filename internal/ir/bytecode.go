package ir

import (
	"math"

	cf "gojava/internal/classfile"
)

// kindAt returns the type of the nth opcode in a family ordered i, l, f, d, a, b, c, s.
func kindAt(n cf.Opcode) cf.Kind { return cf.Kind("IJFDLBCS"[n]) }

// instruction translates the instruction at bci, or two that fuse. It returns the number of bytes
// taken, and whether the next instruction can follow.
func (t *Translator) instruction(bci int) (length int, goesOn bool) {
	op := t.opcode(bci)
	length = cf.InstructionLength(t.code.Bytes, bci)
	switch {
	case op <= cf.OpLdc2W:
		t.constant(op, bci)
	case op <= cf.OpAload:
		t.load(t.u8(bci+1), kindAt(op-cf.OpIload))
	case op <= cf.OpAload3:
		t.load(int(op-cf.OpIload0)%4, kindAt((op-cf.OpIload0)/4))
	case op <= cf.OpSaload:
		t.loadElement(op - cf.OpIaload)
	case op <= cf.OpAstore:
		t.store(t.u8(bci + 1))
	case op <= cf.OpAstore3:
		t.store(int(op-cf.OpIstore0) % 4)
	case op <= cf.OpSastore:
		t.storeElement(op - cf.OpIastore)
	case op <= cf.OpSwap:
		t.shuffle(op)
	case op <= cf.OpLxor:
		t.arithmetic(op)
	case op == cf.OpIinc:
		t.increment(t.u8(bci+1), int32(int8(t.u8(bci+2))))
	case op <= cf.OpI2s:
		t.unary(I2L+Op(op-cf.OpI2l), cf.Kind("JFDIFDIJDIJFBCS"[op-cf.OpI2l]))
	case op <= cf.OpDcmpg:
		length += t.compare(op, bci+1)
	case op <= cf.OpIfAcmpne, op == cf.OpIfnull, op == cf.OpIfnonnull:
		t.conditional(op, t.branchTarget(bci))
	case op == cf.OpWide:
		return length, t.wide(t.opcode(bci+1), bci)
	case op <= cf.OpReturn, op == cf.OpAthrow, op >= cf.OpGotoW:
		t.transfer(op, bci, length)
		return length, false
	default:
		t.object(op, bci)
	}
	return length, true
}

func (t *Translator) constant(op cf.Opcode, bci int) {
	switch {
	case op == cf.OpNop:
	case op == cf.OpAconstNull:
		t.pushConstant(cf.Reference, 0)
	case op <= cf.OpIconst5:
		t.pushConstant(cf.Int, int64(op)-int64(cf.OpIconst0))
	case op <= cf.OpLconst1:
		t.pushConstant(cf.Long, int64(op-cf.OpLconst0))
	case op <= cf.OpFconst2:
		t.pushConstant(cf.Float, int64(math.Float32bits(float32(op-cf.OpFconst0))))
	case op <= cf.OpDconst1:
		t.pushConstant(cf.Double, int64(math.Float64bits(float64(op-cf.OpDconst0))))
	case op == cf.OpBipush:
		t.pushConstant(cf.Int, int64(int8(t.u8(bci+1))))
	case op == cf.OpSipush:
		t.pushConstant(cf.Int, int64(int16(t.u16(bci+1))))
	case op == cf.OpLdc:
		t.ldc(cf.Index(t.u8(bci + 1)))
	default:
		t.ldc(t.index(bci + 1))
	}
}

func (t *Translator) ldc(index cf.Index) {
	kind := cf.Reference
	switch t.pool.Tag(index) {
	case cf.TagInteger:
		t.pushConstant(cf.Int, int64(int32(t.pool.Bits(index))))
		return
	case cf.TagFloat, cf.TagLong, cf.TagDouble:
		t.pushConstant(cf.Kind("FJD"[t.pool.Tag(index)-cf.TagFloat]), int64(t.pool.Bits(index)))
		return
	case cf.TagDynamic:
		_, _, descriptor := t.pool.Dynamic(index)
		kind = cf.KindOf(descriptor)
	}
	t.produce(Insn{Op: Ldc}, kind)
	t.naming(index)
}

// popIndex pops an array index as a register plus a constant, undoing an addition that just made it.
func (t *Translator) popIndex() (Reg, int32) {
	if in := t.producer(); in != nil && in.Op == AddIK {
		index, plus := in.B, in.X
		t.dropLast()
		t.pop()
		return index, plus
	}
	return t.popReg(), 0
}

func (t *Translator) loadElement(n cf.Opcode) {
	index, plus := t.popIndex()
	op := [...]Op{LoadI, LoadL, LoadI, LoadL, LoadI, LoadB, LoadC, LoadS}[n]
	t.produce(Insn{Op: op, B: t.popReg(), C: index, X: plus}, kindAt(n))
}

func (t *Translator) storeElement(n cf.Opcode) {
	in := Insn{Op: [...]Op{StoreI, StoreL, StoreI, StoreL, StoreRef, StoreB, StoreS, StoreS}[n]}
	in.A = t.popReg()
	in.C = t.popReg()
	in.B = t.popReg()
	t.emit(in, kindAt(n))
}

func (t *Translator) shuffle(op cf.Opcode) {
	switch op {
	case cf.OpPop, cf.OpPop2:
		t.stack = t.stack[:len(t.stack)-t.entries(len(t.stack), int(op-cf.OpPop)+1)]
	case cf.OpSwap:
		t.duplicate(1, 1)
		t.pop()
	default:
		t.duplicate(int(op-cf.OpDup)/3+1, int(op-cf.OpDup)%3)
	}
}

func (t *Translator) wide(op cf.Opcode, bci int) (goesOn bool) {
	switch slot := t.u16(bci + 2); {
	case op == cf.OpIinc:
		t.increment(slot, int32(int16(t.u16(bci+4))))
	case op == cf.OpRet:
		t.returnFromSubroutine(slot)
	case op <= cf.OpAload:
		t.load(slot, kindAt(op-cf.OpIload))
	default:
		t.store(slot)
	}
	return op != cf.OpRet
}

// transfer translates the instructions that never go on to the next.
func (t *Translator) transfer(op cf.Opcode, bci, length int) {
	switch op {
	case cf.OpGoto, cf.OpGotoW:
		t.jump(t.branchTarget(bci))
	case cf.OpJsr, cf.OpJsrW:
		t.callSubroutine(bci, bci+length)
	case cf.OpRet:
		t.returnFromSubroutine(t.u8(bci + 1))
	case cf.OpTableswitch, cf.OpLookupswitch:
		t.translateSwitch(bci)
	case cf.OpAthrow:
		t.emit(Insn{Op: Throw, B: t.popReg()}, cf.Void)
	default:
		t.leave(op != cf.OpReturn)
	}
}

// object translates the instructions on classes, objects and arrays.
func (t *Translator) object(op cf.Opcode, bci int) {
	switch op {
	case cf.OpArraylength:
		t.unary(Length, cf.Int)
	case cf.OpMonitorenter, cf.OpMonitorexit:
		t.emit(Insn{Op: MonitorEnter + Op(op-cf.OpMonitorenter), B: t.popReg()}, cf.Void)
	case cf.OpNewarray:
		t.produce(Insn{Op: NewArray, B: t.popReg(), C: Reg(t.u8(bci + 1))}, cf.Reference)
	default:
		index := t.index(bci + 1)
		t.symbolic(op, index, bci)
		t.naming(index)
	}
}

func (t *Translator) symbolic(op cf.Opcode, index cf.Index, bci int) {
	switch op {
	case cf.OpGetstatic:
		t.produce(Insn{Op: GetStatic}, t.fieldKind(index))
	case cf.OpPutstatic:
		t.emit(Insn{Op: PutStatic, A: t.popReg()}, t.fieldKind(index))
	case cf.OpGetfield:
		t.unary(GetField, t.fieldKind(index))
	case cf.OpPutfield:
		stored := t.popReg()
		t.emit(Insn{Op: PutField, A: stored, B: t.popReg()}, t.fieldKind(index))
	case cf.OpNew:
		t.produce(Insn{Op: New}, cf.Reference)
	case cf.OpAnewarray:
		t.unary(NewArray, cf.Reference)
	case cf.OpMultianewarray:
		n := t.u8(bci + 3)
		t.produce(Insn{Op: MultiNewArray, B: t.popArguments(n), C: Reg(n)}, cf.Reference)
	case cf.OpCheckcast:
		checked := t.popReg()
		t.emit(Insn{Op: CheckCast, B: checked}, cf.Void)
		t.push(value{kind: cf.Reference, reg: checked})
	case cf.OpInstanceof:
		t.unary(InstanceOf, cf.Boolean)
	case cf.OpInvokedynamic:
		_, _, descriptor := t.pool.Dynamic(index)
		t.invoke(InvokeDynamic, descriptor, 0)
	case cf.OpInvokestatic:
		t.invoke(InvokeStatic, t.pool.Member(index).Descriptor, 0)
	default:
		t.invoke(InvokeVirtual+Op(op-cf.OpInvokevirtual), t.pool.Member(index).Descriptor, 1)
	}
}

func (t *Translator) fieldKind(index cf.Index) cf.Kind {
	return cf.KindOf(t.pool.Member(index).Descriptor)
}

func (t *Translator) invoke(op Op, descriptor string, arguments int) {
	for range cf.Parameters(descriptor) {
		arguments++
	}
	t.produce(Insn{Op: op, B: t.popArguments(arguments), C: Reg(arguments)}, cf.KindOf(cf.ReturnType(descriptor)))
}
