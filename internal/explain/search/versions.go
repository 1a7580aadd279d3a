package search

import (
	"slices"
	"strconv"
	"strings"

	"gojava/internal/classpath"
	"gojava/internal/jdk"
)

// This file knows multi-release JARs.

const versionsFolder = "META-INF/versions/"

// splitVersion takes apart a name such as META-INF/versions/11/a/B.class. Any other has release 0.
func splitVersion(member string) (release jdk.Release, file string) {
	if rest, ok := strings.CutPrefix(member, versionsFolder); ok {
		version, file, _ := strings.Cut(rest, "/")
		if release, err := strconv.Atoi(version); err == nil {
			return jdk.Release(release), file
		}
	}
	return 0, member
}

// IsMultiRelease reports whether the place's loader looks under META-INF/versions.
func (p *Place) IsMultiRelease() bool { return p.release != 0 }

// unversioned returns the name that a loader asks for to get a member of a JAR. It reports false
// if the loader would get another version of that file.
func (p *Place) unversioned(member string) (string, bool) {
	if !p.IsMultiRelease() {
		return member, true
	}
	_, name := splitVersion(member)
	return name, p.entry.(*classpath.Jar).VersionedName(name, int(p.release)) == member
}

// A Version is a JAR's copy of a file for one release of Java, or for all if that is 0.
type Version struct {
	Copy
	Release jdk.Release
}

// OtherVersions returns the place's copies of a file, other than the one that a loader gets. It is
// for one goroutine at a time.
func (p *Place) OtherVersions(file string) (others []Version) {
	jar, ok := p.entry.(*classpath.Jar)
	if !ok || p.Dead != "" || p.InJDK {
		return nil
	}
	if p.versions == nil {
		p.versions = []jdk.Release{0}
		for member := range jar.Names() {
			if release, _ := splitVersion(member); !slices.Contains(p.versions, release) {
				p.versions = append(p.versions, release)
			}
		}
		slices.Sort(p.versions)
	}
	for _, release := range p.versions {
		member := file
		if release != 0 {
			member = versionsFolder + release.String() + "/" + file
		}
		if member != jar.VersionedName(file, int(p.release)) && jar.Has(member) {
			data, err := jar.Read(member)
			others = append(others, Version{Copy{Place: p, Source: p.Name, Loader: p.Loader, File: member, Data: data, Err: err}, release})
		}
	}
	return others
}
