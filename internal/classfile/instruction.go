package classfile

import "iter"

// FixedLength returns the length of an instruction, or 0 if that varies or there is no such opcode.
func (op Opcode) FixedLength() int {
	if op > OpJsrW {
		return 0
	}
	return int(opcodes[op].length)
}

// InstructionLength returns the length of the instruction at bci, or 0 if it is malformed or truncated.
func InstructionLength(code []byte, bci int) int {
	if bci < 0 || bci >= len(code) || Opcode(code[bci]) > OpJsrW {
		return 0
	}
	length := int(opcodes[code[bci]].length)
	if length == 0 {
		length = varyingLength(code, bci)
	}
	if length > len(code)-bci {
		return 0
	}
	return length
}

func varyingLength(code []byte, bci int) int {
	r := reader{rest: code[bci:]}
	op := Opcode(r.u1())
	if op == OpWide {
		switch op := Opcode(r.u1()); {
		case op == OpIinc:
			return 6
		case OpIload <= op && op <= OpAload, OpIstore <= op && op <= OpAstore, op == OpRet:
			return 4
		default:
			return 0
		}
	}
	head := 1 + (3 - bci&3) + 4 // The opcode, padding and default target.
	r.bytes(head - 1)
	first := int(int32(r.u4()))
	if op == OpLookupswitch {
		if first < 0 {
			return 0
		}
		return head + 4 + 8*first
	}
	last := int(int32(r.u4()))
	if last < first {
		return 0
	}
	return head + 8 + 4*(last-first+1)
}

// A Use is an instruction that names a constant.
type Use struct {
	Op    Opcode
	BCI   int
	Index Index
}

// Uses yields the instructions that name a constant, as far as the code is well formed.
func (c Code) Uses() iter.Seq[Use] {
	return func(yield func(Use) bool) {
		var length int
		for bci := 0; bci < len(c.Bytes); bci += length {
			use := Use{Op: Opcode(c.Bytes[bci]), BCI: bci}
			length = use.Op.FixedLength()
			if length == 0 || length > len(c.Bytes)-bci {
				length = InstructionLength(c.Bytes, bci)
			}
			if length == 0 {
				return
			}
			switch op := use.Op; {
			case op == OpLdc:
				use.Index = Index(c.Bytes[bci+1])
			case op == OpLdcW, op == OpLdc2W, OpGetstatic <= op && op <= OpNew,
				op == OpAnewarray, op == OpCheckcast, op == OpInstanceof, op == OpMultianewarray:
				use.Index = Index(c.Bytes[bci+1])<<8 | Index(c.Bytes[bci+2])
			default:
				continue
			}
			if !yield(use) {
				return
			}
		}
	}
}
