// Package jdktest gives tests the JDKs of the machine.
package jdktest

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gojava/internal/jdk"
)

// All returns one JDK with javac for each tested release that the machine has, oldest first.
// JDK<release>_HOME names one that the usual search would miss, and GOJAVA_TEST_JDKS, such as
// "8,17", names the releases instead. With no JDK at all the test fails.
func All(t testing.TB) []jdk.JDK {
	t.Helper()
	wanted := strings.FieldsFunc(os.Getenv("GOJAVA_TEST_JDKS"), func(r rune) bool { return r == ',' || r == ' ' })
	releases := jdk.Releases()
	if len(wanted) > 0 {
		releases = nil
	}
	for _, word := range wanted {
		release, err := strconv.Atoi(word)
		if err != nil {
			t.Fatalf("GOJAVA_TEST_JDKS: %v", err)
		}
		releases = append(releases, jdk.Release(release))
	}
	slices.Sort(releases)
	found := candidates(releases)
	var all []jdk.JDK
	for _, release := range releases {
		if i := slices.IndexFunc(found, func(j jdk.JDK) bool { return j.Release == release }); i >= 0 {
			all = append(all, found[i])
		}
	}
	if len(all) == 0 || len(all) < len(wanted) {
		t.Fatalf("found %d JDKs with javac, GOJAVA_TEST_JDKS=%v; scripts/jdk RELEASE installs one", len(all), wanted)
	}
	return all
}

// Each runs test on each JDK of All, in a subtest named like "jdk17".
func Each(t *testing.T, test func(t *testing.T, j jdk.JDK)) {
	t.Helper()
	for _, j := range All(t) {
		t.Run("jdk"+j.Release.String(), func(t *testing.T) { test(t, j) })
	}
}

// Release returns the JDK of one release, and skips the test if All has none.
func Release(t testing.TB, release jdk.Release) jdk.JDK {
	t.Helper()
	for _, j := range All(t) {
		if j.Release == release {
			return j
		}
	}
	t.Skipf("needs JDK %d", release)
	return jdk.JDK{}
}

// candidates lists the JDKs with javac, in order of preference.
func candidates(releases []jdk.Release) []jdk.JDK {
	usual := jdk.DefaultSearch()
	var searches []jdk.Search
	for _, release := range releases {
		searches = append(searches, jdk.Search{Home: os.Getenv("JDK" + release.String() + "_HOME")})
	}
	var found []jdk.JDK
	for _, search := range append(searches, jdk.Search{JavaHome: usual.JavaHome}, jdk.Search{Path: usual.Path}) {
		if j, err := search.Find(); err == nil {
			found = append(found, j)
		}
	}
	return slices.DeleteFunc(append(found, usual.Installed()...), func(j jdk.JDK) bool {
		_, err := os.Stat(j.Tool("javac"))
		return err != nil
	})
}
