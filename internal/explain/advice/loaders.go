package advice

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gojava/internal/explain/search"
	"gojava/internal/trace"
)

// This file names loaders by what they serve, and lists where they search.

// A view is the result of [search.Path.Through].
type view struct {
	path   *search.Path
	opaque []string
}

// mostViews bounds the cache for a program that makes loaders without end.
const mostViews = 256

// through returns the places that a loader sees, and the loaders whose places are unknown.
func (a *Adviser) through(l *trace.Loader) (path *search.Path, opaque []string) {
	v, ok := a.views[l]
	if !ok {
		if a.views == nil || len(a.views) == mostViews {
			a.views = map[*trace.Loader]view{}
		}
		v.path, v.opaque = a.Path.Through(l)
		a.views[l] = v
	}
	return v.path, v.opaque
}

// A layout is how a loader's places are put together, which decides how its user changes them.
type layout uint8

const (
	plainPath layout = iota
	webApplication
	bootApplication
	tomcatCommon
	customPath
)

// A home is the places of one loader, without those of its parents.
type home struct {
	layout
	loader string
	root   string // The WAR, its folder, or the JAR that holds BOOT-INF.
	places []*search.Place
}

func homeOf(path *search.Path, loader string) home {
	h := home{loader: loader}
	for _, place := range path.Places {
		if place.Loader == loader && !place.InJDK {
			h.places = append(h.places, place)
		}
	}
	if slices.Contains(path.Tiers(), loader) {
		return h
	}
	h.layout = customPath
	isTomcat := strings.HasPrefix(path.Main, "org.apache.catalina.") || filepath.Base(path.Jar) == "bootstrap.jar"
	for _, place := range h.places {
		name := "/" + place.Name
		if i := strings.LastIndex(name, "/WEB-INF/"); i >= 0 {
			h.layout, h.root = webApplication, filepath.Clean(strings.TrimSuffix(name[min(1, i):i], "!"))
		} else if i := strings.LastIndex(name, "/BOOT-INF/"); i >= 0 {
			h.layout, h.root = bootApplication, filepath.Clean(strings.TrimSuffix(name[min(1, i):i], "!"))
		} else if isTomcat && place.Has("org/apache/catalina/startup/Catalina.class") {
			h.layout = tomcatCommon
		} else {
			continue
		}
		break
	}
	return h
}

// String names the loader, as the subject or object of a sentence.
func (h home) String() string {
	switch h.layout {
	case webApplication:
		return "the web application " + h.root
	case bootApplication:
		return "the application in " + h.root
	case tomcatCommon:
		return "Tomcat's common loader"
	case customPath:
		return "the loader " + h.loader
	}
	return "the " + h.loader + " loader"
}

// library names where the user adds a JAR for the loader, or takes one away.
func (h home) library() string {
	switch h.layout {
	case webApplication:
		return "WEB-INF/lib of " + h.root
	case bootApplication:
		return "the dependencies that " + h.root + " is built with"
	case tomcatCommon:
		return "Tomcat's lib folder"
	case customPath:
		if folder := h.mainFolder(); folder != "" {
			return "the JARs that the program loads from " + folder
		}
		if len(h.places) > 0 {
			return fmt.Sprintf("the path that has %s (the URLs of %s)", h.places[0].Name, h.loader)
		}
		return "what " + h.loader + " searches"
	}
	return "the class path"
}

// mainFolder returns the folder that holds most of the places as JARs, or "".
func (h home) mainFolder() string {
	jars := map[string]int{}
	for _, place := range h.places {
		folder := filepath.Dir(place.Name)
		if !place.IsFolder() && folder != "." {
			jars[folder]++
		}
		if 2*jars[folder] > len(h.places) {
			return folder
		}
	}
	return ""
}

// short names a place for a sentence that also names the [home.library].
func (h home) short(place *search.Place) string {
	if h.root != "" && place.Loader == h.loader && strings.HasSuffix(place.Name, ".jar") {
		return filepath.Base(place.Name)
	}
	return place.Name
}

