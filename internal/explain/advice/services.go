package advice

import (
	"fmt"
	"slices"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/explain/search"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// This file explains what goes wrong between a service, its files under META-INF/services, and its providers.

const mergeServices = "the ServicesResourceTransformer of Maven Shade, or mergeServiceFiles() of Gradle Shadow"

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
		return Advice{
			Reason: fmt.Sprintf("A named module may load only the services that it declares, and %s does not declare %s.", module, service),
			Fix:    fmt.Sprintf("add \"uses %s;\" to its module-info.java.", strings.ReplaceAll(service, "$", ".")),
		}, true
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
			return a.illegalLine(service, p), true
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

func (a *Adviser) illegalLine(service string, p search.Provider) Advice {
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
	advice := Advice{Reason: fmt.Sprintf("%s names %s, which ", listedAt(service, p), p.Class)}
	provider, _ := a.loaded(p.Class)
	switch {
	case strings.HasSuffix(complaint, "not found"):
		advice.Reason += "was not found."
		a.staleProvider(&advice, l, p)
	case strings.HasSuffix(complaint, "not a subtype"):
		advice.Reason += "is no " + service + "."
		a.foreignProvider(&advice, l, service, provider)
		advice.suggest("have the class implement the service, or take the line out.")
	default:
		advice.Reason += "could not be instantiated."
		if flaw := instantiationFlaw(a.used(provider)); flaw != "" {
			advice.note("It %s.", flaw)
			advice.suggest("make it a public, concrete, top-level or static class with a public constructor without parameters.")
		} else {
			advice.suggest("remove the cause, which its constructor or initialiser threw, or take the line out.")
		}
	}
	return advice
}

// instantiationFlaw returns what keeps ServiceLoader from making an instance, or "". The file may be nil.
func instantiationFlaw(file *classfile.File) string {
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

// staleProvider explains a listed provider that is missing.
func (a *Adviser) staleProvider(advice *Advice, l *Lookup, p search.Provider) {
	visible, _ := a.through(l.Loader)
	exists := func(class string) bool { return visible.Count(search.ClassFile(class)) > 0 }
	for i := 1; i < len(p.Class); i++ {
		if exists(p.Class[:i]) && exists(p.Class[i:]) {
			advice.note("That is %s and %s run together: files were joined, and the first had no newline at its end.", p.Class[:i], p.Class[i:])
			advice.suggest("put each on a line of its own. In a merged JAR, use %s.", mergeServices)
			return
		}
	}
	for i := strings.LastIndexByte(p.Class, '.'); i > 0; i = strings.LastIndexByte(p.Class[:i], '.') {
		if nested := p.Class[:i] + strings.ReplaceAll(p.Class[i:], ".", "$"); exists(nested) {
			advice.suggest("write the nested class as %s.", nested)
			return
		}
	}
	for _, file := range a.classesOf(p.Place).bySimpleName[simpleName(p.Class)] {
		if moved, ok := search.ClassOf(file); ok && moved != p.Class {
			advice.note("%s has %s. The class was moved or relocated by shading, and the service file was not.", p.Place.Name, moved)
			advice.suggest("write %s there. In a shaded JAR, use %s.", moved, mergeServices)
			return
		}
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
		if l.Asker.Loader != nil && l.Asker.Loader.Name != l.Loader.Name && !descends(l.Loader, l.Asker.Loader) {
			advice.suggest("pass ServiceLoader.load the loader of %s, instead of the context loader.", simpleName(service))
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
		if simpleName(queue[i]) == simpleName(wanted) {
			return queue[i]
		}
		if copies := visible.Copies(search.ClassFile(queue[i])); len(copies) > 0 && parse(copies[0]) != nil {
			queue = append(queue, slices.DeleteFunc(supertypes(parse(copies[0])), func(super string) bool { return slices.Contains(queue, super) })...)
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
	advice.suggest("build both against the same %s. In a shaded JAR, use %s.", simpleName(wanted), mergeServices)
}

// jdkDefault returns the provider that the JDK uses for an XML service if the path has none, and whether it has one.
func jdkDefault(service string) (string, bool) {
	class, ok := map[string]string{
		"javax.xml.parsers.SAXParserFactory":       "org.apache.xerces.internal.jaxp.SAXParserFactoryImpl",
		"javax.xml.parsers.DocumentBuilderFactory": "org.apache.xerces.internal.jaxp.DocumentBuilderFactoryImpl",
		"javax.xml.transform.TransformerFactory":   "org.apache.xalan.internal.xsltc.trax.TransformerFactoryImpl",
		"javax.xml.datatype.DatatypeFactory":       "org.apache.xerces.internal.jaxp.datatype.DatatypeFactoryImpl",
		"javax.xml.stream.XMLInputFactory":         "xml.internal.stream.XMLInputFactoryImpl",
		"javax.xml.stream.XMLOutputFactory":        "xml.internal.stream.XMLOutputFactoryImpl",
		"javax.xml.stream.XMLEventFactory":         "xml.internal.stream.events.XMLEventFactoryImpl",
	}[service]
	return "com.sun." + class, ok
}

// replacedDefault explains a library that, just by being on the path, has supplied a service for which the
// asker has a default. That is so for the JDK's XML factories, and for code that reads only the first file.
func (a *Adviser) replacedDefault(l *Lookup, service string, in incident) (Advice, bool) {
	_, isXML := jdkDefault(service)
	if !isXML && l.Cause.Reason != trace.GetResource {
		return Advice{}, false
	}
	providers, asker := a.providers(l.Loader, service), a.placeOf(l.Asker)
	if len(providers) == 0 || a.isApplications(providers[0].Place) || asker != nil && asker.Real == providers[0].Place.Real {
		return Advice{}, false
	}
	p := providers[0]
	provider, isUsed := a.loaded(p.Class)
	ran := func(source string) bool {
		return slices.ContainsFunc(in.frames, func(f trace.Frame) bool { return f.Source == source })
	}
	isInvolved := in.chain == nil || ran(provider.Source) || ran(l.Asker.Source)
	if isXML {
		isInvolved = ran(provider.Source) && in.isRefusal()
	}
	if !isUsed || !isInvolved {
		return Advice{}, false
	}
	user := l.Asker.Name
	if a.isInJDK(l.Asker) {
		user = "the JDK"
	} else if asker != nil {
		user = asker.Name
	}
	advice := Advice{Reason: fmt.Sprintf("%s supplies the service %s.", p.Place, service)}
	advice.note("So %s took %s instead of its default.", user, p.Class)
	a.unchoose(&advice, l, service, p)
	return advice, true
}

// isRefusal reports whether the root cause is what an XML library throws for a setting that it does not know.
func (in incident) isRefusal() bool {
	return len(in.chain) > 0 && slices.ContainsFunc([]string{"IllegalArgument", "UnsupportedOperation", "NotRecognized", "NotSupported", "Configuration"},
		func(word string) bool { return strings.Contains(string(in.chain[len(in.chain)-1].Class), word) })
}

// unchoose suggests how to get the default provider of a service back.
func (a *Adviser) unchoose(advice *Advice, l *Lookup, service string, p search.Provider) {
	visible, _ := a.through(l.Loader)
	standard, isXML := jdkDefault(service)
	switch {
	case isXML:
		advice.suggest("pass -D%s=%s to get the JDK's own, or use a newer %s.", service, standard, p.Place.Name)
	case a.classesOf(p.Place).count == 0:
		advice.suggest("if that is not meant, remove %s, which has no classes, from %s.", p.Place.Name, homeOf(visible, p.Place.Loader).library())
	default:
		advice.suggest("if that is not meant, put a %s%s that names the wanted provider before %s.", search.ServicesFolder, service, p.Place.Name)
	}
}

// chosen explains how a class that does not link came to be used, if it is the provider of an XML service.
func (a *Adviser) chosen(advice *Advice, class trace.Party) {
	place := a.placeOf(class)
	if a.Run == nil || place == nil {
		return
	}
	for _, l := range slices.Backward(a.Run.Lookups()) {
		service, _ := serviceOf(l.Resource)
		if _, isXML := jdkDefault(service); !isXML {
			continue
		}
		if providers := a.providers(l.Loader, service); len(providers) > 0 && providers[0].Place.Real == place.Real {
			advice.note("%s is in use because it supplies the service %s.", place.Name, service)
			a.unchoose(advice, l, service, providers[0])
			return
		}
	}
}
