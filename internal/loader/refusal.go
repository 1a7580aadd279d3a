package loader

import (
	"fmt"
	"slices"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/loader/fault"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// A Refusal says why a class was not redefined.
type Refusal struct {
	Class  *class.Class
	Reason RefusalReason
	Agents []string // That supplied or changed the new class file.
	Cause  error    // The exception of parsing, linking or verifying, if that is the reason.
}

func (r *Refusal) Error() string { return fmt.Sprintf("%v cannot be redefined: %v", r.Class, r.Reason) }

// Explain makes an exception that stands for the refusal known to gojava's explanations, and returns it.
func (r *Refusal) Explain(e *throw.Exception) error {
	reason := r.Reason.String()
	if r.Cause != nil {
		reason += ": " + trace.FirstLine(r.Cause.Error())
	}
	return fault.NotRedefined(r.Class, r.Agents, reason, e)
}

// A RefusalReason has the number that the JVM Tool Interface and the debugger's wire protocol give it.
type RefusalReason uint16

// The reasons.
const (
	accepted               RefusalReason = 0
	Unlinkable             RefusalReason = 21 // The class as it is cannot be linked.
	InvalidFormat          RefusalReason = 60
	FailsVerification      RefusalReason = 62
	MethodAdded            RefusalReason = 63
	SchemaChanged          RefusalReason = 64
	HierarchyChanged       RefusalReason = 66
	MethodDeleted          RefusalReason = 67
	UnsupportedVersion     RefusalReason = 68
	WrongName              RefusalReason = 69
	ClassModifiersChanged  RefusalReason = 70
	MethodModifiersChanged RefusalReason = 71
	ClassAttributeChanged  RefusalReason = 72
	Unmodifiable           RefusalReason = 79
)

func (r RefusalReason) String() string {
	return map[RefusalReason]string{
		Unlinkable:             "it cannot be linked",
		InvalidFormat:          "the new class file is malformed",
		FailsVerification:      "the new class file fails verification",
		MethodAdded:            "a method was added",
		SchemaChanged:          "its fields were changed",
		HierarchyChanged:       "its supertypes were changed",
		MethodDeleted:          "a method was deleted",
		UnsupportedVersion:     "the new class file's version is not supported",
		WrongName:              "the new class file is another class's",
		ClassModifiersChanged:  "its modifiers were changed",
		MethodModifiersChanged: "a method's modifiers were changed",
		ClassAttributeChanged:  "its nest, record components or permitted subclasses were changed",
		Unmodifiable:           "it is an array, primitive or hidden class",
	}[r]
}

// compareShapes finds what a new file changes beyond code, constants and the attributes that only
// reflection and debuggers read. Of several changes it names the one that HotSpot does.
func compareShapes(c *class.Class, file *classfile.File) RefusalReason {
	old := c.File
	sameField := func(a, b classfile.Field) bool {
		return a.Name == b.Name && a.Descriptor == b.Descriptor && a.Flags == b.Flags
	}
	switch {
	case file.Super != old.Super || !slices.Equal(file.Interfaces, old.Interfaces):
		return HierarchyChanged
	case file.Flags != old.Flags:
		return ClassModifiersChanged
	case !slices.EqualFunc(structureOf(file), structureOf(old), slices.Equal):
		return ClassAttributeChanged
	case !slices.EqualFunc(file.Fields, old.Fields, sameField):
		return SchemaChanged
	}
	return compareMethods(c, file.Methods)
}

// structureOf lists a file's nest host, nest members, permitted subclasses and record components.
func structureOf(file *classfile.File) [][]string {
	names := func(indexes ...classfile.Index) (names []string) {
		for _, i := range indexes {
			names = append(names, file.Pool.ClassName(i))
		}
		slices.Sort(names)
		return names
	}
	permitted, _ := file.PermittedSubclasses()
	structure := [][]string{names(file.NestHost()), names(file.NestMembers()...), names(permitted...)}
	if components, isRecord := file.RecordComponents(); isRecord {
		var parts []string
		for _, component := range components {
			parts = append(parts, component.Name, component.Descriptor)
		}
		structure = append(structure, parts)
	}
	return structure
}

// compareMethods lets a method become native or cease to be, which is how agents wrap natives.
func compareMethods(c *class.Class, methods []classfile.Method) RefusalReason {
	mayComeAndGo := func(flags classfile.Flags) bool {
		allowed := c.Release().RedefinesPrivateMethods() || c.Universe().AddDeleteMethods
		return allowed && flags.Has(classfile.Private) && flags.Has(classfile.Static|classfile.Final)
	}
	kept := make([]bool, len(c.Methods))
	slots := len(c.Methods)
	for _, m := range methods {
		switch old := c.DeclaredMethod(m.Name, m.Descriptor); {
		case old == nil && (!mayComeAndGo(m.Flags) || slots == mostMethods):
			return MethodAdded
		case old == nil:
			slots++
		case (old.Flags^m.Flags)&^classfile.Native != 0:
			return MethodModifiersChanged
		default:
			kept[old.Slot] = true
		}
	}
	for slot := range c.Methods {
		if m := &c.Methods[slot]; !kept[slot] && !m.IsDeleted() && !mayComeAndGo(m.Flags) {
			return MethodDeleted
		}
	}
	return accepted
}

// mostMethods is how many slots a class has room for, those of deleted methods included.
const mostMethods = 1<<16 - 1
