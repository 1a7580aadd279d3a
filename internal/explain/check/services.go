package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"gojava/internal/classfile"
	"gojava/internal/explain/advice"
	"gojava/internal/explain/search"
	"gojava/internal/trace"
)

// This file finds what is wrong with service files: lines that fail, and providers that no line names.

const (
	serviceError = "java.util.ServiceConfigurationError"
	mergeHint    = "If the JAR is merged from several, have the build join and relocate their service files (ServicesResourceTransformer, mergeServiceFiles)."
)

// checkUses finds a module that loads a service which it does not declare.
func (c *checker) checkUses(source, service string, asker trace.Cause, certain bool) {
	m := c.path.Modules.Owner(internalName(asker.Class))
	if m == nil || m.Automatic || slices.Contains(m.Uses, service) {
		return
	}
	name := classfile.BinaryName(service)
	c.judge(certain, &Finding{Kind: BrokenService, Source: source, Subject: name, Error: serviceError, Users: []trace.Cause{asker}, Advice: advice.Advice{
		Reason: fmt.Sprintf("Module %s loads the service %s, and does not declare that.", m.Name, name),
		Fix:    fmt.Sprintf("add \"uses %s;\" to its module-info.java.", name),
	}})
}

// judge records a finding if it is certain, and else a warning.
func (c *checker) judge(certain bool, f *Finding) {
	if certain {
		c.report(f)
	} else {
		c.warn(f)
	}
}

// A serviceCheck reads class files for itself, as most providers are never loaded by a check.
type serviceCheck struct {
	*checker
	headers map[string]*header  // By internal name. Nil for a class that is not there, or is the JDK's.
	byTail  map[string][]string // The internal names of classes, by their simple names. Nil until needed.
}

// A header is what a class file says about being a provider.
type header struct {
	place      *search.Place
	supertypes []string
	// makeable is set if it is public and concrete, with a public constructor that takes nothing.
	makeable  bool
	registers bool // It calls DriverManager.registerDriver.
}

func (c *checker) checkServices() {
	s := &serviceCheck{checker: c, headers: map[string]*header{}}
	for _, place := range c.path.Places {
		if !place.InJDK && !place.Provided {
			for _, file := range place.ServiceFiles() {
				s.checkFile(place, file)
			}
		}
	}
	var unlisted []candidate
	for _, service := range slices.Sorted(maps.Keys(c.lookups.services)) {
		unlisted = append(unlisted, s.findUnlisted(service)...)
	}
	namers := s.namers(unlisted)
	for _, p := range unlisted {
		if !slices.ContainsFunc(namers[p.name], p.isStranger) {
			c.warn(p.warning())
		}
	}
}

func (s *serviceCheck) exists(binary string) bool {
	return len(s.placesOf(strings.ReplaceAll(binary, ".", "/"))) > 0
}

func (s *serviceCheck) checkFile(place *search.Place, file search.ServiceFile) {
	name := search.ServicesFolder + file.Service
	asker, isLoaded := s.lookups.services[file.Service]
	if place.IsExplicitModule() {
		return
	}
	if !s.exists(file.Service) { // Many files there are for a library that is absent, or are no lists of providers.
		if moved := s.relocated(place, file.Service); moved != "" && s.path.Count(search.ServicesFolder+moved) == 0 {
			s.warn(&Finding{Kind: BrokenService, Source: place.Name, Subject: name, Advice: advice.Advice{
				Reason: fmt.Sprintf("%s is never read, as the service has been relocated to %s.", name, moved),
				Notes:  []string{mergeHint},
				Fix:    fmt.Sprintf("rename it to %s%s, and give the providers in it their new names.", search.ServicesFolder, moved),
			}})
		}
		return
	}
	for _, provider := range file.Providers {
		f := s.checkProvider(file.Service, provider)
		if f == nil || !isLoaded && !provider.IsLegal() { // Some libraries read such files in a format of their own.
			continue
		}
		f.Source, f.Subject, f.Error = place.Name, provider.Class, serviceError
		f.Reason = fmt.Sprintf("Line %d of %s %s", provider.Line, name, f.Reason)
		if isLoaded {
			f.Users = []trace.Cause{asker}
		}
		if file.Service == driverService {
			f.Notes = append(f.Notes, "DriverManager hides the error, and loads none of the drivers that are listed later.")
		}
		switch {
		case isLoaded && asker.Reason == trace.Service:
			s.judge(file.Service != driverService, f)
		case f.Kind == MissingClass: // A class literal often goes to ServiceLoader by way of another method.
			s.judge(isLoaded, f)
		}
	}
}

