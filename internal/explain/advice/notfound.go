package advice

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"gojava/internal/classfile"
	"gojava/internal/explain/search"
	"gojava/internal/trace"
	"gojava/internal/vm"
)

// notFound goes through the usual reasons for a missing class, the surest first.
func (a *Adviser) notFound(f *trace.Fault) Advice {
	class, file := f.Class.Name, search.ClassFile(f.Class.Name)
	if strings.Contains(class, "/") {
		return Advice{Reason: class + " is no binary name, as it has slashes.", Fix: "write the name as " + strings.ReplaceAll(class, "/", ".") + "."}
	}
	if advice, ok := a.fileForMain(class); ok {
		return advice
	}
	path, opaque := a.through(f.Class.Loader)
	var advice Advice
	if !a.Brief {
		advice.Reason = fmt.Sprintf("%s was not found by %s%s.", class, a.LoaderName(f.Class.Loader), a.neededBy(f))
		advice.Notes = searched(path, opaque, f.Class.Loader.Order)
	}
	if unresolved, ok := a.Unresolved(file, f.User); ok && path.Count(file) == 0 {
		unresolved.Reason = advice.Reason
		return unresolved
	}
	if a.ofContainer(&advice, f) {
		return advice
	}
	asked := f.Class.Loader
	a.unseen(&advice, path, f)
	// A container's API in the other namespace rules out borrowing the class from elsewhere.
	if advice.Fix == "" && (twinOf(class) == "" || path.Count(search.ClassFile(twinOf(class))) == 0) {
		a.inOtherLoader(&advice, f, file)
	}
	hasDead := !a.Brief && a.deadEntries(&advice, path, file, asked)
	var namesakes []string
	var history Advice // Its fix is the last resort.
	a.removed(&history, f, a.pathName(path, asked))
	advice.Notes = append(advice.Notes, history.Notes...)
	if advice.Fix == "" {
		a.inArchive(&advice, file)
	}
	if advice.Fix == "" {
		namesakes = a.misplaced(&advice, path, class)
		a.twin(&advice, path, f)
	}
	if advice.Fix == "" || a.Brief {
		a.elsewhere(&advice, path, file, asked)
	}
	advice.Fix = cmp.Or(advice.Fix, history.Fix)
	if advice.Fix == "" && !a.Brief {
		a.missingDependency(&advice, path, f)
		a.otherVersion(&advice, path, f)
	}
	if advice.Fix == "" && len(namesakes) > 0 && !a.Brief {
		advice.note("The same name is in another package: %s.", Some(namesakes, 3))
		// A library that carries a relocated copy of another does not stand in for that.
		if f.User.Name == "" || f.ByName || !slices.ContainsFunc(namesakes, func(other string) bool { return strings.Contains(other, "."+class+" in ") }) {
			advice.suggest("if that is the class meant, use its full name; if it has moved, use versions that agree.")
		}
	}
	if advice.Fix == "" && !a.Brief {
		a.misspelled(&advice, path, class)
	}
	switch {
	case a.Brief:
	case len(opaque) > 0 && opaque[len(opaque)-1] == asked.Name:
		advice.suggest("put the class where %s looks for it.", opaque[len(opaque)-1])
	case hasDead:
		advice.suggest("repair the entries above, or add the JAR or folder that has %s.", file)
	default:
		advice.suggest("add the JAR or folder that has %s to %s.", file, a.pathName(path, asked))
	}
	return advice
}

// fileForMain explains a JAR or class file that stands where the name of the main class belongs.
func (a *Adviser) fileForMain(class string) (Advice, bool) {
	word := a.Path.Main
	if class != strings.ReplaceAll(word, "/", ".") {
		return Advice{}, false
	}
	advice := Advice{Reason: word + " is a file, but stands where the name of the main class belongs."}
	if jar := a.Path.Open(word); jar.Dead == "" && !jar.IsFolder() {
		if slices.ContainsFunc(a.Path.Places, func(p *search.Place) bool {
			return !p.InJDK && !p.IsFolder() && filepath.Dir(p.Name) == filepath.Dir(word)
		}) {
			advice.suggest("join the JARs with colons, or quote the wildcard so that the shell leaves it: -cp '%s'.", filepath.Join(filepath.Dir(word), "*"))
		}
		advice.suggest("run it with -jar %s.", word)
	} else if c, _ := a.Path.CopyIn(a.Path.Open(filepath.Dir(word)), filepath.Base(word)); c.Parse() != nil {
		name := classfile.ToUTF8(c.Parse().Name)
		if root, ok := strings.CutSuffix(search.RealPath(word), "/"+name+".class"); ok {
			advice.suggest("put %s on the class path, and name the class %s.", a.Path.Describe(root), classfile.BinaryName(name))
		}
	}
	return advice, advice.Fix != ""
}

