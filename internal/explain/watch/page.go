package watch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"gojava/internal/explain/report"
	"gojava/internal/explain/search"
	"gojava/internal/trace"
)

// A pageMaker adds what the files say to what was recorded.
type pageMaker struct {
	*Watch
	page     report.Page
	loaders  map[string]int  // Indexes of page.Loaders, by name.
	origins  map[string]int  // Indexes of page.Sources, by the real path or else the description.
	hidden   map[string]bool // The classes and copies in page.Hidden, which each deployment would add again.
	searches int             // How many failures have been explained for the page.
}

func (w *Watch) page(status int) *report.Page {
	r := w.recorder
	m := pageMaker{Watch: w, loaders: map[string]int{}, origins: map[string]int{}, hidden: map[string]bool{}}
	m.page = report.Page{
		Program: w.config.Main, JDK: fmt.Sprint("JDK ", w.config.JDK.Version), Duration: r.since(time.Now()), Omitted: r.omitted, Status: status,
		Leaks: cmp.Or(w.leaksWhenFull, w.leaksAtExit), MetaspaceFull: w.leaksWhenFull != nil,
	}
	for thread := range r.running {
		r.finish(thread, 0, m.page.Duration)
	}
	m.listLoaders()
	defined := map[string][]*recorded{}
	for _, c := range r.classes {
		defined[c.loader] = append(defined[c.loader], c)
	}
	for _, name := range r.loaders {
		m.describeLoader(r.latest[name], defined[name])
	}
	for _, c := range r.classes {
		m.page.Classes = append(m.page.Classes, c.Class)
	}
	slices.SortStableFunc(m.page.Hidden, func(a, b report.Hidden) int { return trueFirst(differs(a), differs(b)) })
	m.addFailures()
	return &m.page
}

// listLoaders numbers every loader that any part of the page may name.
func (m *pageMaker) listLoaders() {
	r := m.recorder
	var builtIn *trace.Loader
	for _, tier := range m.advise().Path.Tiers() {
		builtIn = &trace.Loader{Name: tier, Parent: builtIn}
	}
	r.note(builtIn)
	for _, f := range m.failures.list {
		r.note(f.loader)
		r.note(f.context)
		r.note(f.asker.Loader)
		if f.fault != nil {
			r.note(f.fault.Class.Loader)
			r.note(f.fault.User.Loader)
		}
	}
	for _, name := range r.loaders {
		m.loaders[name] = len(m.page.Loaders)
		m.page.Loaders = append(m.page.Loaders, report.Loader{Name: name, Parent: m.loaderIndex(r.latest[name].Parent)})
	}
}

func (m *pageMaker) loaderIndex(l *trace.Loader) int {
	if l == nil {
		return -1
	}
	return m.loaders[l.Name]
}

// describeLoader says what a loader serves, lists its places, used or not, and completes its classes.
func (m *pageMaker) describeLoader(l *trace.Loader, classes []*recorded) {
	index := m.loaders[l.Name]
	listed := &m.page.Loaders[index]
	if isReflectionLoader(l) {
		listed.Role, listed.Serves = report.Reflection, "the JDK's reflective calls"
		for _, c := range classes {
			m.complete(c, nil)
		}
		return
	}

	hasURLs := len(l.URLs) > 0
	if l.IsCustom() && !hasURLs { // It has at least the places that its classes came from.
		l = &trace.Loader{Name: l.Name, Parent: l.Parent, Order: l.Order, URLs: m.sourcesOf(classes)}
	}
	path, opaque := m.advise().Path.Through(l)
	listed.Opaque = l.IsCustom() && len(classes) > 0 && (!hasURLs || slices.Contains(opaque, l.Name))
	var own []*search.Place
	for _, place := range path.Places {
		if place.InJDK || place.Loader != l.Name {
			continue
		}
		own = append(own, place)
		if _, known := m.origins[place.Real]; !known {
			m.origin(place.Real, report.Source{Name: place.Name, Loader: index, Total: m.advise().ClassCount(place), Dead: place.Dead})
		}
	}
	listed.Serves, listed.Role = m.serves(l, own, classes)
	for _, c := range classes {
		m.complete(c, path)
	}
}

func isReflectionLoader(l *trace.Loader) bool {
	class, _, _ := strings.Cut(l.Name, "#")
	return slices.Contains([]string{"sun.reflect.DelegatingClassLoader", "jdk.internal.reflect.DelegatingClassLoader", "sun.reflect.misc.MethodUtil"}, class)
}

func (m *pageMaker) sourcesOf(classes []*recorded) (sources []string) {
	for _, c := range classes {
		if !slices.Contains(sources, c.source) && m.source(c.source).real != "" {
			sources = append(sources, c.source)
		}
	}
	return sources
}