// checkProvider returns what ServiceLoader would refuse in a line, as the end of a sentence, or nil.
func (s *serviceCheck) checkProvider(service string, provider search.Provider) *Finding {
	broken := func(reason, fix string) *Finding {
		return &Finding{Kind: BrokenService, Advice: advice.Advice{Reason: reason, Fix: fix}}
	}
	class := provider.Class
	switch h := s.header(strings.ReplaceAll(class, ".", "/")); {
	case strings.HasPrefix(class, "\uFEFF"):
		return broken("begins with a byte order mark, which ServiceLoader takes for a part of the name.", "save the file as UTF-8 without one.")
	case !provider.IsLegal():
		return broken(fmt.Sprintf("is %q, which is no name of a class.", class), "write one binary name a line.")
	case !s.exists(class):
		f := broken("names "+class+", which is on no path.", "delete the line, or add the JAR that has the class.")
		f.Kind = MissingClass
		if moved := s.relocated(provider.Place, class); moved != "" {
			f.Notes = []string{fmt.Sprintf("%s has %s.", provider.Place.Name, moved), mergeHint}
			f.Fix = fmt.Sprintf("write %s in that line.", moved)
		}
		return f
	case h == nil:
		return nil
	case !h.makeable:
		return broken("names "+class+", which is not a public, concrete class with a public constructor that takes nothing.", "make it one, or delete the line.")
	case !s.mayImplement(h, internalName(service), map[*header]bool{}):
		return broken(fmt.Sprintf("names %s, which is no subtype of %s.", class, service), "delete the line, or use versions of the two that agree.")
	}
	return nil
}

