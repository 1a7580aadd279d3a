package check

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"

	"gojava/internal/classfile"
	"gojava/internal/explain/advice"
	"gojava/internal/explain/check/finding"
	"gojava/internal/explain/search"
	"gojava/internal/trace"
)

// This file finds the classes that could provide a service, and that no line names.

func (s *serviceCheck) checkUnlisted() {
	var unlisted []candidate
	for _, service := range slices.Sorted(maps.Keys(s.lookups.services)) {
		unlisted = append(unlisted, s.findUnlisted(service)...)
	}
	namers := s.namers(unlisted)
	for _, p := range unlisted {
		if !slices.ContainsFunc(namers[p.name], p.isStranger) {
			s.warn(p.warning())
		}
	}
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
	for _, provider := range s.Path.Providers(service) {
		name := internalName(provider.Class)
		listed[name] = true
		s.ancestors(name, listed)
		if moved := s.relocatedIfAbsent(provider); moved != "" { // It has a finding already.
			listed[internalName(moved)] = true
		}
	}
	home := s.home()
	asker := s.header(internalName(s.lookups.services[service].Class))
	askerIsHome := asker != nil && (asker.place == home || asker.place.IsFolder())
	wanted := internalName(service)
	for name := range s.scanned(service) {
		if listed[name] || !s.mayInherit(name, wanted, map[string]bool{}) {
			continue
		}
		h := s.header(name)
		if h == nil || h.flaw != "" || service == driverService && !h.registers {
			continue
		}
		// Libraries often publish implementations that are only for choosing by name. An old JDBC driver has no
		// service file and needs one, but a connection pool is told the name of its driver.
		isLibrary := h.place != home && (len(h.place.Artifacts()) == 1 || len(s.Names) > mostScanned)
		if isLibrary && len(listed) > 0 && (service != driverService || !askerIsHome) {
			continue
		}
		if s.ancestors(name, map[string]bool{})[wanted] {
			found = append(found, candidate{name, service, h.place, s.lookups.services[service]})
		}
	}
	return found
}

// scanned yields the classes that are tried as providers of a service. See mostScanned.
func (s *serviceCheck) scanned(service string) iter.Seq[string] {
	if len(s.Names) <= mostScanned {
		return slices.Values(s.Names)
	}
	if s.topLevel == nil {
		s.topLevel = new([256][]string)
		for _, name := range s.Names {
			if name != "" && !strings.Contains(name, "$") {
				last := name[len(name)-1]
				s.topLevel[last] = append(s.topLevel[last], name)
			}
		}
	}
	lastWord := service[max(0, strings.LastIndexFunc(service, unicode.IsUpper)):]
	return func(yield func(string) bool) {
		if lastWord == "" {
			return
		}
		for _, name := range s.topLevel[lastWord[len(lastWord)-1]] {
			if strings.HasSuffix(name, lastWord) && !yield(name) {
				return
			}
		}
	}
}

// mayInherit reports whether [serviceCheck.ancestors] may have a name. It reads no class that the graph knows.
func (s *serviceCheck) mayInherit(name, ancestor string, seen map[string]bool) bool {
	supertypes, known := s.Graph.SupertypesOf(name)
	if !known {
		return s.ancestors(name, map[string]bool{})[ancestor]
	}
	seen[name] = true
	return ancestor == classfile.ObjectClass || slices.ContainsFunc(supertypes, func(super string) bool {
		return super == ancestor || !seen[super] && s.mayInherit(super, ancestor, seen)
	})
}

func (s *serviceCheck) relocatedIfAbsent(provider search.Provider) string {
	if class := strings.TrimPrefix(provider.Class, "\uFEFF"); class != provider.Class {
		return class
	} else if s.exists(class) {
		return ""
	}
	return s.advice.Relocated(provider.Place, provider.Class)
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
	if s.Graph != nil { // The check has read them.
		for _, p := range candidates {
			users, _ := s.Graph.UsersOf(p.name)
			for _, n := range users {
				if places[s.Holders[s.Names[n]][0]] {
					namers[p.name] = append(namers[p.name], s.Names[n])
				}
			}
		}
		return namers
	}
	for place := range places {
		for other, file := range s.Path.Classes(place) {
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

func (p candidate) warning() *finding.Finding {
	class, place, service := classfile.BinaryName(p.name), p.place, p.service
	return &finding.Finding{Kind: finding.UnlistedProvider, Source: place.Name, Subject: class, Users: []trace.Cause{p.asker}, Advice: advice.Advice{
		Reason: fmt.Sprintf("%s could provide %s, but nothing lists it, so it is never found.", class, service),
		Fix:    "if it is meant to be found, " + advice.ListingFix(service, class, place),
	}}
}
