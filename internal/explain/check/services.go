package check

import (
	"slices"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/explain/advice"
	"gojava/internal/explain/check/finding"
	"gojava/internal/explain/search"
	"gojava/internal/trace"
)

// This file finds what is wrong with service files, line by line.

const serviceError = "java.util.ServiceConfigurationError"

// checkUses finds a module that loads a service which it does not declare.
func (c *checker) checkUses(source, service string, asker trace.Cause, certain bool) {
	m := c.Path.Modules.Owner(internalName(asker.Class))
	if m == nil || m.Automatic || slices.Contains(m.Uses, service) {
		return
	}
	name := classfile.BinaryName(service)
	c.judge(certain, &finding.Finding{Kind: finding.BrokenService, Source: source, Subject: name, Error: serviceError, Users: []trace.Cause{asker}, Advice: advice.MissingUses("module "+m.Name, name)})
}

// judge records a finding if it is certain, and else a warning.
func (c *checker) judge(certain bool, f *finding.Finding) {
	if certain {
		c.report(f)
	} else {
		c.warn(f)
	}
}

// A serviceCheck reads class files for itself, as most providers are never loaded by a check.
type serviceCheck struct {
	*checker
	advice  *advice.Adviser
	headers map[string]*header // By internal name. Nil for a class that is not there, or is the JDK's.

	topLevel *[256][]string // The names of such classes, by their last byte. Nil until needed.
}

// A header is what a class file says about being a provider.
type header struct {
	place      *search.Place
	supertypes []string
	flaw       string // See [advice.InstantiationFlaw].
	registers  bool   // It calls DriverManager.registerDriver.
}

func (c *checker) checkServices() {
	s := &serviceCheck{checker: c, advice: c.adviser(), headers: map[string]*header{}}
	for _, place := range c.Path.Places {
		if !place.InJDK && !place.Provided {
			for _, file := range place.ServiceFiles() {
				s.checkFile(place, file)
			}
		}
	}
	s.checkUnlisted()
}

func (s *serviceCheck) exists(binary string) bool {
	return len(s.PlacesOf(strings.ReplaceAll(binary, ".", "/"))) > 0
}

func (s *serviceCheck) checkFile(place *search.Place, file search.ServiceFile) {
	name := search.ServicesFolder + file.Service
	asker, isLoaded := s.lookups.services[file.Service]
	if place.IsExplicitModule() {
		return
	}
	if !s.exists(file.Service) { // Many files there are for a library that is absent, or are no lists of providers.
		if moved := s.advice.Relocated(place, file.Service); moved != "" && s.Path.Count(search.ServicesFolder+moved) == 0 {
			s.warn(&finding.Finding{Kind: finding.BrokenService, Source: place.Name, Subject: name, Advice: advice.RelocatedService(place, name, moved)})
		}
		return
	}
	for _, provider := range file.Providers {
		f := s.checkProvider(file.Service, provider)
		if f == nil || !isLoaded && !provider.IsLegal() { // Some libraries read such files in a format of their own.
			continue
		}
		f.Source, f.Subject, f.Error = place.Name, provider.Class, serviceError
		if isLoaded {
			f.Users = []trace.Cause{asker}
		}
		if file.Service == driverService {
			f.Notes = append(f.Notes, "DriverManager hides the error, and loads none of the drivers that are listed later.")
		}
		switch {
		case isLoaded && asker.Reason == trace.Service:
			s.judge(file.Service != driverService, f)
		case f.Kind == finding.MissingClass: // A class literal often goes to ServiceLoader by way of another method.
			s.judge(isLoaded, f)
		}
	}
}

// checkProvider returns what ServiceLoader would refuse in a line, or nil.
func (s *serviceCheck) checkProvider(service string, provider search.Provider) *finding.Finding {
	switch h := s.header(strings.ReplaceAll(provider.Class, ".", "/")); {
	case !provider.IsLegal():
		return &finding.Finding{Kind: finding.BrokenService, Advice: advice.IllegalLine(service, provider)}
	case !s.exists(provider.Class):
		return &finding.Finding{Kind: finding.MissingClass, Advice: s.advice.MissingProvider(service, provider)}
	case h == nil:
		return nil
	case h.flaw != "":
		return &finding.Finding{Kind: finding.BrokenService, Advice: advice.Uninstantiable(service, provider, h.flaw)}
	case !s.mayImplement(h, internalName(service), map[*header]bool{}):
		return &finding.Finding{Kind: finding.BrokenService, Advice: advice.NoSubtype(service, provider)}
	}
	return nil
}

func (s *serviceCheck) header(name string) *header {
	h, known := s.headers[name]
	if known {
		return h
	}
	if places := s.PlacesOf(name); len(places) > 0 && !places[0].InJDK && places[0].Name != search.StandInName {
		if file := s.Path.ClassIn(places[0], name); file != nil {
			h = headerOf(places[0], file)
		}
	}
	s.headers[name] = h
	return h
}

func headerOf(place *search.Place, file *classfile.File) *header {
	h := &header{place: place, flaw: advice.InstantiationFlaw(file), registers: mentions(file, "registerDriver")}
	for _, name := range append([]string{file.Super}, file.Interfaces...) {
		h.supertypes = append(h.supertypes, strings.Clone(classfile.ToUTF8(name))) // The original points into the file.
	}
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
		return name == service || name != classfile.ObjectClass && (s.header(service) == nil || len(s.PlacesOf(name)) == 0)
	})
}
