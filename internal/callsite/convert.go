package callsite

import (
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/classfile/writer"
)

// numeric lists the kinds that widen, each to those after it. A char joins at int (JLS §5.1.2).
const numeric = "BSIJFD"

func rank(kind classfile.Kind) int { return strings.IndexByte(numeric, byte(kind)) }

func widens(from, to classfile.Kind) bool {
	if from == classfile.Char && to != classfile.Char {
		from = classfile.Int
	}
	return from == to || rank(from) >= 0 && rank(from) < rank(to)
}

// boxesTo reports whether a boxed primitive is an instance of a class.
func (s *site) boxesTo(from classfile.Kind, to *class.Class) bool {
	wrapper, err := s.t.BootClass(class.Wrapper(from))
	return err == nil && wrapper.IsSubtypeOf(to)
}

// isAdaptable reports whether a value converts from one type to another with no cast.
func (s *site) isAdaptable(from, to *class.Class) bool {
	switch {
	case from == to:
		return true
	case from.Kind == classfile.Void || to.Kind == classfile.Void:
		return false
	case from.IsPrimitive() && to.IsPrimitive():
		return widens(from.Kind, to.Kind)
	case from.IsPrimitive():
		return s.boxesTo(from.Kind, to)
	case to.IsPrimitive():
		return widens(from.Unwrapped(), to.Kind)
	}
	return from.IsSubtypeOf(to)
}

// isReturnable is isAdaptable for a result, which may also be dropped or cast.
func (s *site) isReturnable(from, to *class.Class) bool {
	needsCast := !from.IsPrimitive() && (!to.IsPrimitive() || from.Unwrapped() == classfile.Reference)
	return to.Kind == classfile.Void || needsCast || s.isAdaptable(from, to)
}

// convert appends the conversion of a value that isReturnable allows.
func convert(code *writer.Code, from, to *class.Class) {
	switch {
	case from == to || to.Kind == classfile.Void:
	case from.IsPrimitive() && to.IsPrimitive():
		widen(code, from.Kind, to.Kind)
	case from.IsPrimitive():
		box(code, from.Kind)
	case to.IsPrimitive():
		unbox(code, from, to)
	case !from.IsSubtypeOf(to):
		code.Type(classfile.OpCheckcast, to.Name)
	}
}

func widen(code *writer.Code, from, to classfile.Kind) {
	switch {
	case from == to || rank(to) <= rank(classfile.Int):
	case from == classfile.Float:
		code.Op(classfile.OpF2d)
	case from == classfile.Long:
		code.Op(classfile.OpL2f + classfile.Opcode(rank(to)-rank(classfile.Float)))
	default:
		code.Op(classfile.OpI2l + classfile.Opcode(rank(to)-rank(classfile.Long)))
	}
}

func box(code *writer.Code, kind classfile.Kind) {
	if kind != classfile.Reference {
		wrapper := class.Wrapper(kind)
		code.Invoke(classfile.OpInvokestatic, wrapper, "valueOf", "("+string(rune(kind))+")L"+wrapper+";")
	}
}

func unbox(code *writer.Code, from, to *class.Class) {
	c := from.Name
	kind := to.Kind
	switch from.Unwrapped() {
	case classfile.Char:
		kind = classfile.Char
	case classfile.Reference:
		c = class.Wrapper(kind)
		if rank(kind) >= 0 {
			c = "java/lang/Number"
		}
		code.Type(classfile.OpCheckcast, c)
	}
	descriptor := string(rune(kind))
	code.Invoke(classfile.OpInvokevirtual, c, classfile.TypeName(descriptor)+"Value", "()"+descriptor)
	widen(code, kind, to.Kind)
}
