// Package nullmessage words the messages of NullPointerExceptions that the VM raises (JEP 358).
//
// A message is made only when asked for, from the bytecode: the failing instruction gives the
// action, and the instructions that pushed its operand give the expression that was null.
package nullmessage

import (
	"cmp"
	"strconv"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
)

// Tables returns the native of NullPointerException.
func Tables(host *native.Host) []native.Table {
	message := extendedMessage
	if !host.HelpfulNullMessages {
		message = native.Constant(heap.Null.Value())
	}
	return []native.Table{{Class: "java/lang/NullPointerException", Since: 17, Methods: []native.Method{
		{Method: "getExtendedNPEMessage()Ljava/lang/String;", Func: message},
	}}}
}

func extendedMessage(t *java.Env, a java.Args) (heap.Value, error) {
	this := a[0].Ref()
	origin, ok := t.Backtrace(t.Fields(this, "java/lang/Throwable").Ref("backtrace")).Origin()
	if !ok {
		return heap.Null.Value(), nil
	}
	text := Describe(&origin.Method.Version.File.Pool, origin.Method.Method, int(origin.BCI))
	if text == "" {
		return heap.Null.Value(), nil
	}
	return native.Object(t.NewModifiedString(text))
}

// Describe says, in modified UTF-8, what the instruction at bci could not do for a null operand.
// It returns "" if the instruction has no such operand, as when it constructs the exception.
func Describe(pool *classfile.Pool, declared *classfile.Method, bci int) string {
	code, ok := declared.Code()
	if !ok || bci >= len(code.Bytes) {
		return ""
	}
	m := &method{Method: declared, pool: pool, code: code}
	action, depth := m.action(bci)
	if action == "" {
		return ""
	}
	m.trace(bci)
	culprit := m.expression(bci, depth, maxDetail)
	switch {
	case culprit == "":
		return action
	case isCall(m.opcode(m.source(bci, depth))):
		return action + ` because the return value of "` + culprit + `" is null`
	}
	return action + ` because "` + culprit + `" is null`
}

func isCall(op classfile.Opcode) bool {
	return classfile.OpInvokevirtual <= op && op <= classfile.OpInvokeinterface
}

// action returns what an instruction failed to do, and how many slots lie above the null.
func (m *method) action(bci int) (text string, depth int) {
	arrays := [...]string{"int", "long", "float", "double", "object", "byte/boolean", "char", "short"}
	switch op := m.opcode(bci); {
	case classfile.OpIaload <= op && op <= classfile.OpSaload:
		return "Cannot load from " + arrays[op-classfile.OpIaload] + " array", 1
	case classfile.OpIastore <= op && op <= classfile.OpSastore:
		n := op - classfile.OpIastore
		return "Cannot store to " + arrays[n] + " array", 1 + classfile.Kind(valueKinds[n]).Slots()
	case op == classfile.OpArraylength:
		return "Cannot read the array length", 0
	case op == classfile.OpAthrow:
		return "Cannot throw exception", 0
	case op == classfile.OpMonitorenter:
		return "Cannot enter synchronized block", 0
	case op == classfile.OpMonitorexit:
		return "Cannot exit synchronized block", 0
	case op == classfile.OpGetfield:
		return `Cannot read field "` + m.member(bci).Name + `"`, 0
	case op == classfile.OpPutfield:
		field := m.member(bci)
		return `Cannot assign field "` + field.Name + `"`, classfile.KindOf(field.Descriptor).Slots()
	case isCall(op) && op != classfile.OpInvokestatic && m.member(bci).Name != classfile.InstanceInit:
		callee := m.member(bci)
		return `Cannot invoke "` + methodName(callee) + `"`, classfile.ParameterSlots(callee.Descriptor)
	}
	return "", 0
}

func (m *method) source(bci, depth int) int { return m.states[bci].stack.down(depth).origin() }

// maxDetail is the longest chain of fields and elements that a message spells out.
const maxDetail = 5

// expression writes an operand of the instruction at bci as Java source, or returns "" if it cannot.
func (m *method) expression(bci, depth, detail int) string {
	source := m.source(bci, depth)
	if source == unknown || detail == 0 {
		return ""
	}
	switch op := m.opcode(source); {
	case op == classfile.OpAconstNull:
		return "null"
	case classfile.OpIconstM1 <= op && op <= classfile.OpIconst5:
		return strconv.Itoa(int(op) - int(classfile.OpIconst0))
	case op == classfile.OpBipush:
		return strconv.Itoa(int(int8(m.code.Bytes[source+1])))
	case op == classfile.OpSipush:
		return strconv.Itoa(int(int16(m.u2(source + 1))))
	case classfile.OpIload <= op && op <= classfile.OpAload3:
		index, _ := m.variable(source, classfile.OpIload, classfile.OpIload0)
		return m.variableName(index, source, m.states[bci].written)
	case op == classfile.OpIaload, op == classfile.OpAaload:
		return cmp.Or(m.expression(source, 1, detail-1), "<array>") + "[" + cmp.Or(m.expression(source, 0, detail), "...") + "]"
	case op == classfile.OpGetstatic:
		return className(m.member(source).Class) + "." + m.member(source).Name
	case op == classfile.OpGetfield:
		if owner := m.expression(source, 0, detail-1); owner != "" {
			return owner + "." + m.member(source).Name
		}
		return m.member(source).Name
	case isCall(op):
		return methodName(m.member(source))
	}
	return ""
}

// variableName names the local variable that the instruction at bci loads.
func (m *method) variableName(index, bci int, written uint64) string {
	if name := m.code.LocalName(index, bci); name != "" {
		return name
	}
	if index < 64 && written>>index&1 == 0 {
		next, number := 0, 0
		if !m.Flags.Has(classfile.Static) {
			next++
			if index == 0 {
				return "this"
			}
		}
		for parameter := range classfile.Parameters(m.Descriptor) {
			next += classfile.KindOf(parameter).Slots()
			number++
			if index < next {
				return "<parameter" + strconv.Itoa(number) + ">"
			}
		}
	}
	return "<local" + strconv.Itoa(index) + ">"
}

func className(internal string) string {
	if internal == classfile.ObjectClass || internal == "java/lang/String" {
		return strings.TrimPrefix(internal, "java/lang/")
	}
	return classfile.BinaryName(internal)
}

func methodName(ref classfile.MemberRef) string {
	var parameters []string
	for parameter := range classfile.Parameters(ref.Descriptor) {
		name := classfile.TypeName(parameter)
		// HotSpot goes by the prefix, and so shortens StringBuilder too.
		if strings.HasPrefix(name, "java.lang.Object") || strings.HasPrefix(name, "java.lang.String") {
			name = strings.TrimPrefix(name, "java.lang.")
		}
		parameters = append(parameters, name)
	}
	return className(ref.Class) + "." + ref.Name + "(" + strings.Join(parameters, ", ") + ")"
}
