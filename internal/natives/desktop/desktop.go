// Package desktop lets the part of java.desktop that is written in Java run, as on a machine
// without a display: geometry, colour profiles, beans, and images in memory or as PNG, GIF and BMP.
package desktop

import (
	"slices"
	"strings"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/throw"
)

// Tables returns the natives of this area.
func Tables(*native.Host) []native.Table {
	return []native.Table{
		new(profiles).table(),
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
	message, err := t.NewString("\ngojava has no desktop windows, but this program performed an operation which requires them.")
	return message.Value(), true, err
}

// Refusal returns a body that says why a native method of java.desktop has none, or nil for a
// method from elsewhere.
func Refusal(m *class.Method) java.Native {
	packages := []string{"java/awt/", "sun/awt/", "sun/java2d/", "sun/font/", "sun/print/", "com/sun/imageio/", "com/sun/media/sound/"}
	if !slices.ContainsFunc(packages, func(prefix string) bool { return strings.HasPrefix(m.Class.Name, prefix) }) {
		return nil
	}
	return native.Unsupported(throw.UnsatisfiedLinkError, m.String()+": gojava has no native code for desktop windows, graphics or sound")
}
