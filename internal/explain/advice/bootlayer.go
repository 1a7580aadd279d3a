package advice

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/explain/search"
	"gojava/internal/explain/spelling"
	"gojava/internal/trace"
)

// This file explains why the module system refuses to start.

// mostBootFaults is how many further faults are named. The JDK tells of one at a time.
const mostBootFaults = 5

func (a *Adviser) bootLayer() Advice {
	faults := a.Path.Modules.Faults
	advice := a.BootFault(faults[0])
	for i, fault := range faults[1:] {
		if i == mostBootFaults {
			advice.note("There are %d more faults, which gojava check lists.", len(faults)-1-i)
			break
		}
		advice.note("Also: %s", a.BootFault(fault).Reason)
	}
	return advice
}

// BootFault explains one reason why the boot layer cannot be made.
func (a *Adviser) BootFault(f search.BootFault) (advice Advice) {
	var source string
	if f.Module != nil {
		source = f.Module.Source()
	}
	because := func(format string, args ...any) { advice.Reason = fmt.Sprintf(format, args...) }
	switch f.Problem {
	case search.NotAModule:
		because("%s is on the module path, which at run time takes only folders and files that end in .jar.", source)
		advice.suggest("take it off the module path, or use the module's JAR.")
	case search.ModuleDamaged:
		because("%s, on the module path, %s.", source, f.Name)
		advice.suggest("build or download it again, or take it off the module path.")
	case search.ModuleTooNew:
		because("The module-info.class of %s is for Java %d, and this is JDK %d.", source, f.Module.Release(), a.Path.JDK.Release)
		advice.suggest("run on JDK %d or later, or compile it with --release %d.", f.Module.Release(), a.Path.JDK.Release)
	case search.BadModuleName:
		a.badModuleName(&advice, f)
	case search.ClassWithoutPackage:
		because("%s has %s outside any package, which a module may not.", source, f.Name)
		advice.suggest("move the class into a package or delete it, or put %s on the class path instead.", source)
	case search.ForeignProvider:
		because("%s lists %s in %s%s, but has no such package. An automatic module may provide only its own classes.", source, f.Name, search.ServicesFolder, f.Service)
		advice.suggest("correct or delete that line, or put %s on the class path instead.", source)
	case search.PackageMissing:
		because("The descriptor of module %s names the package %s, but it has no file there.", a.module(f.Module), f.Name)
		advice.suggest("build %s again with all of its classes.", source)
	case search.ModuleTwice:
		because("%s and %s are both module %s, and one folder of the module path may have it only once.", f.Other.Source(), source, f.Name)
		if f.Module.NamedByFile && f.Other.NamedByFile && !sharesPackage(f.Module, f.Other) {
			advice.note("They have no package in common, and are named after their files, without the version and what follows it.")
			advice.suggest("rename one, so that they differ before the version.")
		}
		advice.suggest("remove one of the two.")
	case search.ModuleMissing:
		a.missingModule(&advice, f)
	case search.ModuleCycle:
		because("Modules require each other in a circle: %s -> %s.", strings.Join(f.Cycle, " -> "), f.Name)
		advice.suggest("drop one of these requirements, or use versions of the modules that were compiled together.")
	case search.SplitPackage:
		a.sharedPackage(&advice, f)
	case search.ProhibitedPackage:
		because("Module %s has the package %s, and only the JDK may have java.*.", a.module(f.Module), f.Name)
		advice.suggest("take those classes out of %s.", source)
	case search.ServiceUnseen:
		because("Module %s uses or provides %s, but reads no module that exports its package.", a.module(f.Module), f.Service)
		if unresolved, ok := a.Unresolved(search.ClassFile(f.Service), trace.Party{Source: source}); ok {
			advice.Notes, advice.Fix = unresolved.Notes, unresolved.Fix
		} else if f.Other != nil {
			advice.suggest("have %s require %s, and %[2]s export %s.", f.Module.Name, f.Other.Name, classfile.PackageOfBinary(f.Service))
		}
		advice.suggest("put the module that has %s on the module path, and name it with --add-modules.", f.Service)
	}
	return advice
}

func sharesPackage(m, other *search.Module) bool {
	return slices.ContainsFunc(m.Packages, func(pkg string) bool { return slices.Contains(other.Packages, pkg) })
}

func (a *Adviser) badModuleName(advice *Advice, f search.BootFault) {
	words := strings.FieldsFunc(f.Name, func(r rune) bool { return strings.ContainsRune(".- ", r) })
	for i, word := range words {
		if !search.IsIdentifier(word) {
			advice.note("%q is no Java identifier.", word)
			words[i] = "x" + word
		}
	}
	source, valid := f.Module.Source(), strings.Join(words, ".")
	if f.Module.NamedByFile {
		advice.Reason = fmt.Sprintf("%s has no module-info.class, so it is named after its file, and %q is no valid module name.", source, f.Name)
		advice.suggest("rename it, as to %s.jar, or give its manifest an Automatic-Module-Name, or put it on the class path instead.", strings.Join(words, "-"))
		return
	}
	advice.Reason = fmt.Sprintf("The manifest of %s has \"Automatic-Module-Name: %s\", which is no valid module name.", source, f.Name)
	advice.suggest("change it, as to %s, or put the JAR on the class path instead.", valid)
}

