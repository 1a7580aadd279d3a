package check

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/explain/advice"
	"gojava/internal/explain/check/finding"
	"gojava/internal/explain/search"
	"gojava/internal/loader"
	"gojava/internal/trace"
)

// This file knows what a servlet container or Spring calls, besides a main method.

// readDescriptors reports the classes that descriptors name and that are absent, and keeps the others.
func (c *checker) readDescriptors() {
	entries, bad := c.Path.Entries()
	for _, d := range bad {
		c.report(&finding.Finding{Kind: finding.BadDescriptor, Source: d.Place.Name, Subject: d.File, Advice: advice.Advice{
			Reason: fmt.Sprintf("%s is unusable: %v.", d.File, d.Err), Fix: "correct the file.",
		}})
	}
	if app := c.Path.Application; app != nil && !app.IsWeb() {
		entries = append(entries, search.Entry{Class: app.Launcher, Place: app.Root, File: "the manifest", Role: "Main-Class"})
	}
	adviser := c.adviser()
	for _, entry := range entries {
		switch {
		case len(c.PlacesOf(strings.ReplaceAll(entry.Class, ".", "/"))) > 0:
			c.entries = append(c.entries, entry)
		case !entry.Optional:
			f := &finding.Finding{Kind: finding.MissingClass, Source: entry.Place.Name, Subject: entry.Class, Error: "java.lang.ClassNotFoundException", Advice: adviser.Absent(entry.Class)}
			f.Reason = fmt.Sprintf("%s, which %s names as %s", entry.Class, entry.File, entry.Role)
			if f.Fix == "" {
				f.Fix = fmt.Sprintf("correct the name in %s, or add the JAR that has the class.", entry.File)
			}
			c.report(f)
		}
	}
}

// hasRoots reports whether the check starts from some classes, and does not take them all.
func (c *checker) hasRoots() bool {
	app := c.Path.Application
	return c.Main != "" || app != nil && (len(c.entries) > 0 || slices.ContainsFunc(c.Names, func(name string) bool { return c.isApplications(name) }))
}

// isApplications reports whether a class is in the application's own folder, such as WEB-INF/classes.
func (c *checker) isApplications(name string) bool {
	places := c.PlacesOf(name)
	return len(places) > 0 && places[0].Outer == c.Path.Application.Root && !strings.HasSuffix(places[0].Member, ".jar")
}

// enterDescribed follows the classes that are made by reflection: those that descriptors name, annotated servlets,
// and all of an application's own, which a scan for annotations may find.
func (r *reach) enterDescribed() {
	if app := r.Path.Application; app != nil {
		for _, name := range r.Names {
			if r.isApplications(name) {
				r.enterClass(classfile.FromUTF8(name), false)
			}
		}
		if app.IsWeb() {
			r.enterServlets(app)
		}
	}
	for _, entry := range r.entries {
		name := internalName(entry.Class)
		switch {
		case entry.Role == "Main-Class" || r.isConditional(entry):
		case entry.Builtin:
			r.postpone(point{reason: trace.Reflection, guessed: true}, func(at point) { r.enterClassFrom(at, name, true) })
		default:
			r.enterClass(name, entry.Optional)
		}
	}
}

// enterServlets follows what a container finds in an application's libraries (Servlet 6.0 §8.1 and §8.2.4).
func (r *reach) enterServlets(app *search.Application) {
	for _, root := range []string{"javax", "jakarta"} {
		service := root + ".servlet.ServletContainerInitializer"
		if len(r.PlacesOf(internalName(service))) == 0 {
			continue
		}
		for _, provider := range r.Path.Providers(service) {
			if !provider.Place.Provided && provider.IsLegal() {
				r.enterClass(internalName(provider.Class), false)
			}
		}
	}
	var annotations []string
	for _, name := range []string{"servlet/annotation/WebServlet", "servlet/annotation/WebFilter", "servlet/annotation/WebListener", "websocket/server/ServerEndpoint"} {
		annotations = append(annotations, "Ljavax/"+name+";", "Ljakarta/"+name+";")
	}
	for _, place := range app.Places {
		for name, file := range r.Path.Classes(place) {
			if slices.ContainsFunc(annotations, file.Attributes.HasAnnotation) {
				r.enterClass(classfile.FromUTF8(name), false)
			}
		}
	}
}

