package verify

import (
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gojava/internal/classfile"
	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
	"gojava/internal/throw"
)

var (
	mutations = flag.Int("mutations", 3000, "how many damaged or random classes to show each JDK's java")
	wording   = flag.Bool("wording", false, "also report differences from java in the wording of errors and in the classes loaded")
)

// ruleFiles returns each rule's class, for both drivers.
func ruleFiles(t testing.TB) (files [][]byte) {
	t.Helper()
	for _, r := range rules {
		files = append(files, assemble(t, classfile.Java5, r.head, r.code), assemble(t, classfile.Java8, r.head, r.code))
	}
	return files
}

// samples returns what javac makes of Sample.java, and the same code marked as old.
func samples(t testing.TB, j jdk.JDK) (files [][]byte) {
	t.Helper()
	dir := compile(t, j, "Sample.java")
	for _, name := range []string{"Sample", "Modern", "Modern$1Local"} {
		data, err := os.ReadFile(filepath.Join(dir, name+".class"))
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, data)
	}
	const majorVersion = 7
	old := slices.Clone(files[0])
	old[majorVersion] = classfile.Java5
	return append(files, files[0], old, old)
}

// mutants returns n damaged classes, always the same ones.
func mutants(t testing.TB, j jdk.JDK, n int) [][]byte {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	seeds := [...][][]byte{ruleFiles(t), samples(t, j)}
	files := make([][]byte, n)
	for i := range files {
		data := slices.Clone(seeds[i%2][random.IntN(len(seeds[i%2]))])
		// HotSpot verifies methods in no fixed order, so a class that has several gets one fault.
		for range 1 + random.IntN(2-i%2) {
			at := len(data) - 1 - random.IntN(len(data)>>random.IntN(3)) // Code is towards the end.
			switch random.IntN(4) {
			case 0:
				data[at] = byte(random.IntN(256))
			case 1:
				data[at] ^= 1 << random.IntN(8)
			case 2:
				data[at] += byte(random.IntN(9) - 4)
			default:
				data[at] = data[random.IntN(len(data))]
			}
		}
		files[i] = data
	}
	return files
}

func mustEndWell(t *testing.T, w *world, data []byte) {
	t.Helper()
	if err := w.link(data); err != nil {
		if _, ok := errors.AsType[*throw.Exception](err); !ok {
			t.Fatalf("%x: %v is no Java error", data, err)
		}
	}
}

func TestMutantsEndInSuccessOrAJavaError(t *testing.T) {
	w := newWorld(t, 17)
	for _, data := range mutants(t, jdktest.Release(t, 17), 100_000) {
		mustEndWell(t, w, data)
	}
}

// verdict returns "ok" or the class of the error, and "" if it is an error of loading.
func verdict(o outcome) string {
	class, _, _ := strings.Cut(o.result, ":")
	if class == "ok" || strings.HasSuffix(class, "VerifyError") || strings.HasSuffix(class, "FormatError") || strings.HasSuffix(class, "VersionError") {
		return class
	}
	return ""
}

// knownDifference reports whether we refuse a class in another way than java, on purpose.
func knownDifference(ours, theirs string, release jdk.Release) bool {
	if strings.HasSuffix(ours, "Bad instruction") {
		return theirs != "ok" // HotSpot steps over its private opcodes, and may meet another fault first.
	}
	// JDK 8 overlooks a wrong length of this attribute, and a bracket inside a descriptor's class name.
	return release == 8 && (strings.Contains(ours, "Wrong EnclosingMethod attribute length") ||
		strings.Contains(ours, "illegal signature") && strings.Contains(ours, "["))
}

// onMainReleases runs a slow test on the two JDKs that differ most.
func onMainReleases(t *testing.T, test func(*testing.T, jdk.JDK)) {
	t.Helper()
	for _, release := range []jdk.Release{8, 17} {
		t.Run("jdk"+release.String(), func(t *testing.T) { test(t, jdktest.Release(t, release)) })
	}
}

func TestMutantsGetJavasVerdict(t *testing.T) {
	onMainReleases(t, func(t *testing.T, j jdk.JDK) {
		w, files := newWorld(t, j.Release), mutants(t, j, *mutations)
		for i, want := range linkWithJava(t, j, files) {
			got := w.outcome(files[i])
			if verdict(want) == "" {
				continue // A JVM also loads supertypes while it parses, and reflection loads more.
			}
			ours, _, _ := strings.Cut(got.result, "\n")
			theirs, _, _ := strings.Cut(want.result, "\n")
			if verdict(got) != verdict(want) && !knownDifference(ours, theirs, j.Release) {
				t.Errorf("mutant %d: got %q, want %q", i, ours, theirs)
			} else if *wording && ours != theirs {
				t.Errorf("wording of mutant %d: got %q, want %q", i, ours, theirs)
			}
		}
	})
}

func FuzzVerify(f *testing.F) {
	for _, data := range slices.Concat(ruleFiles(f), samples(f, jdktest.Release(f, 17))) {
		f.Add(data)
	}
	w := newWorld(f, 17)
	f.Fuzz(func(t *testing.T, data []byte) { mustEndWell(t, w, data) })
}
