package callsite

import (
	"slices"
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/classfile/writer"
	"gojava/internal/heap"
	"gojava/internal/loader"
	"gojava/internal/trace"
)

const objectsClass = "java/util/Objects"

// A record is a call site of ObjectMethods, and the class that is written for it.
type record struct {
	*site
	fields []*class.Field
	types  []*class.Class
	file   *writer.Class
	// patches resolve the library's classes beforehand, so that the record's loader is not asked for them.
	patches patches
}

// linkRecordMethod links a record's equals, hashCode or toString.
func (s *site) linkRecordMethod() (*class.CallSite, error) {
	r := &record{site: s, file: writer.New(s.caller.Name+"$$Record", classfile.ObjectClass)}
	s.require(!s.caller.Hidden && s.resolveClass(s.take(classfile.TagClass)) == s.caller)
	names := s.takeString()
	for len(s.arguments) > 0 && !s.stopped() {
		r.takeGetter()
	}
	if s.stopped() {
		return nil, s.err
	}
	self := "(" + s.caller.Descriptor()
	code := r.file.Method(classfile.Static, s.name, s.typ.Descriptor).Code(4+2*len(r.fields), 2)
	switch s.name + s.typ.Descriptor {
	case "equals" + self + objectType + ")Z":
		r.writeEquals(code)
	case "hashCode" + self + ")I":
		r.writeHashCode(code)
	case "toString" + self + ")" + stringType:
		r.writeToString(code, names)
	default:
		s.unusual = true
	}
	if s.stopped() {
		return nil, s.err
	}
	c, err := s.defineNestmate(r.file, r.patches)
	if err != nil {
		return nil, err
	}
	return s.calling(&c.Methods[0], heap.Null)
}

// takeGetter takes a method handle that reads one of the caller's own fields.
func (r *record) takeGetter() {
	kind, member := r.pool.MethodHandle(r.take(classfile.TagMethodHandle))
	ref := r.pool.Member(member)
	field := r.caller.DeclaredField(ref.Name, ref.Descriptor)
	if r.require(kind == classfile.RefGetField && ref.Class == r.caller.Name && field != nil && !field.IsStatic()) {
		r.fields, r.types = append(r.fields, field), append(r.types, r.signature("()"+ref.Descriptor).Result)
	}
}

// call appends a call of a static method of the library.
func (r *record) call(code *writer.Code, className, name, descriptor string) {
	c, err := r.t.Require(r.t.Classes.Boot, className, loader.Why{Reason: trace.MethodHandle})
	if err != nil {
		r.err = err
		return
	}
	r.callIn(code, c, name, descriptor)
}

func (r *record) callIn(code *writer.Code, c *class.Class, name, descriptor string) {
	r.patches.set(r.file.Pool.Class(c.File.Name), c.Mirror)
	code.Invoke(classfile.OpInvokestatic, c.File.Name, name, descriptor)
}

func (r *record) load(code *writer.Code, slot int, f *class.Field) {
	code.Load(classfile.Reference, slot).Field(classfile.OpGetfield, r.caller.Name, f.Name, f.Descriptor)
}

// writeEquals compares the components last first, as the library does.
func (r *record) writeEquals(code *writer.Code) {
	code.Op(classfile.OpAload0, classfile.OpAload1).Jump(classfile.OpIfAcmpeq, "equal")
	code.Op(classfile.OpAload1).Type(classfile.OpInstanceof, r.caller.Name).Jump(classfile.OpIfeq, "different")
	for _, f := range slices.Backward(r.fields) {
		r.load(code, 0, f)
		r.load(code, 1, f)
		differ := classfile.OpIfne
		switch f.Kind {
		case classfile.Reference:
			r.call(code, objectsClass, "equals", "("+objectType+objectType+")Z")
			differ = classfile.OpIfeq
		case classfile.Float, classfile.Double:
			r.call(code, class.Wrapper(f.Kind), "compare", "("+f.Descriptor+f.Descriptor+")I")
		case classfile.Long:
			code.Op(classfile.OpLcmp)
		default:
			differ = classfile.OpIfIcmpne
		}
		code.Jump(differ, "different")
	}
	code.Mark("equal").Op(classfile.OpIconst1, classfile.OpIreturn)
	code.Mark("different").Op(classfile.OpIconst0, classfile.OpIreturn)
}

func (r *record) writeHashCode(code *writer.Code) {
	const multiplier = 31
	code.Op(classfile.OpIconst0)
	for _, f := range r.fields {
		r.load(code.Op(classfile.OpBipush).Raw(multiplier).Op(classfile.OpImul), 0, f)
		switch f.Kind {
		case classfile.Reference:
			r.call(code, objectsClass, "hashCode", "("+objectType+")I")
		case classfile.Boolean, classfile.Long, classfile.Float, classfile.Double:
			r.call(code, class.Wrapper(f.Kind), "hashCode", "("+f.Descriptor+")I")
		}
		code.Op(classfile.OpIadd)
	}
	code.Return(classfile.Int)
}

func (r *record) writeToString(code *writer.Code, names string) {
	operands := make([]operand, len(r.fields))
	for n, f := range r.fields {
		operands[n] = r.operandOf(r.types[n])
		if operands[n] == classfile.Reference && !r.release.ConcatenatesRecordComponents() {
			operands[n] = component
		}
		r.load(code, 0, f)
	}
	literals := r.labels(names)
	if !r.require(len(literals) == len(operands)+1 && classfile.ParameterSlots(concatDescriptor(operands)) <= maxConcatSlots) {
		return
	}
	m, array, err := r.concatenation(operands, literals)
	r.err = err
	if err == nil {
		r.callIn(code.Ldc(r.patches.set(r.file.Pool.String("literals"), array)), m.Class, m.Name, m.Descriptor)
		code.Return(classfile.Reference)
	}
}

// labels returns the texts around the components in "Point[x=1, y=2]".
func (r *record) labels(names string) []string {
	simpleName, err := r.t.CallVirtual(r.caller.Mirror, "getSimpleName()"+stringType)
	r.err = err
	if err != nil {
		return nil
	}
	opening := r.t.ModifiedString(simpleName.Ref()) + "["
	if names == "" {
		return []string{opening + "]"}
	}
	var labels []string
	for name := range strings.SplitSeq(names, ";") {
		labels = append(labels, opening+name+"=")
		opening = ", "
	}
	return append(labels, "]")
}
