package advice

import (
	"fmt"
	"slices"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/explain/search"
	"gojava/internal/trace"
)

// This file explains a class that is not as it was when its user was compiled (JLS chapter 13).

// A test says whether a copy of a class is as its user expects.
type test func(*classfile.File) bool

func (a *Adviser) mismatch(f *trace.Fault) Advice {
	class, user := a.from(f.Class), f.User.Name
	if user == "" {
		user = "its user"
	}
	subject := class
	if f.Name != "" {
		subject = "The " + Member(f) + " of " + class
	}
	// flagged tests the flags of the fault's member or, without one, of its class.
	flagged := func(flags classfile.Flags, set bool) test {
		return func(file *classfile.File) bool {
			found, ok := flagsOf(file, f)
			return ok && found.Has(flags) == set
		}
	}
	var advice Advice
	explain := func(merit string, fits test, format string, args ...any) {
		advice.Reason = fmt.Sprintf(format, args...)
		a.findBetterCopy(&advice, f, merit, fits)
	}
	switch f.Problem {
	case trace.NoMember:
		sort, _, _ := strings.Cut(Member(f), " ")
		explain("has the "+sort, flagged(0, false), "%s has no %s.", class, Member(f))
		a.lookalikes(&advice, f)
	case trace.NotAClass:
		explain("is a class", flagged(classfile.Interface, false), "%s is an interface, but %s expects a class.", class, user)
	case trace.NotAnInterface:
		explain("is an interface", flagged(classfile.Interface, true), "%s is a class, but %s expects an interface.", class, user)
	case trace.NotConcrete:
		explain("is not", flagged(classfile.Abstract, false), "%s is abstract or an interface, but %s makes an instance of it.", class, user)
	case trace.NotStatic:
		explain("has it static", flagged(classfile.Static, true), "%s is not static, but is used as if it were.", subject)
	case trace.NotInstance:
		explain("has it as expected", flagged(classfile.Static, false), "%s is static, but is used as if it were not.", subject)
	case trace.Final:
		explain("allows that", flagged(classfile.Final, false), "%s is final, but %s %s it.", subject, user, finalVerb(f))
	case trace.Sealed:
		explain("is not sealed", isOpen, "%s is sealed, and does not permit %s.", class, f.User.Name)
	case trace.Inaccessible:
		explain("has it public", flagged(classfile.Public, true), "%s is %s, so %s may not use it.", subject, a.access(f), user)
		a.splitPackage(&advice, f)
	case trace.Unimplemented:
		if f.Class.Name == f.User.Name {
			explain("implements it", flagged(classfile.Abstract, false), "%s is abstract, but a subclass calls it through super.", subject)
			user = "the subclass"
			break
		}
		explain("implements it", flagged(classfile.Abstract, false), "%s does not implement the abstract %s of %s.", class, Member(f), a.from(f.User))
		a.chosen(&advice, f.Class)
		older := trace.Fault{Class: f.User, User: f.Class}
		a.findBetterCopy(&advice, &older, "does not ask for it", func(file *classfile.File) bool { return !flagged(classfile.Abstract, true)(file) })
		if advice.Fix == "" {
			a.versionConflict(&advice, f.Class, a.placeOf(f.User))
		}
		if f.Class.Source == f.User.Source { // They are of one build, so no other version will help.
			advice.suggest("implement what %s lacks. It fails only when such a method is called.", f.Class.Name)
		}
		advice.suggest("use a %s that was compiled against this version of %s.", f.Class.Name, f.User.Name)
	case trace.DefaultsConflict:
		advice.Reason = fmt.Sprintf("%s inherits the default %s from unrelated interfaces: %s.", class, Member(f), strings.Join(f.Rivals, ", "))
		advice.suggest("override the method in %s, and recompile it.", f.Class.Name)
	case trace.NotASubtype:
		explain("does", names(f.User.Name), "%s does not implement %s, but is used as if it did.", class, a.from(f.User))
	case trace.Circular:
		advice.Reason = fmt.Sprintf("%s is its own supertype%s.", class, a.cycle(f))
		advice.suggest("take all these classes from one build.")
	}
	if f.Problem != trace.Unimplemented {
		a.caller(&advice, f)
	}
	advice.suggest("use the version of %s that %s was compiled against, or recompile %[2]s.", f.Class.Name, user)
	return advice
}

