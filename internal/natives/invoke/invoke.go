// Package invoke holds the natives of java.lang.invoke.
//
// The library builds method handles out of lambda forms, and needs only one thing of the VM: a
// MemberName that stands for a resolved field or method. The interpreter jumps through those.
package invoke

import (
	"sync/atomic"

	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/interp"
	"gojava/internal/loader"
	"gojava/internal/natives/native"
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
		{Method: "resolve(" + memberName + "Ljava/lang/Class;)" + memberName, Func: r.resolve8},
		{Method: "resolve(" + memberName + "Ljava/lang/Class;Z)" + memberName, Func: r.resolve11},
		{Method: "resolve(" + memberName + "Ljava/lang/Class;IZ)" + memberName, Func: r.resolve17},
		{Method: "objectFieldOffset(" + memberName + ")J", Func: fieldOffset},
		{Method: "staticFieldOffset(" + memberName + ")J", Func: fieldOffset},
		{Method: "staticFieldBase(" + memberName + ")Ljava/lang/Object;", Func: staticFieldBase},
		{Method: "getMemberVMInfo(" + memberName + ")Ljava/lang/Object;", Func: memberInfo},
		{Method: "setCallSiteTargetNormal" + setTarget, Func: setCallSiteTarget},
		{Method: "setCallSiteTargetVolatile" + setTarget, Func: setCallSiteTarget},
		// No code depends on a call site's target staying as it is, so there is nothing to clear.
		{Method: "clearCallSiteContext(Ljava/lang/invoke/MethodHandleNatives$CallSiteContext;)V", Func: native.Nothing},
		// The VM wants no branch counts from the library, and has no constants for it to check.
		{Method: "getConstant(I)I", Func: native.Constant(heap.Int(0))},
		{Method: "getNamedCon(I[Ljava/lang/Object;)I", Func: native.Constant(heap.Int(0))},
	}}}
}

// initFromReflection makes a MemberName stand for a Field, Method or Constructor.
func initFromReflection(t *interp.Thread, a interp.Args) (heap.Value, error) {
	self, sort := memberAt(t, a[0].Ref()), t.Classes.ClassOf(a[1].Ref()).Name
	reflected := t.Object(a[1].Ref(), sort)
	class, slot := t.Classes.Mirrored(reflected.Ref("clazz")), reflected.Int("slot")
	if sort == "java/lang/reflect/Field" {
		self.setField(&class.Fields[slot], false)
		return heap.Void, nil
	}
	// A signature-polymorphic method has no one type. The library notices that nothing was set.
	if m := &class.Methods[slot]; !m.IsSignaturePolymorphic() {
		self.setMethod(m, class, dispatchOf(m, class))
	}
	return heap.Void, class.Link(&t.Thread, loader.Why{})
}

// expand fills in the name and type of a method's MemberName. Only those of stack frames lack them.
func expand(t *interp.Thread, a interp.Args) (heap.Value, error) {
	self := memberAt(t, a[0].Ref())
	if self.flags()&isField != 0 || !self.isResolved() {
		return heap.Void, nil
	}
	return heap.Void, Expand(t, self.Object, t.Classes.MemberTarget(a[0].Ref()))
}

func fieldOffset(t *interp.Thread, a interp.Args) (heap.Value, error) {
	return heap.Long(memberAt(t, a[0].Ref()).Long(loader.TargetField)), nil
}

func staticFieldBase(t *interp.Thread, a interp.Args) (heap.Value, error) {
	return memberAt(t, a[0].Ref()).Ref("clazz").Value(), nil
}

// memberInfo serves the library's assertions: an index that is negative unless the member is a
// field or needs selection, then the field's class or the method's MemberName.
func memberInfo(t *interp.Thread, a interp.Args) (heap.Value, error) {
	self := memberAt(t, a[0].Ref())
	index, target := self.Long(loader.TargetField), a[0].Ref()
	if kind := self.flags().kind(); self.flags()&isField != 0 {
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

func setCallSiteTarget(t *interp.Thread, a interp.Args) (heap.Value, error) {
	site := a[0].Ref()
	offset := t.Object(site, "java/lang/invoke/CallSite").Offset("target")
	atomic.StoreUint32(heap.Field[uint32](t.Heap, site, offset), uint32(a[1].Ref()))
	t.Heap.Remember(t.Heap.Pointer(site, offset))
	return heap.Void, nil
}
