// Package history knows the public API of each release of Java, which javac keeps in lib/ct.sym for --release.
//
// A member of that archive, such as "9AB/java.base/java/util/List.sig", is a class file without code. Its
// folder has a digit in base 36 for each release that it holds for.
package history

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/classpath"
	"gojava/internal/jdk"
)

// A History is that of one JDK.
type History struct {
	Installed []jdk.JDK   // The oldest first.
	Newest    jdk.Release // The last release that it knows.

	jar     *classpath.Jar
	members map[string][]string // By internal name.
}

// Read reads the history of the newest of some JDKs, which knows the most releases.
func Read(installed []jdk.JDK) *History {
	h := &History{Installed: installed, members: map[string][]string{}}
	slices.SortStableFunc(h.Installed, func(a, b jdk.JDK) int { return cmp.Compare(a.Release, b.Release) })
	for _, j := range slices.Backward(h.Installed) {
		jar, err := classpath.OpenJar(filepath.Join(j.Home, "lib/ct.sym"))
		if err != nil {
			continue // A runtime without javac has none.
		}
		h.jar = jar
		for member := range jar.Names() {
			parts := strings.SplitN(member, "/", 3)
			if class, ok := strings.CutSuffix(parts[len(parts)-1], ".sig"); ok && len(parts) == 3 {
				h.members[class] = append(h.members[class], member)
				h.Newest = max(h.Newest, slices.Max(append(releasesOf(member), 0)))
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

// Has reports whether a release has a class and, unless the name is empty, a member that it declares or inherits.
func (h *History) Has(release jdk.Release, class, name, descriptor string) bool {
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
	if slices.ContainsFunc(file.Methods, func(m classfile.Method) bool { return m.Name == name && m.Descriptor == descriptor }) ||
		slices.ContainsFunc(file.Fields, func(f classfile.Field) bool { return f.Name == name && f.Descriptor == descriptor }) {
		return true
	}
	inherits := func(super string) bool { return h.Has(release, super, name, descriptor) }
	return name != classfile.InstanceInit && (inherits(file.Super) || slices.ContainsFunc(file.Interfaces, inherits))
}
