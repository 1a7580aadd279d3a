package advice

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/explain/search"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// This file explains what the module system keeps from a running program: modules that are not
// resolved, not read, or do not export or open a package.

// Modular explains an exception that the library throws for the module system, and returns its class.
// It reports false if the chain has none. The errors that the VM itself throws go to [Adviser.Explain].
func (a *Adviser) Modular(thrown *trace.Thrown) (Advice, throw.Class, bool) {
	for _, err := range slices.Backward(thrown.Chain) {
		if isBootError(err) && a.Path.Modules != nil && len(a.Path.Modules.Faults) > 0 {
			return a.bootLayer(), thrown.Chain[0].Class, true
		}
		if b, ok := barrierIn(err); ok {
			advice := Advice{Reason: fmt.Sprintf("%s %s, but %s.", a.reflector(thrown), attempt(err, b), b)}
			a.lift(&advice, b)
			return advice, err.Class, true
		}
	}
	return Advice{}, "", false
}

// IsModular reports whether [Adviser.Modular] may explain an exception. It reads no file.
func IsModular(err *throw.Exception) bool {
	_, ok := barrierIn(err)
	return ok || isBootError(err)
}

func isBootError(err *throw.Exception) bool {
	return strings.HasPrefix(string(err.Class), "java/lang/module/") || err.Class == "java/lang/LayerInstantiationException"
}

// reflector names the innermost class outside the JDK on the stack of an exception.
func (a *Adviser) reflector(thrown *trace.Thrown) string {
	for _, frame := range thrown.Frames() {
		if source := a.Source(trace.Party{Source: frame.Source}); source != "" && !strings.HasPrefix(source, "jrt:/") {
			return frame.Class + " (from " + source + ")"
		}
	}
	return "The program"
}

func attempt(err *throw.Exception, b barrier) string {
	if member, ok := strings.CutPrefix(err.Message, "Unable to make "); ok {
		member, _, _ = strings.Cut(member, " accessible: ")
		return "called setAccessible on " + member
	}
	return "used module " + b.module + " by reflection"
}

// A barrier is what an access error blames: module does not read, export or open something to other.
type barrier struct {
	module, verb string
	pkg          string // Empty for "read".
	other        string // A module, or ALL-UNNAMED.
}

// barrierIn reads the message of an error of reflection.
func barrierIn(err *throw.Exception) (barrier, bool) {
	if err.Class != "java/lang/reflect/InaccessibleObjectException" && err.Class != "java/lang/IllegalAccessException" {
		return barrier{}, false
	}
	return parseBarrier(err.Message)
}

func parseBarrier(message string) (barrier, bool) {
	parts := regexp.MustCompile(`module (\S+) does not "?(read|export|open)s? (?:([^\s"]+)"? to )?(?:unnamed module|module (\S+))`).FindStringSubmatch(message)
	if parts == nil {
		return barrier{}, false
	}
	b := barrier{module: parts[1], verb: parts[2], pkg: parts[3], other: parts[4]}
	if b.other == "" {
		b.other = search.AllUnnamed
	}
	return b, true
}

func (b barrier) String() string {
	if b.verb == "read" {
		return fmt.Sprintf("module %s does not read %s", b.module, audience(b.other))
	}
	return fmt.Sprintf("module %s does not %s %s to %s", b.module, b.verb, b.pkg, audience(b.other))
}

func audience(target string) string {
	if target == search.AllUnnamed {
		return "the class path"
	}
	return "module " + target
}

// flag returns the option that lifts the barrier.
func (b barrier) flag() string {
	if b.verb == "read" {
		return fmt.Sprintf("--add-reads %s=%s", b.module, b.other)
	}
	return fmt.Sprintf("--add-%ss %s/%s=%s", b.verb, b.module, b.pkg, b.other)
}

