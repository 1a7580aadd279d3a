package leak

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/inspect"
	"gojava/internal/trace"
)

// Print writes the report, a sentence or a link a line.
func (r *Report) Print(w io.Writer, style trace.Style) {
	if len(r.Leaks) == 0 {
		fmt.Fprintln(w, "  No loader is kept alive after it was closed, or after a newer one defined the same classes.")
	}
	for i, l := range r.Leaks {
		if i > 0 {
			fmt.Fprintln(w)
		}
		fmt.Fprintln(w, " ", style.Paint(trace.Bold, l.Summary))
		for _, h := range l.Holders {
			h.print(w, style)
		}
	}
	if r.Omitted > 0 {
		fmt.Fprintf(w, "\n  Left out: %s.\n", counted(r.Omitted, "smaller leak", "smaller leaks"))
	}
	if r.Crowding != nil {
		r.Crowding.print(w, style)
	}
}

func (h *Holder) print(w io.Writer, style trace.Style) {
	fmt.Fprintln(w, " ", style.Paint(trace.Plain, h.Reason))
	width := 0
	for _, link := range h.Chain[min(1, len(h.Chain)):] {
		width = max(width, utf8.RuneCountInString(link.Via))
	}
	for i, link := range h.Chain {
		line := fmt.Sprintf("-> %-*s  %s", width, link.Via, link.Object)
		if i == 0 {
			line = strings.TrimSuffix(link.Via+": "+link.Object, ": ")
		}
		fmt.Fprintln(w, "   ", style.Paint(trace.Dim, strings.TrimSpace(line)))
	}
	fmt.Fprintln(w, " ", style.Paint(trace.Green, "Fix:"), style.Paint(trace.Plain, h.Fix))
	if h.Effect != "" {
		fmt.Fprintln(w, " ", h.Effect)
	}
}

func (f *finder) summary(p *pile) string {
	classes, closed := 0, 0
	for _, m := range p.suspects {
		classes += len(m.classes)
		if m.closed {
			closed++
		}
	}
	first := p.suspects[0]
	which, are := "The loader "+first.String(), "is"
	if len(p.suspects) > 1 {
		which, are = fmt.Sprintf("%s loaders of class %s", number(len(p.suspects)), f.Classes.ClassOf(first.Object)), "are"
	}
	though := "a newer one defines the same classes"
	if closed == len(p.suspects) {
		though = "closed"
	}
	return fmt.Sprintf("%s, for %s, %s alive with %s (%s), though %s.", which, f.purpose(first.classes), are, counted(classes, "class", "classes"), size(p.bytes()), though)
}