// relocated returns the one class of a place that has the same simple name as an absent one, or "". A nested
// class that is written with a dot counts too.
func (s *serviceCheck) relocated(place *search.Place, class string) string {
	if s.byTail == nil {
		s.byTail = map[string][]string{}
		for _, name := range s.names {
			tail := name[strings.LastIndexAny(name, "/$")+1:]
			s.byTail[tail] = append(s.byTail[tail], name)
		}
	}
	var whole, namesakes []string
	for _, name := range s.byTail[class[strings.LastIndexAny(class, ".$")+1:]] {
		if place.Has(name + ".class") {
			binary := classfile.BinaryName(name)
			namesakes = append(namesakes, binary)
			if strings.HasSuffix(binary, "."+class) {
				whole = append(whole, binary)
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

func (s *serviceCheck) header(name string) *header {
	h, known := s.headers[name]
	if known {
		return h
	}
	if places := s.placesOf(name); len(places) > 0 && !places[0].InJDK && places[0].Name != search.StandInName {
		if file := s.path.ClassIn(places[0], name); file != nil {
			h = headerOf(places[0], file)
		}
	}
	s.headers[name] = h
	return h
}

func headerOf(place *search.Place, file *classfile.File) *header {
	h := &header{place: place, registers: mentions(file, "registerDriver")}
	for _, name := range append([]string{file.Super}, file.Interfaces...) {
		h.supertypes = append(h.supertypes, strings.Clone(classfile.ToUTF8(name))) // The original points into the file.
	}
	h.makeable = file.Flags.Has(classfile.Public) && !file.Flags.Has(classfile.Abstract) && slices.ContainsFunc(file.Methods, func(m classfile.Method) bool {
		return m.Name == classfile.InstanceInit && m.Descriptor == "()V" && m.Flags.Has(classfile.Public)
	})
	return h
}

// mentions reports whether a class's constant pool has a text.
func mentions(file *classfile.File, text string) bool {
	for i := range classfile.Index(file.Pool.Len()) {
		if file.Pool.Utf8(i) == text {
			return true
		}
	}
	return false
}

// ancestors adds the names of a class's supertypes, as far as they are outside the JDK, and the first within it.
func (s *serviceCheck) ancestors(name string, into map[string]bool) map[string]bool {
	if h := s.header(name); h != nil {
		for _, super := range h.supertypes {
			if !into[super] {
				into[super] = true
				s.ancestors(super, into)
			}
		}
	}
	return into
}

// mayImplement reports false only if it knows all the supertypes of a class that could lead to a service.
func (s *serviceCheck) mayImplement(h *header, service string, seen map[*header]bool) bool {
	if seen[h] {
		return false
	}
	seen[h] = true
	return slices.ContainsFunc(h.supertypes, func(name string) bool {
		if super := s.header(name); super != nil && name != service {
			return s.mayImplement(super, service, seen)
		}
		return name == service || name != classfile.ObjectClass && (s.header(service) == nil || len(s.placesOf(name)) == 0)
	})
}

// mostScanned is how many classes a path may have for all to be tried as providers. On a larger one, only
// those are whose names end as the service's does, as PackedCodec's does for StreamCodec.
const mostScanned = 20_000

// A candidate is a class that could provide a service, and that nothing lists.
type candidate struct {
	name, service string // The class's is an internal name, and the service's a binary one.
	place         *search.Place
	asker         trace.Cause
}

func (s *serviceCheck) findUnlisted(service string) (found []candidate) {
	listed := map[string]bool{} // With their supertypes.
	for _, provider := range s.path.Providers(service) {
		name := internalName(provider.Class)
		listed[name] = true
		s.ancestors(name, listed)
		if moved := s.relocatedIfAbsent(provider); moved != "" { // It has a finding already.
			listed[internalName(moved)] = true
		}
	}
	home := s.home()
	lastWord := service[max(0, strings.LastIndexFunc(service, unicode.IsUpper)):]
	for _, name := range s.names {
		if listed[name] || len(s.names) > mostScanned && (!strings.HasSuffix(name, lastWord) || strings.Contains(name, "$")) {
			continue
		}
		h := s.header(name)
		if h == nil || !h.makeable || service == driverService && !h.registers {
			continue
		}
		// Libraries often publish implementations that are only for choosing by name.
		isLibrary := h.place != home && (len(h.place.Artifacts()) == 1 || len(s.names) > mostScanned)
		if isLibrary && len(listed) > 0 && service != driverService {
			continue
		}
		if s.ancestors(name, map[string]bool{})[internalName(service)] {
			found = append(found, candidate{name, service, h.place, s.lookups.services[service]})
		}
	}
	return found
}

func (s *serviceCheck) relocatedIfAbsent(provider search.Provider) string {
	if class := strings.TrimPrefix(provider.Class, "\uFEFF"); class != provider.Class {
		return class
	} else if s.exists(class) {
		return ""
	}
	return s.relocated(provider.Place, provider.Class)
}

// namers returns, for each candidate, the classes that refer to it or have its name in a string. Code that does
// so needs no ServiceLoader for it. Only the places of the candidates and of their askers are read.
func (s *serviceCheck) namers(candidates []candidate) map[string][]string {
	spellings, places := map[string]string{}, map[*search.Place]bool{}
	for _, p := range candidates {
		spellings[p.name], spellings[classfile.BinaryName(p.name)] = p.name, p.name
		places[p.place] = true
		if h := s.header(internalName(p.asker.Class)); h != nil {
			places[h.place] = true
		}
	}
	namers := map[string][]string{}
	if s.graph != nil { // The check has read them.
		for _, p := range candidates {
			users, _ := s.graph.usersOf(p.name)
			for _, n := range users {
				if places[s.holders[s.names[n]][0]] {
					namers[p.name] = append(namers[p.name], s.names[n])
				}
			}
		}
		return namers
	}
	for place := range places {
		for other, file := range s.path.Classes(place) {
			for i := range classfile.Index(file.Pool.Len()) {
				if name, ok := spellings[file.Pool.Utf8(i)]; ok {
					namers[name] = append(namers[name], other)
				}
			}
		}
	}
	return namers
}

// isStranger reports whether it means anything that a class names the candidate. Its own nested classes
// always do, and the library of a JDBC driver nearly always.
func (p candidate) isStranger(other string) bool {
	if p.service == driverService && vendorOf(other) == vendorOf(p.name) {
		return other == internalName(p.asker.Class)
	}
	return other != p.name && !strings.HasPrefix(other, p.name+"$") && !strings.HasPrefix(p.name, other+"$")
}

// vendorOf returns the first two parts of a class's package, such as org/h2.
func vendorOf(name string) string {
	parts := strings.SplitN(classfile.PackageOf(name), "/", 3)
	return strings.Join(parts[:min(2, len(parts))], "/")
}

func (p candidate) warning() *Finding {
	class, place, service := classfile.BinaryName(p.name), p.place, p.service
	file := search.ServicesFolder + service
	f := &Finding{Kind: UnlistedProvider, Source: place.Name, Subject: class, Users: []trace.Cause{p.asker}}
	f.Reason = fmt.Sprintf("%s could provide %s, but no %s lists it, so it is never found.", class, service, file)
	f.Fix = fmt.Sprintf("if it is meant to be found, list it in %s of %s.", file, place.Name)
	switch {
	case place.IsExplicitModule():
		f.Reason = fmt.Sprintf("%s could provide %s, but module %s does not declare that, so it is never found.", class, service, place.Module.Name)
		f.Fix = fmt.Sprintf("if it is meant to be found, add \"provides %s with %s;\" to the module-info.java. A module's service files do not count.", service, class)
	case !place.IsFolder() && (place.Has(file) || len(place.Artifacts()) > 1):
		f.Notes = []string{mergeHint}
	}
	return f
}
