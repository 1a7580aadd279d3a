package class

import (
	"slices"

	"gojava/internal/classfile"
	"gojava/internal/heap"
)

// Contended says how the annotation of that name is obeyed. The zero value ignores it.
type Contended struct {
	Padding      heap.Offset // The bytes on each side of a contended class or group of fields.
	Unrestricted bool        // Whether classes outside the JDK may use it.
}

// A contentionGroup is instance fields that may share cache lines with each other, and with no others.
type contentionGroup struct {
	name   string // Empty for a field that is alone.
	fields []*Field
}

// contention reports whether the whole class is contended, and returns the groups of its contended fields.
func (c *Class) contention() (whole bool, groups []contentionGroup) {
	if options := c.Universe().Contended; options.Padding == 0 || !options.Unrestricted && !c.IsPrivileged() {
		return false, nil
	}
	annotation := c.Release().ContendedAnnotation()
	for i := range c.Fields {
		f := &c.Fields[i]
		if f.IsStatic() || !f.Attributes.HasAnnotation(annotation) {
			continue
		}
		name := groupName(f.Attributes, annotation)
		at := slices.IndexFunc(groups, func(g contentionGroup) bool { return g.name == name })
		if name == "" || at < 0 {
			at = len(groups)
			groups = append(groups, contentionGroup{name: name})
		}
		groups[at].fields = append(groups[at].fields, f)
	}
	return c.File.Attributes.HasAnnotation(annotation), groups
}

func groupName(attributes classfile.Attributes, annotation string) string {
	for on, text := range attributes.AnnotationTexts() {
		if on == annotation {
			return text
		}
	}
	return ""
}

// placeInstanceFields is place for all instance fields, with padding around what is contended.
func (c *Class) placeInstanceFields(end heap.Offset) heap.Offset {
	whole, groups := c.contention()
	padding := c.Universe().Contended.Padding
	if whole {
		end += padding
	}
	end = c.place(end, func(f *Field) bool {
		return !f.IsStatic() && !slices.ContainsFunc(groups, func(g contentionGroup) bool { return slices.Contains(g.fields, f) })
	})
	for _, g := range groups {
		end = c.place(end+padding, func(f *Field) bool { return slices.Contains(g.fields, f) })
	}
	if whole || len(groups) > 0 {
		end += padding
	}
	return end
}
