package advice

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gojava/internal/explain/search"
	"gojava/internal/trace"
)

// noDriver explains DriverManager's "No suitable driver". It reads the service files once, through the
// context loader of the first thread that uses it, and offers a caller only the drivers that it can see.
func (a *Adviser) noDriver(message string, frames []trace.Frame) (Advice, bool) {
	const service = "java.sql.Driver"
	l := a.latest(search.ServicesFolder + service)
	i := slices.IndexFunc(frames, func(f trace.Frame) bool { return !a.isJDKFrame(f) })
	if l == nil || i < 0 {
		return Advice{}, false
	}
	caller, _ := a.loaded(frames[i].Class)
	if caller.Loader == nil {
		caller.Loader = l.Loader
	}
	// The rest of the URL may hold a password.
	scheme := regexp.MustCompile(`for (jdbc:\w+:)`).FindStringSubmatch(message)
	if scheme == nil && strings.Contains(message, " for ") {
		return Advice{Reason: "The URL does not begin like jdbc:postgresql:, so no driver takes it.", Fix: "correct the URL, and see that it has no quotes or spaces around it."}, true
	}
	wanted, vendor := "the URL.", ""
	if scheme != nil {
		wanted, vendor = "the URL "+scheme[1]+"...", strings.Split(scheme[1], ":")[1]
	}
	fits := func(class string) bool { return strings.Contains(strings.ToLower(class), strings.ToLower(vendor)) }
	visible, _ := a.through(caller.Loader)
	registered, own := a.providers(l.Loader, service), a.providers(caller.Loader, service)
	advice := Advice{Reason: fmt.Sprintf("No JDBC driver that DriverManager offers %s takes %s", caller.Name, wanted)}
	var names []string
	for _, p := range registered {
		names = append(names, p.Class)
	}
	advice.note("%s%s lists %s for %s.", search.ServicesFolder, service, cmp.Or(Some(names, 5), "none"), a.LoaderName(l.Loader))
	for _, p := range own {
		if fits(p.Class) && !slices.Contains(names, p.Class) {
			advice.note("%s has %s, but DriverManager looks for drivers only once, and did so on thread %q with that loader.", p.Place.Name, p.Class, l.Thread)
			advice.suggest("call Class.forName(%q) before connecting, or move %s to %s.", p.Class, p.Place.Name, a.homeOf(l.Loader).library())
		}
	}
	for _, p := range registered {
		if _, isLoaded := a.loaded(p.Class); !isLoaded && visible.Count(search.ClassFile(p.Class)) == 0 && advice.Fix == "" {
			advice.note("%s names %s, which was not found. DriverManager stops there without a word.", listedAt(service, p), p.Class)
			a.staleProvider(&advice, l, p)
		}
	}
	if advice.Fix == "" && vendor != "" && slices.ContainsFunc(names, fits) {
		advice.suggest("the driver is there, so correct the rest of the URL.")
	}
	if advice.Fix == "" {
		drivers := slices.DeleteFunc(a.unlisted(caller.Loader, service), func(c implementation) bool { return !fits(c.class) && !a.mentionsURL(c, vendor) })
		a.suggestListing(&advice, service, drivers)
	}
	for _, place := range a.files().Holding(search.ServicesFolder + service) {
		if c, _ := a.Path.CopyIn(place, search.ServicesFolder+service); advice.Fix == "" && fits(string(c.Data)) {
			advice.note("Outside the path, %s has such a driver.", place.Name)
			advice.suggest("add %s to %s.", place.Name, a.pathName(visible, caller.Loader))
		}
	}
	advice.suggest("add the database's driver to %s, or correct the URL.", a.pathName(visible, caller.Loader))
	return advice, true
}

func (a *Adviser) mentionsURL(driver implementation, vendor string) bool {
	c, _ := a.Path.CopyIn(driver.place, search.ClassFile(driver.class))
	return bytes.Contains(c.Data, []byte("jdbc:"+vendor))
}