func (a *Adviser) sharedPackage(advice *Advice, f search.BootFault) {
	m, other := f.Module, f.Other
	advice.Reason = fmt.Sprintf("Modules %s and %s both have the package %s. On the module path, only one module may.",
		a.module(other), a.module(m), Some(f.Packages, 3))
	if other.Place == nil {
		advice.suggest("remove %s, as the JDK has that package, or use a version that is meant for this JDK.", m.Source())
		return
	}
	// The one that gives way is one that nothing requires by name, if there is such a one.
	if a.isRequired(m) && !a.isRequired(other) {
		m, other = other, m
	}
	if a.isRequired(m) || m.Place == nil || !m.Automatic {
		advice.suggest("rename the package in one of them, or merge the two into one module.")
		return
	}
	if m.Automatic {
		advice.note("No module requires %s, but one automatic module brings in all the others.", m.Name)
	}
	advice.suggest("remove %s if it is not needed. If it is, move it to a folder DIR off the module path, and pass --patch-module %s=DIR/%s.",
		m.Source(), other.Name, filepath.Base(m.Source()))
}

func (a *Adviser) isRequired(m *search.Module) bool {
	return m == a.Path.Modules.Main || slices.ContainsFunc(a.Path.Modules.All(), func(user *search.Module) bool {
		return slices.ContainsFunc(user.Requires, func(r classfile.Requirement) bool { return r.Module == m.Name })
	})
}

// missingModule goes through the usual reasons for a module that is not found, the surest first.
func (a *Adviser) missingModule(advice *Advice, f search.BootFault) {
	all := a.Path.Modules
	advice.Reason = fmt.Sprintf("There is no module %s, which %s names.", f.Name, f.Option)
	if f.Module != nil {
		advice.Reason = fmt.Sprintf("There is no module %s, which module %s requires.", f.Name, a.module(f.Module))
	}
	if all.Named(f.Name) != nil {
		advice.note("--limit-modules leaves it out.")
		advice.suggest("pass --limit-modules %s,%s.", all.Limited, f.Name)
		return
	}
	var present []string
	for _, m := range all.Found() {
		if m.Place != nil {
			present = append(present, a.module(m))
			a.misnamed(advice, m, f)
		}
	}
	for _, place := range a.Path.Places {
		switch {
		case place.Dead != "" && slices.Contains(all.Elements, place.Name):
			advice.note("%s %s.", place.Name, place.Dead)
		case place.Module == nil && !place.InJDK && search.ModuleName(place) == f.Name:
			advice.note("%s is that module, but it is on the class path, where modules are not looked for.", place.Name)
			advice.suggest("move %s from the class path to the module path (-p).", place.Name)
		}
	}
	if library := formerModule(f.Name); library != "" {
		advice.note("It is no longer part of the JDK.")
		advice.suggest("use %s instead, and drop the module from --add-modules.", library)
	}
	if advice.Fix == "" {
		a.moduleNearby(advice, f.Name)
	}
	if advice.Fix == "" && len(present) > 0 {
		advice.note("The module path has: %s.", Some(present, mostListed))
	} else if advice.Fix == "" {
		advice.note("The module path has no module. A folder of classes counts only if it has a module-info.class.")
	}
	advice.suggest("add the JAR or folder of module %s to the module path (-p).", f.Name)
}

// misnamed suggests a module that is likely the one that is wanted under another name.
func (a *Adviser) misnamed(advice *Advice, m *search.Module, f search.BootFault) {
	wanted, byFile := f.Name, search.NameFromFile(m.Source())
	hasPackage := slices.Contains(m.Packages, strings.ReplaceAll(wanted, ".", "/"))
	near, _ := spelling.New([]string{m.Name}).Nearest(wanted, spelling.AllowedEdits(wanted))
	isLike := m.NamedByFile && (strings.HasPrefix(m.Name, wanted+".") || strings.HasSuffix(m.Name, "."+wanted) || strings.HasSuffix(wanted, "."+m.Name))
	switch {
	case f.Option == "-m" && m.Place.Has(search.ClassFile(wanted)):
		advice.note("That is a class of module %s.", a.module(m))
		advice.suggest("write -m %s/%s.", m.Name, wanted)
	case m == f.Module || m.Resolved && a.isRequired(m) || !hasPackage && !isLike && near == "" && byFile != search.NameFromFile(wanted):
	case m.NamedByFile && f.Module != nil:
		advice.note("%s is module %s, as a JAR without a module-info.class is named after its file.", m.Source(), m.Name)
		advice.suggest("if that is the one, rename it to %s.jar.", strings.ReplaceAll(wanted, ".", "-"))
	case f.Module != nil:
		advice.note("%s is module %s.", m.Source(), m.Name)
		advice.suggest("if that is the one, change the module-info.java of %s to \"requires %s;\", or use the version that it was compiled against.", f.Module.Name, m.Name)
	default:
		advice.note("%s is module %s.", m.Source(), m.Name)
		advice.suggest("if that is the one, write %s after %s.", m.Name, f.Option)
	}
}

func (a *Adviser) moduleNearby(advice *Advice, name string) {
	for _, place := range a.files().LookAround() {
		if search.ModuleName(place) == name {
			advice.note("Outside the module path, %s is that module.", place.Name)
			advice.suggest("add %s to the module path (-p).", place.Name)
			return
		}
	}
}

// formerModule returns the library that has taken the place of a module of an earlier JDK, or "".
func formerModule(name string) string {
	switch name {
	case "java.xml.bind", "java.se.ee":
		return "jakarta.xml.bind-api 2.3 and an implementation"
	case "java.xml.ws":
		return "jakarta.xml.ws-api 2.3"
	case "java.xml.ws.annotation":
		return "jakarta.annotation-api 1.3"
	case "java.activation":
		return "jakarta.activation 1.2"
	case "java.transaction":
		return "jakarta.transaction-api 1.3"
	case "java.corba":
		return "a CORBA library"
	case "jdk.scripting.nashorn":
		return "nashorn-core, which is module org.openjdk.nashorn,"
	}
	return ""
}
