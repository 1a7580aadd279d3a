package advice

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/classpath"
	"gojava/internal/jdk"
	"gojava/internal/trace"
)

// This file explains code that was built for another release of Java.

// A history is the public API of each release, which javac keeps in lib/ct.sym for --release. A member
// such as "9AB/java.base/java/util/List.sig" is a class file without code. Its folder has a digit in base 36
// for each release that it holds for.
type history struct {
	jar       *classpath.Jar
	installed []jdk.JDK           // The oldest first.
	members   map[string][]string // By internal name.
	newest    jdk.Release         // The last release that it knows.
}

// history reads that of the newest JDK that is installed, which knows the most releases.
func (a *Adviser) history() *history {
	if a.releases != nil {
		return a.releases
	}
	h := &history{installed: append(jdk.Installed(), a.Path.JDK), members: map[string][]string{}}
	slices.SortStableFunc(h.installed, func(a, b jdk.JDK) int { return cmp.Compare(a.Release, b.Release) })
	a.releases = h
	for _, j := range slices.Backward(h.installed) {
		jar, err := classpath.OpenJar(filepath.Join(j.Home, "lib/ct.sym"))
		if err != nil {
			continue // A runtime without javac has none.
		}
		h.jar = jar
		for member := range jar.Names() {
			parts := strings.SplitN(member, "/", 3)
			if class, ok := strings.CutSuffix(parts[len(parts)-1], ".sig"); ok && len(parts) == 3 {
				h.members[class] = append(h.members[class], member)
				h.newest = max(h.newest, slices.Max(append(releasesOf(member), 0)))
			}
		}
		break
	}
	return h
}

func releasesOf(member string) (releases []jdk.Release) {
	folder, _, _ := strings.Cut(member, "/")
	for _, digit := range folder {
		if release, err := strconv.ParseInt(string(digit), 36, 0); err == nil {
			releases = append(releases, jdk.Release(release))
		}
	}
	return releases
}

// has reports whether a release has a class and, unless the name is empty, a member that it declares or inherits.
func (h *history) has(release jdk.Release, class, name, descriptor string) bool {
	members := h.members[strings.ReplaceAll(class, ".", "/")]
	i := slices.IndexFunc(members, func(member string) bool { return slices.Contains(releasesOf(member), release) })
	if i < 0 || name == "" {
		return i >= 0
	}
	data, _ := h.jar.Read(members[i]) // What cannot be read is no class file.
	file, err := classfile.Parse(data, classfile.Options{Release: math.MaxUint16, Preview: true, Trusted: true})
	if err != nil {
		return false
	}
	if slices.ContainsFunc(declarations(file, name), func(d declaration) bool { return d.descriptor == descriptor }) {
		return true
	}
	return name != classfile.InstanceInit && slices.ContainsFunc(supertypes(file), func(super string) bool { return h.has(release, super, name, descriptor) })
}

// otherRelease explains a class or member of the JDK that a later release has, or that an earlier one had.
func (a *Adviser) otherRelease(advice *Advice, f *trace.Fault) {
	if !slices.ContainsFunc([]string{"java.", "javax.", "jdk.", "sun.", "com.sun."}, func(prefix string) bool { return strings.HasPrefix(f.Class.Name, prefix) }) {
		return
	}
	h, current := a.history(), a.Path.JDK.Release
	if h.has(current, f.Class.Name, f.Name, f.Descriptor) {
		return
	}
	user := cmp.Or(a.Source(f.User), "the code that uses it")
	for release := current + 1; release <= h.newest; release++ {
		if !h.has(release, f.Class.Name, f.Name, f.Descriptor) {
			continue
		}
		advice.note("It was added in Java %d, so %s was compiled against the library of a newer JDK.", release, user)
		upgrade := fmt.Sprintf("install JDK %d or later", release)
		if i := slices.IndexFunc(h.installed, func(j jdk.JDK) bool { return j.Release >= release }); i >= 0 {
			upgrade = fmt.Sprintf("run on the installed JDK %d with --java-home %s", h.installed[i].Release, h.installed[i].Home)
		}
		advice.suggest("%s, or compile it with --release %d; -source and -target alone do not choose the library.", upgrade, current)
		return
	}
	for release := range min(current-1, h.newest).AndEarlier() {
		if h.has(release, f.Class.Name, f.Name, f.Descriptor) {
			advice.note("It left the JDK after release %d.", release)
			advice.suggest("%s", a.portOrGoBack(f.User, release))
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

// portOrGoBack words the fix for code that needs some release or an earlier one. That release is no way
// out for a class file that is too new for it.
func (a *Adviser) portOrGoBack(user trace.Party, last jdk.Release) string {
	port := a.port(user, fmt.Sprint("Java ", a.Path.JDK.Release))
	if file := a.used(user); file != nil && int(file.Major) > last.ClassVersion() {
		return fmt.Sprintf("%s, or compile it with --release %d and run on JDK %[2]d.", port, last)
	}
	if i := slices.IndexFunc(a.history().installed, func(j jdk.JDK) bool { return j.Release == last }); i >= 0 {
		return fmt.Sprintf("%s, or run on JDK %d with --java-home %s.", port, last, a.history().installed[i].Home)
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