// Absent explains a class that is on no path, where no loader has failed: for which and --why.
func (a *Adviser) Absent(class string) Advice {
	advice := a.notFound(&trace.Fault{Class: trace.Party{Name: class, Loader: &trace.Loader{Name: trace.AppLoader}}})
	advice.Reason = "There is no class " + class + " on any path."
	return advice
}

// AbsentResource is [Adviser.Absent] for any other file.
func (a *Adviser) AbsentResource(file string) Advice {
	advice := Advice{Reason: "There is no " + file + " on any path.", Notes: searched(a.Path, nil, trace.ParentFirst)}
	app := &trace.Loader{Name: trace.AppLoader}
	a.deadEntries(&advice, a.Path, file, app)
	a.outsideClasses(&advice, file)
	a.inArchive(&advice, file)
	if advice.Fix == "" {
		a.elsewhere(&advice, a.Path, file, app)
	}
	if advice.Fix == "" {
		a.resourceElsewhere(&advice, a.Path, &Lookup{Event: &trace.Event{Loader: app}}, file)
	}
	return advice
}

func (a *Adviser) neededBy(f *trace.Fault) string {
	switch {
	case f.User.Name == "":
		return ""
	case f.ByName:
		return ", where " + a.from(f.User) + " asked for it by name"
	}
	return ", and " + a.from(f.User) + " needs it"
}

// mostListed is how many entries of one loader are named.
const mostListed = 12

