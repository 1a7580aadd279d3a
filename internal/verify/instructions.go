package verify

import (
	"fmt"
	"strings"

	"gojava/internal/classfile"
)

// execute applies the current instruction's type rule to the current frame (JVMS §4.10.1.9). Its
// operands have been checked. Jumps and subroutines are left to the driver.
func (m *method) execute() {
	switch op := m.op; {
	case op.Effect() != "":
		m.apply(op.Effect())
	case op == classfile.OpAconstNull:
		m.push(null)
	case op <= classfile.OpLdc2W:
		m.push(m.constantType())
	case op <= classfile.OpAload3:
		slot, k, _ := m.variable()
		m.push(m.loadLocal(slot, k))
	case op <= classfile.OpSaload:
		m.loadElement(classfile.Kind(elementKinds[op-classfile.OpIaload]))
	case op <= classfile.OpAstore3:
		slot, k, _ := m.variable()
		m.storeLocal(slot, m.popKind(k))
	case op <= classfile.OpSastore:
		m.storeElement(classfile.Kind(elementKinds[op-classfile.OpIastore]))
	case op <= classfile.OpSwap:
		m.shuffle()
	case op == classfile.OpIinc:
		slot, k, _ := m.variable()
		m.loadLocal(slot, k)
	case op <= classfile.OpRet, op == classfile.OpJsrW:
		m.badCode(fmt.Sprintf("Bad instruction: %02x", uint8(op)), "") // Inference does not come here.
	case op <= classfile.OpReturn:
		m.returnValue(classfile.Kind("IJFDLV"[op-classfile.OpIreturn]))
	case op <= classfile.OpPutfield:
		m.accessField()
	case op <= classfile.OpInvokedynamic:
		m.invoke()
	default:
		m.objectInstruction()
	}
}

func (m *method) apply(effect string) {
	arrow := strings.IndexByte(effect, '>')
	for i := arrow - 1; i >= 0; i-- {
		m.popKind(classfile.Kind(effect[i]))
	}
	if pushed := effect[arrow+1:]; pushed != "" {
		m.push(primitive(classfile.Kind(pushed[0])))
	}
}

func (m *method) popKind(k classfile.Kind) vtype {
	if k == classfile.Reference {
		return m.popReference()
	}
	return m.pop(primitive(k))
}

// elementKinds are those of the array loads and stores, in the order of their opcodes.
const elementKinds = "IJFDLBCS"

// popArray pops an index and an array with elements of kind k. Null is an array of any kind.
func (m *method) popArray(k classfile.Kind) vtype {
	m.pop(integer)
	array := m.popAnyArray()
	switch {
	case array == null, array == primitiveArray(k):
	case k == classfile.Reference && array.holdsReferences():
	case k == classfile.Byte && array == primitiveArray(classfile.Boolean):
	default:
		m.wrongArray(array, k)
	}
	return array
}

// popAnyArray pops what should be an array. During inference, the caller reports any other type.
func (m *method) popAnyArray() vtype {
	if m.inferring {
		return m.popSlot()
	}
	return m.popReference()
}

func (m *method) wrongArray(got vtype, k classfile.Kind) {
	checking := badOperand + " in " + m.op.String()
	switch k {
	case classfile.Reference:
		m.wrongOperand(got, "reference type", checking, "Expecting to find array of objects or arrays on stack")
	case classfile.Byte:
		m.reject(m.because("Invalid type: "+m.onStack(got)),
			m.worded(checking, "Expecting to find array of bytes or Booleans on stack"))
	default:
		m.wrongOperand(got, m.typeName(primitiveArray(k)), checking,
			"Expecting to find array of "+classfile.TypeName(string(rune(k)))+"s on stack")
	}
}

func (m *method) loadElement(k classfile.Kind) {
	switch array := m.popArray(k); {
	case k != classfile.Reference:
		m.push(primitive(k))
	case array.isArray():
		m.push(array.component())
	default:
		m.push(null)
	}
}

func (m *method) storeElement(k classfile.Kind) {
	if k == classfile.Reference {
		m.pop(object)
	} else {
		m.pop(primitive(k))
	}
	m.popArray(k)
}

// shuffle applies the instructions that only rearrange the stack: pop, dup, swap and their variants.
func (m *method) shuffle() {
	switch m.op {
	case classfile.OpPop, classfile.OpPop2:
		m.popWords(int(m.op-classfile.OpPop) + 1)
	case classfile.OpSwap:
		upper, lower := m.popWords(1), m.popWords(1)
		m.pushWords([]vtype{upper[0], lower[0]})
	default:
		size, depth := int(m.op-classfile.OpDup)/3+1, int(m.op-classfile.OpDup)%3
		copied := m.popWords(size)
		var passed [2]vtype
		if depth > 0 {
			passed = m.popWords(depth)
		}
		m.pushWords(copied[:size])
		m.pushWords(passed[:depth])
		m.pushWords(copied[:size])
	}
}

func (m *method) returnValue(k classfile.Kind) {
	const wrongType, expected = "Wrong return type in function", "Method expects a return value"
	if k == classfile.Void {
		if m.result != top {
			m.badCode(expected, wrongType)
		} else if m.thisUninitialized && m.Name == classfile.InstanceInit {
			const complaint = "Constructor must call super() or this()"
			m.badCode(complaint+" before return", complaint)
		}
		return
	}
	switch got := m.popKind(k); {
	case m.result == top:
		m.wrongOperand(got, "top (from method signature)", unexpectedResult.On(m.release), wrongType)
	case !m.assignable(got, m.result):
		m.wrongOperand(got, m.typeName(m.result)+" (from method signature)", "Bad return type", wrongType)
	}
}

func (m *method) objectInstruction() {
	switch m.op {
	case classfile.OpNew:
		m.push(vtype{kind: kindUninitialized, id: uint32(m.bci)})
	case classfile.OpNewarray:
		m.pop(integer)
		m.push(primitiveArray(classfile.Kind(arrayTypes[m.u1(1)-firstArrayType])))
	case classfile.OpAnewarray:
		m.pop(integer)
		element := m.classAt(m.index())
		m.push(element.withDims(element.dims + 1))
	case classfile.OpMultianewarray:
		for range m.u1(3) {
			m.pop(integer)
		}
		m.push(m.classAt(m.index()))
	case classfile.OpArraylength:
		if array := m.popAnyArray(); array != null && !array.isArray() {
			m.reject(m.because("Invalid type: "+m.onStack(array)),
				m.worded(badOperand+" in arraylength", "Expecting to find array on stack"))
		}
		m.push(integer)
	case classfile.OpAthrow:
		thrown := m.pop(throwable)
		if thrown.isArray() {
			m.wrongOperand(thrown, m.typeName(throwable), badOperand, "Expecting to find object on stack")
		}
		m.require(thrown, throwable, "Can only throw Throwable objects")
	case classfile.OpCheckcast:
		m.pop(object)
		m.push(m.classAt(m.index()))
	case classfile.OpInstanceof:
		m.pop(object)
		m.push(integer)
	}
}
