package guard

import (
	"encoding/binary"

	"gojava/internal/classfile"
)

// This file decodes the control flow of instructions that are known to be whole.

func indexAt(code []byte, bci int) classfile.Index {
	return classfile.Index(binary.BigEndian.Uint16(code[bci+1:]))
}

func isReturn(op classfile.Opcode) bool { return classfile.OpIreturn <= op && op <= classfile.OpReturn }

// appendSuccessors appends the offsets that can follow an instruction. Of a conditional branch, the target is first.
func appendSuccessors(to []int, code []byte, bci int) []int {
	length := classfile.InstructionLength(code, bci)
	far := func(at int) int { return bci + int(int32(binary.BigEndian.Uint32(code[at:]))) }
	switch op := classfile.Opcode(code[bci]); {
	case isReturn(op), op == classfile.OpAthrow, op == classfile.OpRet:
		return to
	case op == classfile.OpGoto:
		return append(to, bci+int(int16(indexAt(code, bci))))
	case op == classfile.OpGotoW:
		return append(to, far(bci+1))
	case classfile.OpIfeq <= op && op <= classfile.OpJsr, op == classfile.OpIfnull, op == classfile.OpIfnonnull:
		return append(to, bci+int(int16(indexAt(code, bci))), bci+length)
	case op == classfile.OpTableswitch, op == classfile.OpLookupswitch:
		table, step := (bci+4)&^3, 4
		if op == classfile.OpLookupswitch {
			step = 8
		}
		to = append(to, far(table))
		for at := table + 12; at < bci+length; at += step {
			to = append(to, far(at))
		}
		return to
	}
	return append(to, bci+length)
}

// slotsOf returns how many slots an instruction pops and pushes, if [evaluation.step] has no rule for it.
// It reports false for those of subroutines, which are not followed.
func slotsOf(code []byte, bci int) (pops, pushes int, ok bool) {
	op := classfile.Opcode(code[bci])
	if effect := op.Effect(); effect != "" {
		count := &pops
		for _, kind := range effect {
			if kind == '>' {
				count = &pushes
			} else {
				*count += classfile.Kind(kind).Slots()
			}
		}
		return pops, pushes, true
	}
	switch {
	case op == classfile.OpLaload, op == classfile.OpDaload:
		return 2, 2, true
	case classfile.OpIaload <= op && op <= classfile.OpSaload:
		return 2, 1, true
	case op == classfile.OpLastore, op == classfile.OpDastore:
		return 4, 0, true
	case classfile.OpIastore <= op && op <= classfile.OpSastore:
		return 3, 0, true
	}
	switch op {
	case classfile.OpLdc2W:
		return 0, 2, true
	case classfile.OpNew:
		return 0, 1, true
	case classfile.OpPop, classfile.OpAthrow:
		return 1, 0, true
	case classfile.OpPop2:
		return 2, 0, true
	case classfile.OpNewarray, classfile.OpAnewarray, classfile.OpArraylength, classfile.OpInstanceof:
		return 1, 1, true
	case classfile.OpCheckcast:
		return 0, 0, true
	case classfile.OpMultianewarray:
		return int(code[bci+3]), 1, true
	}
	return 0, 0, false
}

// A localAccess is a load or store of a local variable.
type localAccess struct {
	slot, size int
	stores     bool
}

// localAccessAt decodes a load or store. An iinc is given as a store of nothing, which forgets the variable.
func localAccessAt(code []byte, bci int) (localAccess, bool) {
	op := classfile.Opcode(code[bci])
	operand := func() int { return int(code[bci+1]) }
	if op == classfile.OpWide {
		op = classfile.Opcode(code[bci+1])
		operand = func() int { return int(indexAt(code, bci+1)) }
	}
	sizes := [...]int{1, 2, 1, 2, 1} // Of int, long, float, double and reference.
	switch {
	case op == classfile.OpIinc:
		return localAccess{operand(), 0, true}, true
	case classfile.OpIload <= op && op <= classfile.OpAload:
		return localAccess{operand(), sizes[op-classfile.OpIload], false}, true
	case classfile.OpIstore <= op && op <= classfile.OpAstore:
		return localAccess{operand(), sizes[op-classfile.OpIstore], true}, true
	case classfile.OpIload0 <= op && op <= classfile.OpAload3:
		n := int(op - classfile.OpIload0)
		return localAccess{n % 4, sizes[n/4], false}, true
	case classfile.OpIstore0 <= op && op <= classfile.OpAstore3:
		n := int(op - classfile.OpIstore0)
		return localAccess{n % 4, sizes[n/4], true}, true
	}
	return localAccess{}, false
}
