package leak

import (
	"slices"
	"strings"
	"unicode"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/object"
)

// A pile is the loaders that define the same classes, such as the deployments of one application.
type pile struct {
	members  []*member // Oldest first, as are the others.
	suspects []*member
	held     []*member // The suspects that the fixes so far would not free.
	holders  []Holder
	loaders  map[*class.Loader]bool
}

// A member is a loader of the program's own that has defined a class.
type member struct {
	*class.Loader
	classes []*class.Class // In the order of loading.
	bytes   int64          // Of metaspace.
	closed  bool
}

// A classKey is what two loaders of one pile have in common. It has no digits in the source, so that
// each deployment may have its own folder, nor in the name of a generated class, such as Script17.
type classKey struct {
	loader       *class.Class
	source, name string
}

// tomcatCleaner is a class that Tomcat defines in every web application that it stops.
const tomcatCleaner = "org/apache/catalina/loader/JdbcLeakPrevention"

// piles returns those that may have suspects. A loader joins the pile that has its first class.
func (f *finder) piles() (piles []*pile) {
	byClass, sources := map[classKey]*pile{}, map[string]string{}
	keyOf := func(c *class.Class) classKey {
		source, known := sources[c.Source]
		if !known {
			source = withoutDigits(f.Source(c.Source))
			sources[c.Source] = source
		}
		key := classKey{f.Classes.ClassOf(c.Loader.Object), source, c.Name}
		if source == "" {
			key.name = withoutDigits(c.Name)
		}
		return key
	}
	for _, m := range f.members() {
		p := byClass[keyOf(m.classes[0])]
		if p == nil {
			p = &pile{loaders: map[*class.Loader]bool{}}
			piles = append(piles, p)
		}
		p.members, p.loaders[m.Loader] = append(p.members, m), true
		for _, c := range m.classes {
			byClass[keyOf(c)] = p
		}
	}
	return slices.DeleteFunc(piles, func(p *pile) bool { return len(p.findSuspects()) == 0 })
}

func (f *finder) members() (members []*member) {
	byLoader := map[*class.Loader]*member{}
	for _, c := range f.Classes.Classes() {
		if !c.Loader.IsCustom() || !c.IsDefined() || c.IsReflectionAccessor() || c.Name == tomcatCleaner {
			continue
		}
		m := byLoader[c.Loader]
		if m == nil {
			m = &member{Loader: c.Loader, closed: f.isClosed(c.Loader.Object)}
			byLoader[c.Loader], members = m, append(members, m)
		}
		m.classes = append(m.classes, c)
		m.bytes += c.Metaspace
	}
	return members
}

func withoutDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}, text)
}

// isClosed reports whether the program has said that it is done with a loader.
func (f *finder) isClosed(loader heap.Ref) bool {
	state := f.field(loader, "org/apache/catalina/loader/WebappClassLoaderBase", "state")
	if name := f.text(f.field(state, "java/lang/Enum", "name")); name == "STOPPED" || name == "DESTROYED" {
		return true
	}
	path := f.field(loader, "java/net/URLClassLoader", "ucp")
	return path != heap.Null && object.FieldsOf(f.Classes, path, f.Classes.ClassOf(path).Name).Bool("closed")
}

// field reads a reference field. It returns null if the object is null, or has no such field.
func (f *finder) field(ref heap.Ref, declarer, name string) heap.Ref {
	if ref == heap.Null {
		return heap.Null
	}
	for c := f.Classes.ClassOf(ref); c != nil; c = c.Super {
		if c.Name != declarer {
			continue
		}
		if field := c.DeclaredField(name, ""); field != nil && !field.IsStatic() && field.Kind == classfile.Reference {
			return field.Get(ref).Ref()
		}
	}
	return heap.Null
}

// text returns the characters of a String, and "" for anything else.
func (f *finder) text(ref heap.Ref) string {
	if !f.Classes.Known.String.IsInstance(ref) {
		return ""
	}
	return object.GoString(f.Classes, ref)
}

// findSuspects returns every member but the newest that is still open.
func (p *pile) findSuspects() []*member {
	for i, m := range slices.Backward(p.members) {
		if !m.closed {
			return slices.Concat(p.members[:i], p.members[i+1:])
		}
	}
	return p.members
}

// memberOver returns the member that a loader is, or else the nearest among its ancestors, or nil.
// The loader of a JSP page counts as part of its web application's.
func (p *pile) memberOver(l *class.Loader) *class.Loader {
	for ; l.IsCustom(); l = l.Parent() {
		if p.loaders[l] {
			return l
		}
	}
	return nil
}

func (p *pile) hasUntriedFix() bool { return p.holders[len(p.holders)-1].Effect == "" }

func (p *pile) bytes() (sum int64) {
	for _, m := range p.suspects {
		sum += m.bytes
	}
	return sum
}

func (p *pile) names() (names []string) {
	for _, m := range p.suspects {
		names = append(names, m.String())
	}
	return names
}
