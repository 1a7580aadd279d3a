package check

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/explain/advice"
	"gojava/internal/explain/check/finding"
	"gojava/internal/explain/search"
	"gojava/internal/throw"
)

// This file finds the faults in where files are, which resolving a reference does not show.

func (c *checker) checkLayout(names []string) {
	adviser := c.adviser()
	for _, place := range c.Path.Places {
		if place.Dead != "" && (!place.Provided || place.Via == nil) { // The container's manifests are not the application's business.
			group := place
			if place.Via != nil {
				group = place.Via
			}
			c.report(&finding.Finding{Kind: finding.DeadEntry, Source: group.Name, Subject: place.Name, Advice: adviser.DeadEntry(place)})
		}
	}
	for _, ignored := range c.Path.Ignored {
		if place := c.Path.Open(ignored); ignored != "" && ignored != "." && c.Path.PlaceOf(place.Real) == nil {
			c.report(&finding.Finding{Kind: finding.DeadEntry, Source: c.Path.Jar, Subject: ignored, Advice: advice.Advice{
				Reason: ignored + " is never searched, as -jar overrides both -cp and CLASSPATH.",
				Fix:    "name it in the Class-Path of the JAR's manifest, or put both on -cp and name the main class.",
			}})
		}
	}
	firsts := c.compareAll(names)
	suppliers := map[string][]*search.Place{} // Of each package.
	type supply struct {
		pkg   string
		place *search.Place
	}
	supplied := map[supply]bool{}
	used := map[*search.Place][]string{} // The classes that each supplies.
	for i, name := range names {
		place, pkg := firsts[i], classfile.PackageOf(name)
		if place == nil {
			continue
		}
		used[place] = append(used[place], name)
		if key := (supply{pkg, place}); !supplied[key] {
			supplied[key] = true
			suppliers[pkg] = append(suppliers[pkg], place)
		}
	}
	for pkg, places := range suppliers {
		if len(places) > 1 {
			c.checkSealing(pkg, places)
			c.checkSigners(pkg, places)
		}
	}
	c.checkSignatures(used)
	c.checkInitializers(used)
	c.checkServices()
	c.checkResources()
}

// compareAll compares the copies of each class. It returns the first place of each, or nil if only the JDK has it.
func (c *checker) compareAll(names []string) []*search.Place {
	firsts := make([]*search.Place, len(names))
	sideBySide(len(names), func(i int) {
		name := names[i]
		if len(c.Holders[name]) == 0 {
			return
		}
		places := c.PlacesOf(name)
		firsts[i] = places[0]
		if len(places) > 1 || c.Path.Modules.Owner(name) != places[0].Module {
			c.compare(name, places)
		}
	})
	return firsts
}

// compare reports the copies of a class that are never used and that differ from the one that is.
func (c *checker) compare(name string, places []*search.Place) {
	var copies []search.Copy
	for _, place := range places {
		if found, ok := c.CopyIn(place, name+".class"); ok {
			copies = append(copies, found)
		}
	}
	winner := search.Winner(copies)
	for _, loser := range copies {
		f := &finding.Finding{Kind: finding.Duplicate, Source: loser.Source, Subject: classfile.BinaryName(name)}
		switch {
		case winner < 0:
			f.Kind, f.Advice = finding.Misplaced, advice.Advice{
				Reason: fmt.Sprintf("Its package belongs to module %s, so it is never looked for here.", loser.HiddenBy),
				Fix:    "use a version of the library that is meant for this JDK.",
			}
			if m := c.Path.Modules.Named(loser.HiddenBy); m.Place != nil {
				f.Fix = fmt.Sprintf("take %s off the class path, and pass --patch-module %s=%[1]s.", loser.Source, m.Name)
			}
		case bytes.Equal(loser.Data, copies[winner].Data), loser.Place.InJDK, loser.Place.Module != nil: // Patching is done on purpose.
			continue
		case loser.Place.Provided || copies[winner].Place.Provided: // The container's loader sorts that out.
			continue
		default:
			f.Winner = copies[winner].Source
			f.Reason = fmt.Sprintf("The copy in %s differs, and wins.", f.Winner)
			f.Fix = fmt.Sprintf("keep one version: remove %s.", f.Source)
			if copies[winner].Place.InJDK {
				f.Fix = fmt.Sprintf("remove %s, as the JDK has these classes.", f.Source)
			}
			if first := copies[winner].Place; first.Loader == search.WebLoader && strings.HasSuffix(first.Member, ".jar") {
				f.Notes = []string{"The order of WEB-INF/lib is up to the container, so on another machine the other copy may win."}
			}
		}
		c.report(f)
	}
}

// checkSealing finds a sealed package whose classes one loader would take from several places.
func (c *checker) checkSealing(pkg string, places []*search.Place) {
	for _, sealer := range places {
		if !sealer.Seals(pkg) {
			continue
		}
		others := slices.DeleteFunc(slices.Clone(places), func(p *search.Place) bool { return p == sealer || p.Loader != sealer.Loader })
		if len(others) > 0 {
			name := classfile.BinaryName(pkg)
			c.report(&finding.Finding{
				Kind: finding.SealedPackage, Source: sealer.Name, Subject: name, Error: throw.SecurityException.String(), Advice: advice.SplitSeal(name, sealer, others),
			})
			return
		}
	}
}
