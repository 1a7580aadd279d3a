package advice

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/explain/search"
	"gojava/internal/explain/survey"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// This file explains what goes wrong between a service, its files under META-INF/services, and its providers.

const mergeServices = "the ServicesResourceTransformer of Maven Shade, or mergeServiceFiles() of Gradle Shadow"

// mergingFix returns a sentence to append to the fix for a service file, if its place is a JAR. A folder such as
// WEB-INF/classes is no work of those tools.
func mergingFix(place *search.Place, kind string) string {
	if !place.IsJar() {
		return ""
	}
	return " In a " + kind + " JAR, use " + mergeServices + "."
}

func serviceOf(resource string) (string, bool) {
	return strings.CutPrefix(resource, search.ServicesFolder)
}

// providers returns those that a loader's service files list, in the order that it reads them.
func (a *Adviser) providers(l *trace.Loader, service string) []search.Provider {
	visible, _ := a.through(l)
	all := visible.Providers(service)
	if l != nil && l.Order == trace.ChildFirst {
		own := slices.DeleteFunc(slices.Clone(all), func(p search.Provider) bool { return p.Place.Loader != l.Name })
		all = append(own, slices.DeleteFunc(all, func(p search.Provider) bool { return p.Place.Loader == l.Name })...)
	}
	return all
}

// serviceError explains a ServiceConfigurationError, whose message is the service, a colon and a complaint.
func (a *Adviser) serviceError(e *throw.Exception) (Advice, bool) {
	service, complaint, _ := strings.Cut(e.Message, ": ")
	if module, ok := strings.CutSuffix(complaint, " does not declare `uses`"); ok {
		return MissingUses(module, service), true
	}
	if module, ok := strings.CutPrefix(complaint, "service type not accessible to "); ok {
		return Advice{
			Reason: fmt.Sprintf("%s is not public, or its package is not exported to %s.", service, module),
			Fix:    "make the service public, and have its module export the package.",
		}, true
	}
	l := a.latest(search.ServicesFolder + service)
	if l == nil {
		l = &Lookup{Event: &trace.Event{Loader: &trace.Loader{Name: trace.AppLoader}}}
	}
	words := strings.Fields(strings.ReplaceAll(complaint, "class ", ""))
	for _, p := range a.providers(l.Loader, service) {
		if !p.IsLegal() && strings.Contains(complaint, "Illegal") {
			return IllegalLine(service, p), true
		}
		if slices.Contains(words, p.Class) {
			return a.badProvider(l, service, p, complaint), true
		}
	}
	if strings.HasPrefix(complaint, "Error ") {
		copies, _ := a.ResourceCopies(l.Loader, search.ServicesFolder+service)
		if i := slices.IndexFunc(copies, func(c search.Copy) bool { return c.Err != nil }); i >= 0 {
			return Advice{
				Reason: fmt.Sprintf("%s in %s cannot be read: %v.", copies[i].File, copies[i].Source, copies[i].Err),
				Fix:    fmt.Sprintf("build or download %s again.", copies[i].Source),
			}, true
		}
	}
	return Advice{}, false
}

func listedAt(service string, p search.Provider) string {
	if p.Line == 0 {
		return "The module in " + p.Place.Name
	}
	return fmt.Sprintf("Line %d of %s%s in %s", p.Line, search.ServicesFolder, service, p.Place.Name)
}

// MissingUses explains a module, given as "module a.b", that loads a service which it does not declare.
func MissingUses(module, service string) Advice {
	return Advice{
		Reason: fmt.Sprintf("A named module may load only the services that it declares, and %s does not declare %s.", module, service),
		Fix:    fmt.Sprintf("add \"uses %s;\" to its module-info.java.", strings.ReplaceAll(service, "$", ".")),
	}
}

// IllegalLine explains a line of a service file that is no name of a class.
func IllegalLine(service string, p search.Provider) Advice {
	advice := Advice{Reason: fmt.Sprintf("%s is no name of a class: %+q.", listedAt(service, p), p.Class)}
	switch {
	case strings.HasPrefix(p.Class, "\uFEFF"):
		advice.note("The file begins with a byte order mark, which editors do not show.")
		advice.suggest("save it as UTF-8 without a BOM.")
	case strings.Contains(p.Class, "\x00"):
		advice.suggest("save the file as UTF-8, and not as UTF-16.")
	case strings.Contains(p.Class, "/") && !strings.HasPrefix(p.Class, "/"):
		advice.suggest("write the name as %s.", strings.ReplaceAll(strings.TrimSuffix(p.Class, ".class"), "/", "."))
	}
	advice.suggest("write one binary name a line, and begin comments with #.")
	return advice
}

