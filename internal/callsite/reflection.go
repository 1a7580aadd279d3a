package callsite

import (
	"slices"
	"strconv"
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/classfile/writer"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/loader"
	"gojava/internal/trace"
)

// From JDK 18, reflection reaches a member through a method handle, which its accessor makes at first use and calls
// with invokeExact. Making the first such handle takes two hundred classes, and most later ones a generated class or two.
//
// Hooks give the accessors a stand-in instead: an instance of a small subclass of MethodHandle, written for that member
// (standin.go). The accessors' calls of invokeExact are linked to go to its method call. It never leaves its accessor,
// whose own code runs as ever, so the checks, exceptions and stack traces are the library's. When an argument needs
// converting, or is wrong, the stand-in has the library make the real handle after all, and calls that.

// The classes with the methods that are hooked.
const (
	AccessorFactoryClass = "jdk/internal/reflect/MethodHandleAccessorFactory"
	InvokeAccessClass    = "java/lang/invoke/MethodHandleImpl$1"
)

// The methods that are hooked. The first is the factory's.
const (
	MethodHandleMaker      = "getDirectMethod(Ljava/lang/reflect/Method;Z)" + handleType
	ConstructorHandleMaker = "unreflectConstructor(Ljava/lang/reflect/Constructor;)" + handleType
	FieldHandleMaker       = "unreflectField(Ljava/lang/reflect/Field;Z)" + handleType
)

// StandInClass is what all stand-ins extend, and RealHandleMethod is its native method.
const StandInClass, RealHandleMethod = "java/lang/invoke/ReflectiveHandle", "real()" + handleType

const (
	handleType     = "Ljava/lang/invoke/MethodHandle;"
	methodTypeType = "Ljava/lang/invoke/MethodType;"

	// An accessor passes up to this many arguments one by one, and more in an array.
	mostSeparateArguments = 3
	spreadDescriptor      = "(" + objectType + "[" + objectType + ")" + objectType
)

func genericDescriptor(parameters int) string {
	return "(" + strings.Repeat(objectType, parameters) + ")" + objectType
}

// callDescriptors returns the types with which accessors call the handles that have stand-ins.
func callDescriptors() []string {
	all := []string{spreadDescriptor}
	for parameters := range mostSeparateArguments + 2 {
		all = append(all, genericDescriptor(parameters))
	}
	for _, receiver := range [...]string{"", objectType} {
		all = append(all, "("+receiver+objectType+")V")
		for kind := range strings.SplitSeq("ZBCSIJFD", "") {
			all = append(all, "("+receiver+")"+kind, "("+receiver+kind+")V")
		}
	}
	return all
}

// MethodHandle is the hook of MethodHandleMaker.
func (l *Linker) MethodHandle(t *java.Env, a java.Args) (heap.Value, bool, error) {
	method, isCallerSensitive := a[0].Ref(), a[1].Bool()
	s := l.newStandIn(t, method)
	if isCallerSensitive || !s.suits() {
		return heap.Void, false, nil
	}
	s.writeMethodCall(&s.declarer.Methods[s.slot], s.parameterTypes())
	return s.instance(heap.Null, false)
}

// ConstructorHandle is the hook of ConstructorHandleMaker.
func (l *Linker) ConstructorHandle(t *java.Env, a java.Args) (heap.Value, bool, error) {
	access, constructor := a[0].Ref(), a[1].Ref()
	s := l.newStandIn(t, constructor)
	parameters := s.parameterTypes()
	if len(parameters) > mostSeparateArguments || !s.suits() { // The factory would adapt the handle.
		return heap.Void, false, nil
	}
	s.writeConstruction(&s.declarer.Methods[s.slot], parameters)
	return s.instance(access, false)
}

// FieldHandle is the hook of FieldHandleMaker.
func (l *Linker) FieldHandle(t *java.Env, a java.Args) (heap.Value, bool, error) {
	access, field, isSetter := a[0].Ref(), a[1].Ref(), a[2].Bool()
	s := l.newStandIn(t, field)
	if !s.suits() {
		return heap.Void, false, nil
	}
	s.writeFieldAccess(&s.declarer.Fields[s.slot], t.Classes.Mirrored(s.fields.Ref("type")), isSetter)
	return s.instance(access, isSetter)
}

// suits reports whether the factory of accessors has called the hooked method. Any other caller gets a real handle.
// So does a member of a class whose initialiser may yet fail, since the error would show the handle's frames.
func (s *standIn) suits() bool {
	if !s.declarer.IsInitialized() {
		return false
	}
	isCaller := false
	for frame := range s.t.Frames() {
		if isCaller {
			return frame.Method.Class.Name == AccessorFactoryClass
		}
		isCaller = true
	}
	return false
}