// serves says what a loader is for.
func (m *pageMaker) serves(l *trace.Loader, places []*search.Place, classes []*recorded) (string, report.Role) {
	switch l.Name {
	case trace.BootstrapLoader:
		return "the core of the JDK", ""
	case trace.ExtensionLoader:
		return "the JDK's extensions", ""
	case trace.PlatformLoader:
		return "the JDK's other modules", ""
	}
	places = slices.DeleteFunc(places, func(p *search.Place) bool { return p.Dead != "" })
	if l.IsCustom() {
		var role report.Role
		if slices.ContainsFunc(places, isOfApplication) {
			role = report.Application
		}
		if name := m.advise().LoaderName(l); !strings.HasSuffix(name, l.Name) {
			return name, role
		}
	}
	switch {
	case l.IsCustom() && len(classes) == 1 && (len(places) == 0 || places[0].IsFolder()): // As that of a JSP page.
		return classes[0].Name, ""
	case len(places) > 2:
		return fmt.Sprintf("%s and %d more", places[0].Name, len(places)-1), ""
	case len(places) == 2:
		return places[0].Name + " and " + places[1].Name, ""
	case len(places) == 1:
		return places[0].Name, ""
	case len(classes) > 0:
		return "classes like " + classes[0].Name, ""
	}
	return "no classes", ""
}

func isOfApplication(p *search.Place) bool {
	return strings.Contains(p.Real, "/WEB-INF/") || strings.Contains(p.Real, "/BOOT-INF/")
}

// complete gives a class its loader and source, and lists the other copies on its loader's path, if that is known.
func (m *pageMaker) complete(c *recorded, path *search.Path) {
	source := m.source(c.source)
	c.Loader, c.InJDK = m.loaders[c.loader], m.inJDK(c.Name, c.source)
	origin := report.Source{Name: source.short, InJDK: c.InJDK, Loader: -1, Total: -1}
	c.InJDK = c.InJDK && len(c.Agents) == 0 // So that the page shows it without being asked.
	c.Source = m.origin(cmp.Or(source.real, fmt.Sprint(origin)), origin)

	file := search.ClassFile(c.Name)
	if path == nil || !source.known || path.Count(file) < 2 {
		return
	}
	copies := path.Copies(file)
	if m.recorder.latest[c.loader].Order == trace.ChildFirst {
		slices.SortStableFunc(copies, func(a, b search.Copy) int { return trueFirst(a.Loader == c.loader, b.Loader == c.loader) })
	}
	key := c.Name
	for _, other := range copies {
		key += "\x00" + other.Place.Real
	}
	if winner := search.Used(copies, c.loader, path.PlaceOf(c.source)); winner >= 0 && !m.hidden[key+"\x00"+c.source] {
		m.hidden[key+"\x00"+c.source] = true
		m.page.Hidden = append(m.page.Hidden, report.Hidden{Class: c.Name, Copies: search.List(copies, winner)})
	}
}

func (m *pageMaker) origin(key string, s report.Source) int {
	if _, ok := m.origins[key]; !ok {
		m.origins[key] = len(m.page.Sources)
		m.page.Sources = append(m.page.Sources, s)
	}
	return m.origins[key]
}

// addFailures lists the failures by how much they matter, so that those which matter least go without advice.
func (m *pageMaker) addFailures() {
	if m.failedUnexplained(m.page.Status) {
		m.suspect(nil)
	}
	for _, fate := range report.Fates() {
		for _, told := range m.recorder.told {
			if told.Fate == fate {
				m.page.Failures = append(m.page.Failures, told)
			}
		}
		for _, f := range m.failures.list {
			if m.fateOf(f) == fate {
				m.addFailure(f, fate)
			}
		}
	}
	m.dropIdleFixes()
}

// dropIdleFixes takes the fix from each look-up by name that nobody saw fail, as most are probes that
// gojava does not know. They keep it only if nothing worse happened, and they are few or the program failed.
func (m *pageMaker) dropIdleFixes() {
	var byName []*report.Failure
	worse := false
	for i := range m.page.Failures {
		switch f := &m.page.Failures[i]; {
		case f.InJDK, f.Fate == report.Probe:
		case f.Fate == report.ByName:
			byName = append(byName, f)
		default:
			worse = true
		}
	}
	if worse || len(byName) > mostCaught && !m.failedUnexplained(m.page.Status) {
		for _, f := range byName {
			f.Fix = ""
		}
	}
}

func (m *pageMaker) addFailure(f *failure, fate report.Fate) {
	kept, isKept := m.recorder.advice[f]
	failure := report.Failure{
		Class: f.class, Title: f.title(), At: m.recorder.since(f.first), Count: f.count, Loader: m.loaderIndex(f.loader),
		Asker: f.cause.Site.String(), Fate: fate, InJDK: !isKept && f.fate() < logged && f.isJDKs(),
	}
	switch {
	case isKept:
		failure.Advice = kept.Advice
	case fate == report.Probe:
		failure.Purpose = f.probe
	case !failure.InJDK && m.searches < mostExplained:
		failure.Advice = m.explain(f)
		m.searches++
	default:
		failure.Reason = f.err.Error()
	}
	m.page.Failures = append(m.page.Failures, failure)
}

func (m *pageMaker) fateOf(f *failure) report.Fate {
	switch kept, isKept := m.recorder.advice[f]; {
	case isKept:
		return kept.Fate
	case f.fate() == caught && f.rethrownAs != "":
		return report.Rethrown
	case f.fate() == caught && f.isByName():
		return report.ByName
	}
	return [...]report.Fate{probe: report.Probe, caught: report.Caught, logged: report.Logged, uncaught: report.Uncaught}[f.fate()]
}

func differs(h report.Hidden) bool {
	return slices.ContainsFunc(h.Copies, func(c search.Listed) bool { return c.Differs })
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
