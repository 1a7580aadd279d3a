package stackwalk

import (
	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/ir"
	"gojava/internal/java"
	"gojava/internal/natives/lang"
	"gojava/internal/natives/lang/invoke"
	"gojava/internal/object"
)

// A StackFrameInfo names its method with a MemberName or, from JDK 22, a ResolvedMethodName.
const (
	frameInfoClass    = "java/lang/StackFrameInfo"
	resolvedNameClass = "java/lang/invoke/ResolvedMethodName"
)

// describe fills in a StackFrameInfo, or from JDK 22 perhaps only a ClassFrameInfo.
func describe(t *java.Env, frameInfo heap.Ref, f class.Frame, mode mode) error {
	info := t.Fields(frameInfo, t.Classes.ClassOf(frameInfo).Name)
	m := f.Method
	if mode&classesOnly == 0 && f.BCI != ir.NoBCI {
		info.SetInt("bci", int32(f.BCI))
	}
	if info.Has("memberName") {
		invoke.SetMethod(t, info.Ref("memberName"), m)
		return nil
	}
	flags := invoke.MethodFlags(m)
	if m.IsHidden() {
		flags |= invoke.HiddenMember
	}
	info.SetInt("flags", info.Int("flags")|int32(flags))
	if mode&classesOnly != 0 {
		info.SetRef("classOrMemberName", m.Class.Mirror)
		return nil
	}
	name, err := t.New(resolvedNameClass, "()V")
	if err != nil {
		return err
	}
	fields := t.Fields(name, resolvedNameClass)
	fields.SetRef("vmholder", m.Class.Mirror)
	fields.SetLong(class.TargetField, int64(m.ID()))
	info.SetRef("classOrMemberName", name)
	return nil
}

// frameOf returns the frame that a StackFrameInfo describes.
func frameOf(t *java.Env, info object.Fields) class.Frame {
	f := class.Frame{BCI: ir.BCI(info.Int("bci"))}
	if info.Has("memberName") {
		f.Method = t.Classes.MemberTarget(info.Ref("memberName"))
	} else {
		id := t.Fields(info.Ref("classOrMemberName"), resolvedNameClass).Long(class.TargetField)
		f.Method = t.Classes.MethodByID(class.MethodID(id))
	}
	return f
}

func expandFrameInfo(t *java.Env, a java.Args) (heap.Value, error) {
	this := a[0].Ref()
	info := t.Fields(this, frameInfoClass)
	return heap.Void, invoke.Expand(t, info, frameOf(t, info).Method)
}

func initElement(t *java.Env, a java.Args) (heap.Value, error) {
	element, info := a[0].Ref(), a[1].Ref()
	return heap.Void, lang.FillStackTraceElement(t, element, frameOf(t, t.Fields(info, frameInfoClass)))
}
