package advice

import (
	"fmt"
	"slices"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/explain/search"
	"gojava/internal/explain/survey"
	"gojava/internal/trace"
)

// This file finds the providers that are on the path, but that no service file lists.

// An implementation is a class that could be the provider of a service.
type implementation struct {
	class string
	place *search.Place
}

// mostScanned is how many classes are read in search of implementations.
const mostScanned = 30_000

// implementations returns the classes of a path that ServiceLoader could make for a service.
func (a *Adviser) implementations(visible *search.Path, service string) (found []implementation) {
	var scanned []*search.Place
	budget := mostScanned
	for _, place := range slices.Backward(visible.Places) { // An application's own come after its container's.
		if !place.InJDK && len(a.files().ClassesOf(place).Names) <= budget {
			budget -= len(a.files().ClassesOf(place).Names)
			scanned = slices.Insert(scanned, 0, place)
		}
	}
	queue, seen := []string{service}, map[string]bool{service: true}
	for i := 0; i < len(queue); i++ {
		for _, place := range scanned {
			for _, sub := range a.subtypesIn(place)[queue[i]] {
				if seen[sub.name] {
					continue
				}
				seen[sub.name] = true
				queue = append(queue, sub.name)
				if sub.isInstantiable {
					found = append(found, implementation{sub.name, place})
				}
			}
		}
	}
	return found
}

// A subtype is a class under the name of a direct supertype.
type subtype struct {
	name           string
	isInstantiable bool
}

func (a *Adviser) subtypesIn(place *search.Place) map[string][]subtype {
	if known := a.subtypes[place.Real]; known != nil {
		return known
	}
	subtypes := map[string][]subtype{}
	for _, name := range a.files().ClassesOf(place).Names {
		c, _ := a.Path.CopyIn(place, search.ClassFile(name))
		if file := c.Parse(); file != nil && classfile.BinaryName(classfile.ToUTF8(file.Name)) == name {
			for _, super := range supertypes(file) {
				subtypes[super] = append(subtypes[super], subtype{name, InstantiationFlaw(file) == ""})
			}
		}
	}
	if a.subtypes == nil {
		a.subtypes = map[string]map[string][]subtype{}
	}
	a.subtypes[place.Real] = subtypes
	return subtypes
}

// unlisted returns the implementations that look like forgotten providers. One that the program has loaded
// by other means is none, nor is one that its library has left out of a list of its neighbours.
func (a *Adviser) unlisted(l *trace.Loader, service string) []implementation {
	visible, _ := a.through(l)
	providers, loaded := a.providers(l, service), map[string]bool{}
	for _, c := range a.Run.Loaded() {
		loaded[c.Name] = true
	}
	return slices.DeleteFunc(a.implementations(visible, service), func(c implementation) bool {
		return loaded[c.class] || slices.ContainsFunc(providers, func(p search.Provider) bool {
			return p.Class == c.class || p.Place.Real == c.place.Real && !a.isMerged(c.place)
		})
	})
}

// isMerged reports whether a place may have been put together from several libraries.
func (a *Adviser) isMerged(place *search.Place) bool {
	return a.isApplications(place) || len(place.Artifacts()) > 1
}