func (a *Adviser) badProvider(l *Lookup, service string, p search.Provider, complaint string) Advice {
	provider, _ := a.loaded(p.Class)
	switch {
	case strings.HasSuffix(complaint, "not found"):
		advice := Advice{Reason: listedAs(service, p, "was not found")}
		a.staleProvider(&advice, l, p)
		return advice
	case strings.HasSuffix(complaint, "not a subtype"):
		advice := NoSubtype(service, p)
		var foreign Advice
		a.foreignProvider(&foreign, l, service, provider)
		advice.Notes, advice.Fix = foreign.Notes, cmp.Or(foreign.Fix, advice.Fix)
		return advice
	}
	return Uninstantiable(service, p, InstantiationFlaw(a.used(provider)))
}

func listedAs(service string, p search.Provider, complaint string) string {
	return fmt.Sprintf("%s names %s, which %s.", listedAt(service, p), p.Class, complaint)
}

// NoSubtype explains a listed provider that does not implement its service.
func NoSubtype(service string, p search.Provider) Advice {
	return Advice{Reason: listedAs(service, p, "is no "+service), Fix: "have the class implement the service, or take the line out."}
}

// Uninstantiable explains a listed provider by its [InstantiationFlaw]. If it has none, its code threw.
func Uninstantiable(service string, p search.Provider, flaw string) Advice {
	advice := Advice{Reason: listedAs(service, p, "could not be instantiated")}
	if flaw != "" {
		advice.note("It %s.", flaw)
		advice.suggest("make it a public, concrete, top-level or static class with a public constructor without parameters.")
	}
	advice.suggest("remove the cause, which its constructor or initialiser threw, or take the line out.")
	return advice
}

// MissingProvider explains a listed provider that the path lacks, where no loader has failed.
func (a *Adviser) MissingProvider(service string, p search.Provider) Advice {
	advice := Advice{Reason: listedAs(service, p, "is on no path")}
	a.miswritten(&advice, a.Path, p)
	advice.suggest("add the JAR that has the class, or take the line out.")
	return advice
}

// InstantiationFlaw returns what keeps ServiceLoader from making an instance, or "". The file may be nil.
func InstantiationFlaw(file *classfile.File) string {
	isUsable := func(d declaration) bool { return d.descriptor == "()V" && d.flags.Has(classfile.Public) }
	switch {
	case file == nil:
		return ""
	case file.Flags.Has(classfile.Abstract):
		return "is abstract"
	case !file.Flags.Has(classfile.Public):
		return "is not public"
	case !slices.ContainsFunc(declarations(file, classfile.InstanceInit), isUsable):
		return "has no public constructor without parameters"
	}
	return ""
}

// miswritten explains a listed provider that is there under another name.
func (a *Adviser) miswritten(advice *Advice, visible *search.Path, p search.Provider) {
	exists := func(class string) bool { return visible.Count(search.ClassFile(class)) > 0 }
	for i := 1; i < len(p.Class); i++ {
		if exists(p.Class[:i]) && exists(p.Class[i:]) {
			advice.note("That is %s and %s run together: files were joined, and the first had no newline at its end.", p.Class[:i], p.Class[i:])
			advice.suggest("put each on a line of its own.%s", mergingFix(p.Place, "merged"))
			return
		}
	}
	switch moved := a.Relocated(p.Place, p.Class); {
	case moved == "":
	case strings.ReplaceAll(moved, "$", ".") == p.Class:
		advice.suggest("write the nested class as %s.", moved)
	default:
		advice.note("%s has %s. The class was moved or relocated by shading, and the service file was not.", p.Place.Name, moved)
		advice.suggest("write %s there.%s", moved, mergingFix(p.Place, "shaded"))
	}
}

