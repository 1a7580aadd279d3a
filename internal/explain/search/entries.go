package search

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// This file finds the classes that descriptors name, which a container or Spring makes by reflection.

// An Entry is a class that a descriptor names.
type Entry struct {
	Class string // Its binary name.
	Place *Place
	File  string
	Role  string // The element or key that names it.
	// Optional is set if the name may be no class's, or if its absence is provided for.
	Optional bool
	// Builtin is set for what Spring's own JARs list. They have classes for every library that they can
	// work with, pass over those that do not load, and call the others only if that library is in use.
	Builtin bool
}

// A BadDescriptor is one that does not parse.
type BadDescriptor struct {
	Place *Place
	File  string
	Err   error
}

const springFactories = "META-INF/spring.factories"

// Entries returns the classes that are named in web.xml, in the files that extend it, and in Spring's lists.
func (p *Path) Entries() (entries []Entry, bad []BadDescriptor) {
	readXML := func(place *Place, file string) {
		c, _ := place.entry.Read(file) // An unreadable file is an empty one, which does not parse.
		named, err := entriesInXML(c, Entry{Place: place, File: file})
		entries = append(entries, named...)
		if err != nil {
			bad = append(bad, BadDescriptor{place, file, err})
		}
	}
	app := p.Application
	if app != nil && app.IsWeb() {
		for file := range app.Root.Files() {
			if extension := path.Ext(file); strings.HasPrefix(file, "WEB-INF/") && !strings.HasPrefix(file, "WEB-INF/classes/") && (extension == ".xml" || extension == ".tld") {
				readXML(app.Root, file)
			}
		}
	}
	if app == nil && p.Count("org/springframework/core/io/support/SpringFactoriesLoader.class") == 0 {
		return entries, bad
	}
	for _, place := range p.Places {
		if place.InJDK || place.Provided {
			continue
		}
		for file := range place.Files() {
			switch {
			case file == "META-INF/web-fragment.xml" && app != nil && app.IsWeb():
				readXML(place, file)
			case file == springFactories, strings.HasPrefix(file, "META-INF/spring/") && strings.HasSuffix(file, ".imports"):
				c, _ := place.read(file)
				entries = append(entries, springEntries(c)...)
			}
		}
	}
	return entries, bad
}

// springEntries reads spring.factories, or a file that lists the imports of an annotation.
func springEntries(c Copy) (entries []Entry) {
	add := func(role, name string) {
		name, optional := strings.CutPrefix(strings.TrimSpace(name), "optional:")
		builtin := strings.HasPrefix(name, "org.springframework.")
		if isQualifiedName(name) {
			entries = append(entries, Entry{name, c.Place, c.File, role, optional || builtin, builtin})
		}
	}
	if c.File != springFactories {
		for _, line := range providersIn(c) {
			add(strings.TrimSuffix(path.Base(c.File), ".imports"), line.Class)
		}
		return entries
	}
	values := Properties(c.Data)
	for _, key := range slices.Sorted(maps.Keys(values)) {
		for name := range strings.SplitSeq(values[key], ",") {
			add(key, name)
		}
	}
	return entries
}

// entriesInXML reads web.xml, a fragment of it, a tag library or Spring's beans. The entries are like a template.
func entriesInXML(data []byte, template Entry) (entries []Entry, err error) {
	isDeployment := path.Base(template.File) == "web.xml" || path.Base(template.File) == "web-fragment.xml"
	add := func(role, name string, optional bool) {
		name = strings.TrimSpace(name)
		if isQualifiedName(name) && (!optional || strings.Contains(name, ".")) {
			template.Class, template.Role, template.Optional = name, role, optional
			entries = append(entries, template)
		}
	}
	data = bytes.Replace(data, []byte(`<?xml version="1.1"`), []byte(`<?xml version="1.0"`), 1) // The decoder refuses the former.
	decoder := xml.NewDecoder(transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(transform.Nop)))
	decoder.Strict = false // Entities of a DTD are not known.
	// The names of classes are nearly always ASCII, so any encoding of single bytes will do.
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return charmap.ISO8859_1.NewDecoder().Reader(r), nil }
	var text []byte
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) || err != nil && !isDeployment {
			return entries, nil
		} else if err != nil {
			return entries, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			text = text[:0]
			for _, attribute := range token.Attr {
				if token.Name.Local == "bean" && attribute.Name.Local == "class" {
					add("bean", attribute.Value, true)
				}
			}
		case xml.CharData:
			text = append(text, token...)
		case xml.EndElement:
			switch role := token.Name.Local; role {
			case "servlet-class", "filter-class", "listener-class":
				add(role, string(text), !isDeployment)
			case "param-value", "tag-class", "tei-class", "function-class":
				add(role, string(text), true)
			}
			text = text[:0]
		}
	}
}
