package verify

import (
	"encoding/binary"
	"slices"
	"strconv"

	"gojava/internal/classfile"
)

// A mark says what stands at an offset of the code.
type mark uint8

const (
	markInstruction mark = 1 << iota
	markTryStart         // A handler's range starts here.
	markDeclared         // The StackMapTable has a frame here.
	markJoin             // Inference keeps a frame here.
	markPending          // That frame has changed since the code after it was last examined.
)

// buffers serve each method in turn. They refer to no class.
type buffers struct {
	marks       []mark
	frames      []*frame // By offset: those that the StackMapTable declares, or that inference has reached.
	spareFrames arena[frame]
	spareSlots  arena[vtype]
}

// A method is the state of verifying one method.
type method struct {
	*verifier
	*classfile.Method
	code   classfile.Code
	result vtype
	buffers
	kept int // Slots in frames.

	bci           int
	op            classfile.Opcode // Of a wide instruction, the opcode that it modifies.
	frame                          // The current one.
	height        int              // Of the stack when the instruction began.
	localsChanged bool             // Since the handlers were last shown them.

	subroutines map[int]*subroutine // By offset.
	nextPending int                 // No frame before this offset is pending, unless a sweep is passing.
}

func (m *method) start(declared *classfile.Method, code classfile.Code) {
	m.Method, m.code = declared, code
	m.marks = zeroed(m.marks, len(code.Bytes))
	m.frames = slices.Grow(m.frames[:0], len(code.Bytes))[:len(code.Bytes)]
	if m.inferring { // Type checking goes by the marks.
		clear(m.frames)
	}
	m.spareFrames.reset()
	m.spareSlots.reset()
	m.kept = 0
	m.bci = 0
	m.height = 0
	m.subroutines = nil
	m.frame = frame{locals: m.locals[:0], stack: m.stack[:0]}
	if !m.Flags.Has(classfile.Static) {
		m.thisUninitialized = m.Name == classfile.InstanceInit && m.this != object
		receiver := m.this
		if m.thisUninitialized {
			receiver = uninitializedThis
		}
		m.locals = append(m.locals, receiver)
	}
	m.spendOn(m.Descriptor)
	rest := m.Descriptor[1:]
	for rest[0] != ')' {
		var t vtype
		t, rest = m.firstType(rest)
		m.locals = appendType(m.locals, t)
	}
	m.result, _ = m.firstType(rest[1:])
	m.localsChanged = true
	m.markInstructions()
}

// zeroed returns n zero values, in buffer if it is big enough.
func zeroed[T any](buffer []T, n int) []T { return append(buffer[:0], make([]T, n)...) }

func (m *method) markInstructions() {
	code := m.code.Bytes
	for bci := 0; bci < len(code); {
		length := int(shortcuts[code[bci]].length)
		if length == 0 || length > len(code)-bci {
			length = classfile.InstructionLength(code, bci)
		}
		if length == 0 {
			m.badInstruction(bci)
			return
		}
		m.marks[bci] = markInstruction
		bci += length
	}
}

func (m *method) badInstruction(bci int) {
	switch op := classfile.Opcode(m.code.Bytes[bci]); {
	case !m.inferring:
		m.bci = bci
		m.badCode("Bad instruction", "")
	case op > classfile.OpJsrW, op == classfile.OpWide, isSwitch(op):
		m.rejectf(detail{}, "Illegal instruction found at offset %d", bci)
	default:
		m.rejectf(detail{}, "Code stops in the middle of instruction  starting at offset %d", bci)
	}
}

func (m *method) isInstruction(bci int) bool {
	return bci >= 0 && bci < len(m.marks) && m.marks[bci]&markInstruction != 0
}

// isBoundary reports whether a range of instructions may end at bci.
func (m *method) isBoundary(bci int) bool { return bci == len(m.marks) || m.isInstruction(bci) }

// moveTo makes the instruction at bci the current one, and returns the offset of the next.
func (m *method) moveTo(bci int) (next int) {
	m.bci = bci
	m.height = len(m.stack)
	m.op = classfile.Opcode(m.u1(0))
	if m.op == classfile.OpWide {
		m.op = classfile.Opcode(m.u1(1))
	}
	return bci + classfile.InstructionLength(m.code.Bytes, bci)
}

// u1, u2 and s4 read operands, at a distance from the opcode.
func (m *method) u1(at int) int { return int(m.code.Bytes[m.bci+at]) }
func (m *method) u2(at int) int { return int(binary.BigEndian.Uint16(m.code.Bytes[m.bci+at:])) }
func (m *method) s4(at int) int { return int(int32(binary.BigEndian.Uint32(m.code.Bytes[m.bci+at:]))) }

// index returns the instruction's constant pool index.
func (m *method) index() classfile.Index {
	if m.op == classfile.OpLdc {
		return classfile.Index(m.u1(1))
	}
	return classfile.Index(m.u2(1))
}