// purpose names the places that some classes came from, or else one of the classes.
func (f *finder) purpose(classes []*class.Class) string {
	var places []string
	for _, c := range classes {
		place := f.Source(c.Source)
		if application, _, ok := strings.Cut(place, "/WEB-INF/"); ok {
			place = strings.TrimSuffix(application, "!")
		}
		if place != "" && !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	switch len(places) {
	case 0:
		return "classes like " + classes[0].String()
	case 1, 2:
		return strings.Join(places, " and ")
	}
	return fmt.Sprintf("%s and %d more places", places[0], len(places)-1)
}

func effect(freed, left, all int) string {
	switch {
	case all == 1 && left == 0:
		return "Nothing else holds it."
	case freed == all:
		return fmt.Sprintf("That frees all %s.", number(all))
	case freed == 0:
		return "That is not enough: there is another chain."
	case left == 0:
		return fmt.Sprintf("That frees the last %s.", number(freed))
	}
	return fmt.Sprintf("That frees %s, and leaves %s.", number(freed), number(left))
}

// crowding names the kind of loader whose classes take the most metaspace, apart from the leaks.
func (f *finder) crowding(leaks []*pile) *Holder {
	type use struct {
		name    string
		bytes   int64
		classes []*class.Class
		loaders map[*class.Loader]bool
	}
	leaked, uses, most := map[*class.Loader]bool{}, map[string]*use{}, &use{}
	for _, p := range leaks {
		for _, m := range p.suspects {
			leaked[m.Loader] = true
		}
	}
	for _, c := range f.Classes.Classes() {
		if !c.IsUnloadable() || !c.IsDefined() || leaked[c.Loader] {
			continue
		}
		name, _, _ := strings.Cut(c.Loader.String(), "#")
		if uses[name] == nil {
			uses[name] = &use{name: name, loaders: map[*class.Loader]bool{}}
		}
		u := uses[name]
		u.bytes += c.Metaspace
		u.classes, u.loaders[c.Loader] = append(u.classes, c), true
		most = slices.MaxFunc([]*use{most, u}, func(a, b *use) int { return cmp.Compare(a.bytes, b.bytes) })
	}
	if len(most.classes) == 0 {
		return nil
	}
	latest := most.classes[len(most.classes)-1]
	who := "The loader " + latest.Loader.String() + " has"
	if len(most.loaders) > 1 {
		who = fmt.Sprintf("%s loaders of class %s have", number(len(most.loaders)), most.name)
	}
	return &Holder{
		Reason: fmt.Sprintf("%s %s, which take %s of %s. The latest is %s.",
			who, counted(len(most.classes), "class", "classes"), size(most.bytes), size(f.Classes.Metaspace()), latest),
		Fix: "raise -XX:MaxMetaspaceSize if the program needs them all. If it generates them without end, have it reuse them, or give each a loader that it drops.",
	}
}

// chain words a path. An array takes no link of its own, and neither does the way from an object to its loader.
func (f *finder) chain(path inspect.Path) []Link {
	links := []Link{f.rootLink(path.Root)}
	for i, r := range path.References {
		last, link := &links[len(links)-1], Link{Object: f.describe(r.To)}
		switch {
		case r.Kind == inspect.Element && len(links) > 1:
			last.Via, last.Object = fmt.Sprintf("%s[%d]", last.Via, r.Index), link.Object
			continue
		case r.Kind == inspect.Element:
			link.Via = fmt.Sprintf("[%d]", r.Index)
		case r.Kind == inspect.ClassOf:
			link.Via = "its class"
		case r.Kind == inspect.StaticField:
			link.Via = "static " + classfile.ToUTF8(r.Field.Name)
		case r.Field.Name == class.KeptField:
			link.Via = "resolved"
		case named(class.ClassClass, "classLoader")(r.Field) && i > 0 && path.References[i-1].Kind == inspect.ClassOf:
			last.Via, last.Object = "its class's loader", link.Object
			continue
		case named(class.ClassClass, "classLoader")(r.Field):
			link.Via = "its loader"
		default:
			link.Via = classfile.ToUTF8(r.Field.Name)
		}
		links = append(links, link)
	}
	return shorten(links)
}

// endLinks is how many links of a long chain are kept at each end.
const endLinks = 7

// shorten leaves out the middle of a long chain, which is most often that of a linked list.
func shorten(links []Link) []Link {
	if len(links) <= 2*endLinks+1 {
		return links
	}
	gap := Link{Via: "...", Object: number(len(links)-2*endLinks) + " more"}
	return slices.Concat(links[:endLinks], []Link{gap}, links[len(links)-endLinks:])
}

func (f *finder) rootLink(root inspect.Root) Link {
	link := Link{Object: f.describe(root.Object)}
	switch root.Kind {
	case inspect.RunningClass:
		link.Via = fmt.Sprintf("thread %q, running %s", root.Thread.Name, site(root.Frame))
	case inspect.Local:
		link.Via = fmt.Sprintf("thread %q, a variable of %s", root.Thread.Name, site(root.Frame))
	case inspect.NativeLocal:
		link.Via = fmt.Sprintf("thread %q, in the VM", root.Thread.Name)
	case inspect.Internal:
		link.Via = "the VM"
	case inspect.ThreadObject:
		return Link{Via: fmt.Sprintf("thread %q", root.Thread.Name)}
	case inspect.SystemClass:
		return Link{Via: link.Object}
	}
	if root.Kind == inspect.RunningClass && !f.Mirrored(root.Object).IsUnloadable() { // What it is running is of no account.
		return Link{Via: link.Object}
	}
	return link
}

// describe returns a phrase such as "a java.util.HashMap" or "the class a.B".
func (f *finder) describe(ref heap.Ref) string {
	if c := f.Mirrored(ref); c != nil {
		return "the class " + c.String()
	}
	if l := f.Classes.KnownLoader(ref); l != nil {
		return "the loader " + l.String()
	}
	c := f.Classes.ClassOf(ref)
	switch {
	case c.IsArray():
		return "an array of " + c.Element().String()
	case c.Hidden && strings.Contains(c.Name, "$$Lambda"):
		owner, _, _ := strings.Cut(c.String(), "$$Lambda")
		return "a lambda of " + owner
	case strings.ContainsRune("aeioAEIO", rune(c.Name[0])):
		return "an " + c.String()
	}
	return "a " + c.String()
}

func fieldKindAndName(f *class.Field) string {
	if f.IsStatic() {
		return "static field " + f.String()
	}
	return "field " + f.String()
}

func site(frame class.Frame) string {
	return trace.Site{Class: frame.Method.Class.String(), Method: classfile.ToUTF8(frame.Method.Name), Line: frame.Line()}.String()
}

// number writes n with commas between the thousands.
func number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", number(n/1000), n%1000)
}

func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return number(n) + " " + many
}

func size(bytes int64) string {
	if bytes < 1<<20 {
		return fmt.Sprintf("%d KB", (bytes+1<<10-1)>>10)
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/(1<<20))
}
