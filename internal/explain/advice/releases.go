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
	"gojava/internal/explain/search"
	"gojava/internal/jdk"
	"gojava/internal/trace"
)

// This file explains code that was built for another release of Java, or for the other of javax and jakarta.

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
			advice.suggest("%s, or run on JDK %d or earlier.", a.port(f.User, fmt.Sprint("Java ", current)), release)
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
		{"org.omg.", 11, "a CORBA library"},
		{"javafx.", 11, "OpenJFX"},
		{"jdk.nashorn.", 15, "nashorn-core, whose packages begin with org.openjdk"},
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
	} else if a.Path.JDK.Release >= release {
		advice.note("It left the JDK in release %d.", release)
		advice.suggest("add %s to %s.", replacement, library)
	}
}

// port words the change that makes a class's code fit a platform. The user edits the application, and upgrades a library.
func (a *Adviser) port(user trace.Party, platform string) string {
	if place := a.placeOf(user); place != nil && a.isApplications(place) {
		return "port the application to " + platform
	}
	return fmt.Sprintf("use a version of %s for %s", cmp.Or(a.Source(user), "the code that needs it"), platform)
}

// twinOf returns a name as the other side of Jakarta EE 9's renaming has it, or "" if it is on neither.
func twinOf(name string) string {
	if rest, ok := strings.CutPrefix(name, "javax."); ok {
		return "jakarta." + rest
	}
	if rest, ok := strings.CutPrefix(name, "jakarta."); ok {
		return "javax." + rest
	}
	return ""
}

// namespace returns "javax.*" or "jakarta.*".
func namespace(name string) string { return name[:strings.IndexByte(name, '.')] + ".*" }

// twin explains a missing class that the path has under its other name.
func (a *Adviser) twin(advice *Advice, path *search.Path, f *trace.Fault) {
	class, twin := f.Class.Name, twinOf(f.Class.Name)
	if twin == "" {
		return
	}
	copies := path.Copies(search.ClassFile(twin))
	if len(copies) == 0 {
		return
	}
	found, port := copies[0], a.port(f.User, namespace(twin))
	advice.note("%s has %s. Jakarta EE 9 renamed javax.* to jakarta.*, and neither stands in for the other.", found.Source, twin)
	wanted := "the " + namespace(class) + " version of that API"
	if _, library := removedPart(class); library != "" {
		wanted = library
	}
	switch h := homeOf(path, found.Loader); {
	case h.layout == tomcatCommon: // A second API in the application would be one that the container does not implement.
		advice.suggest("%s, or run it in a container for %s: Tomcat has javax.* up to 9, and jakarta.* from 10.", port, namespace(class))
	case strings.Contains(class, ".servlet."):
		advice.suggest("%s, or run it in a container for %s.", port, namespace(class))
	default:
		advice.suggest("%s, or add %s to %s.", port, wanted, h.library())
	}
}

// twinMember explains a missing member whose class has it with the types of the other namespace.
func (a *Adviser) twinMember(advice *Advice, f *trace.Fault, file *classfile.File) {
	twin := strings.NewReplacer("Ljavax/", "Ljakarta/", "Ljakarta/", "Ljavax/").Replace(f.Descriptor)
	if twin != f.Descriptor && slices.ContainsFunc(declarations(file, f.Name), func(d declaration) bool { return d.descriptor == twin }) {
		advice.note("The two differ only in javax.* and jakarta.*, which Jakarta EE 9 renamed.")
		advice.suggest("use versions of %s and %s that are both for javax.*, or both for jakarta.*.", cmp.Or(a.Source(f.User), "the caller"), a.Source(f.Class))
	}
}
