package invoke

import (
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/classfile/writer"
	"gojava/internal/java"
	"gojava/internal/loader"
)

// resolvePolymorphic resolves invokeBasic or a linkTo method with a concrete type. The interpreter
// runs these as instructions, so the target is a stub that holds just that instruction.
func (r *resolver) resolvePolymorphic(t *java.Env, self member, m *class.Method, descriptor string) error {
	if m.Flags.Has(classfile.Public) {
		return unresolved() // invoke and its kin need an appendix. The library makes their handles itself.
	}
	stub, err := r.stub(t, m, basic(descriptor))
	if err != nil {
		return err
	}
	flags := Flags(classfile.Native|classfile.Synthetic|classfile.Final|m.Flags&classfile.Static) | isMethod
	self.set(m.Class, flags, dispatchOf(m, m.Class), int64(stub.ID()))
	return nil
}

// basic erases every reference type in a method descriptor.
func basic(descriptor string) string {
	erased := func(typ string) string {
		if classfile.KindOf(typ) == classfile.Reference {
			return "Ljava/lang/Object;"
		}
		return typ
	}
	var parameters strings.Builder
	for parameter := range classfile.Parameters(descriptor) {
		parameters.WriteString(erased(parameter))
	}
	return "(" + parameters.String() + ")" + erased(classfile.ReturnType(descriptor))
}

func (r *resolver) stub(t *java.Env, m *class.Method, descriptor string) (*class.Method, error) {
	key := m.Name + descriptor
	if known, ok := r.stubs.Load(key); ok {
		return known.(*class.Method), nil
	}
	data, err := stubClass(m, descriptor).Bytes()
	if err != nil {
		return nil, err
	}
	c, err := t.Define(t.Classes.Boot, loader.Definition{Data: data, Hidden: true})
	if err == nil {
		err = t.KeepWith(m.Class, c.Mirror)
	}
	if err != nil {
		return nil, err
	}
	r.stubs.Store(key, &c.Methods[0])
	return &c.Methods[0], nil
}

func stubClass(m *class.Method, descriptor string) *writer.Class {
	file := writer.New(m.Class.Name+"$Stub", classfile.ObjectClass)
	own, call := descriptor, classfile.OpInvokestatic
	if !m.IsStatic() {
		own, call = "(Ljava/lang/Object;"+descriptor[1:], classfile.OpInvokevirtual
	}
	// The annotation makes Reflection.getCallerClass skip the stub, as it skips lambda forms.
	compiled := file.Marker("Ljava/lang/invoke/LambdaForm$Compiled;")
	slots := classfile.ParameterSlots(own)
	code := file.Method(classfile.Static, m.Name, own, compiled).Code(slots+2, slots)
	code.LoadParameters(own, 0).Invoke(call, m.Class.Name, m.Name, descriptor).Return(classfile.KindOf(classfile.ReturnType(own)))
	return file
}
