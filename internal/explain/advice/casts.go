package advice

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gojava/internal/explain/search"
	"gojava/internal/explain/survey"
	"gojava/internal/jdk"
	"gojava/internal/trace"
)

// badCast explains a ClassCastException, if the object would have been of the wanted class had another
// provider or another copy of a class won. Most are the program's own mistakes, and get no advice.
func (a *Adviser) badCast(message string) (Advice, bool) {
	names := regexp.MustCompile(`^(?:class |Cannot cast )?(\S+) (?:cannot be cast )?to (?:class )?(\S+)`).FindStringSubmatch(message)
	if names == nil {
		return Advice{}, false
	}
	actual, hasActual := a.loaded(names[1])
	wanted, hasWanted := a.loaded(names[2])
	if !hasActual || !hasWanted {
		return Advice{}, false
	}
	advice := Advice{Reason: fmt.Sprintf("The object is of the class %s, which is no subtype of %s.", a.from(actual), a.from(wanted))}
	a.wrongProvider(&advice, actual, wanted)
	if advice.Fix == "" {
		a.wrongCopy(&advice, actual, wanted)
	}
	like := a.likeSupertype(actual, wanted.Name)
	if survey.SimpleName(actual.Name) == survey.SimpleName(wanted.Name) {
		like = actual.Name
	}
	isRelocated := strings.HasSuffix(like, "."+wanted.Name) || strings.HasSuffix(wanted.Name, "."+like)
	if advice.Fix == "" && like != "" && (isRelocated || twinOf(like) == wanted.Name) {
		unrelated(&advice, actual.Name, like, wanted.Name)
	}
	return advice, advice.Fix != ""
}

// refersTo reports whether a class file names a class, as its own name, a supertype or otherwise.
func refersTo(c search.Copy, class string) bool {
	name := strings.ReplaceAll(class, ".", "/")
	return bytes.Contains(c.Data, append([]byte{byte(len(name) >> 8), byte(len(name))}, name...))
}

// wrongProvider looks for a service whose first provider is from the place of the actual class, while
// a later one, or the JDK's default, is from that of the wanted class.
func (a *Adviser) wrongProvider(advice *Advice, actual, wanted trace.Party) {
	from, to := a.placeOf(actual), a.placeOf(wanted)
	if from == nil || to == nil || from.InJDK {
		return
	}
	for _, l := range slices.Backward(a.Run.Lookups()) {
		service, ok := serviceOf(l.Resource)
		if !ok {
			continue
		}
		providers := a.providers(l.Loader, service)
		if len(providers) == 0 {
			continue
		}
		visible, _ := a.through(l.Loader)
		makes := func(p search.Provider, class trace.Party, place *search.Place) bool {
			copies := visible.Copies(search.ClassFile(p.Class))
			return len(copies) > 0 && (refersTo(copies[0], class.Name) || from.Real != to.Real && copies[0].Place.Real == place.Real)
		}
		first := providers[0]
		if !makes(first, actual, from) {
			continue
		}
		_, isXML := jdkDefault(service)
		i := slices.IndexFunc(providers, func(p search.Provider) bool { return p.Class != first.Class && makes(p, wanted, to) })
		switch {
		case i >= 0 && providers[i].Place == first.Place:
			advice.note("%s in %s lists %s before %s.", l.Resource, first.Place.Name, first.Class, providers[i].Class)
			advice.suggest("list %s first, or have the code choose among the providers.", providers[i].Class)
		case i >= 0:
			rival := providers[i]
			advice.note("Two JARs supply the service %s: %s comes first with %s, and %s has %s.", service, first.Place, first.Class, rival.Place.Name, rival.Class)
			a.preferProvider(advice, visible, first.Place, rival.Place)
		case isXML && strings.HasPrefix(wanted.Name, "com.sun."):
			advice.note("%s supplies the service %s, so the JDK's own provider is not used.", first.Place, service)
			a.unchoose(advice, l, service, first)
		default:
			continue
		}
		return
	}
}

// preferProvider is [Adviser.prefer] for a place whose only fault is that it supplies a service.
func (a *Adviser) preferProvider(advice *Advice, visible *search.Path, winner, loser *search.Place) {
	h := homeOf(visible, winner.Loader)
	if h.layout != webApplication && winner.Loader == loser.Loader {
		a.prefer(advice, visible, winner, loser)
	} else if !a.isApplications(winner) && a.Breaks != nil && a.Breaks(visible, search.Change{Remove: winner}) == "" {
		advice.suggest("remove %s from %s.", h.short(winner), h.library())
	}
	advice.suggest("have the code choose among the providers, or use a build of %s without the service file.", winner.Name)
}

// wrongCopy looks for a loaded class that leads to the actual class, while a hidden copy leads to the wanted one.
func (a *Adviser) wrongCopy(advice *Advice, actual, wanted trace.Party) {
	for _, c := range slices.Backward(a.Run.Loaded()) {
		if c.Loader.Name == trace.BootstrapLoader {
			continue
		}
		visible, _ := a.through(c.Loader)
		file := search.ClassFile(c.Name)
		if visible.Count(file) < 2 {
			continue
		}
		copies := visible.Copies(file)
		used := search.Used(copies, c.Loader.Name, visible.PlaceOf(c.Source))
		if used < 0 || !refersTo(copies[used], actual.Name) || refersTo(copies[used], wanted.Name) {
			continue
		}
		if i := slices.IndexFunc(copies, func(other search.Copy) bool { return refersTo(other, wanted.Name) }); i >= 0 {
			merit := "uses " + wanted.Name
			if c.Name == actual.Name {
				merit = "is a subtype of " + wanted.Name
			}
			a.hidden(advice, visible, c.Name, merit, copies[used], copies[i])
			return
		}
	}
}

func isSystemLoaderCast(message string) bool {
	return regexp.MustCompile(`ClassLoaders\$AppClassLoader (cannot be cast )?to (class )?java\.net\.URLClassLoader`).MatchString(message)
}

func (a *Adviser) systemLoaderCast(frames []trace.Frame) Advice {
	return Advice{
		Reason: "The app loader has been no URLClassLoader since Java 9, and code for Java 8 casts it to one to list or extend the class path.",
		Notes:  []string{"The property java.class.path has the list, and a new URLClassLoader can add to it."},
		Fix:    a.portOrGoBack(a.firstOutsideJDK(frames), jdk.Oldest, jdk.Oldest),
	}
}
