package callsite

import (
	"slices"
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/classfile/writer"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/loader"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// A lambda is a call site of LambdaMetafactory. Its type takes the captured values and gives the interface.
type lambda struct {
	*site
	methods      []loader.Signature // The interface's method, then its bridges.
	dynamic      loader.Signature   // What that method takes and gives once generics are applied.
	target       target
	interfaces   []*class.Class
	serializable bool
}

// A target is the method that a lambda calls.
type target struct {
	kind       classfile.RefKind
	named      *class.Class
	method     *class.Method
	parameters []*class.Class // With the receiver, if any.
	result     *class.Class   // Of a constructor, its class.
}

func (t target) hasReceiver() bool {
	return t.kind != classfile.RefInvokeStatic && t.kind != classfile.RefNewInvokeSpecial
}

func (s *site) linkLambda(alternate bool) (*class.CallSite, error) {
	s.require(!s.caller.Hidden) // No other class can name its methods.
	l := &lambda{site: s, interfaces: []*class.Class{s.typ.Result}}
	l.methods = []loader.Signature{s.takeSignature()}
	l.target = s.takeTarget()
	l.dynamic = s.takeSignature()
	if alternate {
		l.takeOptions()
	}
	if s.stopped() || len(s.arguments) > 0 || !l.isValid() {
		return nil, s.err
	}
	cls, err := s.defineNestmate(l.write(), nil)
	if err != nil {
		return nil, nil // The library will fail too, and say why in its own way.
	}
	if err := s.t.Initialize(cls, loader.Why{Reason: trace.MethodHandle}); err != nil {
		if s.release.WrapsLambdaInitErrors() {
			err = s.t.Throw(throw.InternalError, "(Ljava/lang/Throwable;)V", s.t.Throwable(err).Ref.Value())
		}
		return nil, err
	}
	if len(s.typ.Parameters) > 0 {
		return s.calling(cls.DeclaredMethod(l.factoryName(), s.typ.Descriptor), heap.Null)
	}
	instance, err := s.t.Allocate(cls)
	if err != nil {
		return nil, err
	}
	identity, err := s.helper("constant", nil, func(c *writer.Class) {
		c.Method(classfile.Static, "get", "("+objectType+")"+objectType).Code(1, 1).Op(classfile.OpAload0, classfile.OpAreturn)
	})
	if err != nil {
		return nil, err
	}
	return s.calling(identity, instance)
}

// takeTarget resolves a method handle argument, without making the handle (JVMS §5.4.3.5).
func (s *site) takeTarget() target {
	kind, member := s.pool.MethodHandle(s.take(classfile.TagMethodHandle))
	s.require(kind >= classfile.RefInvokeVirtual)
	ref := s.pool.Member(member)
	named := s.resolveClass(ref.ClassIndex)
	signature := s.signature(ref.Descriptor)
	if s.stopped() || !s.require(named.File != nil && named.IsInterface() == (s.pool.Tag(member) == classfile.TagInterfaceMethodref)) {
		return target{}
	}
	if !s.require(s.t.Link(named, loader.Why{Reason: trace.MethodHandle}) == nil) {
		return target{}
	}
	m, err := s.t.FindMethod(s.caller, named, ref.Name, ref.Descriptor)
	t := target{kind: kind, named: named, method: m, parameters: signature.Parameters, result: signature.Result}
	s.require(err == nil && t.isCallableBeside(s.t, s.caller))
	if t.hasReceiver() {
		t.parameters = slices.Insert(t.parameters, 0, named)
	} else if kind == classfile.RefNewInvokeSpecial {
		t.result = named
	}
	return t
}

// isCallableBeside reports whether a nestmate of the caller can reach the target with a plain call.
func (t target) isCallableBeside(env *java.Env, caller *class.Class) bool {
	m := t.method
	switch {
	case m.IsSignaturePolymorphic(), m.IsInternal(), m.IsStatic() != (t.kind == classfile.RefInvokeStatic),
		m.Flags.Has(classfile.Protected) && !m.Class.SamePackage(caller), env.CheckClassAccess(caller, m.Class) != nil:
		return false
	case t.kind == classfile.RefNewInvokeSpecial:
		return m.Name == classfile.InstanceInit && m.Class == t.named
	case t.kind == classfile.RefInvokeSpecial:
		return m.Flags.Has(classfile.Private) && m.Class == caller && t.named == caller && m.Name != classfile.InstanceInit
	}
	return m.Name != classfile.InstanceInit
}

// takeOptions takes the arguments that only altMetafactory has.
func (l *lambda) takeOptions() {
	const serializable, markers, bridges = 1, 2, 4
	flags := l.takeInt()
	list := func(flag int, takeOne func()) {
		if flags&flag == 0 {
			return
		}
		for n := l.takeInt(); l.require(n >= 0) && n > 0; n-- {
			takeOne()
		}
	}
	list(markers, func() {
		if marker := l.resolveClass(l.take(classfile.TagClass)); !slices.Contains(l.interfaces, marker) {
			l.interfaces = append(l.interfaces, marker)
		}
	})
	list(bridges, func() {
		bridge := l.takeSignature()
		l.require(!slices.ContainsFunc(l.methods, func(m loader.Signature) bool { return m.Descriptor == bridge.Descriptor }))
		l.methods = append(l.methods, bridge)
	})
	l.serializable = flags&serializable != 0
	if l.serializable && !l.stopped() {
		// The serial form names the declaring class, in a way that depends on the release if it inherits.
		l.require(l.target.method.Class == l.target.named)
		if !l.extendsSerializable() {
			l.interfaces = append(l.interfaces, l.serializableClass())
		}
	}
}

func (l *lambda) serializableClass() *class.Class {
	return l.t.Classes.Boot.Loaded("java/io/Serializable")
}

func (l *lambda) extendsSerializable() bool {
	return slices.ContainsFunc(l.interfaces, func(i *class.Class) bool { return i.IsSubtypeOf(l.serializableClass()) })
}

// isValid checks the linkage invariants that LambdaMetafactory documents. The class that is then
// written is type-safe, and needs no verifying.
func (l *lambda) isValid() bool {
	captured, wanted := l.typ.Parameters, l.target.parameters
	if len(wanted) != len(captured)+len(l.dynamic.Parameters) || strings.ContainsAny(l.name, "<>") ||
		slices.ContainsFunc(l.interfaces, func(i *class.Class) bool { return !i.IsInterface() }) {
		return false
	}
	for i, given := range slices.Concat(captured, l.dynamic.Parameters) {
		switch {
		case i == 0 && l.target.hasReceiver():
			if !given.IsSubtypeOf(wanted[0]) {
				return false
			}
		case i < len(captured) && given != wanted[i], !l.isAdaptable(given, wanted[i]):
			return false
		}
	}
	return l.isReturnable(l.target.result, l.dynamic.Result) &&
		!slices.ContainsFunc(l.methods, func(m loader.Signature) bool { return !l.canImplement(m) })
}

func (l *lambda) canImplement(m loader.Signature) bool {
	return slices.EqualFunc(l.dynamic.Parameters, m.Parameters, (*class.Class).IsSubtypeOf) &&
		l.isAdaptable(l.dynamic.Result, m.Result) && l.isReturnable(l.target.result, m.Result)
}
