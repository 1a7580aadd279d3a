package check

import (
	"fmt"
	"slices"
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/explain/advice"
	"gojava/internal/explain/check/finding"
	"gojava/internal/explain/search"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// checkInitializers warns of a class whose static initialiser uses a subclass. A thread that starts at the
// subclass takes the two locks of JVMS §5.5 in the opposite order, so the two can wait for ever.
// Used has the classes that the check has met. Of a very large path, only the program's own are read.
func (c *checker) checkInitializers(used map[*search.Place][]string) {
	home := c.home()
	for place, names := range used {
		if place.InJDK || place.Provided || len(c.Names) > mostScanned && place != home && !place.IsFolder() {
			continue
		}
		for _, name := range names {
			if file := c.Path.ClassIn(place, name); file != nil && !file.Flags.Has(classfile.Final|classfile.Interface) {
				c.checkInitializer(place, file)
			}
		}
	}
}

func (c *checker) checkInitializer(place *search.Place, file *classfile.File) {
	i := slices.IndexFunc(file.Methods, func(m classfile.Method) bool { return m.Name == classfile.ClassInit })
	if i < 0 {
		return
	}
	code, _ := file.Methods[i].Code()
	tried := map[string]bool{file.Name: true}
	for use := range code.Uses() {
		target, reason := file.Pool.Member(use.Index).Class, trace.StaticField
		switch use.Op {
		case classfile.OpNew:
			target, reason = file.Pool.ClassName(use.Index), trace.New
		case classfile.OpInvokestatic:
			reason = trace.StaticCall
		case classfile.OpGetstatic, classfile.OpPutstatic:
		default:
			continue
		}
		if tried[target] {
			continue
		}
		tried[target] = true
		// A subclass is nearly always beside its superclass, since each refers to the other.
		if sub := c.Path.ClassIn(place, classfile.ToUTF8(target)); sub != nil && hasOwnEntrance(sub) && c.extends(place, sub, file.Name) {
			super, name := classfile.BinaryName(classfile.ToUTF8(file.Name)), classfile.BinaryName(classfile.ToUTF8(target))
			site := trace.Site{Class: super, Method: classfile.ClassInit, Line: max(0, code.Line(use.BCI))}
			c.warn(&finding.Finding{Kind: finding.InitializerCycle, Source: place.Name, Subject: super, Users: []trace.Cause{{Reason: reason, Site: site}}, Advice: advice.Advice{
				Reason: fmt.Sprintf("The static initialiser of %s uses its subclass %s. Two threads that start one at each class can deadlock.", super, name),
				Fix:    fmt.Sprintf("move that use to a separate class, or use %s once before the threads start.", super),
			}})
			return
		}
	}
}

// hasOwnEntrance reports whether other code can initialise a class first. An anonymous class, or a nested one
// that is not public, is in practice made only by its outer class.
func hasOwnEntrance(sub *classfile.File) bool {
	return sub.Flags.Has(classfile.Public) || !strings.Contains(sub.Name, "$")
}

// extends reports whether a class has a superclass, by way of classes in one place.
func (c *checker) extends(place *search.Place, sub *classfile.File, super string) bool {
	const deepest = 16 // It also ends a circle.
	for i := 0; i < deepest && sub != nil; i++ {
		if sub.Super == super {
			return true
		}
		sub = c.Path.ClassIn(place, classfile.ToUTF8(sub.Super))
	}
	return false
}

// checkRefusal warns of an initialiser that links, but that tests which classes are present and then throws.
func (r *reach) checkRefusal(at point, initializer *class.Method) {
	if !r.guards.Refuses(initializer) {
		return
	}
	if doubt := r.doubtAt(at, throw.ExceptionInInitializerError); doubt == finding.Guarded || doubt == finding.Guessed {
		return
	}
	name := strings.Clone(initializer.Class.String())
	r.warn(&finding.Finding{
		Kind: finding.RefusedPath, Source: initializer.Class.Source, Subject: name, Error: throw.ExceptionInInitializerError.String(), Chain: at.chain(),
		Advice: advice.Advice{
			Reason: fmt.Sprintf("The static initialiser of %s tests which classes are present, and on this path it throws.", name),
			Fix:    "run the program and read that exception, which should name what it lacks or cannot stand beside.",
		},
	})
}
