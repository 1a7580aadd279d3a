package search

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gojava/internal/classpath"
	"gojava/internal/config"
	"gojava/internal/trace"
)

// This file knows the archives whose classes a loader of their own finds: web applications, and
// executable JARs that start with a launcher.

// The names that stand for the loaders of an application, and for the one of its container.
const (
	WebLoader       = "webapp"
	LauncherLoader  = "launcher"
	ContainerLoader = "container"
)

// An Application is a WAR or a JAR with a launcher, packed or not.
type Application struct {
	Root *Place
	// Places are its own, in search order.
	Places []*Place
	// Lib is the folder within Root for its libraries, such as WEB-INF/lib.
	Lib string
	// Launcher and Start are the binary names of the main class and of the one that it starts. Both are
	// empty for an application that a container runs.
	Launcher, Start string
	// HasContainer is whether the path has the classes of a web application's container.
	HasContainer bool
}

// IsWeb reports whether a servlet container runs the application.
func (a *Application) IsWeb() bool { return a.Launcher == "" }

// application returns what a place is if it has WEB-INF or a launcher's manifest, and else nil. A WAR that
// can be both is taken as launched if the flag is set.
func (p *Path) application(root *Place, launched bool) *Application {
	manifest := root.Manifest()
	app := &Application{Root: root, Launcher: manifest.MainClass()}
	// A library or a build's output may have a WEB-INF too, for its pages.
	hasWeb := p.Inside(root, "WEB-INF/classes").Dead == "" || p.Inside(root, "WEB-INF/lib").Dead == "" || strings.HasSuffix(root.Name, ".war") && root.Has("WEB-INF/web.xml")
	switch {
	case root.Dead != "":
		return nil
	case hasWeb && (!launched || manifest.Get("Start-Class") == ""):
		app.Launcher, app.Lib = "", "WEB-INF/lib"
		app.Places = slices.Concat(p.existing(root, "WEB-INF/classes"), sortedByName(p.jarsIn(root, app.Lib)))
	case app.Launcher == "":
		return nil
	case manifest.Get("Start-Class") != "" || p.Inside(root, "BOOT-INF").Dead == "":
		p.springBoot(app, hasWeb)
	case manifest.Get("Rsrc-Main-Class") != "": // Eclipse's "runnable JAR".
		app.Start = manifest.Get("Rsrc-Main-Class")
		for member := range strings.FieldsSeq(manifest.Get("Rsrc-Class-Path")) {
			if member != "./" {
				app.Places = append(app.Places, p.Inside(root, strings.ReplaceAll(member, "%20", " ")))
			}
		}
	case root.Has("main/main.jar"): // One-JAR.
		app.Lib = "lib"
		app.Places = slices.Concat(p.jarsIn(root, "main"), p.jarsIn(root, app.Lib))
		app.Start = cmp.Or(manifest.Get("One-Jar-Main-Class"), p.Inside(root, "main/main.jar").Manifest().MainClass())
	default:
		return nil
	}
	startsOwnClass := manifest.Get("Rsrc-Main-Class") != "" && app.Start != app.Launcher
	if len(app.Places) == 0 && !app.IsWeb() && !startsOwnClass && !strings.HasSuffix(app.Launcher, propertiesLauncher) {
		return nil // A merged JAR may keep the attributes of a launcher.
	}
	for _, place := range app.Places {
		place.Loader = LauncherLoader
		if app.IsWeb() {
			place.Loader = WebLoader
		}
	}
	return app
}

// springBoot fills in an application by the rules of Spring Boot's launchers.
func (p *Path) springBoot(app *Application, isWAR bool) {
	root, manifest, home := app.Root, app.Root.Manifest(), "BOOT-INF"
	if isWAR {
		home = "WEB-INF"
	}
	app.Start = strings.TrimSpace(manifest.Get("Start-Class"))
	app.Lib = strings.Trim(cmp.Or(manifest.Get("Spring-Boot-Lib"), home+"/lib"), "/")
	if !isWAR && p.Inside(root, home).Dead != "" && manifest.Get("Spring-Boot-Lib") == "" {
		app.Lib = "lib" // Before Spring Boot 1.4.
	}
	libraries := p.jarsIn(root, app.Lib)
	if isWAR {
		libraries = append(libraries, p.jarsIn(root, "WEB-INF/lib-provided")...)
	}
	// Spring's own launchers heed the index only once the archive is unpacked. Its tools write both in one order.
	if root.IsFolder() || !strings.HasPrefix(app.Launcher, springLoader) || !root.Has(ClassFile(app.Launcher)) {
		index, _ := root.read(cmp.Or(manifest.Get("Spring-Boot-Classpath-Index"), home+"/classpath.idx"))
		sortByIndex(libraries, index.Data)
	}
	app.Places = slices.Concat(p.existing(root, cmp.Or(manifest.Get("Spring-Boot-Classes"), home+"/classes")), libraries)
}