func (a *Adviser) homeOf(l *trace.Loader) home {
	if !l.IsCustom() {
		return home{loader: l.Name}
	}
	path, _ := a.through(l)
	return homeOf(path, l.Name)
}

// LoaderName returns a phrase such as "the app loader" or "the web application shop.war".
func (a *Adviser) LoaderName(l *trace.Loader) string { return a.homeOf(l).String() }

// identify is [Adviser.LoaderName] for telling loaders apart, as two may serve one application.
func (a *Adviser) identify(l *trace.Loader) string {
	if h := a.homeOf(l); h.layout != plainPath && h.layout != customPath {
		return fmt.Sprintf("%s (%s)", h, l.Name)
	}
	return a.LoaderName(l)
}

// searched lists the usable places of each loader, in the order that a loader tries them.
func searched(path *search.Path, opaque []string, order trace.Order) []string {
	var loaders []string
	for _, place := range path.Places {
		if place.Dead == "" && !place.InJDK && !slices.Contains(loaders, place.Loader) {
			loaders = append(loaders, place.Loader)
		}
	}
	if last := len(loaders) - 1; order == trace.ChildFirst && last > 0 {
		loaders = append([]string{loaders[last]}, loaders[:last]...)
	}
	notes := []string{fmt.Sprintf("Searched: the library of JDK %d", path.JDK.Release)}
	for _, loader := range loaders {
		notes = append(notes, "    then: "+homeOf(path, loader).summary())
	}
	for _, loader := range opaque {
		notes = append(notes, fmt.Sprintf("    then: wherever the code of %s looks", loader))
	}
	return notes
}

// SearchedNotes returns how many notes at the start of some advice list where a loader has searched.
func SearchedNotes(notes []string) (n int) {
	for n < len(notes) && (strings.HasPrefix(notes[n], "Searched: ") || strings.HasPrefix(notes[n], "    then: ")) {
		n++
	}
	return n
}

// longestList is the length of a list of places, in bytes, from which JARs are counted by folder instead.
const longestList = 120

// summary lists the usable places.
func (h home) summary() string {
	var names, folders []string
	jars := map[string][]string{}
	for _, place := range h.places {
		if place.Dead != "" {
			continue
		}
		name := place.Name
		if h.root != "" {
			name = strings.TrimLeft(strings.TrimPrefix(name, h.root), "!/")
		}
		folder := name
		if strings.HasSuffix(name, ".jar") {
			folder = filepath.Dir(name) + "/"
		}
		if jars[folder] == nil {
			folders = append(folders, folder)
		}
		names, jars[folder] = append(names, name), append(jars[folder], name)
	}
	if len(strings.Join(names, ", ")) > longestList {
		names = nil
		for _, folder := range folders {
			if n := len(jars[folder]); n > 1 {
				names = append(names, fmt.Sprintf("%d JARs in %s", n, filepath.Clean(folder)))
			} else {
				names = append(names, jars[folder][0])
			}
		}
	}
	switch list := Some(names, mostListed); {
	case h.root != "":
		return fmt.Sprintf("%s (in %s)", list, h.root)
	case h.layout == tomcatCommon:
		return fmt.Sprintf("Tomcat's own libraries (%d entries)", len(h.places))
	default:
		return fmt.Sprintf("%s (%s)", list, h.loader)
	}
}

// placeOf returns the place that a class came from, or nil.
func (a *Adviser) placeOf(p trace.Party) *search.Place {
	path, _ := a.through(p.Loader)
	return path.PlaceOf(p.Source)
}

func (a *Adviser) isInJDK(p trace.Party) bool {
	if place := a.placeOf(p); place != nil {
		return place.InJDK
	}
	return p.Loader != nil && p.Loader.Name == trace.BootstrapLoader
}

// isApplications reports whether a place has the program's own classes, and not a library's.
func (a *Adviser) isApplications(place *search.Place) bool {
	return strings.HasSuffix(place.Name, "-INF/classes") || place.Name == a.Path.Jar || a.Path.Main != "" && place.Has(search.ClassFile(a.Path.Main))
}