// variable returns the local variable that a load, store, iinc or ret uses, and its kind.
func (m *method) variable() (slot int, k classfile.Kind, ok bool) {
	const kinds = "IJFDL"
	var which classfile.Opcode
	switch op := m.op; {
	case op >= classfile.OpIload0 && op <= classfile.OpAload3:
		return int(op-classfile.OpIload0) % 4, classfile.Kind(kinds[(op-classfile.OpIload0)/4]), true
	case op >= classfile.OpIstore0 && op <= classfile.OpAstore3:
		return int(op-classfile.OpIstore0) % 4, classfile.Kind(kinds[(op-classfile.OpIstore0)/4]), true
	case op >= classfile.OpIload && op <= classfile.OpAload:
		which = op - classfile.OpIload
	case op >= classfile.OpIstore && op <= classfile.OpAstore:
		which = op - classfile.OpIstore
	case op != classfile.OpIinc && op != classfile.OpRet:
		return 0, 0, false
	}
	if classfile.Opcode(m.u1(0)) == classfile.OpWide {
		return m.u2(2), classfile.Kind(kinds[which]), true
	}
	return m.u1(1), classfile.Kind(kinds[which]), true
}

func isStore(op classfile.Opcode) bool { return op >= classfile.OpIstore && op <= classfile.OpAstore3 }
func isJsr(op classfile.Opcode) bool   { return op == classfile.OpJsr || op == classfile.OpJsrW }

func isSwitch(op classfile.Opcode) bool {
	return op == classfile.OpTableswitch || op == classfile.OpLookupswitch
}

// fallsThrough reports whether the next instruction can follow op directly.
func fallsThrough(op classfile.Opcode) bool {
	return (op < classfile.OpGoto || op > classfile.OpReturn) && op != classfile.OpAthrow && op < classfile.OpGotoW
}

// switchTable returns the distance from a switch's opcode to its default target.
func (m *method) switchTable() int { return 4 - m.bci&3 }

// targets yields the offsets that the instruction may jump to.
func (m *method) targets(yield func(int) bool) {
	switch op := m.op; {
	case op >= classfile.OpIfeq && op <= classfile.OpJsr, op == classfile.OpIfnull, op == classfile.OpIfnonnull:
		yield(m.bci + int(int16(m.u2(1))))
	case op == classfile.OpGotoW, op == classfile.OpJsrW:
		yield(m.bci + m.s4(1))
	case isSwitch(op):
		table := m.switchTable()
		stride := 4
		if op == classfile.OpLookupswitch {
			stride = 8
		}
		more := yield(m.bci + m.s4(table))
		for at, end := table+12, classfile.InstructionLength(m.code.Bytes, m.bci); more && at < end; at += stride {
			more = yield(m.bci + m.s4(at))
		}
	}
}

// keep accounts for slots that stay in memory until the method is verified.
func (m *method) keep(slots int) {
	m.spend(slots)
	m.kept += slots
	if m.kept > MaxFrameSlots {
		m.tooComplex(MaxFrameSlots, "frame slots in a method")
	}
}

// checkHandlerTable checks the static constraints on the exception table (JVMS §4.10.1.6).
func (m *method) checkHandlerTable() {
	for _, h := range m.code.Handlers {
		switch {
		case m.err != nil:
			return
		case !m.isInstruction(int(h.Start)):
			m.malformed("Illegal exception table range", "Illegal exception table start_pc %d", h.Start)
		case !m.isBoundary(int(h.End)):
			m.malformed("Illegal exception table range", "Illegal exception table end_pc %d", h.End)
		case !m.isInstruction(int(h.Target)), m.inferring && h.Target == 0:
			m.malformed("Illegal exception table handler", "Illegal exception table handler_pc %d", h.Target)
		case m.assignable(m.caught(h), throwable):
			m.marks[h.Start] |= markTryStart
		default:
			m.bci = int(h.Target)
			m.reject(detail{reason: m.mismatch(m.constantAt(h.CatchType), m.typeName(throwable))},
				m.worded("Catch type is not a subclass of Throwable in exception handler "+strconv.Itoa(m.bci), "catch_type not a subclass of Throwable"))
		}
	}
}

func (m *method) caught(h classfile.Handler) vtype {
	if h.CatchType == 0 {
		return throwable
	}
	return m.classAt(h.CatchType)
}

// reachHandlers follows the edges from the current instruction to its handlers. An edge adds
// nothing unless the locals have changed or its range starts here, so most instructions have none.
func (m *method) reachHandlers(thisUninitialized bool) {
	if len(m.code.Handlers) == 0 || !m.localsChanged && m.marks[m.bci]&markTryStart == 0 {
		return
	}
	m.spend(len(m.code.Handlers))
	for _, h := range m.code.Handlers {
		if m.bci < int(h.Start) || m.bci >= int(h.End) || !m.localsChanged && m.bci != int(h.Start) || m.err != nil {
			continue
		}
		thrown := frame{m.locals, []vtype{m.caught(h)}, thisUninitialized, m.calls}
		if !m.inferring {
			m.matchFrame(&thrown, int(h.Target), "Stack map does not match the one at exception handler %d")
		} else if m.code.MaxStack == 0 {
			m.reject(detail{}, "Stack size too large")
		} else {
			m.flow(&thrown, int(h.Target))
		}
	}
	m.localsChanged = false
}
