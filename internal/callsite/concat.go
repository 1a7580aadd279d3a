package callsite

import (
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/classfile/writer"
	"gojava/internal/heap"
	"gojava/internal/java"
)

const (
	stringClass  = "java/lang/String"
	concatHelper = "java/lang/StringConcatHelper"
	toText       = "(" + objectType + ")" + stringType
	simpleConcat = "(" + objectType + objectType + ")" + stringType

	// maxConcatSlots is the most arguments that StringConcatFactory takes.
	maxConcatSlots = 200
)

// An operand is how concatenation treats an argument: by its kind, or as one of these.
type operand = classfile.Kind

const (
	text      operand = 'T' // A String.
	component operand = 'O' // An object in a record, whose text comes from Objects.toString.
)

func (s *site) operandOf(c *class.Class) operand {
	switch {
	case c == s.t.Classes.Known.String:
		return text
	case c.Kind == classfile.Byte || c.Kind == classfile.Short:
		return classfile.Int
	}
	return c.Kind
}

// linkConcatenation links a call site of StringConcatFactory.
func (s *site) linkConcatenation() (*class.CallSite, error) {
	literals := s.takeRecipe()
	if !s.require(len(s.arguments) == 0 && len(literals) == len(s.typ.Parameters)+1 &&
		s.typ.Result == s.t.Classes.Known.String && classfile.ParameterSlots(s.typ.Descriptor) <= maxConcatSlots) {
		return nil, s.err
	}
	if s.release.UsesConcatHelper() {
		if site, err := s.linkShortConcatenation(literals); site != nil || err != nil {
			return site, err
		}
	}
	operands := make([]operand, len(s.typ.Parameters))
	for n, c := range s.typ.Parameters {
		operands[n] = s.operandOf(c)
	}
	m, appendix, err := s.concatenation(operands, literals)
	if err != nil {
		return nil, err
	}
	return s.calling(m, appendix)
}

// takeRecipe returns the texts before, between and after the arguments.
func (s *site) takeRecipe() []string {
	const argumentTag, constantTag = "\x01", "\x02"
	literals := strings.Split(s.takeString(), argumentTag)
	for n, literal := range literals {
		parts := strings.Split(literal, constantTag)
		for i := range parts[1:] {
			parts[i] += s.takeString()
		}
		literals[n] = strings.Join(parts, "")
	}
	return literals
}

// linkShortConcatenation calls the library's own methods for one or two pieces, where a program could
// tell the difference: in the stack trace of a toString, or by the identity of the result.
func (s *site) linkShortConcatenation(literals []string) (*class.CallSite, error) {
	types := s.typ.Parameters
	literal := strings.Join(literals, "")
	isOpaque := func(c *class.Class) bool {
		return s.operandOf(c) == classfile.Reference && c.Unwrapped() == classfile.Reference
	}
	switch {
	case len(types) == 1 && literal == "" && types[0].Kind == classfile.Boolean:
		return s.callingLibrary(stringClass, "valueOf(Z)"+stringType, heap.Null)
	case len(types) == 1 && literal == "" && isOpaque(types[0]):
		return s.callingLibrary(concatHelper, "newStringOf"+toText, heap.Null)
	case len(types) == 2 && literal == "" && !types[0].IsPrimitive() && !types[1].IsPrimitive() && (isOpaque(types[0]) || isOpaque(types[1])):
		return s.callingLibrary(concatHelper, "simpleConcat"+simpleConcat, heap.Null)
	case len(types) != 1 || !isOpaque(types[0]) || literals[0] != "" && literals[1] != "":
		return nil, nil
	}
	constant, err := s.t.Literal(literal)
	if err != nil {
		return nil, err
	}
	if literals[0] == "" {
		return s.callingLibrary(concatHelper, "simpleConcat"+simpleConcat, constant)
	}
	prefix, err := s.helper("prefix", nil, func(c *writer.Class) {
		c.Method(classfile.Static, "concat", simpleConcat).Code(2, 2).Op(classfile.OpAload1, classfile.OpAload0).
			Invoke(classfile.OpInvokestatic, concatHelper, "simpleConcat", simpleConcat).Return(classfile.Reference)
	})
	if err != nil {
		return nil, err
	}
	return s.calling(prefix, constant)
}

func (s *site) callingLibrary(className, method string, appendix heap.Ref) (*class.CallSite, error) {
	c, err := s.t.InitializedClass(className)
	if err != nil {
		return nil, err
	}
	m, err := java.MethodNamed(c, method)
	if err != nil {
		return nil, err
	}
	return s.calling(m, appendix)
}

// concatenation returns a method that takes the operands and then an array of the literals, and that array.
// There is one such method for each list of operands. It turns objects and floating-point numbers
// into strings, from left to right, and leaves the rest to a native method.
func (s *site) concatenation(operands []operand, literals []string) (*class.Method, heap.Ref, error) {
	texts := make([]heap.Ref, len(literals))
	for n, literal := range literals {
		var err error
		if texts[n], err = s.t.Literal(literal); err != nil {
			return nil, heap.Null, err
		}
	}
	array, err := s.t.NewArrayOf(s.t.Classes.Known.Object, texts...)
	if err != nil {
		return nil, heap.Null, err
	}
	joined := make(joiner, len(operands))
	for n, o := range operands {
		joined[n] = o
		if s.stringifier(o) != (classfile.MemberRef{}) {
			joined[n] = text
		}
	}
	m, err := s.helper("concat"+string(operands), joined.join, func(c *writer.Class) { s.writeConcatenation(c, operands, joined) })
	return m, array, err
}

func (s *site) writeConcatenation(c *writer.Class, operands, joined []operand) {
	const public = classfile.Public | classfile.Static
	outer, inner := concatDescriptor(operands), concatDescriptor(joined)
	if string(operands) != string(joined) {
		slots := classfile.ParameterSlots(outer)
		code := c.Method(public, "concat", outer).Code(slots+1, slots)
		slot := 0
		for n, o := range operands {
			kind := classfile.KindOf(operandType(o))
			code.Load(kind, slot)
			slot += kind.Slots()
			if o != joined[n] {
				call := s.stringifier(o)
				code.Invoke(classfile.OpInvokestatic, call.Class, call.Name, call.Descriptor)
			}
		}
		code.Load(classfile.Reference, slot).Invoke(classfile.OpInvokestatic, c.Name, "join", inner).Return(classfile.Reference)
	}
	c.Method(public|classfile.Native, "join", inner)
}

// stringifier returns the method that gives an operand's text, or the zero value if a joiner needs none.
func (s *site) stringifier(o operand) classfile.MemberRef {
	switch {
	case o == component:
		return classfile.MemberRef{Class: objectsClass, Name: "toString", Descriptor: toText}
	case o == classfile.Reference && s.release.UsesConcatHelper():
		return classfile.MemberRef{Class: concatHelper, Name: "stringOf", Descriptor: toText}
	case o == classfile.Reference, o == classfile.Float, o == classfile.Double:
		return classfile.MemberRef{Class: stringClass, Name: "valueOf", Descriptor: "(" + operandType(o) + ")" + stringType}
	}
	return classfile.MemberRef{}
}

func operandType(o operand) string {
	if o == text || o == component || o == classfile.Reference {
		return objectType
	}
	return string(rune(o))
}

func concatDescriptor(operands []operand) string {
	var parameters strings.Builder
	for _, o := range operands {
		parameters.WriteString(operandType(o))
	}
	return "(" + parameters.String() + objectType + ")" + stringType
}
