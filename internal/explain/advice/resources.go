package advice

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gojava/internal/explain/search"
	"gojava/internal/explain/survey"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// This file explains a resource that was not found, or that came from the wrong place.

// Holders returns the places that have a resource, in the order that a loader tries them. The list is
// certain unless the code of some loader decides where it looks, or in which order.
func (a *Adviser) Holders(l *trace.Loader, name string) (places []*search.Place, certain bool) {
	visible, opaque := a.through(l)
	certain = len(opaque) == 0
	for each := l; each != nil; each = each.Parent {
		certain = certain && each.Order != trace.OwnOrder
	}
	if l.Order == trace.ChildFirst {
		name = strings.TrimPrefix(name, "/") // Tomcat forgives it.
	}
	if strings.HasPrefix(name, "/") {
		return nil, certain
	}
	certain = certain && (name == "" || path.Clean(name) == strings.TrimSuffix(name, "/"))
	for _, place := range visible.Candidates(name) {
		if place.Has(name) || hasFolder(place, name) {
			places = append(places, place)
		}
	}
	if l.Order == trace.ChildFirst {
		own := slices.DeleteFunc(slices.Clone(places), func(p *search.Place) bool { return p.Loader != l.Name })
		places = append(own, slices.DeleteFunc(places, func(p *search.Place) bool { return p.Loader == l.Name })...)
	}
	return places, certain
}

func hasFolder(place *search.Place, name string) bool {
	if !place.IsFolder() {
		return !place.InJDK && place.Has(name+"/")
	}
	info, err := os.Stat(filepath.Join(place.Real, name))
	return err == nil && info.IsDir()
}

// ResourceCopies returns the copies in the places of [Adviser.Holders].
func (a *Adviser) ResourceCopies(l *trace.Loader, name string) (copies []search.Copy, certain bool) {
	places, certain := a.Holders(l, name)
	for _, place := range places {
		if c, ok := a.Path.CopyIn(place, strings.TrimPrefix(name, "/")); ok {
			copies = append(copies, c)
		}
	}
	return copies, certain
}

// hiddenResource explains a library's file that hides the application's, or the one of the code that asked.
// The reverse is how programs are configured, and so is a folder ahead of a JAR.
func (a *Adviser) hiddenResource(l *Lookup, in incident) (Advice, bool) {
	if l.Cause.Reason.WantsEveryCopy() {
		return Advice{}, false
	}
	places, certain := a.Holders(l.Loader, l.Resource)
	asker := a.placeOf(l.Asker)
	if !certain || len(places) < 2 || places[0].IsFolder() || a.isApplications(places[0]) || asker != nil && places[0].Real == asker.Real && !slices.ContainsFunc(places, a.isApplications) {
		return Advice{}, false
	}
	// Every JAR has a manifest and a licence, and many libraries read them to no effect.
	_, isService := serviceOf(l.Resource)
	if strings.HasPrefix(l.Resource, "META-INF/") && !isService && !in.passed(l.Cause.Class) {
		return Advice{}, false
	}
	copies, _ := a.ResourceCopies(l.Loader, l.Resource)
	i := slices.IndexFunc(copies, func(c search.Copy) bool {
		return (a.isApplications(c.Place) || asker != nil && c.Place.Real == asker.Real) && !bytes.Equal(c.Data, copies[0].Data)
	})
	if i < 0 {
		return Advice{}, false
	}
	winner, loser := copies[0].Place, copies[i].Place
	advice := Advice{Reason: fmt.Sprintf("%s read %s from %s, which comes first and hides the differing copy in %s.", l.Cause.Site, l.Resource, winner, loser.Name)}
	visible, _ := a.through(l.Loader)
	if winner.Loader == loser.Loader && homeOf(visible, winner.Loader).layout != webApplication {
		a.prefer(&advice, visible, winner, loser)
	}
	advice.suggest("give the file in %s a name or folder of its own, or use a build of %s without it.", loser.Name, winner.Name)
	return advice, true
}

