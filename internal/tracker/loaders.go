package tracker

import (
	"net/url"
	"slices"
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/object"
	"gojava/internal/trace"
)

// This file reads from a loader's fields where it searches, since a listener may run no Java code.

const (
	urlLoader    = "java/net/URLClassLoader"
	tomcatLoader = "org/apache/catalina/loader/WebappClassLoaderBase"
)

// describeLoader returns a loader as a listener sees it. One is described anew when it has gained a place to search.
func describeLoader(l *class.Loader) *trace.Loader {
	known := l.Described.Load()
	switch {
	case known != nil && (!l.IsCustom() || l.IsGone()):
		return known
	case l.IsGone():
		return &trace.Loader{Name: l.String()}
	}
	var self peeked
	if l.IsCustom() {
		self = peeked{l.Universe, l.Object}
	}
	sets := self.as(tomcatLoader).field("resources").field("classResources").elements()
	urls := self.as(urlLoader).field("ucp").field("path").elements()
	webRoot := self.as(tomcatLoader).field("resources").field("main")
	if webRoot.ref != heap.Null {
		sets = slices.Insert(sets, 0, webRoot)
	}
	// A stopped Tomcat loader has dropped its resources, and is best known by what it had.
	if known != nil && len(sets)+len(urls) <= len(known.URLs) {
		return known
	}
	described := &trace.Loader{Name: l.String(), Order: orderOf(self), IgnoresClassPath: len(sets) > 0}
	if parent := l.Parent(); parent != nil {
		described.Parent = describeLoader(parent)
	}
	for _, set := range sets {
		described.URLs = append(described.URLs, tomcatURL(set, set == webRoot))
	}
	for _, u := range urls {
		described.URLs = append(described.URLs, u.field("protocol").text()+":"+u.field("file").text())
	}
	l.Described.Store(described)
	return described
}

// tomcatURL returns the URL of one of Tomcat's resource sets, which is the web application itself or a JAR
// of its WEB-INF/lib. Either may be packed in a WAR.
func tomcatURL(set peeked, isRoot bool) string {
	base := "file:" + (&url.URL{Path: set.field("base").text()}).EscapedPath()
	isFolder := strings.Contains(set.class().Name, "/Dir")
	switch nested := set.field("archivePath").text(); {
	case isRoot && isFolder:
		return base + "/WEB-INF/classes/"
	case isRoot:
		return "jar:" + base + "!/WEB-INF/classes!/"
	case nested != "":
		return "jar:" + base + "!/" + nested + "!/"
	case isFolder:
		return base + "/"
	}
	return base
}

// orderOf returns whether a loader looks for a resource before its parent does.
func orderOf(loader peeked) trace.Order {
	if loader.ref == heap.Null {
		return trace.ParentFirst
	}
	if delegate := loader.as(tomcatLoader).find("delegate"); delegate != nil && delegate.Kind == classfile.Boolean {
		if delegate.Get(loader.ref).Bool() {
			return trace.ParentFirst
		}
		return trace.ChildFirst
	}
	for c := loader.class(); !c.IsPrivileged(); c = c.Super {
		for i := range c.Methods {
			if c.Methods[i].IsResourceLookup() {
				return trace.OwnOrder
			}
		}
	}
	return trace.ParentFirst
}

// contextLoader returns the thread's context class loader, or nil.
func (f *Follower) contextLoader() *trace.Loader {
	u := f.env.Classes
	if l := (peeked{u, f.env.Self}).field("contextClassLoader"); l.ref != heap.Null {
		return describeLoader(u.LoaderOf(l.ref))
	}
	return nil
}

// A peeked is an object that may be of any version of a library. Whatever it lacks reads as null.
type peeked struct {
	classes *class.Universe
	ref     heap.Ref
}

func (p peeked) class() *class.Class { return p.classes.ClassOf(p.ref) }

// as returns the object if it is an instance of the named class.
func (p peeked) as(className string) peeked {
	if p.ref != heap.Null {
		for c := p.class(); c != nil; c = c.Super {
			if c.Name == className {
				return p
			}
		}
	}
	return peeked{}
}

// find returns the topmost instance field of a name, which no subclass can hide, or nil.
func (p peeked) find(name string) (found *class.Field) {
	if p.ref == heap.Null {
		return nil
	}
	for c := p.class(); c != nil; c = c.Super {
		if f := c.DeclaredField(name, ""); f != nil && !f.IsStatic() {
			found = f
		}
	}
	return found
}

func (p peeked) field(name string) peeked {
	f := p.find(name)
	if f == nil || f.Kind != classfile.Reference {
		return peeked{}
	}
	return peeked{p.classes, f.Get(p.ref).Ref()}
}

func (p peeked) text() string {
	if p.as("java/lang/String").ref == heap.Null {
		return ""
	}
	return object.GoString(p.classes, p.ref)
}

// elements returns those of an ArrayList.
func (p peeked) elements() (all []peeked) {
	if data := p.as("java/util/ArrayList").field("elementData"); data.ref != heap.Null {
		for _, ref := range heap.Elements[heap.Ref](p.classes.Heap, data.ref) {
			if ref != heap.Null {
				all = append(all, peeked{p.classes, ref})
			}
		}
	}
	return all
}
