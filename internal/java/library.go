package java

import (
	"fmt"
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/loader"
	"gojava/internal/object"
	"gojava/internal/throw"
)

// A library is the [loader.Runtime] of a thread: it calls the methods of the JDK that HotSpot would.
type library struct{ *Env }

func (t library) LoadClass(l *class.Loader, binaryName heap.Ref) (heap.Ref, error) {
	mirror, err := t.CallVirtual(l.Object, "loadClass(Ljava/lang/String;)Ljava/lang/Class;", binaryName.Value())
	return mirror.Ref(), err
}

func (t library) AddClass(c *class.Class) error {
	return t.callLoader(c.Loader, "addClass(Ljava/lang/Class;)V", c.Mirror.Value())
}

func (t library) CheckPackageAccess(l *class.Loader, named *class.Class, domain heap.Ref) error {
	return t.callLoader(l, "checkPackageAccess(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V", named.Mirror.Value(), domain.Value())
}

// callLoader calls a method of ClassLoader itself, which a subclass cannot override.
func (t library) callLoader(l *class.Loader, method string, args ...heap.Value) error {
	base := t.Classes.ClassOf(l.Object).Ancestor(class.ClassLoaderClass)
	_, err := t.callNamed(base, method, append([]heap.Value{l.Object.Value()}, args...)...)
	return err
}

func (t library) RunInitializer(clinit *class.Method) error {
	// HotSpot initialises these classes at boot, and gojava as late as it can. They read properties,
	// which must not ask a SecurityManager: its own code may need method handles.
	if clinit.Class.Name == "java/lang/SecurityManager" {
		for _, name := range [...]string{class.MethodHandleClass, class.MemberNameClass, handleNatives} {
			if _, err := t.InitializedClass(name); err != nil {
				return err
			}
		}
	}
	_, err := t.Call(clinit)
	return err
}

func (t library) Wrap(wrapper throw.Class, cause *object.Thrown) error {
	return t.Throw(wrapper, "(Ljava/lang/Throwable;)V", cause.Ref.Value())
}

func (t library) Summarize(thrown *object.Thrown) (heap.Ref, error) {
	description := thrown.Class.String()
	if detail := thrown.Message(); detail != "" {
		description += ": " + detail
	}
	message, err := t.NewString(fmt.Sprintf(`Exception %s [in thread "%s"]`, description, t.Name()))
	if err != nil {
		return heap.Null, err
	}
	summary, err := t.New(string(throw.ExceptionInInitializerError), "(Ljava/lang/String;)V", message.Value())
	if err != nil {
		return heap.Null, err
	}
	// If the program's own getStackTrace throws, the summary keeps the trace that it was made with.
	if frames, err := t.CallVirtual(thrown.Ref, "getStackTrace()[Ljava/lang/StackTraceElement;"); err == nil {
		fields := t.Fields(summary, object.ThrowableClass)
		fields.SetRef("stackTrace", frames.Ref())
		fields.SetRef("backtrace", heap.Null)
	}
	return summary, nil
}

const handleNatives = "java/lang/invoke/MethodHandleNatives"

// upcallTarget finds a method of MethodHandleNatives by its name alone, as descriptors vary by release.
func (t library) upcallTarget(name string) (*class.Method, error) {
	c, err := t.InitializedClass(handleNatives)
	if err != nil {
		return nil, err
	}
	for i := range c.Methods {
		if m := &c.Methods[i]; m.Name == name {
			return m, nil
		}
	}
	return nil, throw.New(throw.NoSuchMethodError, c.String()+"."+name)
}

func (t library) upcall(name string, args ...heap.Value) (heap.Ref, error) {
	m, err := t.upcallTarget(name)
	if err != nil {
		return heap.Null, err
	}
	result, err := t.Call(m, args...)
	return result.Ref(), err
}

func (t library) MethodType(s loader.Signature) (heap.Ref, error) {
	mirrors := make([]heap.Ref, len(s.Parameters))
	for i, c := range s.Parameters {
		mirrors[i] = c.Mirror
	}
	parameters, err := t.NewArrayOf(t.Classes.Known.Class, mirrors...)
	if err != nil {
		return heap.Null, err
	}
	return t.upcall("findMethodHandleType", s.Result.Mirror.Value(), parameters.Value())
}

func (t library) MethodHandle(caller *class.Class, kind classfile.RefKind, m loader.Member) (heap.Ref, error) {
	return t.upcall("linkMethodHandleConstant", caller.Mirror.Value(), heap.Int(int32(kind)), m.Named.Mirror.Value(), m.Name.Value(), m.Type.Value())
}

// bootstrap has a method of MethodHandleNatives run a bootstrap method.
func (t library) bootstrap(upcall string, b loader.Bootstrap, more ...heap.Value) (heap.Ref, error) {
	m, err := t.upcallTarget(upcall)
	if err != nil {
		return heap.Null, err
	}
	args := []heap.Value{b.Caller.Mirror.Value()}
	if strings.HasPrefix(m.Descriptor, "(Ljava/lang/Object;I") { // Some releases take the index too.
		args = append(args, heap.Int(int32(b.Index)))
	}
	args = append(args, b.Method.Value(), b.Name.Value(), b.Type.Value(), b.Arguments.Value())
	result, err := t.Call(m, append(args, more...)...)
	return result.Ref(), err
}

func (t library) DynamicConstant(b loader.Bootstrap) (heap.Ref, error) {
	return t.bootstrap("linkDynamicConstant", b)
}

func (t library) DynamicCallSite(b loader.Bootstrap) (*class.CallSite, error) {
	return t.linkSite(b.Caller, func(appendix heap.Ref) (heap.Ref, error) {
		return t.bootstrap("linkCallSite", b, appendix.Value())
	})
}

func (t library) PolymorphicCallSite(caller *class.Version, m loader.Member) (*class.CallSite, error) {
	return t.linkSite(caller, func(appendix heap.Ref) (heap.Ref, error) {
		return t.upcall("linkMethod", caller.Mirror.Value(), heap.Int(int32(classfile.RefInvokeVirtual)),
			m.Named.Mirror.Value(), m.Name.Value(), m.Type.Value(), appendix.Value())
	})
}

// linkSite runs an upcall that returns the MemberName to call and leaves the appendix in an array.
func (t library) linkSite(caller *class.Version, link func(appendix heap.Ref) (heap.Ref, error)) (*class.CallSite, error) {
	box, err := t.AllocateArray(t.Classes.Known.Objects, 1)
	if err != nil {
		return nil, err
	}
	member, err := link(box)
	if err != nil {
		return nil, err
	}
	site := &class.CallSite{Appendix: t.Heap.Element(box, 0)}
	if site.Code, err = t.Executable(t.Classes.MemberTarget(member)); err != nil {
		return nil, err
	}
	if err := t.KeepWithVersion(caller, member); err != nil {
		return nil, err
	}
	return site, t.KeepWithVersion(caller, site.Appendix)
}
