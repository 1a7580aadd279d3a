package verify

import (
	"encoding/binary"

	"gojava/internal/classfile"
)

const (
	wrongHolder   = "Incompatible type for getting or setting field"
	protectedData = "Bad access to protected data"
	wrongValue    = "Bad type in putfield/putstatic"
)

func (m *method) accessField() {
	ref, s := m.typedMemberAt(m.index())
	owner, field := m.classAt(ref.ClassIndex), s.result
	switch m.op {
	case classfile.OpGetstatic:
		m.push(field)
	case classfile.OpPutstatic:
		m.require(m.pop(field), field, wrongValue)
	case classfile.OpGetfield:
		holder := m.pop(owner)
		m.require(holder, owner, wrongHolder)
		m.checkProtected(ref, holder)
		m.push(field)
	default:
		value := m.pop(field)
		m.checkProtected(ref, m.popHolder(ref, owner))
		m.require(value, field, wrongValue)
	}
}

// popHolder pops the object of a putfield. A constructor may set its own class's fields before it
// calls the superclass's constructor.
func (m *method) popHolder(ref *member, owner vtype) vtype {
	holder := m.popSlot()
	if holder == uninitializedThis && owner == m.this {
		if declarer, _, found := m.member(m.self, ref); found && declarer == m.self {
			return m.this
		}
	}
	if !m.assignable(holder, owner) {
		complaint := wrongHolder
		if !holder.isInitialized() {
			complaint = expectedObject
		}
		m.wrongOperand(holder, m.memberOwner(owner), badOperand+" in putfield", complaint)
	}
	return holder
}

func (m *method) checkProtected(ref *member, receiver vtype) {
	if m.mayUse(ref, receiver) {
		return
	}
	op := m.op
	if op == classfile.OpPutfield && m.release.BlamesGetfieldForPutfield() {
		op = classfile.OpGetfield
	}
	m.wrongOperand(receiver, m.typeName(m.this), protectedData+" in "+op.String(), protectedData)
}

func (m *method) invoke() {
	ref, s := m.typedMemberAt(m.index())
	m.spend(len(s.parameters))
	operands := m.stack
	for i := len(s.parameters) - 1; i >= 0 && m.err == nil; i-- {
		m.pop(s.parameters[i])
	}
	if m.err != nil {
		return
	}
	arguments := operands[len(m.stack):]
	switch {
	case m.op == classfile.OpInvokestatic, m.op == classfile.OpInvokedynamic:
	case ref.Name == classfile.InstanceInit:
		m.construct(ref)
	default:
		m.popReceiver(ref)
	}
	for i := 0; m.inferring && i < len(s.parameters); i++ {
		m.require(arguments[0], s.parameters[i], "Incompatible argument to function")
		arguments = arguments[s.parameters[i].slots():]
	}
	if s.result != top {
		m.push(s.result)
	}
}

func (m *method) popReceiver(ref *member) {
	const complaint = "Incompatible object argument for "
	owner := m.classAt(ref.ClassIndex)
	if m.op == classfile.OpInvokespecial {
		receiver := m.pop(m.this)
		m.require(receiver, owner, complaint+"function call")
		m.require(receiver, m.this, complaint+"invokespecial")
		return
	}
	receiver := m.pop(owner)
	m.require(receiver, owner, complaint+"function call")
	if m.op == classfile.OpInvokevirtual {
		m.checkProtected(ref, receiver)
	}
}

// construct calls a constructor, which initializes every copy of its receiver.
func (m *method) construct(ref *member) {
	const wrongInit = "Call to wrong initialization method"
	initialized := alreadyInitialized.On(m.release)
	owner := m.classAt(ref.ClassIndex)
	receiver := m.popSlot()
	class := m.this
	switch {
	case receiver == uninitializedThis:
		if owner != m.this && owner != m.super {
			m.reject(detail{reason: m.mismatch(m.typeName(owner), m.typeName(m.this))}, m.worded("Bad <init> method call", wrongInit))
		}
	case receiver.kind == kindUninitialized:
		created := classfile.Index(binary.BigEndian.Uint16(m.code.Bytes[receiver.id+1:]))
		if m.pool.Tag(created) != classfile.TagClass { // The checker has not come to that instruction yet.
			m.badConstant("Illegal type at constant pool entry %d in class %s", created, classfile.BinaryName(m.self.Name()))
			return
		}
		class = m.classAt(created)
		if class != owner {
			m.reject(detail{reason: m.mismatch(m.constantAt(created), m.memberOwner(owner))},
				m.worded("Call to wrong <init> method", wrongInit))
		}
		if (m.release.InfersProtectedConstructorAccess() || !m.inferring) && !m.mayUse(ref, class) {
			m.reject(detail{reason: m.mismatch(m.constantAt(created), m.typeName(m.this))}, m.worded("Bad access to protected <init> method", protectedData))
		}
	case receiver.isReference():
		m.reject(m.because("Invalid type: "+m.onStack(receiver)), m.worded("Bad operand type when invoking <init>", initialized))
	default:
		m.wrongOperand(receiver, "reference type", badOperand, initialized)
	}
	// A constructor that throws leaves its object half made, so a handler must suit the frames before
	// and after the call, and can use the object in neither.
	wasUninitialized := m.thisUninitialized
	m.reachHandlers(wasUninitialized)
	m.replace(receiver, class)
	m.reachHandlers(wasUninitialized)
	if receiver == uninitializedThis {
		m.thisUninitialized = false
	}
}
