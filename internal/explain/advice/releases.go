package advice

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gojava/internal/explain/history"
	"gojava/internal/jdk"
	"gojava/internal/trace"
)

// This file explains code that was built for another release of Java.

func (a *Adviser) history() *history.History {
	if a.releases == nil {
		a.releases = history.Read(append(jdk.Installed(), a.Path.JDK))
	}
	return a.releases
}

// otherRelease explains a class or member of the JDK that a later release has, or that an earlier one had.
func (a *Adviser) otherRelease(advice *Advice, f *trace.Fault) {
	if !slices.ContainsFunc([]string{"java.", "javax.", "jdk.", "sun.", "com.sun."}, func(prefix string) bool { return strings.HasPrefix(f.Class.Name, prefix) }) {
		return
	}
	h, current := a.history(), a.Path.JDK.Release
	if h.Has(current, f.Class.Name, f.Name, f.Descriptor) {
		return
	}
	user := cmp.Or(a.Source(f.User), "the code that uses it")
	for release := current + 1; release <= h.Newest; release++ {
		if !h.Has(release, f.Class.Name, f.Name, f.Descriptor) {
			continue
		}
		advice.note("It was added in Java %d, so %s was compiled against the library of a newer JDK.", release, user)
		upgrade := fmt.Sprintf("install JDK %d or later", release)
		if i := slices.IndexFunc(h.Installed, func(j jdk.JDK) bool { return j.Release >= release }); i >= 0 {
			upgrade = fmt.Sprintf("run on the installed JDK %d with --java-home %s", h.Installed[i].Release, h.Installed[i].Home)
		}
		advice.suggest("%s, or compile it with --release %d; -source and -target alone do not choose the library.", upgrade, current)
		return
	}
	for release := range min(current-1, h.Newest).AndEarlier() {
		if h.Has(release, f.Class.Name, f.Name, f.Descriptor) {
			advice.note("It left the JDK after release %d.", release)
			first := release
			for h.Has(first-1, f.Class.Name, f.Name, f.Descriptor) {
				first--
			}
			advice.suggest("%s", a.portOrGoBack(f.User, first, release))
			return
		}
	}
}

// removedPart returns the release in which a class's part of the JDK became a library, and that library.
func removedPart(class string) (release jdk.Release, library string) {
	for _, part := range [...]struct {
		prefix  string
		release jdk.Release
		library string
	}{
		{"javax.xml.bind.", 11, "jakarta.xml.bind-api 2.3 and an implementation"},
		{"javax.xml.ws.", 11, "jakarta.xml.ws-api 2.3"},
		{"javax.xml.soap.", 11, "jakarta.xml.soap-api 1.4"},
		{"javax.jws.", 11, "jakarta.jws-api 2.1"},
		{"javax.activation.", 11, "jakarta.activation 1.2"},
		{"javax.annotation.P", 11, "jakarta.annotation-api 1.3"}, // PostConstruct and PreDestroy
		{"com.sun.xml.internal.bind.", 11, "jaxb-runtime 2.3, which implements JAXB,"},
		{"com.sun.xml.internal.ws.", 11, "jaxws-rt 2.3, which implements JAX-WS,"},
		{"com.sun.xml.internal.messaging.saaj.", 11, "saaj-impl 1.5, which implements SAAJ,"},
		{"org.omg.", 11, "a CORBA library"},
		{"javafx.", 11, "OpenJFX"},
		{"jdk.nashorn.", 15, "nashorn-core, whose packages begin with org.openjdk,"},
	} {
		if strings.HasPrefix(class, part.prefix) {
			return part.release, part.library
		}
	}
	return 0, ""
}

// removed explains a class that is missing because the JDK is older or newer than its user expects.
func (a *Adviser) removed(advice *Advice, f *trace.Fault, library string) {
	if release, replacement := removedPart(f.Class.Name); release == 0 {
		a.otherRelease(advice, f)
		a.internal(advice, f)
	} else if a.Path.JDK.Release >= release {
		advice.note("It left the JDK in release %d.", release)
		advice.suggest("add %s to %s.", replacement, library)
	}
}

// internal explains a missing class of the JDK's implementation, of which the history knows nothing.
func (a *Adviser) internal(advice *Advice, f *trace.Fault) {
	name := f.Class.Name
	isInternal := strings.HasPrefix(name, "sun.") || strings.HasPrefix(name, "jdk.internal.") || strings.HasPrefix(name, "com.sun.") && strings.Contains(name, ".internal.")
	if !isInternal || advice.Fix != "" {
		return
	}
	advice.note("Its package is internal to the JDK, and JDK %d has no such class.", a.Path.JDK.Release)
	if strings.HasPrefix(name, "sun.misc.BASE64") {
		advice.note("java.util.Base64 has taken its place.")
	}
	advice.suggest("%s, or run on the JDK that it was written for.", a.port(f.User, fmt.Sprint("Java ", a.Path.JDK.Release)))
}

// portOrGoBack words the fix for code that needs a release from first to last. Such a release is no way
// out if that code, or another JAR, is too new for it.
func (a *Adviser) portOrGoBack(user trace.Party, first, last jdk.Release) string {
	port := a.port(user, fmt.Sprint("Java ", a.Path.JDK.Release))
	visible, _ := a.through(user.Loader)
	others := 0 // The newest version of their class files.
	for _, place := range visible.Places {
		if !place.InJDK && place != a.placeOf(user) {
			others = max(others, a.files().ClassVersion(place))
		}
	}
	if others > last.ClassVersion() {
		return port + "."
	}
	file := a.used(user)
	loads := func(release jdk.Release) bool {
		return others <= release.ClassVersion() && (file == nil || int(file.Major) <= release.ClassVersion())
	}
	if !loads(last) {
		return fmt.Sprintf("%s, or compile it with --release %d and run on JDK %[2]d.", port, last)
	}
	for _, j := range slices.Backward(a.history().Installed) {
		if first <= j.Release && j.Release <= last && loads(j.Release) {
			return fmt.Sprintf("%s, or run on JDK %d with --java-home %s.", port, j.Release, j.Home)
		}
	}
	return fmt.Sprintf("%s, or run on JDK %d.", port, last)
}

// port words the change that makes a class's code fit a platform. The user edits the application, and upgrades a library.
func (a *Adviser) port(user trace.Party, platform string) string {
	if place := a.placeOf(user); place != nil && a.isApplications(place) {
		return "port the application to " + platform
	}
	return fmt.Sprintf("use a version of %s for %s", cmp.Or(a.Source(user), "the code that needs it"), platform)
}
