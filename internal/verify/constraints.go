package verify

import (
	"fmt"
	"slices"
	"strings"

	"gojava/internal/classfile"
)

// checkOperands checks the static constraints on the current instruction (JVMS §4.9.1), other than
// those on local variables and jumps.
func (m *method) checkOperands() {
	switch m.op {
	case classfile.OpLdc, classfile.OpLdcW, classfile.OpLdc2W:
		m.expectConstant(m.loadable())
	case classfile.OpGetstatic, classfile.OpPutstatic, classfile.OpGetfield, classfile.OpPutfield:
		m.checkFieldOperand()
	case classfile.OpInvokevirtual, classfile.OpInvokespecial, classfile.OpInvokestatic,
		classfile.OpInvokeinterface, classfile.OpInvokedynamic:
		m.checkInvokeOperands()
	case classfile.OpNew, classfile.OpAnewarray, classfile.OpMultianewarray, classfile.OpCheckcast, classfile.OpInstanceof:
		if m.expectConstant(m.pool.Tag(m.index()) == classfile.TagClass) {
			m.checkClassOperand(m.classAt(m.index()))
		}
	case classfile.OpNewarray:
		if m.u1(1) < firstArrayType || m.u1(1) >= firstArrayType+len(arrayTypes) {
			m.badCode("Illegal newarray instruction", "Bad type passed to newarray")
		}
	case classfile.OpTableswitch, classfile.OpLookupswitch:
		m.checkSwitch()
	}
}

// The element types of newarray, in the order of their codes.
const (
	firstArrayType = 4
	arrayTypes     = "ZCFDBSIJ"
)

// expectConstant rejects the instruction's constant unless it is fit, and reports whether all is well.
func (m *method) expectConstant(fit bool) bool {
	if !fit {
		m.unfitConstant()
	}
	return m.err == nil
}

func (m *method) unfitConstant() {
	i := m.index()
	inRange := i != 0 && int(i) < m.pool.Len()
	switch {
	case m.inferring && inRange:
		m.reject(detail{}, "Illegal type in constant pool")
	case m.inferring:
		m.reject(detail{}, "Illegal constant pool index")
	case inRange:
		m.badConstant("Illegal type at constant pool entry %d in class %s", i, classfile.BinaryName(m.self.Name()))
	default:
		m.badConstant("Illegal constant pool index %d in class %s", i, classfile.BinaryName(m.self.Name()))
	}
}

func (m *method) badConstant(format string, args ...any) {
	m.rejectf(detail{reason: fmt.Sprintf("Constant pool index %d is invalid", m.index())}, format, args...)
}

func (m *method) loadable() bool {
	tag := m.pool.Tag(m.index())
	if !tag.Loadable() || tag == classfile.TagClass && m.file.Major < classfile.Java5 {
		return false
	}
	return m.constantType().isWide() == (m.op == classfile.OpLdc2W)
}

// constantType returns the type of the instruction's loadable constant.
func (m *method) constantType() vtype {
	switch i := m.index(); m.pool.Tag(i) {
	case classfile.TagInteger:
		return integer
	case classfile.TagFloat:
		return primitive(classfile.Float)
	case classfile.TagLong:
		return primitive(classfile.Long)
	case classfile.TagDouble:
		return primitive(classfile.Double)
	case classfile.TagString:
		return m.stringType()
	case classfile.TagClass:
		return m.named("java/lang/Class")
	case classfile.TagMethodHandle:
		return m.named("java/lang/invoke/MethodHandle")
	case classfile.TagMethodType:
		return m.named("java/lang/invoke/MethodType")
	default:
		_, s := m.typedMemberAt(i)
		return s.result
	}
}

func (m *method) checkFieldOperand() {
	if !m.expectConstant(m.pool.Tag(m.index()) == classfile.TagFieldref) || m.inferring {
		return
	}
	owner := m.memberAt(m.index()).ClassIndex
	if m.classAt(owner).isArray() && (m.op >= classfile.OpGetfield || m.release.ChecksStaticFieldOwners()) {
		m.rejectf(detail{reason: "Invalid type: " + m.memberOwner(m.classAt(owner))},
			"Expecting reference to class in class %s at constant pool index %d", classfile.BinaryName(m.self.Name()), m.index())
	}
}

