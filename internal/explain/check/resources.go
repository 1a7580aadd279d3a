package check

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"gojava/internal/explain/advice"
	"gojava/internal/explain/check/finding"
	"gojava/internal/explain/search"
	"gojava/internal/trace"
)

// This file finds a resource that a library's file of the same name hides. The other way round is how a
// program overrides a library's defaults, and is left alone.

// settingsFiles are read by well-known libraries, each from its first copy.
const settingsFiles = "application.properties application.yml application.yaml hibernate.cfg.xml jndi.properties log4j.properties log4j.xml " +
	"log4j2.json log4j2.properties log4j2.xml log4j2.yaml logback.xml logback-spring.xml quartz.properties simplelogger.properties"

func (c *checker) checkResources() {
	wanted := map[string]bool{}
	for file := range c.lookups.resources {
		wanted[file] = true
	}
	for file := range strings.FieldsSeq(settingsFiles) {
		wanted[file] = true
	}
	home := c.home()
	if home != nil {
		for file := range home.Files() {
			if isSettings(file) {
				wanted[file] = true
			}
		}
	}
	for _, file := range slices.Sorted(maps.Keys(wanted)) {
		if c.Path.Count(file) > 1 && !strings.HasSuffix(file, ".class") && file != "META-INF/MANIFEST.MF" {
			c.compareResource(file, home)
		}
	}
}

// home returns the place of the program's own classes, or nil if that is not known.
func (c *checker) home() *search.Place {
	if app := c.Path.Application; app != nil && len(app.Places) > 0 && c.Main == "" {
		return app.Places[0]
	}
	if places := c.PlacesOf(strings.ReplaceAll(c.Main, ".", "/")); len(places) > 0 {
		return places[0]
	}
	return nil
}

// isSettings reports whether a file looks like one that a program reads a single copy of.
func isSettings(file string) bool {
	isKnownKind := slices.Contains([]string{".properties", ".xml", ".yml", ".yaml", ".json", ".conf", ".ini", ".toml", ".sql"}, path.Ext(file))
	isMerged := slices.Contains([]string{"reference.conf", "plugin.xml", "plugin.properties"}, file)
	return isKnownKind && !isMerged && !strings.HasPrefix(file, "META-INF/") && !strings.HasPrefix(file, "OSGI-")
}

func (c *checker) compareResource(file string, home *search.Place) {
	var copies []search.Copy
	for _, place := range c.Path.Candidates(file) {
		if found, ok := c.Path.CopyIn(place, file); ok && found.Err == nil && !place.InJDK && !place.Provided && !place.IsExplicitModule() {
			copies = append(copies, found)
		}
	}
	if len(copies) < 2 || copies[0].Place == home || copies[0].Place.IsFolder() {
		return
	}
	winner := copies[0]
	for _, loser := range copies[1:] {
		if bytes.Equal(loser.Data, winner.Data) {
			continue
		}
		f := &finding.Finding{Kind: finding.HiddenResource, Source: loser.Source, Subject: file, Winner: winner.Source, Advice: advice.Advice{
			Reason: fmt.Sprintf("%s of %s is never read: %s comes first, and has another.", file, loser.Source, winner.Source),
			Fix:    fmt.Sprintf("if this one is meant, put %s before %s, or give the file a name of its own.", loser.Source, winner.Source),
		}}
		if loser.Place.Outer != nil {
			f.Fix = fmt.Sprintf("if this one is meant, copy it to the application's own resources, or take it out of %s.", winner.Source)
		}
		if asker, ok := c.lookups.resources[file]; ok {
			f.Users = []trace.Cause{asker}
		}
		c.warn(f)
	}
}
