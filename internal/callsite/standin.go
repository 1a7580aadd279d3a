package callsite

import (
	"strconv"
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/classfile/writer"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/object"
)

// skippedForCallers is the annotation that makes Reflection.getCallerClass pass over a method, as it does over lambda forms.
const skippedForCallers = "Ljava/lang/invoke/LambdaForm$Compiled;"

// A standIn is the class that is written for a Method, a Constructor or a Field. For "long Account.add(int, String)" it has
//
//	Object call(Object account, Object a, Object b) {
//		if (a instanceof Integer i && (b == null || b instanceof String)) return Long.valueOf(account.add(i.intValue(), b));
//		return real().invokeExact(account, a, b);
//	}
//
// The class is the bootstrap loader's. Its constants are resolved beforehand, so no loader is asked and no access is checked.
type standIn struct {
	*Linker
	t        *java.Env
	member   heap.Ref
	fields   object.Fields // The member's.
	declarer *class.Class
	slot     int32

	file       *writer.Class
	code       *writer.Code
	descriptor string // Of call.
	patches    patches
	target     classfile.Index // The constant for the member, which resolves to
	resolved   class.Resolution
}

func (l *Linker) newStandIn(t *java.Env, member heap.Ref) *standIn {
	fields := t.Fields(member, t.Classes.ClassOf(member).Name)
	return &standIn{
		Linker: l, t: t, member: member, fields: fields, declarer: t.Classes.Mirrored(fields.Ref("clazz")), slot: fields.Int("slot"),
		file: writer.New(StandInClass+"$Member", StandInClass),
	}
}

func (s *standIn) parameterTypes() (types []*class.Class) {
	for _, mirror := range heap.Elements[heap.Ref](s.t.Heap, s.fields.Ref("parameterTypes")) {
		types = append(types, s.t.Classes.Mirrored(mirror))
	}
	return types
}

func (s *standIn) nameOf(c *class.Class) string { return s.patches.nameOf(&s.file.Pool, c) }

func erased(descriptor string) string {
	if classfile.KindOf(descriptor) == classfile.Reference {
		return objectType
	}
	return descriptor
}

// begin starts the method call, with room for some values beyond its parameters.
func (s *standIn) begin(descriptor string, values int) {
	s.descriptor = descriptor
	room := 4 + classfile.ParameterSlots(descriptor) + 2*values
	s.code = s.file.Method(0, "call", descriptor, s.file.Marker(skippedForCallers)).Code(room, room)
}

// end adds the call of the real handle, at the label "real".
func (s *standIn) end() {
	s.code.Mark("real").Op(classfile.OpAload0).Invoke(classfile.OpInvokevirtual, StandInClass, "real", "()"+handleType)
	s.code.LoadParameters(s.descriptor, 1).Invoke(classfile.OpInvokevirtual, class.MethodHandleClass, "invokeExact", s.descriptor)
	s.code.Return(classfile.KindOf(classfile.ReturnType(s.descriptor)))
}

// check goes to the real handle unless the object in a slot is a value of a type as it is, or in its own kind of box.
func (s *standIn) check(slot int, wanted *class.Class) {
	switch fits := writer.Label("fits" + strconv.Itoa(slot)); {
	case wanted.IsPrimitive():
		s.checkInstance(slot, class.Wrapper(wanted.Kind))
	case wanted != s.t.Classes.Known.Object:
		s.code.Load(classfile.Reference, slot).Jump(classfile.OpIfnull, fits)
		s.checkInstance(slot, s.nameOf(wanted))
		s.code.Mark(fits)
	}
}

func (s *standIn) checkInstance(slot int, className string) {
	s.code.Load(classfile.Reference, slot).Type(classfile.OpInstanceof, className).Jump(classfile.OpIfeq, "real")
}

// invoke calls a method with the objects in the slots from first on, which have been checked.
func (s *standIn) invoke(op classfile.Opcode, m *class.Method, parameters []*class.Class, first int) {
	var descriptor strings.Builder
	descriptor.WriteByte('(')
	for n, p := range parameters {
		typ := erased(p.Descriptor())
		descriptor.WriteString(typ)
		s.code.Load(classfile.Reference, first+n)
		if p.IsPrimitive() {
			s.code.Invoke(classfile.OpInvokevirtual, class.Wrapper(p.Kind), classfile.TypeName(typ)+"Value", "()"+typ)
		}
	}
	descriptor.WriteString(")" + erased(classfile.ReturnType(m.Descriptor)))
	tag, owner := classfile.TagMethodref, s.nameOf(s.declarer)
	if s.declarer.IsInterface() {
		tag = classfile.TagInterfaceMethodref
	}
	s.target = s.file.Pool.Member(tag, owner, m.Name, descriptor.String())
	s.resolved = class.Resolution{Class: s.declarer, Method: m}
	if op == classfile.OpInvokeinterface {
		s.code.Invoke(op, owner, m.Name, descriptor.String())
	} else {
		s.code.Constant(op, s.target)
	}
}

