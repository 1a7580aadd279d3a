// Package desktop knows which of the JDK's classes have their natives in its C libraries for graphics.
//
// The static build cannot load those. There the package lets the part of java.desktop that is written in
// Java run, as on a machine without a display: geometry, beans, and images that need no colour profile.
package desktop

import (
	"slices"
	"strings"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/sys/c"
	"gojava/internal/throw"
)

// Tables returns the natives of this area.
func Tables(*native.Host) []native.Table {
	if c.Available {
		return nil
	}
	return []native.Table{
		{Class: "java/awt/GraphicsEnvironment", Hooks: []native.Hook{
			{Method: "getHeadlessProperty()Z", Func: isHeadless},
			{Method: "getHeadlessMessage()Ljava/lang/String;", Func: whyHeadless},
		}},
	}
}

func isHeadless(*java.Env, java.Args) (heap.Value, bool, error) {
	return heap.Bool(true), true, nil
}

func whyHeadless(t *java.Env, _ java.Args) (heap.Value, bool, error) {
	message, err := t.NewString("\nThis program needs a desktop window, but " + c.ErrStatic.Error() + ".")
	return message.Value(), true, err
}

// Has reports whether a class of the JDK is part of java.desktop or of Pack200, whose natives are in C too.
func Has(k *class.Class) bool {
	packages := [...]string{
		"java/awt/", "sun/awt/", "sun/java2d/", "sun/dc/", "sun/font/", "sun/print/", "sun/swing/",
		"com/sun/imageio/", "com/sun/java/", "com/sun/media/sound/",
	}
	return slices.ContainsFunc(packages[:], func(prefix string) bool { return strings.HasPrefix(k.Name, prefix) })
}

// Refusal returns the body that a native method of java.desktop has in the static build.
func Refusal(m *class.Method) java.Native {
	return native.Unsupported(throw.UnsatisfiedLinkError, m.String()+": "+c.ErrStatic.Error())
}