// Relocated returns the class of a place that an absent one's name stands for, or "": a nested class that is
// written with a dot, the one that has it below another package, or the only one of its simple name.
func (a *Adviser) Relocated(place *search.Place, class string) string {
	for i := strings.LastIndexByte(class, '.'); i > 0; i = strings.LastIndexByte(class[:i], '.') {
		if nested := class[:i] + strings.ReplaceAll(class[i:], ".", "$"); place.Has(search.ClassFile(nested)) {
			return nested
		}
	}
	var whole, namesakes []string
	for _, file := range a.files().ClassesOf(place).BySimpleName[survey.SimpleName(class)] {
		if name, ok := search.ClassOf(file); ok && name != class {
			namesakes = append(namesakes, name)
			if strings.HasSuffix(name, "."+class) {
				whole = append(whole, name)
			}
		}
	}
	for _, matches := range [][]string{whole, namesakes} {
		if len(matches) == 1 {
			return matches[0]
		}
	}
	return ""
}

// staleProvider explains a listed provider that a loader did not find.
func (a *Adviser) staleProvider(advice *Advice, l *Lookup, p search.Provider) {
	visible, _ := a.through(l.Loader)
	a.miswritten(advice, visible, p)
	if advice.Fix != "" {
		return
	}
	missing := a.notFound(&trace.Fault{Class: trace.Party{Name: p.Class, Loader: l.Loader}, Thread: l.Thread, Context: l.Context, ByName: true})
	advice.Notes = append(advice.Notes, missing.Notes...)
	advice.suggest("%s If it is not wanted, take the line out.", missing.Fix)
}

// foreignProvider explains a provider that implements another class than the service, of the same or a like name.
func (a *Adviser) foreignProvider(advice *Advice, l *Lookup, service string, provider trace.Party) {
	var twins []trace.Party
	for _, c := range a.Run.Loaded() {
		if c.Name == service {
			twins = append(twins, c)
		}
	}
	switch like := a.likeSupertype(provider, service); {
	case like == service && len(twins) > 1:
		advice.note("There are several classes named %s, and it implements another one than the caller's:", service)
		for _, twin := range twins[:min(len(twins), mostListed)] {
			advice.note("  one %s", a.origin(twin))
		}
		advice.note("The provider is %s, and the look-up went to %s.", a.origin(provider), a.identify(l.Loader))
		if l.Asker.Loader != nil && l.Asker.Loader.Name != l.Loader.Name && !l.Loader.Descends(l.Asker.Loader) {
			advice.suggest("pass ServiceLoader.load the loader of %s, instead of the context loader.", survey.SimpleName(service))
		}
		advice.suggest("keep %s in only one of these places, the one that the provider's loader sees.", service)
	case like != "" && like != service:
		unrelated(advice, provider.Name, like, service)
	}
}

// likeSupertype returns a supertype of a class that has the simple name of another, or "".
func (a *Adviser) likeSupertype(p trace.Party, wanted string) string {
	visible, _ := a.through(p.Loader)
	file := a.used(p)
	if file == nil {
		return ""
	}
	queue := supertypes(file)
	for i := 0; i < len(queue); i++ {
		if survey.SimpleName(queue[i]) == survey.SimpleName(wanted) {
			return queue[i]
		}
		if copies := visible.Copies(search.ClassFile(queue[i])); len(copies) > 0 && copies[0].Parse() != nil {
			queue = append(queue, slices.DeleteFunc(supertypes(copies[0].Parse()), func(super string) bool { return slices.Contains(queue, super) })...)
		}
	}
	return ""
}

// unrelated explains a class whose supertype only looks like the wanted one.
func unrelated(advice *Advice, class, supertype, wanted string) {
	if twinOf(supertype) == wanted {
		advice.note("%s is a subtype of %s. Jakarta EE 9 renamed javax.* to jakarta.*, and neither stands in for the other.", class, supertype)
		advice.suggest("use a version of %s for %s, or run it with libraries for %s.", class, namespace(wanted), namespace(supertype))
		return
	}
	advice.note("%s is a subtype of %s, which only has the same simple name, as happens when one side is relocated by shading.", class, supertype)
	advice.suggest("build both against the same %s. In a shaded JAR, use %s.", survey.SimpleName(wanted), mergeServices)
}