// isConditional reports whether Spring reads a class's annotations before it decides to load it.
func (c *checker) isConditional(entry search.Entry) bool {
	name := strings.ReplaceAll(entry.Class, ".", "/")
	found, _ := c.Path.CopyIn(c.PlacesOf(name)[0], name+".class")
	return bytes.Contains(found.Data, []byte("/ConditionalOn")) || bytes.Contains(found.Data, []byte("/annotation/Conditional;"))
}

// enterClass follows every method of a class, and those that it inherits. An optional one may fail to load.
func (r *reach) enterClass(name string, optional bool) {
	r.enterClassFrom(point{reason: trace.Reflection}, name, optional)
}

func (r *reach) enterClassFrom(at point, name string, optional bool) {
	c, err := r.Require(r.App, name, loader.Why{})
	if err != nil && optional || r.isSwitchedOff(name) || r.failed(err, name, at) || !r.IsOwn(c) {
		return
	}
	r.initialize(at, c)
	if !c.Flags.Has(classfile.Abstract) {
		r.instantiate(at, c)
		r.implementations(c)
	}
	for super := range c.Supertypes() {
		for i := range super.Methods {
			if m := &super.Methods[i]; super == c || m.Flags.Has(classfile.Public|classfile.Protected) && !m.IsStatic() && m.Name != classfile.InstanceInit {
				r.enter(at, m)
			}
		}
	}
}

// isOfStandIn reports whether a finding may come only of the empty classes that stand in for a container's.
func (c *checker) isOfStandIn(f *finding.Finding) bool {
	if app := c.Path.Application; app == nil || !app.IsWeb() || app.HasContainer || f.Fault == nil {
		return false
	}
	name := internalName(f.Subject)
	subject := c.App.Loaded(name)
	switch {
	case search.IsContainerClass(name):
		return f.Fault.Class.Source == search.StandInName
	case subject == nil:
		return false
	case f.Kind == finding.VerifyError:
		return namesContainer(subject)
	}
	for super := range subject.Supertypes() {
		if super.Source == search.StandInName {
			return true
		}
	}
	return false
}

func namesContainer(c *class.Class) bool {
	for i := range classfile.Index(c.File.Pool.Len()) {
		if search.IsContainerClass(c.File.Pool.ClassName(i)) {
			return true
		}
	}
	return false
}

// noteUnread records the code on the path that the check does not look into. It returns how many classes are
// in the archives that the place of the main class holds.
func (c *checker) noteUnread() (packed int) {
	app := c.Path.Application
	if app != nil && app.IsWeb() {
		c.noteUnreadOfWeb(app)
	}
	for _, place := range c.Path.Places {
		// A folder on the class path may be a whole project, with any JARs below it.
		if place.InJDK || place.Provided || place.IsFolder() && (app == nil || place.Real != app.Root.Real) {
			continue
		}
		inner := c.unreadArchives(place)
		if len(inner) == 0 {
			continue
		}
		why := "No loader that check knows searches the archives in it."
		if c.Path.IsApplication(place.Name) && app == nil {
			why = "Only its own loader searches the archives in it; check it with: gojava check " + place.Name
		}
		c.leftUnread(fmt.Sprintf("%s in %s", advice.Some(inner, 3), place.Name), why)
		if app == nil && place == c.home() {
			packed += c.countClasses(place, inner)
		}
	}
	return packed
}

func (c *checker) noteUnreadOfWeb(app *search.Application) {
	if !app.HasContainer {
		c.leftUnread("the servlet container", "Uses of its classes were not checked; name its JARs with -cp, as in -cp '/opt/tomcat/lib/*'.")
	}
	pages := 0
	for file := range app.Root.Files() {
		if slices.Contains([]string{".jsp", ".jspx", ".tag"}, path.Ext(file)) {
			pages++
		}
	}
	if pages > 0 {
		c.leftUnread(advice.Counted(pages, "JSP file", "JSP files"), "They are compiled only by the container.")
	}
}

// unreadArchives returns the members of a place that are archives, and are not on the path.
func (c *checker) unreadArchives(place *search.Place) (members []string) {
	for file := range place.Files() {
		if extension := path.Ext(file); extension != ".jar" && extension != ".war" {
			continue
		}
		isRead := func(other *search.Place) bool { return other.Member == file && other.Outer.Real == place.Real }
		if !slices.ContainsFunc(c.Path.Places, isRead) {
			members = append(members, file)
		}
	}
	return members
}

func (c *checker) countClasses(outer *search.Place, members []string) (n int) {
	for _, member := range members {
		for file := range c.Path.Inside(outer, member).Files() {
			if strings.HasSuffix(file, ".class") {
				n++
			}
		}
	}
	return n
}