// unlistedProvider explains a look-up of a service that has passed over a class which implements it.
func (a *Adviser) unlistedProvider(l *Lookup, service string, in incident) (Advice, bool) {
	_, isXML := jdkDefault(service)
	providers := a.providers(l.Loader, service)
	isNear := in.passed(l.Cause.Class) || in.mentions(survey.SimpleName(service)) || a.threwIn(in, l.Callers)
	// Code that reads only the first file has a default. Without an exception, only an empty result is suspect.
	if isXML || !l.Cause.Reason.WantsEveryCopy() && !in.mentions(survey.SimpleName(service)) || !isNear && (in.chain != nil || len(providers) > 0 || a.isInJDK(l.Asker)) {
		return Advice{}, false
	}
	var names []string
	for _, p := range providers {
		names = append(names, p.Class)
	}
	advice := Advice{Reason: fmt.Sprintf("%s looked for providers of %s, and no service file lists any.", l.Cause.Site, service)}
	if len(names) > 0 {
		advice.Reason = fmt.Sprintf("%s looked for providers of %s, and %s lists only %s.", l.Cause.Site, service, l.Resource, Some(names, 3))
	} else {
		a.inOtherLoader(&advice, &trace.Fault{Class: trace.Party{Loader: l.Loader}, User: l.Asker, Thread: l.Thread, Context: l.Context, ByName: true}, l.Resource)
		a.misnamedServiceFile(&advice, l.Loader, service)
	}
	if advice.Fix == "" {
		// What the asker's own library implements is its default, unless that library has been merged with others.
		asker := a.placeOf(l.Asker)
		a.suggestListing(&advice, service, slices.DeleteFunc(a.unlisted(l.Loader, service), func(c implementation) bool {
			isOwn := asker != nil && c.place.Real == asker.Real
			return isOwn && !isNear || (isOwn || !isNear) && !a.isMerged(c.place)
		}))
	}
	if holders := a.files().Holding(l.Resource); advice.Fix == "" && len(names) == 0 && len(holders) > 0 && in.passed(l.Cause.Class) {
		visible, _ := a.through(l.Loader)
		advice.note("Outside the path, %s has a provider.", holders[0].Name)
		advice.suggest("add %s to %s.", holders[0].Name, a.pathName(visible, l.Loader))
	}
	if release, library := removedPart("jdk.nashorn."); service == "javax.script.ScriptEngineFactory" && len(names) == 0 && a.Path.JDK.Release >= release && in.isAboutNull() {
		advice.note("The JDK has had no script engine of its own since release %d.", release)
		advice.suggest("add %s to %s.", library, a.homeOf(l.Loader).library())
	}
	return advice, advice.Fix != ""
}

func (a *Adviser) suggestListing(advice *Advice, service string, unlisted []implementation) {
	if len(unlisted) == 0 {
		return
	}
	var names []string
	for _, c := range unlisted {
		names = append(names, c.class+" in "+c.place.Name)
	}
	advice.note("Present, but not listed: %s.", Some(names, 3))
	advice.suggest("%s", ListingFix(service, unlisted[0].class, unlisted[0].place))
}

// ListingFix says how to make a class of some place a provider.
func ListingFix(service, class string, place *search.Place) string {
	if place.IsExplicitModule() {
		return fmt.Sprintf("add \"provides %s with %s;\" to the module-info.java of %s, as a named module's service files do not count.", service, class, place.Name)
	}
	fix := fmt.Sprintf("add the line %s to %s%s in %s.", class, search.ServicesFolder, service, place.Name)
	if place.IsJar() {
		fix += fmt.Sprintf(" If that JAR was merged from several, one file has overwritten another: use %s.", mergeServices)
	}
	return fix
}

// RelocatedService explains a service file that has kept its name from before shading.
func RelocatedService(place *search.Place, file, service string) Advice {
	return Advice{
		Reason: fmt.Sprintf("%s has %s, but no such class. The service was moved or relocated by shading, and its file was not.", place.Name, file),
		Fix:    fmt.Sprintf("rename it to %s%s, and the classes in it likewise.%s", search.ServicesFolder, service, mergingFix(place, "shaded")),
	}
}

// misnamedServiceFile looks for a service's file under the name that it had before shading, or in another folder.
func (a *Adviser) misnamedServiceFile(advice *Advice, l *trace.Loader, service string) {
	visible, _ := a.through(l)
	for _, place := range visible.Places {
		if place.InJDK {
			continue
		}
		for _, file := range a.files().ClassesOf(place).Metadata {
			name := strings.TrimSuffix(file[strings.LastIndexByte(file, '/')+1:], ".txt")
			_, isServiceFile := serviceOf(file)
			switch {
			case name == twinOf(service) && isServiceFile:
				advice.note("%s has %s. Jakarta EE 9 renamed javax.* to jakarta.*, and neither stands in for the other.", place.Name, file)
				advice.suggest("use a version of %s for %s.", place.Name, namespace(service))
			case name == service, name == strings.ReplaceAll(service, "$", "."), name == survey.SimpleName(service):
				advice.note("%s has %s, where nothing looks.", place.Name, file)
				advice.suggest("rename it to %s%s.", search.ServicesFolder, service)
			case isServiceFile && survey.SimpleName(name) == survey.SimpleName(service) && visible.Count(search.ClassFile(name)) == 0:
				relocated := RelocatedService(place, file, service)
				advice.note("%s", relocated.Reason)
				advice.suggest("%s", relocated.Fix)
			default:
				continue
			}
			return
		}
	}
}
