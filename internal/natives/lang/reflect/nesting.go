package reflect

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

func resolve(t *java.Env, c *class.Version, i classfile.Index) (*class.Class, error) {
	return t.ResolveClass(c, i, trace.Reflection)
}

// names reports whether a constant of c's file has the name of another class.
func names(c *class.Version, i classfile.Index, other *class.Class) bool {
	return c.File.Pool.ClassName(i) == other.File.Name
}

// ownEntry returns what a nested class's InnerClasses attribute says of itself (JVMS §4.7.6).
func ownEntry(c *class.Version) (classfile.InnerClass, bool) {
	for _, entry := range c.File.InnerClasses() {
		if names(c, entry.Inner, c.Class) {
			return entry, true
		}
	}
	return classfile.InnerClass{}, false
}

// checkNesting makes sure that the outer class knows of the inner one too.
func checkNesting(t *java.Env, outer, inner *class.Class) error {
	if v := outer.Current; v != nil {
		for _, entry := range v.File.InnerClasses() {
			if !names(v, entry.Inner, inner) {
				continue
			}
			if listed, err := resolve(t, v, entry.Inner); listed == inner || err != nil {
				return err
			}
		}
	}
	return throw.Newf(throw.IncompatibleClassChangeError, "%s and %s disagree on InnerClasses attribute", outer, inner)
}

func declaredClasses(t *java.Env, a java.Args) (heap.Value, error) {
	var members []*class.Class
	if c := self(t, a).Current; c != nil {
		for _, entry := range c.File.InnerClasses() {
			if entry.Inner == 0 || !names(c, entry.Outer, c.Class) {
				continue
			}
			member, err := resolve(t, c, entry.Inner)
			if err != nil {
				return heap.Void, err
			}
			members = append(members, member)
		}
	}
	return native.Object(mirrors(t, members))
}

// declaringClass is null for a local or anonymous class, whose nesting is checked all the same.
func declaringClass(t *java.Env, c *class.Class) (heap.Ref, error) {
	v := c.Current
	entry, nested := ownEntry(v)
	around := entry.Outer
	if nested && around == 0 {
		around, _, _ = c.File.EnclosingMethod()
	}
	if around == 0 || c.Host != nil {
		return heap.Null, nil
	}
	outer, err := resolve(t, v, around)
	if err == nil {
		err = checkNesting(t, outer, c)
	}
	if err != nil || entry.Outer == 0 {
		return heap.Null, err
	}
	return outer.Mirror, nil
}

func simpleBinaryName(t *java.Env, c *class.Class) (heap.Ref, error) {
	if entry, _ := ownEntry(c.Current); entry.Name != 0 {
		return t.Literal(c.File.Pool.Utf8(entry.Name))
	}
	return heap.Null, nil
}

// enclosingMethod returns the class, and the method's name and descriptor or two nulls (JVMS §4.7.7).
func enclosingMethod(t *java.Env, c *class.Class) (heap.Ref, error) {
	v := c.Current
	cls, method, ok := v.File.EnclosingMethod()
	if !ok {
		return heap.Null, nil
	}
	outer, err := resolve(t, v, cls)
	if err != nil {
		return heap.Null, err
	}
	info := [3]heap.Ref{outer.Mirror}
	if method != 0 {
		name, descriptor := v.File.Pool.NameAndType(method)
		for i, text := range [...]string{name, descriptor} {
			if info[1+i], err = t.Literal(text); err != nil {
				return heap.Null, err
			}
		}
	}
	return t.NewArrayOf(t.Classes.Known.Object, info[:]...)
}

func nestHost(t *java.Env, a java.Args) (heap.Value, error) {
	return native.Mirror(t.NestHost(self(t, a)))
}

func areNestMates(t *java.Env, a java.Args) (heap.Value, error) {
	member := a[1].Ref()
	same, err := t.AreNestmates(self(t, a), t.Classes.Mirrored(member))
	return heap.Bool(same), err
}

// nestMembers returns the host, then each member that names it as its host. A member that does not
// is left out, or is an error in the releases that refuse bad hosts.
func nestMembers(t *java.Env, a java.Args) (heap.Value, error) {
	host, err := t.NestHost(self(t, a))
	if err != nil {
		return heap.Void, err
	}
	members := []*class.Class{host}
	if v := host.Current; v != nil && !host.Hidden {
		for _, i := range v.File.NestMembers() {
			member, err := nestMember(t, v, i)
			if err == nil {
				members = append(members, member)
			} else if t.Classes.Release.RefusesBadNestHosts() || isVMError(t, err) {
				return heap.Void, err
			}
		}
	}
	return native.Object(mirrors(t, members))
}

func nestMember(t *java.Env, host *class.Version, i classfile.Index) (*class.Class, error) {
	member, err := resolve(t, host, i)
	if err != nil {
		return nil, err
	}
	claimed, err := t.NestHost(member)
	if err == nil && claimed != host.Class {
		err = throw.Newf(throw.IncompatibleClassChangeError, "Nest member %s in %s declares a different nest host of %s", member, host, claimed)
	}
	return member, err
}

func isVMError(t *java.Env, err error) bool { return t.Is(err, "java/lang/VirtualMachineError") }

// permittedSubclasses leaves out those that cannot be loaded.
func permittedSubclasses(t *java.Env, c *class.Class) (heap.Ref, error) {
	v := c.Current
	indexes, sealed := v.File.PermittedSubclasses()
	if !sealed {
		return heap.Null, nil
	}
	var permitted []*class.Class
	for _, i := range indexes {
		switch subclass, err := resolve(t, v, i); {
		case err == nil && !subclass.IsArray():
			permitted = append(permitted, subclass)
		case err != nil && isVMError(t, err):
			return heap.Null, err
		}
	}
	return mirrors(t, permitted)
}