// caller names where the class is from that met a mismatch, and the version that it was built with.
func (a *Adviser) caller(advice *Advice, f *trace.Fault) {
	if source := a.Source(f.User); !a.Brief && source != "" && f.User.Source != f.Class.Source && !strings.Contains(advice.Reason, source) {
		advice.Notes = slices.Insert(advice.Notes, 0, fmt.Sprintf("It is used by %s.", a.from(f.User)))
	}
	if advice.Fix == "" {
		a.versionConflict(advice, f.User, a.placeOf(f.Class))
	}
}

func finalVerb(f *trace.Fault) string {
	switch {
	case f.Name == "":
		return "extends"
	case strings.HasPrefix(f.Descriptor, "("):
		return "overrides"
	}
	return "assigns"
}

func isOpen(file *classfile.File) bool {
	_, sealed := file.PermittedSubclasses()
	return !sealed
}

func names(supertype string) test {
	return func(file *classfile.File) bool { return slices.Contains(supertypes(file), supertype) }
}

func supertypes(file *classfile.File) (names []string) {
	for _, name := range append([]string{file.Super}, file.Interfaces...) {
		if name != "" {
			names = append(names, classfile.BinaryName(classfile.ToUTF8(name)))
		}
	}
	return names
}

// A declaration is a field or a method.
type declaration struct {
	name, descriptor string
	flags            classfile.Flags
}

func declarations(file *classfile.File, name string) (found []declaration) {
	add := func(d declaration) {
		if classfile.ToUTF8(d.name) == name {
			found = append(found, declaration{name, classfile.ToUTF8(d.descriptor), d.flags})
		}
	}
	for _, f := range file.Fields {
		add(declaration{f.Name, f.Descriptor, f.Flags})
	}
	for _, m := range file.Methods {
		add(declaration{m.Name, m.Descriptor, m.Flags})
	}
	return found
}

func flagsOf(file *classfile.File, f *trace.Fault) (classfile.Flags, bool) {
	if f.Descriptor == "" {
		return file.Flags, true
	}
	for _, d := range declarations(file, f.Name) {
		if d.descriptor == f.Descriptor {
			return d.flags, true
		}
	}
	return 0, false
}

// used returns the file that a class was loaded from, or nil if that is not on the path.
func (a *Adviser) used(p trace.Party) *classfile.File {
	path, _ := a.through(p.Loader)
	if place := path.PlaceOf(p.Source); place != nil {
		if c, ok := path.CopyIn(place, search.ClassFile(p.Name)); ok {
			return c.Parse()
		}
	}
	return nil
}

// findBetterCopy looks for a copy of the fault's class that passes a test, but that the loader did not
// use. A missing member may be an inherited one, so then the supertypes are tried too. Merit completes
// "a copy that ...", as in "has the method".
func (a *Adviser) findBetterCopy(advice *Advice, f *trace.Fault, merit string, fits test) {
	path := a.Path
	if f.User.Loader.IsCustom() && f.User.Loader.Descends(f.Class.Loader) {
		path, _ = a.through(f.User.Loader)
	} else if f.Class.Loader.IsCustom() {
		path, _ = a.through(f.Class.Loader)
	}
	queue := []string{f.Class.Name}
	queued := map[string]bool{f.Class.Name: true}
	for i := 0; i < len(queue); i++ {
		copies := path.Copies(search.ClassFile(queue[i]))
		winner := search.Winner(copies)
		if i == 0 {
			place := path.PlaceOf(f.Class.Source)
			winner = slices.IndexFunc(copies, func(c search.Copy) bool { return c.Place == place })
		}
		for n, c := range copies {
			file := c.Parse()
			if file == nil || winner < 0 {
				continue
			}
			if n != winner && fits(file) {
				a.hidden(advice, path, queue[i], merit, copies[winner], c)
				return
			}
			for _, super := range supertypes(file) {
				if f.Problem == trace.NoMember && f.Name != classfile.InstanceInit && !queued[super] {
					queued[super] = true
					queue = append(queue, super)
				}
			}
		}
	}
	if place := path.PlaceOf(f.Class.Source); place != nil {
		for _, v := range place.OtherVersions(search.ClassFile(f.Class.Name)) {
			if file := v.Parse(); file != nil && fits(file) {
				a.passedOver(advice, v, "a copy that "+merit)
				return
			}
		}
	}
	for _, place := range a.files().Holding(search.ClassFile(f.Class.Name)) {
		c, _ := path.CopyIn(place, search.ClassFile(f.Class.Name))
		if file := c.Parse(); file != nil && fits(file) && a.Source(f.Class) != "" && path.PlaceOf(place.Real) == nil {
			advice.note("%s has a copy that %s, but is not on the class path.", place.Name, merit)
			if used := path.PlaceOf(f.Class.Source); used != nil {
				a.replace(advice, path, used, place)
			}
			return
		}
	}
}

