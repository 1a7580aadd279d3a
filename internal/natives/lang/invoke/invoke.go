// Package invoke holds the natives of java.lang.invoke.
//
// The library builds method handles out of lambda forms, and needs only one thing of the VM: a
// MemberName that stands for a resolved field or method. The interpreter jumps through those.
package invoke

import (
	"sync/atomic"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/loader"
	"gojava/internal/natives/native"
	"gojava/internal/throw"
)

const (
	memberName = "Ljava/lang/invoke/MemberName;"
	setTarget  = "(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V"
)

// Tables returns the natives of java.lang.invoke.
func Tables(*native.Host) []native.Table {
	r := new(resolver)
	return []native.Table{{Class: "java/lang/invoke/MethodHandleNatives", Methods: []native.Method{
		{Method: "init(" + memberName + "Ljava/lang/Object;)V", Func: initFromReflection},
		{Method: "expand(" + memberName + ")V", Func: expand},
		{Method: "resolve(" + memberName + "Ljava/lang/Class;)" + memberName, Func: r.resolvePlain, Until: 8},
		{Method: "resolve(" + memberName + "Ljava/lang/Class;Z)" + memberName, Func: r.resolveSpeculatively, Since: 11, Until: 11},
		{Method: "resolve(" + memberName + "Ljava/lang/Class;IZ)" + memberName, Func: r.resolveWithMode, Since: 17},
		{Method: "getMembers(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;ILjava/lang/Class;I[" + memberName + ")I", Func: listMethods, Until: 17},
		{Method: "objectFieldOffset(" + memberName + ")J", Func: fieldOffset},
		{Method: "staticFieldOffset(" + memberName + ")J", Func: staticFieldOffset},
		{Method: "staticFieldBase(" + memberName + ")Ljava/lang/Object;", Func: staticFieldBase},
		{Method: "getMemberVMInfo(" + memberName + ")Ljava/lang/Object;", Func: memberInfo},
		{Method: "setCallSiteTargetNormal" + setTarget, Func: setCallSiteTarget},
		{Method: "setCallSiteTargetVolatile" + setTarget, Func: setCallSiteTarget},
		// The compiler finds out from the collector that a call site is gone, so there is nothing to clear.
		{Method: "clearCallSiteContext(Ljava/lang/invoke/MethodHandleNatives$CallSiteContext;)V", Func: native.Nothing, Since: 11, Until: 17},
		// The VM wants no branch counts from the library, and has no constants for it to check.
		{Method: "getConstant(I)I", Func: native.Constant(heap.Int(0)), Until: 8},
		{Method: "getNamedCon(I[Ljava/lang/Object;)I", Func: native.Constant(heap.Int(0))},
	}}}
}

// initFromReflection makes a MemberName stand for a Field, Method or Constructor.
func initFromReflection(t *java.Env, a java.Args) (heap.Value, error) {
	name, reflection := a[0].Ref(), a[1].Ref()
	self := memberAt(t, name)
	sort := t.Classes.ClassOf(reflection).Name
	reflected := t.Fields(reflection, sort)
	c, slot := t.Classes.Mirrored(reflected.Ref("clazz")), reflected.Int("slot")
	if sort == "java/lang/reflect/Field" {
		self.setField(&c.Fields[slot], false)
		return heap.Void, nil
	}
	// A signature-polymorphic method has no one type. The library notices that nothing was set.
	if m := &c.Methods[slot]; !m.IsSignaturePolymorphic() {
		self.setMethod(m, c, dispatchOf(m, c))
	}
	return heap.Void, t.Link(c, loader.Why{})
}

// expand fills in the name and type of a method's MemberName. Those that the VM made lack them.
func expand(t *java.Env, a java.Args) (heap.Value, error) {
	name := a[0].Ref()
	self := memberAt(t, name)
	if self.flags()&isField != 0 || !self.isResolved() {
		return heap.Void, nil
	}
	return heap.Void, Expand(t, self.Fields, t.Classes.MemberTarget(name))
}

// listMethods fills an array with a class's own methods, after skipping some, and returns how many
// there were to put in it. The library has no use for the other searches that getMembers offers.
func listMethods(t *java.Env, a java.Args) (heap.Value, error) {
	c, matchName, matchType := t.Classes.Mirrored(a[0].Ref()), a[1].Ref(), a[2].Ref()
	matchFlags, skip, results := Flags(a[3].Int()), a[5].Int(), heap.Elements[heap.Ref](t.Heap, a[6].Ref())
	if matchName != heap.Null || matchType != heap.Null || matchFlags != isMethod {
		return heap.Void, throw.New(throw.UnsupportedOperationException, "getMembers only lists the methods that a class declares")
	}
	count := -int(skip)
	for i := range c.Methods {
		if m := &c.Methods[i]; m.Name[0] != '<' && !m.IsSignaturePolymorphic() {
			if count >= 0 && count < len(results) {
				SetMethod(t, results[count], m)
			}
			count++
		}
	}
	return heap.Int(int32(max(count, 0))), nil
}

func fieldOffset(t *java.Env, a java.Args) (heap.Value, error) {
	name := a[0].Ref()
	return heap.Long(memberAt(t, name).Long(class.TargetField)), nil
}

// staticFieldOffset is asked when a handle is made. Before JDK 13 one may write an accessible static final field.
func staticFieldOffset(t *java.Env, a java.Args) (heap.Value, error) {
	self := memberAt(t, a[0].Ref())
	offset := self.Long(class.TargetField)
	if self.flags().kind() == classfile.RefPutStatic {
		fields := t.Classes.Mirrored(self.Ref("clazz")).Fields
		for i := range fields {
			if f := &fields[i]; f.IsStatic() && int64(f.Offset) == offset && f.Flags.Has(classfile.Final) {
				t.Reassign(f)
			}
		}
	}
	return heap.Long(offset), nil
}

func staticFieldBase(t *java.Env, a java.Args) (heap.Value, error) {
	name := a[0].Ref()
	return memberAt(t, name).Ref("clazz").Value(), nil
}

// memberInfo serves the library's assertions: an index that is negative unless the member is a
// field or needs selection, then the field's class or the method's MemberName.
func memberInfo(t *java.Env, a java.Args) (heap.Value, error) {
	name := a[0].Ref()
	self := memberAt(t, name)
	index, target := self.Long(class.TargetField), name
	kind := self.flags().kind()
	if self.flags()&isField != 0 {
		target = self.Ref("clazz")
	} else if kind != classfile.RefInvokeVirtual && kind != classfile.RefInvokeInterface {
		index = -1
	}
	box, err := t.Box(classfile.Long, heap.Long(index))
	if err != nil {
		return heap.Void, err
	}
	return native.Object(t.NewArrayOf(t.Classes.Known.Object, box, target))
}

func setCallSiteTarget(t *java.Env, a java.Args) (heap.Value, error) {
	site, target := a[0].Ref(), a[1].Ref()
	offset := t.Fields(site, "java/lang/invoke/CallSite").Offset("target")
	t.Retarget(site, func() {
		atomic.StoreUint32(heap.Field[uint32](t.Heap, site, offset), uint32(target))
		t.Heap.Remember(t.Heap.Pointer(site, offset))
	})
	return heap.Void, nil
}