// MissingResource explains a look-up that has found nothing, if it has.
func (a *Adviser) MissingResource(l *Lookup) (Advice, bool) {
	if places, certain := a.Holders(l.Loader, l.Resource); len(places) > 0 || !certain {
		return Advice{}, false
	}
	visible, opaque := a.through(l.Loader)
	advice := Advice{
		Reason: fmt.Sprintf("%s asked %s for %s, and got nothing.", l.Cause.Site, a.LoaderName(l.Loader), l.Resource),
		Notes:  searched(visible, opaque, l.Loader.Order),
	}
	name := strings.TrimLeft(l.Resource, "/")
	if places, _ := a.Holders(l.Loader, name); len(places) > 0 {
		advice.note("%s has %s.", places[0].Name, name)
		advice.suggest("drop the leading slash, which only Class.getResource takes.")
		return advice, true
	}
	a.inOtherLoader(&advice, &trace.Fault{Class: trace.Party{Loader: l.Loader}, User: l.Asker, Thread: l.Thread, Context: l.Context, ByName: true}, name)
	if advice.Fix == "" {
		a.resourceElsewhere(&advice, visible, l, name)
	}
	a.deadEntries(&advice, visible, name, l.Loader)
	advice.suggest("package %s with the program, or add the JAR or folder that has it to %s.", name, a.homeOf(l.Loader).library())
	return advice, true
}

// resourceElsewhere looks for a file in other folders of the path, in another case, and among the sources.
func (a *Adviser) resourceElsewhere(advice *Advice, visible *search.Path, l *Lookup, name string) {
	// Class.getResource has put the package before a name without a leading slash.
	written, isRelative := strings.CutPrefix(name, path.Dir(search.ClassFile(l.Asker.Name))+"/")
	for _, place := range visible.Places {
		if place.InJDK {
			continue
		}
		files := 0
		for file := range place.Files() {
			files++
			if files > survey.MostFiles {
				break
			}
			if !strings.EqualFold(path.Base(file), path.Base(name)) {
				continue
			}
			advice.note("%s has %s.", place.Name, file)
			switch {
			case strings.EqualFold(file, name):
				advice.suggest("write the name in the same case as the file.")
			case isRelative && file == written:
				advice.suggest("ask for /%s, as Class.getResource takes a name without the slash to be in the class's package.", file)
			default:
				advice.suggest("ask a loader for %s, or a class for /%[1]s, or move the file to %s.", file, name)
			}
			return
		}
	}
	for _, folder := range []string{"src/main/resources", "src/test/resources", "src/main/java", "src", "resources"} {
		if a.Path.Open(folder).Has(name) {
			advice.note("It is in %s, which javac does not copy to its output.", folder)
			advice.suggest("have the build copy it beside the classes, or add %s to %s.", folder, a.pathName(visible, l.Loader))
			return
		}
	}
	if holders := a.files().Holding(name); len(holders) > 0 {
		advice.note("Outside the path, it is in %s.", holders[0].Name)
		advice.suggest("add %s to %s.", holders[0].Name, a.pathName(visible, l.Loader))
	}
}

// noBundle explains a ResourceBundle that has no file even for the root locale.
func (a *Adviser) noBundle(message string) (Advice, bool) {
	rest, isBundle := strings.CutPrefix(message, "Can't find bundle for base name ")
	base, _, _ := strings.Cut(rest, ", locale")
	l := a.latest(strings.ReplaceAll(base, ".", "/") + ".properties")
	if !isBundle || l == nil {
		return Advice{}, false
	}
	if bare, ok := strings.CutSuffix(base, ".properties"); ok {
		return Advice{Reason: fmt.Sprintf("The base name %s stands for the file %s.", base, l.Resource), Fix: "write the name as " + bare + "."}, true
	}
	return a.MissingResource(l)
}

// resourceAsFile explains code that takes the URL of a resource for a file's, which works until the program is packed.
func (a *Adviser) resourceAsFile(e *throw.Exception, frames []trace.Frame) (Advice, bool) {
	isMissing := e.Class == "java/io/FileNotFoundException" || e.Class == "java/nio/file/NoSuchFileException"
	isRefused := e.Class == "java/nio/file/FileSystemNotFoundException" || e.Class == throw.IllegalArgumentException && e.Message == "URI is not hierarchical"
	if !isMissing && !isRefused {
		return Advice{}, false
	}
	lookups := a.Run.Lookups()
	for _, l := range slices.Backward(lookups[max(0, len(lookups)-mostWeighed):]) {
		isMeant := isMissing && strings.Contains(e.Message, "!/"+l.Resource) || isRefused && incident{frames: frames}.follows(l.Cause.Site)
		if !isMeant {
			continue
		}
		if places, _ := a.Holders(l.Loader, l.Resource); len(places) > 0 && !places[0].IsFolder() {
			return Advice{
				Reason: fmt.Sprintf("%s got the URL of %s, which is inside %s, and so is no file.", l.Cause.Site, l.Resource, places[0].Name),
				Fix:    "read it with getResourceAsStream, or keep it in a folder that comes earlier on the path.",
			}, true
		}
	}
	return Advice{}, false
}
