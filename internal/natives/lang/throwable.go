package lang

import (
	"strings"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/object"
	"gojava/internal/throw"
)

const (
	throwableClass = "java/lang/Throwable"
	elementClass   = "java/lang/StackTraceElement"
)

func throwableTables() []native.Table {
	return []native.Table{
		{Class: throwableClass, Methods: []native.Method{
			{Method: "fillInStackTrace(I)Ljava/lang/Throwable;", Func: fillInStackTrace},
			{Method: "getStackTraceDepth()I", Func: stackTraceDepth, Until: 8},
			{Method: "getStackTraceElement(I)Ljava/lang/StackTraceElement;", Func: stackTraceElement, Until: 8},
		}},
		{Class: elementClass, Since: 11, Methods: []native.Method{
			{Method: "initStackTraceElements([Ljava/lang/StackTraceElement;Ljava/lang/Throwable;)V", Func: initElementsOfThrowable, Until: 17},
			{Method: "initStackTraceElements([Ljava/lang/StackTraceElement;Ljava/lang/Object;I)V", Func: initElements, Since: 21},
		}},
	}
}

func fillInStackTrace(t *java.Env, a java.Args) (heap.Value, error) {
	this := a[0].Ref()
	_ = t.FillInStackTrace(this) // With no memory for a trace, the exception goes without.
	return this.Value(), nil
}

func backtraceOf(t *java.Env, throwable heap.Ref) heap.Ref {
	return t.Fields(throwable, throwableClass).Ref("backtrace")
}

func stackTraceDepth(t *java.Env, a java.Args) (heap.Value, error) {
	this := a[0].Ref()
	return heap.Int(int32(t.Backtrace(backtraceOf(t, this)).Len())), nil
}

func stackTraceElement(t *java.Env, a java.Args) (heap.Value, error) {
	this, i := a[0].Ref(), int(a[1].Int())
	backtrace := t.Backtrace(backtraceOf(t, this))
	if i < 0 || i >= backtrace.Len() {
		return heap.Void, throw.New(throw.IndexOutOfBoundsException, "")
	}
	return native.Object(newElement(t, backtrace.Frame(i)))
}

func initElementsOfThrowable(t *java.Env, a java.Args) (heap.Value, error) {
	elements, throwable := a[0].Ref(), a[1].Ref()
	return fillElements(t, elements, t.Backtrace(backtraceOf(t, throwable)))
}

func initElements(t *java.Env, a java.Args) (heap.Value, error) {
	elements, backtrace := a[0].Ref(), t.Backtrace(a[1].Ref())
	return fillElements(t, elements, backtrace)
}

func fillElements(t *java.Env, elements heap.Ref, backtrace object.Backtrace) (heap.Value, error) {
	if int(t.Heap.Length(elements)) != backtrace.Len() {
		return heap.Void, throw.New(throw.IndexOutOfBoundsException, "")
	}
	for i := range backtrace.Len() {
		if err := FillStackTraceElement(t, t.Heap.Element(elements, i), backtrace.Frame(i)); err != nil {
			return heap.Void, err
		}
	}
	return heap.Void, nil
}

// NewStackTrace returns a StackTraceElement[] for some frames, whose classes the caller keeps alive.
func NewStackTrace(t *java.Env, frames []class.Frame) (heap.Ref, error) {
	elements, err := t.NewArray("[L"+elementClass+";", len(frames))
	if err != nil {
		return heap.Null, err
	}
	for i, frame := range frames {
		element, err := newElement(t, frame)
		if err != nil {
			return heap.Null, err
		}
		t.Heap.SetElement(elements, i, element)
	}
	return elements, nil
}

func newElement(t *java.Env, frame class.Frame) (heap.Ref, error) {
	c, err := t.InitializedClass(elementClass)
	if err != nil {
		return heap.Null, err
	}
	element, err := t.Allocate(c)
	if err != nil {
		return heap.Null, err
	}
	return element, FillStackTraceElement(t, element, frame)
}

// FillStackTraceElement makes a StackTraceElement describe a frame.
func FillStackTraceElement(t *java.Env, element heap.Ref, frame class.Frame) (err error) {
	c := frame.Method.Class
	fields := t.Fields(element, elementClass)
	set := func(field, text string) {
		if err == nil && text != "" {
			var s heap.Ref
			s, err = t.Literal(text)
			fields.SetRef(field, s)
		}
	}
	name := strings.ReplaceAll(c.Name, "/", ".")
	if c.Hidden {
		name = c.String()
	}
	set("declaringClass", name)
	set("methodName", frame.Method.Name)
	set("fileName", frame.Method.Version.File.SourceFile())
	fields.SetInt("lineNumber", int32(frame.Line()))
	if fields.Has("moduleName") {
		set("moduleName", c.Module.Name)
		set("moduleVersion", c.Module.Version)
		fields.SetRef("declaringClassObject", c.Mirror)
		if loader := c.Loader.Object; loader != heap.Null {
			fields.SetRef("classLoaderName", t.Fields(loader, classLoaderClass).Ref("name"))
		}
	}
	return err
}