// encapsulated explains the IllegalAccessError of a class that another module keeps from its user.
func (a *Adviser) encapsulated(f *trace.Fault, err *throw.Exception) Advice {
	b, ok := parseBarrier(err.Message)
	if !ok {
		return Advice{Reason: trace.FirstLine(err.Message)}
	}
	advice := Advice{Reason: fmt.Sprintf("%s is internal to module %s, which does not export %s.", f.Class.Name, b.module, b.pkg)}
	if b.verb != "read" {
		if f.User.Name != "" && !a.Brief {
			advice.note("%s uses it.", a.from(f.User))
		}
		a.lift(&advice, b)
		return advice
	}
	advice.Reason = fmt.Sprintf("%s is out of reach, as %s.", a.from(f.Class), b)
	if b.other != search.AllUnnamed {
		advice.suggest("add \"requires %s;\" to the module-info.java of %s, or pass %s.", b.other, b.module, b.flag())
	} else if place := a.Path.PlaceOf(f.Class.Source); place != nil && search.ModuleName(place) != "" {
		advice.suggest("pass %s, or move %s to the module path and add \"requires %s;\" to %s.", b.flag(), place.Name, search.ModuleName(place), b.module)
	}
	advice.suggest("pass %s.", b.flag())
	return advice
}

// lift says how to open or export a package, and why what was meant to do so did not.
func (a *Adviser) lift(advice *Advice, b barrier) {
	if b.verb == "read" || a.Path.Modules == nil {
		advice.suggest("pass %s.", b.flag())
		return
	}
	for _, grant := range a.Path.Modules.Grants {
		if why := whyNot(grant, b); why != "" {
			advice.note("%s", why)
		}
	}
	if option := "--add-" + b.verb + "s"; slices.ContainsFunc(a.Path.Args, func(arg string) bool { return strings.HasPrefix(arg, option) }) {
		advice.note("%s comes after the main class or JAR, so it went to the program as an argument.", option)
		advice.suggest("pass %s before the main class, -jar or -m.", b.flag())
	}
	a.ignoredManifests(advice, b)
	switch owner := a.Path.Modules.Named(b.module); {
	case owner == nil:
		advice.suggest("add \"%ss %s;\" to the module-info.java of %s. No option reaches it, as it is not in the boot layer.", b.verb, b.pkg, b.module)
	case owner.Place != nil && b.other != search.AllUnnamed:
		advice.suggest("add \"%ss %s to %s;\" to the module-info.java of %s, or pass %s.", b.verb, b.pkg, b.other, b.module, b.flag())
	case owner.Place != nil:
		advice.suggest("add \"%ss %s;\" to the module-info.java of %s, or pass %s.", b.verb, b.pkg, b.module, b.flag())
	case a.Path.Jar != "" && b.other == search.AllUnnamed:
		advice.suggest("pass %s before -jar, or put \"%s: %s/%s\" in the manifest of %s, or update the code that uses it.", b.flag(), attribute(b.verb == "open"), b.module, b.pkg, a.Path.Jar)
	}
	advice.suggest("pass %s, or update the code that uses it.", b.flag())
}

func attribute(opens bool) string {
	if opens {
		return "Add-Opens"
	}
	return "Add-Exports"
}

// whyNot says why a grant that comes close does not lift a barrier, or returns "".
func whyNot(g search.Grant, b barrier) string {
	given := fmt.Sprintf("--%s %s/%s=%s", strings.ToLower(attribute(g.Opens)), g.Module, g.Package, strings.Join(g.To, ","))
	if g.InManifest {
		given = fmt.Sprintf("The manifest's \"%s: %s/%s\"", attribute(g.Opens), g.Module, g.Package)
	}
	switch written := g.Module + "/" + g.Package; {
	case g.InManifest && g.Package != b.pkg && mentions(written, b):
		return given + " is ignored: the attribute takes only module/package, with spaces between several."
	case g.Package == b.pkg && g.Module != b.module:
		return fmt.Sprintf("%s names the wrong module: the package is in %s.", given, b.module)
	case g.Module == b.module && strings.HasPrefix(b.pkg, strings.TrimSuffix(g.Package, ".*")+"."):
		return given + " does not cover the packages below it."
	case g.Package != b.pkg:
		return ""
	case !slices.Contains(g.To, b.other) && g.InManifest:
		return fmt.Sprintf("%s is only for the class path, and the caller is in module %s.", given, b.other)
	case !slices.Contains(g.To, b.other):
		return fmt.Sprintf("%s is not for %s, where the caller is.", given, audience(b.other))
	case !g.Opens && b.verb == "open":
		return given + " allows only the use of public members."
	}
	return ""
}

