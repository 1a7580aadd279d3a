package loader

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
)

// Startup loads the classes without which no other can exist (JVMS §5.2). It runs no Java code.
func (t *Context) Startup() (err error) {
	u, known := t.Classes, &t.Classes.Known
	load := func(name string) (c *class.Class) {
		if err == nil {
			c, err = t.BootClass(name)
		}
		return c
	}
	known.Object = load(classfile.ObjectClass)
	known.Class = load(class.ClassClass)
	known.Cloneable = load("java/lang/Cloneable")
	known.ArrayInterfaces = []*class.Class{known.Cloneable, load("java/io/Serializable")}
	if err != nil {
		return err
	}

	// The classes so far have no mirrors, as a mirror is an instance of one of them.
	known.Mirror = class.MirrorLayoutOf(known.Class)
	for _, c := range u.Classes() {
		if err := t.MakeMirror(c, heap.Null); err != nil {
			return err
		}
	}

	known.Primitives = u.NewPrimitives()
	for _, c := range known.Primitives {
		if err := t.install(c, heap.Null); err != nil {
			return err
		}
	}
	known.Objects = load("[Ljava/lang/Object;")
	known.Bytes = load("[B")
	known.Booleans = load("[Z")
	known.Chars = load("[C")
	known.String = load("java/lang/String")
	if err == nil {
		known.StringValue, known.StringCoder = known.String.OffsetOf("value"), known.String.OffsetOf("coder")
	}
	return err
}