// unseen explains a class that is on the path, but not for the loader that was asked.
func (a *Adviser) unseen(advice *Advice, path *search.Path, f *trace.Fault) {
	file := search.ClassFile(f.Class.Name)
	visible := path.Copies(file)
	if copies := slices.Concat(visible, a.Path.Copies(file)); len(copies) > 0 {
		switch c := copies[0]; {
		case c.Err != nil:
			advice.note("%s has it, but it cannot be read: %v.", c.Source, c.Err)
			advice.suggest("build or download %s again.", c.Source)
		case c.HiddenBy != "":
			advice.note("%s has it, but its package belongs to module %s, and is looked for nowhere else.", c.Source, c.HiddenBy)
			advice.suggest("use a version of the library that is meant for this JDK, or pass --patch-module %s=%s.", c.HiddenBy, c.Source)
		case vm.NamesAreASCII() && (!isASCII(c.Place.Real) || c.Place.IsFolder() && !isASCII(file)):
			advice.note("%s has it, but under this locale Java can open only paths that are all ASCII.", c.Source)
			advice.suggest("set LC_ALL=C.UTF-8.")
		case len(visible) > 0 && (c.Loader == trace.BootstrapLoader || f.Class.Loader.Name != trace.BootstrapLoader):
			advice.note("%s has it now. Either it came too late, or the loader does not search as usual.", c.Source)
			advice.suggest("see that %s asks its parent, and that the file is there before its first use.", a.LoaderName(f.Class.Loader))
		default:
			advice.note("%s has it, but belongs to the %s loader, which %s does not ask.", c.Source, c.Loader, a.LoaderName(f.Class.Loader))
			advice.suggest("put the class and its user on the same path, or ask a loader that descends from the %s loader.", c.Loader)
		}
	}
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

// elsewhere looks for a file in what -jar has overridden, and in the JARs and folders near the path.
func (a *Adviser) elsewhere(advice *Advice, path *search.Path, file string, asked *trace.Loader) {
	for _, place := range a.files().Overridden(file) {
		if path.PlaceOf(place.Real) == nil {
			advice.note("%s has it, but with -jar both -cp and CLASSPATH are ignored.", place.Name)
			advice.suggest("name %s in the Class-Path of the JAR's manifest, or put both on -cp and name the main class.", place.Name)
			return
		}
	}
	if len(a.Path.Ignored) > 0 && !a.Brief {
		advice.note("With -jar, the class path %s is ignored.", strings.Join(a.Path.Ignored, ":"))
	}
	holders := a.files().Holding(file)
	if len(holders) == 0 {
		return
	}
	for _, holder := range holders {
		place := path.PlaceOf(search.RealPath(filepath.Dir(holder.Name)))
		if place == nil || !place.IsFolder() || place.Loader != trace.AppLoader || place.Via != nil || place.Name == "." {
			continue
		}
		if jar := jarIn(place.Real, holders); jar != nil {
			advice.note("%s has it, but the entry %s stands only for the folder's class files, and not for its JARs.", jar.Name, place.Name)
			advice.suggest("add '%s' to the class path.", filepath.Join(place.Name, "*"))
			return
		}
	}
	var names []string
	for _, place := range holders {
		names = append(names, place.Name)
	}
	advice.note("Outside the path, it is in %s.", Some(names, 3))
	advice.suggest("add %s to %s.", names[0], a.pathName(path, asked))
}

// pathName says where the user adds a JAR for a loader.
func (a *Adviser) pathName(path *search.Path, l *trace.Loader) string {
	if l.IsCustom() {
		return a.homeOf(l).library()
	}
	if path.Application != nil {
		return path.Application.Destination()
	}
	if a.Path.Jar != "" {
		return "the Class-Path in the manifest of " + a.Path.Jar
	}
	return "the class path"
}

// otherVersion explains a missing class whose package a library on the path has.
func (a *Adviser) otherVersion(advice *Advice, path *search.Path, f *trace.Fault) {
	pkg := classfile.PackageOf(search.ClassFile(f.Class.Name))
	for _, place := range path.Places {
		if f.ByName || pkg == "" || place.InJDK || a.isApplications(place) || place == a.placeOf(f.User) || !a.files().ClassesOf(place).Packages[pkg] {
			continue
		}
		advice.note("%s has its package, but not this class, so it may be another version than the one that is needed.", place.Name)
		a.versionConflict(advice, f.User, place)
		return
	}
}

// misplaced looks for the class below the root of an entry. It returns those of its simple name in other packages.
func (a *Adviser) misplaced(advice *Advice, path *search.Path, class string) (namesakes []string) {
	wanted := search.ClassFile(class)
	for _, place := range path.Candidates(wanted) {
		if versions := place.OtherVersions(wanted); len(versions) > 0 {
			a.passedOver(advice, versions[0], "it")
			return nil
		}
	}
	find := a.files().Namesakes
	if a.Brief {
		find = a.files().Buried
	}
	for _, file := range find(path, class) {
		place, declared := file.Place, file.Name
		prefix, below := strings.CutSuffix(file.Name, "/"+wanted)
		if below {
			c, _ := path.CopyIn(place, file.Name)
			if parsed := c.Parse(); parsed != nil {
				declared = parsed.Name + ".class"
			}
		}
		switch other, _ := search.ClassOf(declared); {
		case other != class:
			namesakes = append(namesakes, other+" in "+place.Name)
		case below && place.IsFolder():
			advice.note("It is in %s, but only the root of an entry is searched.", filepath.Join(place.Name, prefix))
			advice.suggest("add %s to the class path.", filepath.Join(place.Name, prefix))
			return nil
		case below:
			advice.note("%s has it under %s/, but only the root of a JAR is searched.", place.Name, prefix)
			advice.suggest("build the JAR from inside %s, or start it through its own launcher with -jar.", prefix)
			return nil
		}
	}
	return namesakes
}

// misspelled looks for what the name of a class was meant to be.
func (a *Adviser) misspelled(advice *Advice, path *search.Path, class string) {
	bare := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSpace(class), ".class"), ".java")
	if found := path.Which(bare); len(found.Copies) > 0 {
		if meant, ok := search.ClassOf(found.File); ok && meant != class && !a.files().IsMisplaced(path.PlaceOf(found.Copies[0].Source), found.File) {
			advice.note("There is a class %s in %s.", meant, found.Copies[0].Source)
			advice.suggest("write the name as %s.", meant)
			return
		}
	}
	if place := a.Path.Open("."); place.Has(strings.TrimSuffix(search.ClassFile(bare), "class") + "java") {
		advice.note("Its source file is in the current folder.")
		advice.suggest("compile it with javac, and put the output on the class path.")
		return
	}
	if name, place := a.files().NearName(path, class); place != nil {
		advice.note("A near name is %s, in %s.", name, place.Name)
		advice.suggest("if that is the class meant, correct the name.")
	}
}

// jarIn returns the first of some places that is a JAR in a folder, or nil.
func jarIn(folder string, places []*search.Place) *search.Place {
	for _, place := range places {
		if !place.IsFolder() && search.RealPath(filepath.Dir(place.Name)) == folder {
			return place
		}
	}
	return nil
}