// mentions reports whether the value of a manifest's attribute has the barrier's package, however it is punctuated.
func mentions(value string, b barrier) bool {
	return slices.Contains(strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(" ,;=", r) }), b.module+"/"+b.pkg)
}

// ignoredManifests notes the JARs whose manifests ask for the package, and are not the one that -jar names.
func (a *Adviser) ignoredManifests(advice *Advice, b barrier) {
	places := slices.Clone(a.Path.Places)
	for _, app := range a.Path.Packed() {
		places = append(places, app.Places...)
	}
	for _, place := range places {
		if place.InJDK || place.Name == a.Path.Jar {
			continue
		}
		manifest := place.Manifest()
		for _, name := range []string{attribute(true), attribute(b.verb == "open")} {
			if !mentions(manifest.Get(name), b) {
				continue
			}
			advice.note("The manifest of %s has \"%s: %s\", but that counts only in the JAR that -jar names.", place.Name, name, manifest.Get(name))
			if a.Path.Main != "" && a.Path.Main == manifest.MainClass() && a.isWholeClassPath(place) && slices.Contains(strings.Fields(manifest.Get(name)), b.module+"/"+b.pkg) {
				advice.suggest("pass %s, or start the program with -jar %s.", b.flag(), place.Name)
			}
			break
		}
	}
}

// isWholeClassPath reports whether -jar with a place would drop no entry of the class path.
func (a *Adviser) isWholeClassPath(jar *search.Place) bool {
	return !slices.ContainsFunc(a.Path.Places, func(p *search.Place) bool {
		return p != jar && p.Loader == trace.AppLoader && p.Via == nil && p.Module == nil
	})
}

// Unresolved explains a file that is only in a module that the boot layer leaves out. User may be empty.
func (a *Adviser) Unresolved(file string, user trace.Party) (advice Advice, ok bool) {
	copies := a.Path.LeftOut(file)
	if len(copies) == 0 {
		return Advice{}, false
	}
	all, m := a.Path.Modules, copies[0].Unresolved
	if m.HiddenBy != nil {
		advice.note("%s has it, but is not used: %s is module %s too, and comes first.", m.Source(), m.HiddenBy.Source(), m.Name)
		if m.HiddenBy.Place == nil {
			advice.suggest("put %s on --upgrade-module-path.", m.Source())
		}
		advice.suggest("keep only one of the two on the module path.")
		return advice, true
	}
	var needer *search.Module
	if place := a.Path.PlaceOf(user.Source); place != nil {
		needer = place.Module
	}
	option := "--add-modules " + m.Name
	switch where := fmt.Sprintf("It is in module %s, which is not resolved", a.module(m)); {
	case all.Limited != "":
		advice.note("%s, as --limit-modules leaves it out.", where)
		option = "--limit-modules " + all.Limited + "," + m.Name
		if all.Main != nil || m.Place != nil || m.OptIn {
			option += " --add-modules " + m.Name
		}
	case m.OptIn:
		advice.note("%s: an incubating module must be asked for.", where)
	case all.Main != nil:
		advice.note("%s: with -m, only the modules that %s requires are.", where, all.Main.Name)
	default:
		advice.note("%s: without -m, the module path's modules must be asked for.", where)
	}
	switch {
	case needer != nil && needer.Automatic && all.Main != nil && !all.Main.Automatic && all.Limited == "":
		advice.note("%s is an automatic module, and so requires nothing.", needer.Source())
		advice.suggest("pass %s, or add \"requires %s;\" to the module-info.java of %s.", option, m.Name, all.Main.Name)
	case needer == nil || needer.Automatic:
	case slices.ContainsFunc(needer.Requires, func(r classfile.Requirement) bool { return r.Module == m.Name }):
		advice.note("Module %s has only \"requires static %s;\", which does not resolve it.", needer.Name, m.Name)
	default:
		advice.suggest("add \"requires %s;\" to the module-info.java of %s, or pass %s --add-reads %[2]s=%[1]s.", m.Name, needer.Name, option)
	}
	advice.suggest("pass %s.", option)
	return advice, true
}

// module names a module with its source.
func (a *Adviser) module(m *search.Module) string {
	if m.Place == nil {
		return fmt.Sprintf("%s (of JDK %d)", m.Name, a.Path.JDK.Release)
	}
	return fmt.Sprintf("%s (%s)", m.Name, m.Place.Name)
}