func (m *method) checkClassOperand(class vtype) {
	switch m.op {
	case classfile.OpNew:
		if class.isArray() {
			m.reject(detail{reason: "Invalid type: " + m.constantAt(m.index())},
				m.worded("Illegal new instruction", "Illegal creation of multi-dimensional array"))
		}
	case classfile.OpAnewarray:
		if class.dims >= classfile.MaxDimensions && (m.release.ChecksNewArrayDimensions() || m.inferring) {
			m.badCode("Illegal anewarray instruction, array has more than 255 dimensions", "Array with too many dimensions")
		}
	case classfile.OpMultianewarray:
		dims := m.u1(3)
		if !class.isArray() && !m.inferring {
			m.rejectf(detail{reason: "Invalid type: " + m.constantAt(m.index())},
				"Illegal constant pool index %d in multianewarray instruction", m.index())
		} else if dims == 0 || dims > int(class.dims) {
			m.badCode(fmt.Sprintf("Illegal dimension in multianewarray instruction: %d", dims), "Illegal dimension argument")
		}
	}
}

func (m *method) checkSwitch() {
	table := m.switchTable()
	if m.file.Major < classfile.Java7 && slices.ContainsFunc(m.code.Bytes[m.bci+1:m.bci+table], func(b byte) bool { return b != 0 }) {
		m.badCode("Nonzero padding byte in lookupswitch or tableswitch", "Non zero padding bytes in switch")
	}
	for pair := 1; m.op == classfile.OpLookupswitch && pair < m.s4(table+4); pair++ {
		if m.s4(table+8*pair) >= m.s4(table+8*pair+8) {
			m.badCode("Bad lookupswitch instruction", "Unsorted lookup switch")
		}
	}
}

func (m *method) callable(tag classfile.Tag) bool {
	switch m.op {
	case classfile.OpInvokeinterface:
		return tag == classfile.TagInterfaceMethodref
	case classfile.OpInvokedynamic:
		return tag == classfile.TagInvokeDynamic
	case classfile.OpInvokevirtual:
		return tag == classfile.TagMethodref
	default:
		return tag == classfile.TagMethodref || tag == classfile.TagInterfaceMethodref && m.file.Major >= classfile.Java8
	}
}

func (m *method) checkInvokeOperands() {
	if m.op == classfile.OpInvokedynamic && m.inferring {
		m.reject(detail{}, "invokedynamic bytecode is not supported in this class file version")
	}
	if !m.expectConstant(m.callable(m.pool.Tag(m.index()))) {
		return
	}
	const internal, fourth = "Illegal call to internal method", "Fourth operand byte of invokeinterface must be zero"
	ref, s := m.typedMemberAt(m.index())
	switch isInit := ref.Name == classfile.InstanceInit; {
	case m.op == classfile.OpInvokeinterface && m.u1(3) != s.slots+1:
		m.badCode("Inconsistent args count operand in invokeinterface", "Inconsistent args_size for invokeinterface")
	case m.op == classfile.OpInvokeinterface && m.u1(4) != 0:
		m.badCode(fourth, fourth)
	case m.op == classfile.OpInvokedynamic && m.u2(3) != 0:
		m.badCode("Third and fourth operand bytes of invokedynamic must be zero", "")
	case isInit && m.op != classfile.OpInvokespecial:
		m.badCode(internal, "Must call initializers using invokespecial")
	case isInit:
	case strings.HasPrefix(ref.Name, "<"):
		m.badCode(internal, internal)
	case m.op == classfile.OpInvokespecial:
		m.checkSpecialOwner(m.classAt(ref.ClassIndex))
	}
}

// checkSpecialOwner checks that invokespecial names this class, a superclass or a direct superinterface.
func (m *method) checkSpecialOwner(owner vtype) {
	const prefix = "Bad invokespecial instruction: "
	if owner == m.this || owner == m.super {
		return
	}
	switch {
	case m.inferring:
		if !m.namesSuperclass(owner) {
			m.reject(detail{}, "Illegal use of nonvirtual function call")
		}
	case m.namesInterface(owner):
	case !m.assignable(m.this, owner):
		m.badCode(prefix+"current class isn't assignable to reference class.", "")
	case m.pool.Tag(m.index()) != classfile.TagInterfaceMethodref:
	default:
		m.badCode(prefix+indirectInterface.On(m.release), "")
	}
}