// RealHandle is the body of RealHandleMethod. Threads that race make a handle each.
func RealHandle(t *java.Env, a java.Args) (handle heap.Value, err error) {
	self := a[0].Ref()
	own := t.Fields(self, StandInClass)
	if known := own.Ref("real"); known != heap.Null {
		return known.Value(), nil
	}
	access, member := own.Ref("access"), own.Ref("member")
	switch t.Classes.ClassOf(member).Name {
	case "java/lang/reflect/Method":
		handle, err = t.CallStatic(AccessorFactoryClass, MethodHandleMaker, member.Value(), heap.Bool(false))
	case "java/lang/reflect/Constructor":
		handle, err = t.CallVirtual(access, ConstructorHandleMaker, member.Value())
	default:
		handle, err = t.CallVirtual(access, FieldHandleMaker, member.Value(), heap.Bool(own.Bool("isSetter")))
	}
	if typ := t.Fields(self, class.MethodHandleClass).Ref("type"); typ != heap.Null && err == nil {
		if handle, err = t.CallVirtual(handle.Ref(), "asFixedArity()"+handleType); err == nil {
			handle, err = t.CallVirtual(handle.Ref(), "asType("+methodTypeType+")"+handleType, typ.Value())
		}
	}
	if err == nil {
		own.SetRef("real", handle.Ref())
	}
	return handle, err
}

// standInSuperclass defines, the first time, the class that all stand-ins extend.
func (l *Linker) standInSuperclass(t *java.Env) (*class.Class, error) {
	if c := l.standIns.Load(); c != nil {
		return c, nil
	}
	file := writer.New(StandInClass, class.MethodHandleClass)
	file.Flags = classfile.Super | classfile.Abstract | classfile.Synthetic
	for _, name := range [...]string{"access", "member", "real"} {
		file.Field(classfile.Private, name, objectType)
	}
	file.Field(classfile.Private, "isSetter", "Z")
	file.Method(classfile.Final|classfile.Native, "real", "()"+handleType)
	for _, descriptor := range callDescriptors() {
		file.Method(classfile.Abstract, "call", descriptor)
	}
	data, err := file.Bytes()
	if err != nil {
		return nil, err
	}
	c, err := t.Define(t.Classes.Boot, loader.Definition{Name: StandInClass, Data: data, Source: loader.OwnSource, Trusted: true, Shared: true})
	if err == nil {
		err = t.Initialize(c, loader.Why{Reason: trace.Reflection})
	}
	if err != nil {
		return nil, err
	}
	l.standIns.Store(c)
	return c, nil
}

func isAccessor(c *class.Class) bool {
	name, ok := strings.CutPrefix(c.Name, "jdk/internal/reflect/")
	return ok && c.Loader.IsBoot() && (name == "DirectMethodHandleAccessor" || name == "DirectConstructorHandleAccessor" ||
		strings.HasPrefix(name, "MethodHandle") && strings.HasSuffix(name, "FieldAccessorImpl"))
}

// linkAccessorCall links an accessor's call of invokeExact to a method that tells a stand-in from a real handle.
func (s *site) linkAccessorCall(ref classfile.MemberRef) (*class.CallSite, error) {
	if !isAccessor(s.caller) || ref.Name != "invokeExact" {
		return nil, nil
	}
	index := slices.Index(callDescriptors(), ref.Descriptor)
	if index < 0 {
		return nil, nil
	}
	if _, err := s.standInSuperclass(s.t); err != nil {
		return nil, err
	}
	m, err := s.helperIn("java/lang/invoke", "reflect"+strconv.Itoa(index), nil, func(c *writer.Class) {
		descriptor := "(" + handleType + ref.Descriptor[1:]
		slots, result := classfile.ParameterSlots(descriptor), classfile.KindOf(classfile.ReturnType(descriptor))
		code := c.Method(classfile.Static, "invoke", descriptor, c.Marker(skippedForCallers)).Code(slots+2, slots)
		code.Op(classfile.OpAload0).Type(classfile.OpInstanceof, StandInClass).Jump(classfile.OpIfeq, "real")
		code.LoadParameters(descriptor, 0).Invoke(classfile.OpInvokevirtual, StandInClass, "call", ref.Descriptor).Return(result)
		code.Mark("real").LoadParameters(descriptor, 0)
		code.Invoke(classfile.OpInvokevirtual, class.MethodHandleClass, "invokeExact", ref.Descriptor).Return(result)
	})
	if err != nil {
		return nil, err
	}
	return s.calling(m, heap.Null)
}