// writeMethodCall relies on the accessor to have checked the receiver and the number of arguments.
func (s *standIn) writeMethodCall(m *class.Method, parameters []*class.Class) {
	const receiver, array = 1, 2
	first := 2
	if len(parameters) <= mostSeparateArguments {
		s.begin(genericDescriptor(1+len(parameters)), len(parameters))
	} else {
		s.begin(spreadDescriptor, len(parameters))
		first = array + 1
		for n := range parameters { // Each is read once, as another thread may change the array.
			s.code.Load(classfile.Reference, array).Op(classfile.OpSipush).Raw(writer.U2(n)...).Op(classfile.OpAaload)
			s.code.Store(classfile.Reference, first+n)
		}
	}
	for n, p := range parameters {
		s.check(first+n, p)
	}
	op := classfile.OpInvokestatic
	if !m.IsStatic() {
		s.code.Load(classfile.Reference, receiver)
		op = classfile.OpInvokevirtual
		if s.declarer.IsInterface() {
			op = classfile.OpInvokeinterface
		}
	}
	s.invoke(op, m, parameters, first)
	if result := classfile.KindOf(classfile.ReturnType(m.Descriptor)); result == classfile.Void {
		s.code.Op(classfile.OpAconstNull)
	} else {
		box(s.code, result)
	}
	s.code.Return(classfile.Reference)
	s.end()
}

func (s *standIn) writeConstruction(m *class.Method, parameters []*class.Class) {
	s.begin(genericDescriptor(len(parameters)), len(parameters))
	for n, p := range parameters {
		s.check(1+n, p)
	}
	s.code.Type(classfile.OpNew, s.nameOf(s.declarer)).Op(classfile.OpDup)
	s.invoke(classfile.OpInvokespecial, m, parameters, 1)
	s.code.Return(classfile.Reference)
	s.end()
}

func (s *standIn) writeFieldAccess(f *class.Field, typ *class.Class, isSetter bool) {
	value, receiver, valueSlot := erased(f.Descriptor), objectType, 2
	get, put := classfile.OpGetfield, classfile.OpPutfield
	if f.IsStatic() {
		receiver, valueSlot = "", 1
		get, put = classfile.OpGetstatic, classfile.OpPutstatic
	}
	op, result := get, f.Kind
	if isSetter {
		s.begin("("+receiver+value+")V", 0)
		op, result = put, classfile.Void
	} else {
		s.begin("("+receiver+")"+value, 0)
	}
	defer s.end()
	if isSetter && f.Flags.Has(classfile.Final) { // No instruction may do that.
		return
	}
	if !f.IsStatic() {
		s.checkInstance(1, s.nameOf(s.declarer))
	}
	if isSetter && !typ.IsPrimitive() {
		s.check(valueSlot, typ)
	}
	s.target = s.file.Pool.Member(classfile.TagFieldref, s.nameOf(s.declarer), f.Name, value)
	s.resolved = class.Resolution{Class: s.declarer, Field: f}
	s.code.LoadParameters(s.descriptor, 1).Constant(op, s.target).Return(result)
}

// instance defines the class, and returns a hook's result. Access is the object whose method has been hooked, if any. The
// caller of such a method asks for the handle as the type of call, and so gets the stand-in back if that is its type.
func (s *standIn) instance(access heap.Ref, isSetter bool) (_ heap.Value, done bool, err error) {
	c, err := s.define()
	if err != nil {
		return heap.Void, false, err
	}
	typ := heap.Null
	if access != heap.Null {
		if typ, err = s.t.MethodType(c, s.descriptor); err != nil {
			return heap.Void, false, err
		}
	}
	handle, err := s.t.Allocate(c)
	if err != nil {
		return heap.Void, false, err
	}
	s.t.Fields(handle, class.MethodHandleClass).SetRef("type", typ)
	own := s.t.Fields(handle, StandInClass)
	own.SetRef("access", access)
	own.SetRef("member", s.member)
	own.SetBool("isSetter", isSetter)
	return handle.Value(), true, nil
}

func (s *standIn) define() (*class.Class, error) {
	if _, err := s.standInSuperclass(s.t); err != nil {
		return nil, err
	}
	c, err := defineInBoot(s.t, s.file, s.patches)
	if err == nil && s.target != 0 {
		resolved := s.resolved
		c.Current.Settle(s.target, &resolved)
	}
	return c, err
}