const (
	springLoader       = "org.springframework.boot.loader." // It opens the names of Spring Boot's launchers.
	propertiesLauncher = ".PropertiesLauncher"              // It ends that of the one which takes settings.
)

// sortByIndex orders JARs by a classpath.idx, whose lines are like `- "BOOT-INF/lib/a.jar"`. Those that it lacks go first.
func sortByIndex(jars []*Place, index []byte) {
	position := map[string]int{}
	for line := range strings.Lines(string(index)) {
		position[path.Base(strings.Trim(line, "-\" \r\n"))] = len(position) + 1
	}
	slices.SortStableFunc(jars, func(a, b *Place) int { return position[path.Base(a.Member)] - position[path.Base(b.Member)] })
}

// addLoaderPath applies the settings of Spring Boot's PropertiesLauncher: loader.main and loader.path.
func (p *Path) addLoaderPath(app *Application, cfg *config.Config) {
	var file map[string]string
	setting := func(key, attribute string) string {
		property, _ := cfg.Properties.Get(key)
		return cmp.Or(property, os.Getenv(strings.ToUpper(strings.ReplaceAll(key, ".", "_"))), file[key], app.Root.Manifest().Get(attribute))
	}
	home := cmp.Or(setting("loader.home", "Loader-Home"), ".")
	for _, place := range []*Place{p.Open(home), app.Root, p.Inside(app.Root, "BOOT-INF/classes")} {
		if c, ok := place.read("loader.properties"); ok && file == nil {
			file = Properties(c.Data)
		}
	}
	app.Start = strings.TrimSpace(setting("loader.main", "Start-Class"))
	var added []*Place
	for entry := range strings.SplitSeq(setting("loader.path", "Loader-Path"), ",") {
		entry = strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(entry), "jar:"), "*")
		if entry == "" {
			continue
		}
		entry = strings.TrimPrefix(entry, "file:")
		place := p.Open(filepath.Join(home, entry))
		if filepath.IsAbs(entry) {
			place = p.Open(entry)
		}
		if nested := p.Inside(app.Root, entry); place.Dead != "" && nested.Dead == "" {
			place = nested
		}
		added = append(added, place)
		if place.listable() == nil {
			added = append(added, p.jarsIn(place, "")...)
		}
	}
	for _, place := range added {
		place.Loader = LauncherLoader
	}
	app.Places = slices.Concat(added, app.Places)
}

// existing returns a folder of an application that need not be there.
func (p *Path) existing(root *Place, member string) []*Place {
	if place := p.Inside(root, member); place.Dead == "" {
		return []*Place{place}
	}
	return nil
}

// jarsIn returns the JARs that are directly in a folder of a place, in the order of an archive, or else by name.
func (p *Path) jarsIn(root *Place, folder string) (jars []*Place) {
	var names []string
	if inside := p.Inside(root, folder); inside.IsFolder() {
		children, _ := os.ReadDir(inside.Real) // A container finds nothing there either.
		for _, child := range children {
			names = append(names, child.Name())
		}
	} else {
		names = slices.Collect(inside.Files())
	}
	for _, name := range names {
		if strings.HasSuffix(name, ".jar") && !strings.Contains(name, "/") {
			jars = append(jars, p.Inside(root, path.Join(folder, name)))
		}
	}
	return jars
}

// sortedByName stands in for the order of WEB-INF/lib, which the servlet specification leaves open.
func sortedByName(jars []*Place) []*Place {
	slices.SortFunc(jars, func(a, b *Place) int { return strings.Compare(a.Member, b.Member) })
	return jars
}

// ApplicationOf returns the application that a class's source is part of, or nil. Its places are on no path.
func (p *Path) ApplicationOf(source string) *Application {
	l, ok := ParseLocation(source)
	if !ok {
		return nil
	}
	name := l.String()
	end := max(strings.LastIndex(name, "/WEB-INF/"), strings.LastIndex(name, "/BOOT-INF/"))
	if end < 0 {
		return nil
	}
	root := p.Open(strings.TrimSuffix(name[:end], "!"))
	return p.application(root, !root.IsFolder() || strings.HasPrefix(name[end:], "/BOOT-INF/"))
}

// Packed returns the applications among the places of the path. No built-in loader searches their places.
func (p *Path) Packed() (apps []*Application) {
	for _, place := range p.Places {
		if place.InJDK || place.Outer != nil || p.Application != nil && place.Real == p.Application.Root.Real {
			continue
		}
		if app := p.application(place, true); app != nil {
			apps = append(apps, app)
		}
	}
	return apps
}

// IsApplication reports whether a file or folder is a web application or starts with a launcher.
func (p *Path) IsApplication(name string) bool { return p.application(p.Open(name), true) != nil }

