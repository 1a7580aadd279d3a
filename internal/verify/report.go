package verify

import (
	"cmp"
	"fmt"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/throw"
)

// A Flaw says where verification failed and why.
type Flaw struct {
	Class, Method, Descriptor string
	Offset                    int
	Reason                    string // With the two types, if it is a matter of types.
}

// Subject implements [throw.Detail].
func (f *Flaw) Subject() string { return classfile.ToUTF8(classfile.BinaryName(f.Class)) }

// A detail is what follows the first line of the type checker's message. Type inference shows only the reason.
type detail struct {
	reason   string
	current  *frame // Nil if it does not bear on the fault.
	ahead    int    // How far past the current instruction that frame stands.
	target   int    // The offset of the declared frame that was compared, if compared is set.
	compared bool
}

func (m *method) fail(class throw.Class, message, reason string) {
	err := throw.New(class, classfile.ToUTF8(message))
	err.Detail = &Flaw{m.self.Name(), m.Name, m.Descriptor, m.bci, reason}
	m.err = err
	m.retry = !m.inferring
}

// reject fails with a VerifyError at the current instruction.
func (m *method) reject(d detail, complaint string) {
	switch {
	case m.err != nil:
	case m.inferring:
		// HotSpot stops at the first line, which names neither the offset nor the types.
		reason := cmp.Or(d.reason, complaint)
		m.fail(throw.VerifyError, m.subject()+complaint+m.location(m.bci, reason), reason)
	default:
		m.fail(throw.VerifyError, complaint+m.details(d), cmp.Or(d.reason, complaint))
	}
}

func (m *method) rejectf(d detail, format string, args ...any) {
	if m.err == nil {
		m.reject(d, fmt.Sprintf(format, args...))
	}
}

func (m *method) subject() string {
	return fmt.Sprintf("(class: %s, method: %s signature: %s) ", m.self.Name(), m.Name, m.Descriptor)
}

// badCode rejects an instruction whatever the types, in either driver's words.
func (m *method) badCode(checking, inferring string) {
	m.reject(detail{reason: m.worded("Error exists in the bytecode", inferring)}, m.worded(checking, inferring))
}

// malformed fails with a ClassFormatError. The type checker's wording has one verb.
func (m *method) malformed(inferring, checking string, arg any) {
	switch {
	case m.err != nil:
	case m.inferring:
		m.fail(throw.ClassFormatError, m.subject()+inferring, inferring)
	default:
		complaint := fmt.Sprintf(checking, arg)
		m.fail(throw.ClassFormatError, complaint+" in method "+m.externalName(), complaint)
	}
}

func (m *method) externalName() string {
	name := classfile.BinaryName(m.self.Name()) + "." + m.Name
	if !m.release.HasDetailedLinkageErrors() {
		return name + m.Descriptor
	}
	var parameters []string
	for parameter := range classfile.Parameters(m.Descriptor) {
		parameters = append(parameters, classfile.TypeName(parameter))
	}
	return fmt.Sprintf("'%s %s(%s)'", classfile.TypeName(classfile.ReturnType(m.Descriptor)), name, strings.Join(parameters, ", "))
}

// because returns a detail that shows the current frame as it was when the instruction began.
func (m *method) because(reason string) detail {
	f := m.frame
	f.stack = m.stack[:m.height]
	return detail{reason: reason, current: &f}
}

func (m *method) frameMismatch(current frame, target int, reason, complaint string) {
	if strings.Contains(complaint, "%") {
		complaint = fmt.Sprintf(complaint, target)
	}
	m.reject(detail{reason: reason, current: &current, target: target, compared: true}, complaint)
}

func (m *method) mismatch(got, want string) string {
	return "Type " + got + " is not assignable to " + want
}

func (m *method) slotName(t vtype, where string, slot int) string {
	return fmt.Sprintf("%s (%s[%d])", m.typeName(t), where, slot)
}

// onStack describes the slot that was popped last.
func (m *method) onStack(t vtype) string { return m.slotName(t, "current frame, stack", len(m.stack)) }

func (m *method) constantAt(class classfile.Index) string {
	return fmt.Sprintf("%s (constant pool %d)", m.typeName(m.classAt(class)), class)
}

// memberOwner describes the class in the current instruction's member reference.
func (m *method) memberOwner(t vtype) string {
	return fmt.Sprintf("%s (constant pool %d)", m.typeName(t), m.index())
}

// details lays a fault out as HotSpot does.
func (m *method) details(d detail) string {
	if d.reason == "" {
		return ""
	}
	at := m.bci
	if d.compared {
		at = d.target
	}
	var b strings.Builder
	b.WriteString(m.location(at, d.reason))
	if d.current != nil {
		m.printFrame(&b, "Current Frame", m.bci+d.ahead, d.current)
	}
	if d.compared {
		m.printFrame(&b, "Stackmap Frame", at, m.frames[at])
	}
	m.listCode(&b)
	m.listStackMap(&b)
	return b.String()
}

func (m *method) location(at int, reason string) string {
	mnemonic := "<invalid>"
	if at < len(m.code.Bytes) {
		mnemonic = "<illegal>"
		if op := classfile.Opcode(m.code.Bytes[at]); op <= classfile.OpJsrW {
			mnemonic = op.String()
		}
	}
	return fmt.Sprintf("\nException Details:\n  Location:\n    %s.%s%s @%d: %s\n  Reason:\n    %s\n",
		m.self.Name(), m.Name, m.Descriptor, at, mnemonic, reason)
}

// maxListed bounds the bytes that a list of types takes in a message.
const maxListed = 1 << 16

func (m *method) printFrame(b *strings.Builder, title string, bci int, f *frame) {
	flags := ""
	if f.thisUninitialized {
		flags = " flagThisUninit"
	}
	fmt.Fprintf(b, "  %s:\n    bci: @%d\n    flags: {%s }\n    locals: {%s }\n    stack: {%s }\n",
		title, bci, flags, m.typeList(f.locals), m.typeList(f.stack))
}

func (m *method) typeList(types []vtype) string {
	var b strings.Builder
	for _, t := range types {
		if b.Len() > maxListed {
			return b.String() + " ..."
		}
		b.WriteString(" " + m.typeName(t) + ",")
	}
	return strings.TrimSuffix(b.String(), ",")
}
