package callsite

import (
	"strconv"

	"gojava/internal/classfile"
	"gojava/internal/classfile/writer"
	"gojava/internal/loader"
)

// A lambdaClass is the class of a lambda, with the members that the release in use gives it.
type lambdaClass struct {
	*lambda
	file *writer.Class
}

func (l *lambda) write() *writer.Class {
	name := l.caller.Name + "$$Lambda"
	if l.release.NumbersLambdaClasses() {
		name += "$" + strconv.Itoa(int(l.lambdas.Add(1)))
	}
	c := lambdaClass{l, writer.New(name, classfile.ObjectClass)}
	c.file.Flags = classfile.Final | classfile.Super | classfile.Synthetic
	for _, i := range l.interfaces {
		c.file.Interfaces = append(c.file.Interfaces, i.Name)
	}
	c.writeCapture()
	for n, m := range l.methods {
		c.writeForwarder(m, n > 0)
	}
	if l.serializable {
		c.writeSerialForm()
	} else if l.extendsSerializable() {
		c.writeRefusal("writeObject", "(Ljava/io/ObjectOutputStream;)V")
		c.writeRefusal("readObject", "(Ljava/io/ObjectInputStream;)V")
	}
	return c.file
}

// factoryName names the method that a capturing site calls. The library's hidden classes have no
// such method, so there it gets a name that reflection does not show.
func (l *lambda) factoryName() string {
	if !l.release.HasHiddenClasses() {
		return "get$Lambda"
	}
	return "<factory>"
}

func fieldName(n int) string { return "arg$" + strconv.Itoa(n+1) }

// writeCapture writes a field for each captured value, the constructor and the factory.
func (c lambdaClass) writeCapture() {
	descriptor := c.typ.Descriptor[:len(c.typ.Descriptor)-len(c.typ.Result.Descriptor())] + "V"
	slots := classfile.ParameterSlots(descriptor)
	for n, captured := range c.typ.Parameters {
		c.file.Field(classfile.Private|classfile.Final, fieldName(n), captured.Descriptor())
	}
	code := c.file.Method(classfile.Private, classfile.InstanceInit, descriptor).Code(3, 1+slots)
	slot := 1 // Object's constructor does nothing, and so is not called.
	for n, captured := range c.typ.Parameters {
		code.Op(classfile.OpAload0).Load(captured.Kind, slot).Field(classfile.OpPutfield, c.file.Name, fieldName(n), captured.Descriptor())
		slot += captured.Kind.Slots()
	}
	code.Return(classfile.Void)
	if slots > 0 {
		c.file.Method(classfile.Private|classfile.Static, c.factoryName(), c.typ.Descriptor).Code(2+slots, slots).
			Type(classfile.OpNew, c.file.Name).Op(classfile.OpDup).LoadParameters(descriptor, 0).
			Invoke(classfile.OpInvokespecial, c.file.Name, classfile.InstanceInit, descriptor).Return(classfile.Reference)
	}
}

func (c lambdaClass) loadCaptured(code *writer.Code, n int) {
	code.Op(classfile.OpAload0).Field(classfile.OpGetfield, c.file.Name, fieldName(n), c.typ.Parameters[n].Descriptor())
}

// writeForwarder writes a method that passes the captured values and its arguments to the target.
func (c lambdaClass) writeForwarder(m loader.Signature, isBridge bool) {
	method := c.file.Method(classfile.Public, c.name, m.Descriptor)
	if !c.release.HasHiddenClasses() {
		method.Attributes = append(method.Attributes, c.file.Marker("Ljava/lang/invoke/LambdaForm$Hidden;"))
	}
	if isBridge && c.release.FlagsLambdaBridges() {
		method.Flags |= classfile.Bridge
	}
	code := method.Code(4+2*len(c.target.parameters), 1+classfile.ParameterSlots(m.Descriptor))
	if c.target.kind == classfile.RefNewInvokeSpecial {
		code.Type(classfile.OpNew, c.target.named.Name).Op(classfile.OpDup)
	}
	for n := range c.typ.Parameters {
		c.loadCaptured(code, n)
	}
	slot := 1
	wanted := c.target.parameters[len(c.typ.Parameters):]
	for n, parameter := range m.Parameters {
		code.Load(parameter.Kind, slot)
		slot += parameter.Kind.Slots()
		convert(code, parameter, c.dynamic.Parameters[n])
		convert(code, c.dynamic.Parameters[n], wanted[n])
	}
	c.callTarget(code)
	convert(code, c.target.result, m.Result)
	code.Return(m.Result.Kind)
}

func (c lambdaClass) callTarget(code *writer.Code) {
	m := c.target.method
	op, owner := classfile.OpInvokevirtual, c.target.named
	switch {
	case c.target.kind == classfile.RefInvokeStatic:
		op, owner = classfile.OpInvokestatic, m.Class
	case c.target.kind == classfile.RefNewInvokeSpecial, m.Flags.Has(classfile.Private) && !c.release.HasHiddenClasses() && owner == c.caller:
		op = classfile.OpInvokespecial
	case owner.IsInterface():
		code.Invoke(classfile.OpInvokeinterface, owner.Name, m.Name, m.Descriptor)
		return
	}
	tag := classfile.TagMethodref
	if owner.IsInterface() {
		tag = classfile.TagInterfaceMethodref
	}
	code.Constant(op, c.file.Pool.Member(tag, owner.Name, m.Name, m.Descriptor))
}

// writeSerialForm writes the writeReplace that turns the lambda into a SerializedLambda.
func (c lambdaClass) writeSerialForm() {
	const (
		class       = "java/lang/invoke/SerializedLambda"
		names       = stringType + stringType + stringType
		constructor = "(Ljava/lang/Class;" + names + "I" + names + stringType + "[" + objectType + ")V"
	)
	pool := &c.file.Pool
	m := c.target.method
	code := c.file.Method(classfile.Private|classfile.Final, "writeReplace", "()"+objectType).Code(16, 1)
	code.Type(classfile.OpNew, class).Op(classfile.OpDup)
	for _, constant := range [...]classfile.Index{
		pool.Class(c.caller.Name), pool.String(c.typ.Result.Name), pool.String(c.name), pool.String(c.methods[0].Descriptor),
		pool.Integer(int32(c.target.kind)), pool.String(m.Class.Name), pool.String(m.Name), pool.String(m.Descriptor),
		pool.String(c.dynamic.Descriptor), pool.Integer(int32(len(c.typ.Parameters))),
	} {
		code.Ldc(constant)
	}
	code.Type(classfile.OpAnewarray, classfile.ObjectClass)
	for n, captured := range c.typ.Parameters {
		c.loadCaptured(code.Op(classfile.OpDup).Ldc(pool.Integer(int32(n))), n)
		box(code, captured.Kind)
		code.Op(classfile.OpAastore)
	}
	code.Invoke(classfile.OpInvokespecial, class, classfile.InstanceInit, constructor).Return(classfile.Reference)
}

// writeRefusal writes a method that stops the serialisation of a lambda that was not meant for it.
func (c lambdaClass) writeRefusal(name, descriptor string) {
	const exception = "java/io/NotSerializableException"
	throws := writer.Attribute{Name: "Exceptions", Contents: writer.U2(1, c.file.Pool.Class(exception))}
	c.file.Method(classfile.Private|classfile.Final, name, descriptor, throws).Code(3, 2).
		Type(classfile.OpNew, exception).Op(classfile.OpDup).Ldc(c.file.Pool.String("Non-serializable lambda")).
		Invoke(classfile.OpInvokespecial, exception, classfile.InstanceInit, "("+stringType+")V").Op(classfile.OpAthrow)
}
