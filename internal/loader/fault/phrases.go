package fault

import (
	"fmt"
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/object"
	"gojava/internal/throw"
)

// This file has the phrases that several messages are made of.

func incompatible(format string, args ...any) *throw.Exception {
	return throw.Newf(throw.IncompatibleClassChangeError, format, args...)
}

// internal returns a class's internal name, in UTF-8.
func internal(c *class.Class) string { return classfile.ToUTF8(c.Name) }

// dotted returns the binary name for an internal one, in UTF-8.
func dotted(name string) string { return classfile.BinaryName(classfile.ToUTF8(name)) }

// methodThrough names a method as one of the class that a reference names, rather than of its own.
func methodThrough(named *class.Class, m *class.Method) string {
	return named.MethodName(m.Name, m.Descriptor)
}

// fieldThrough does the same for a field.
func fieldThrough(named *class.Class, f *class.Field) string {
	return named.String() + "." + classfile.ToUTF8(f.Name)
}

// nameAndID is how JDK 9 and later name a loader: 'app', or demo.PluginLoader @1b6d3586.
func nameAndID(l *class.Loader) string {
	if l.Object == heap.Null || !l.Universe.Release.Modular() {
		return "'" + l.String() + "'"
	}
	return object.GoString(l.Universe, object.FieldsOf(l.Universe, l.Object, class.ClassLoaderClass).Ref("nameAndId"))
}

// loaderClass is how JDK 8 names a loader.
func loaderClass(l *class.Loader) string {
	if l.Object == heap.Null {
		return "<" + strings.Replace(l.String(), "bootstrap", "bootloader", 1) + ">"
	}
	return internal(l.Universe.ClassOf(l.Object))
}

// home names a class's module and loader. The version of a module of the JDK is left out.
func home(c *class.Class) string {
	module := "unnamed module"
	if m := c.Module; m.Name != "" {
		module = "module " + m.Name
		if m.Version != "" && !strings.HasPrefix(m.Location, "jrt:/java.") && !strings.HasPrefix(m.Location, "jrt:/jdk.") {
			module += "@" + m.Version
		}
	}
	return module + " of loader " + nameAndID(c.Loader)
}

func homeAndParent(c *class.Class) string {
	text := fmt.Sprintf("%s is in %s", c, home(c))
	if c.Loader.IsCustom() {
		text += ", parent loader " + nameAndID(c.Loader.Parent())
	}
	return text
}

// homes says where two classes are.
func homes(a, b *class.Class) string {
	if a.Module == b.Module {
		return fmt.Sprintf("%s and %s are in %s", a, b, home(a))
	}
	return fmt.Sprintf("%s is in %s; %s is in %s", a, home(a), b, home(b))
}

// kind is what a message calls a class.
func kind(c *class.Class) string {
	switch {
	case c.IsInterface():
		return "interface"
	case c.Flags.Has(classfile.Abstract):
		return "abstract class"
	}
	return "class"
}

// modifier returns a word if its flag is set.
func modifier(flags, flag classfile.Flags, word string) string {
	if flags.Has(flag) {
		return word + " "
	}
	return ""
}
