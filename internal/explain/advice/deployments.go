package advice

import (
	"strings"

	"gojava/internal/explain/search"
	"gojava/internal/trace"
)

// This file explains what is missing from a WAR or a launched JAR, or is out of reach inside one.

// ofContainer explains a class that a web application expects of its container, and reports whether it is one.
// The application must not bring such a class itself.
func (a *Adviser) ofContainer(advice *Advice, f *trace.Fault) bool {
	app := a.Path.Application
	if app == nil || !app.IsWeb() || !search.IsContainerClass(search.ClassFile(f.Class.Name)) {
		return false
	}
	a.twin(advice, a.Path, f)
	if advice.Fix == "" {
		advice.note("It is for the servlet container to provide.")
	}
	if app.HasContainer {
		advice.suggest("name all of the container's JARs with -cp, or use a container that has it.")
	}
	advice.suggest("name the container's JARs with -cp.")
	return true
}

// inArchive explains a file that is inside an application on the class path, where only its own loader looks.
func (a *Adviser) inArchive(advice *Advice, file string) {
	if a.packed == nil {
		var places []*search.Place
		for _, app := range a.Path.Packed() {
			places = append(places, app.Places...)
		}
		a.packed = search.NewIndex(places)
	}
	for _, place := range a.packed.Candidates(file) {
		if !place.Has(file) {
			continue
		}
		archive := place.Outer.Name
		advice.note("%s has it, but only the loader of that application searches there.", place.Name)
		if strings.HasSuffix(place.Member, ".jar") {
			advice.suggest("put a copy of %s on the class path.", place.Member[strings.LastIndexByte(place.Member, '/')+1:])
		} else if place.Loader == search.LauncherLoader {
			advice.suggest("start %s with -jar. To use its classes from other code, take the plain JAR that it was repackaged from.", archive)
		}
		advice.suggest("put the classes of %s in a plain JAR or folder on the class path.", place.Name)
		return
	}
}

// outsideClasses explains a file of a web application that is not among its classes, such as WEB-INF/web.xml.
func (a *Adviser) outsideClasses(advice *Advice, file string) {
	app := a.Path.Application
	if app == nil || !app.IsWeb() {
		return
	}
	for _, name := range []string{file, "WEB-INF/" + file} {
		if app.Root.Has(name) {
			advice.note("%s has %s, but its loader searches only WEB-INF/classes and WEB-INF/lib.", app.Root.Name, name)
			advice.suggest("read it with ServletContext.getResource, or move it to WEB-INF/classes.")
			return
		}
	}
}
