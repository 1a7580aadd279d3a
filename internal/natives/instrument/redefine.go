package instrument

import (
	"errors"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/jdk"
	"gojava/internal/loader"
	"gojava/internal/natives/native"
	"gojava/internal/throw"
)

func (s *Agents) redefine(t *java.Env, a java.Args) (heap.Value, error) {
	definitions := a[2].Ref()
	var requests []loader.Redefinition
	for _, definition := range heap.Elements[heap.Ref](t.Heap, definitions) {
		if definition == heap.Null {
			return heap.Void, native.NullPointer()
		}
		fields := t.Fields(definition, "java/lang/instrument/ClassDefinition")
		requests = append(requests, loader.Redefinition{
			Class: t.Classes.Mirrored(fields.Ref("mClass")),
			Data:  append([]byte{}, t.Heap.Bytes(fields.Ref("mClassFile"))...),
			Agent: s.agentOf(a).Jar,
		})
	}
	return heap.Void, asException(t, t.Redefine(requests))
}

func retransform(t *java.Env, a java.Args) (heap.Value, error) {
	mirrors := a[2].Ref()
	if mirrors == heap.Null || t.Heap.Length(mirrors) == 0 {
		return heap.Void, native.NullPointer()
	}
	var requests []loader.Redefinition
	for _, mirror := range heap.Elements[heap.Ref](t.Heap, mirrors) {
		c, err := native.Class(t, mirror)
		if err != nil {
			return heap.Void, err
		}
		requests = append(requests, loader.Redefinition{Class: c})
	}
	return heap.Void, asException(t, t.Redefine(requests))
}

var classAttributes = jdk.Text{
	{Since: 15, Text: "NestHost, NestMembers, Record, or PermittedSubclasses"},
	{Since: 8, Text: "NestHost or NestMembers"},
}

// asException turns a refusal into the exception that java throws for it. Any other error stays as it is.
func asException(t *java.Env, err error) error {
	refusal, refused := errors.AsType[*loader.Refusal](err)
	if !refused {
		return err
	}
	attempted := func(change string) *throw.Exception {
		return throw.New(throw.UnsupportedOperationException, "class redefinition failed: attempted to "+change)
	}
	var e *throw.Exception
	switch refusal.Reason {
	case loader.Unmodifiable:
		e = throw.New("java/lang/instrument/UnmodifiableClassException", "")
	case loader.InvalidFormat:
		e = throw.New(throw.ClassFormatError, "")
	case loader.UnsupportedVersion:
		e = throw.New(throw.UnsupportedClassVersionError, "")
	case loader.FailsVerification:
		e = throw.New(throw.VerifyError, "")
	case loader.WrongName:
		e = throw.New(throw.NoClassDefFoundError, "class names don't match")
	case loader.MethodAdded:
		e = attempted("add a method")
	case loader.MethodDeleted:
		e = attempted("delete a method")
	case loader.MethodModifiersChanged:
		e = attempted("change method modifiers")
	case loader.SchemaChanged:
		e = attempted("change the schema (add/remove fields)")
	case loader.HierarchyChanged:
		e = attempted("change superclass or interfaces")
	case loader.ClassModifiersChanged:
		e = attempted("change the class modifiers")
	case loader.ClassAttributeChanged:
		e = attempted("change the class " + classAttributes.On(t.Classes.Release) + " attribute")
	default:
		e = throw.New(throw.InternalError, "class redefinition failed: invalid class")
	}
	return refusal.Explain(e)
}