// passedOver explains a version of a file that a JAR has, but not for this run.
func (a *Adviser) passedOver(advice *Advice, v search.Version, what string) {
	switch {
	case v.Release > a.Path.JDK.Release:
		advice.note("%s has %s, but only for Java %d and later.", v.Source, what, v.Release)
		advice.suggest("run on JDK %d or later, or use a build for Java %d.", v.Release, a.Path.JDK.Release)
	case v.Loader == trace.BootstrapLoader:
		advice.note("%s has %s under META-INF/versions, which the boot path ignores.", v.Source, what)
		advice.suggest("put %s on the class path instead.", v.Source)
	case !v.Place.IsMultiRelease():
		advice.note("%s has %s under META-INF/versions, but its manifest does not say that it is multi-release.", v.Source, what)
		advice.suggest("add \"Multi-Release: true\" to the manifest of %s.", v.Source)
	default:
		advice.note("%s has %s, but on this JDK a version under META-INF/versions hides it.", v.Source, what)
		advice.suggest("build %s again, so that its versions of the class agree.", v.Source)
	}
}

// lookalikes notes the members that have the wanted name, and other types.
func (a *Adviser) lookalikes(advice *Advice, f *trace.Fault) {
	var others []string
	if file := a.used(f.Class); file != nil {
		a.twinMember(advice, f, file)
		for _, d := range declarations(file, f.Name) {
			if !d.flags.Has(classfile.Synthetic) && (d.descriptor[0] == '(') == (f.Descriptor[0] == '(') {
				_, text, _ := strings.Cut(member(f.Class.Name, d.name, d.descriptor), " ")
				others = append(others, text)
			}
		}
	}
	if len(others) > 0 {
		advice.Notes = slices.Insert(advice.Notes, 0, fmt.Sprintf("It has only %s.", Some(others, 3)))
	}
	if advice.Fix == "" {
		a.otherRelease(advice, f)
	}
	if strings.HasPrefix(f.Class.Name, "java.") {
		advice.suggest("run on the JDK that the code was compiled for, or compile it with --release %d.", a.Path.JDK.Release)
	}
}

func (a *Adviser) access(f *trace.Fault) string {
	file := a.used(f.Class)
	if file == nil {
		return "not public"
	}
	switch flags, _ := flagsOf(file, f); {
	case flags.Has(classfile.Private):
		return "private"
	case flags.Has(classfile.Protected):
		return "protected"
	}
	return "package-private"
}

// splitPackage explains two classes that would have access to each other, if they belonged together.
func (a *Adviser) splitPackage(advice *Advice, f *trace.Fault) {
	outermost := func(p trace.Party) string { return strings.Split(p.Name, "$")[0] }
	switch {
	case f.User.Loader == nil || classfile.PackageOfBinary(f.Class.Name) != classfile.PackageOfBinary(f.User.Name):
	case f.Class.Loader.Name != f.User.Loader.Name:
		advice.note("%s is in a package of the same name, but package access also needs the same loader.", a.from(f.User))
		advice.suggest("load the whole package with one loader.")
	case outermost(f.Class) == outermost(f.User):
		advice.note("%s is nested with it only by name: %s does not list both as members.", f.User.Name, outermost(f.Class))
		advice.suggest("take %s and its nested classes from one build.", outermost(f.Class))
	}
}

// cycle returns the chain of supertypes from a class back to itself, if the path shows one.
func (a *Adviser) cycle(f *trace.Fault) string {
	path, _ := a.through(f.Class.Loader)
	seen := map[string]bool{}
	var follow func(class string) string
	follow = func(class string) string {
		copies := path.Copies(search.ClassFile(class))
		winner := search.Winner(copies)
		if winner < 0 || seen[class] || copies[winner].Parse() == nil {
			return ""
		}
		seen[class] = true
		for _, super := range supertypes(copies[winner].Parse()) {
			rest := super
			if super != f.Class.Name {
				rest = follow(super)
			}
			if rest != "" {
				return fmt.Sprintf("%s (from %s) extends %s", class, copies[winner].Source, rest)
			}
		}
		return ""
	}
	if chain := follow(f.Class.Name); chain != "" {
		return ": " + chain
	}
	return ""
}
