package advice

import (
	"slices"
	"strings"

	"gojava/internal/explain/search"
	"gojava/internal/explain/survey"
	"gojava/internal/trace"
)

// This file explains a class or resource that only another loader has.

// mostLoaders is how many other loaders are searched for a class, the newest first.
const mostLoaders = 50

// otherLoader returns a loader that the asked one does not consult, and the source in which it has a file.
func (a *Adviser) otherLoader(asked *trace.Loader, file string, likeliest ...*trace.Loader) (other *trace.Loader, source string) {
	if a.Run == nil {
		return nil, ""
	}
	loaders := slices.DeleteFunc(likeliest, func(l *trace.Loader) bool { return !l.IsCustom() })
	class, _ := search.ClassOf(file)
	var loaded *trace.Party
	for _, c := range slices.Backward(a.Run.Loaded()) {
		if c.Name == class && loaded == nil && c.Loader.IsCustom() && !asked.Descends(c.Loader) {
			loaded = &c
		}
		if len(c.Loader.URLs) > 0 && len(loaders) < mostLoaders && !slices.Contains(loaders, c.Loader) {
			loaders = append(loaders, c.Loader)
		}
	}
	for _, l := range loaders {
		if asked.Descends(l) {
			continue
		}
		path, _ := a.through(l)
		for _, place := range path.Candidates(file) {
			if place.Loader == l.Name && place.Has(file) {
				return l, place.Name
			}
		}
	}
	if loaded != nil {
		return loaded.Loader, a.Source(*loaded)
	}
	return nil, ""
}

// inOtherLoader explains a class or resource that only a loader has which was not asked. The fault's Class
// has the one that was.
func (a *Adviser) inOtherLoader(advice *Advice, f *trace.Fault, file string) {
	asked, user := f.Class.Loader, f.User.Loader
	other, source := a.otherLoader(asked, file, user, f.Context)
	isContext := f.Context != nil && f.Context.Name == asked.Name
	userSees := other != nil && user.Descends(other)
	if other != nil && source != "" && !userSees && a.homeOf(other).root != "" && a.homeOf(asked).root != "" && a.homeOf(other).root != a.homeOf(asked).root {
		advice.note("%s has it, but one application cannot see another's libraries.", source)
		advice.suggest("add %s to %s too.", source, a.homeOf(asked).library())
		return
	}
	if other != nil && source != "" {
		advice.note("%s has it, but belongs to %s, which %s does not ask.", source, a.identify(other), a.LoaderName(asked))
	} else if other != nil {
		advice.note("It has been loaded by %s, which %s does not ask.", a.identify(other), a.LoaderName(asked))
	}
	if f.Context != nil && (other != nil || f.Context.IsCustom() && !isContext || isContext && user.IsCustom() && !asked.Descends(user)) {
		advice.note("It was asked for on thread %q, whose context loader is %s.", f.Thread, a.identify(f.Context))
	}
	isMovable := other != nil && !a.isInJDK(f.User) && !search.IsContainerClass(search.ClassFile(f.User.Name))
	switch {
	case other == nil:
	case isContext && userSees:
		if strings.HasPrefix(f.Thread, "ForkJoinPool.commonPool") {
			advice.note("The common pool, which runs parallel streams and CompletableFutures, does not take over the caller's context loader.")
		}
		advice.suggest("ask %s.class.getClassLoader() instead, or run the task on a thread that has that as its context loader.", survey.SimpleName(f.User.Name))
	case userSees && f.User.Name != "":
		advice.suggest("ask %s.class.getClassLoader() instead.", survey.SimpleName(f.User.Name))
	case other.Descends(asked) && a.Source(f.User) != "" && a.homeOf(other).root != "" && isMovable:
		advice.suggest("move %s to %s, or else %s to %s.", a.Source(f.User), a.homeOf(other).library(), source, a.homeOf(asked).library())
	case f.Context.Descends(other) && f.ByName:
		advice.suggest("ask Thread.currentThread().getContextClassLoader() instead, or move %s to %s.", orClass(source), a.homeOf(asked).library())
	case other.Descends(asked):
		advice.suggest("move %s to %s, as a parent cannot see what its child loads.", orClass(source), a.homeOf(asked).library())
	default:
		advice.suggest("add %s to %s too or, if the two share its objects, move it to a parent of both.", orClass(source), a.homeOf(asked).library())
	}
}

func orClass(source string) string {
	if source == "" {
		return "the class"
	}
	return source
}