// Launch adds the places of the application that the path would start, if there is one: the JAR of -jar, or
// the first entry of the class path if its launcher is the main class, or is alone and there is no main class.
//
// The path then stands for the application's loader, so it is not for watching a run.
func (p *Path) Launch(cfg *config.Config, main string) {
	entries := slices.DeleteFunc(slices.Clone(p.Places), func(place *Place) bool {
		return place.Loader != trace.AppLoader || place.Module != nil || place.Via != nil
	})
	if len(entries) == 0 || cfg.Mode == config.ModeModule {
		return
	}
	root := entries[0]
	app := p.application(root, true)
	switch {
	case app == nil:
		return
	case app.IsWeb() && (main != "" || root.Manifest().MainClass() != "" && p.Jar != "" || len(entries) > 1):
		return
	case app.IsWeb():
		p.deploy(app, false)
		return
	case p.Jar == "" && main != app.Launcher && !strings.HasPrefix(main, springLoader) && (main != "" || len(entries) > 1):
		return
	case strings.HasPrefix(main, springLoader):
		app.Launcher = main
	}
	if strings.HasSuffix(app.Launcher, propertiesLauncher) {
		p.addLoaderPath(app, cfg)
	}
	root.admits = func(file string) bool {
		return !strings.HasPrefix(file, "BOOT-INF/") && !strings.HasPrefix(file, "WEB-INF/") || !strings.HasSuffix(file, ".class")
	}
	p.Application, p.Places, p.indexed = app, slices.Concat(p.Places, app.Places), nil
}

// Deploy adds the places of a web application, and reports whether the name is one's. The class path
// becomes the container's if the flag is set, and is dropped otherwise. As after [Path.Launch], the path
// is then not for watching a run.
func (p *Path) Deploy(name string, hasContainer bool) bool {
	app := p.application(p.Open(name), false)
	if app == nil || !app.IsWeb() {
		return false
	}
	p.deploy(app, hasContainer)
	return true
}

// deploy sets the order of a servlet container's loader: the JDK, the container's copy of the APIs
// that it implements, WEB-INF/classes, WEB-INF/lib, and the rest of the container.
func (p *Path) deploy(app *Application, hasContainer bool) {
	var builtIn, first, last []*Place
	for _, place := range p.Places {
		switch {
		case place.Loader != trace.AppLoader || place.Module != nil:
			builtIn = append(builtIn, place)
		case hasContainer:
			place.Loader, place.Provided = ContainerLoader, true
			if api := place.splitOffAPI(); api != nil {
				first = append(first, api)
			}
			last = append(last, place)
		}
	}
	if ear := app.Root.Outer; ear != nil && strings.HasSuffix(ear.Name, ".ear") {
		last = slices.Concat(p.jarsIn(ear, "lib"), last)
	}
	app.HasContainer = hasContainer
	p.Application, p.Places, p.indexed = app, slices.Concat(builtIn, first, app.Places, last), nil
}

// splitOffAPI takes the classes that a web application cannot override out of a container's place,
// and returns a place with only those, or nil if there are none.
func (p *Place) splitOffAPI() *Place {
	isAPI := func(file string) bool { return strings.HasSuffix(file, ".class") && IsContainerClass(file) }
	for file := range p.Files() {
		if isAPI(file) {
			api := *p
			api.admits, p.admits = isAPI, func(file string) bool { return !isAPI(file) }
			return &api
		}
	}
	return nil
}

// IsContainerClass reports whether a class, by its internal name, is of an API that a servlet container
// implements, or of Tomcat itself.
func IsContainerClass(name string) bool {
	under := func(root string, packages ...string) bool {
		rest, ok := strings.CutPrefix(name, root)
		return ok && slices.ContainsFunc(packages, func(pkg string) bool { return strings.HasPrefix(rest, pkg) })
	}
	for _, root := range []string{"javax/", "jakarta/"} {
		if under(root, "servlet/", "el/", "websocket/", "security/auth/message/") {
			return !under(root, "servlet/jsp/jstl/")
		}
	}
	return under("org/apache/", "catalina/", "coyote/", "jasper/", "juli/", "naming/", "el/", "tomcat/") && !under("org/apache/tomcat/", "jdbc/")
}

// Destination says where a JAR that an application lacks belongs, as in "WEB-INF/lib of shop.war".
func (a *Application) Destination() string {
	switch {
	case a.Lib == "":
		return "the Rsrc-Class-Path of " + a.Root.Name
	case a.Root.IsFolder():
		return filepath.Join(a.Root.Name, a.Lib)
	}
	return a.Lib + " of " + a.Root.Name
}

// Manifest returns the main attributes of the place's manifest, if it has one.
func (p *Place) Manifest() (m classpath.Manifest) {
	if jar, ok := p.entry.(*classpath.Jar); ok {
		m, _ = jar.Manifest() // A JAR needs none.
	} else if c, ok := p.read(manifestFile); ok {
		m, _ = classpath.ParseManifest(c.Data)
	}
	return m
}
