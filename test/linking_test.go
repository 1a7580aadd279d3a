package test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gojava/internal/classfile/classtest"
	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
)

var hierarchies = flag.Int("hierarchies", 120, "how many random hierarchies TestSelection compares with java")

func TestLinking(t *testing.T) {
	files, err := filepath.Glob("../testdata/linking/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatal("no scenarios", err)
	}
	var text []byte
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		text = append(text, data...)
	}
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) { newShell(t, j).play(string(text)) })
}

func TestVerificationModes(t *testing.T) {
	text, err := os.ReadFile("../testdata/linking/tiers.txt")
	if err != nil {
		t.Fatal(err)
	}
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		for _, mode := range []string{"-Xverify:all", "-Xverify:none"} {
			t.Run(mode, func(t *testing.T) { newShell(t, j).play(string(text), mode) })
		}
	})
}

// TestSelection puts every kind of call to random hierarchies in which one method is declared in
// every way (JVMS §5.4.3.3 to §5.4.6).
func TestSelection(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	for i := range *hierarchies {
		fmt.Fprintf(&text, "# hierarchy %d\nquiet\n%s", i, randomHierarchy(random))
	}
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) { newShell(t, j).play(text.String()) })
}

func randomHierarchy(random *rand.Rand) string {
	var b strings.Builder
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	// Where a class's method has the name of an interface's and cannot override it, HotSpot departs
	// from the specification, or crashes. So interfaces and such methods come in different hierarchies.
	packages, flags := []string{"p/"}, []string{"public", "public", "package", "protected", "abstract"}
	if random.IntN(2) == 0 {
		packages, flags = append(packages, "q/"), append(flags, "package", "private", "static")
	}
	var interfaces, classes []string
	declare := func(head string, flags ...string) {
		b.WriteString(head + " implements")
		for _, i := range random.Perm(len(interfaces)) {
			if random.IntN(3) == 0 && len(packages) == 1 {
				b.WriteString(" " + interfaces[i])
			}
		}
		b.WriteString("\n")
		if random.IntN(5) < 2+len(packages)/2 {
			b.WriteString("  " + pick(flags...) + " m()V\n")
		}
	}
	// Only the first may have a private method: one that hides another changes HotSpot's wording.
	choices := []string{"public", "public", "public", "abstract", "abstract", "static", "private"}
	for _, name := range []string{"I", "J", "K"} {
		declare("interface "+name, choices...)
		choices[len(choices)-1] = "public"
		interfaces = append(interfaces, name)
	}
	super := "java/lang/Object"
	for _, name := range []string{"A", "B", "C", "D"} {
		name = pick(packages...) + name
		declare("class "+name+" extends "+super, flags...)
		classes, super = append(classes, name), name
		b.WriteString("  try make " + name + ", invokespecial " + pick(classes...) + " m ()V\n")
		b.WriteString("  try make " + name + ", invokevirtual " + pick(classes...) + " m ()V\n")
		b.WriteString("  try make " + name + ", invokeinterface " + pick(interfaces...) + " m ()V\n")
	}
	for _, name := range classes {
		b.WriteString("class " + name + "Caller\n  try make " + super + ", invokevirtual " + name + " m ()V\n")
	}
	return b.String() + "try invokestatic " + pick(pick(classes...), "interface "+pick(interfaces...)) + " m ()V\n"
}

// play compares what gojava and java make of each scenario.
func (s shell) play(text string, flags ...string) {
	s.Helper()
	scenarios := slices.DeleteFunc(parseScenarios(s.T, text), func(each *scenario) bool {
		return s.jdk.Release < each.oldest || s.jdk.Release > each.newest
	})
	var encoded []byte
	for _, each := range scenarios {
		encoded = append(encoded, each.encode()...)
		for _, c := range each.classes {
			if tier := path.Dir(c.name); tier == "app" || tier == "boot" {
				s.write(path.Join(tier+"-path", c.name+".class"), string(classtest.Bytes(s, c.Class)))
			}
		}
	}
	s.write("scenarios", string(encoded))
	s.must(os.MkdirAll(filepath.Join(s.dir, "app-path"), 0o755))
	player, err := filepath.Abs("../testdata/tools/Scenarios.java")
	s.must(err)
	s.tool("javac", "-d", "app-path", player)
	logs := func(o outcome) []string {
		each := strings.Split(o.stdout, "\f")
		if len(each) <= len(scenarios) {
			s.Fatalf("the run ended with status %d in %.60q:\n%.2000s%.2000s", o.status, scenarios[len(each)-1].text, each[len(each)-1], o.stderr)
		}
		return each
	}
	args := append(flags, "-Xbootclasspath/a:boot-path", "-cp", "app-path", "Scenarios", "scenarios")
	want, got := logs(s.java(append([]string{"-Xint"}, args...)...)), logs(s.gojava(args...))
	for i, each := range scenarios {
		if got[i] != want[i] {
			s.Errorf("%s\n%s", each.text, differingSteps(got[i], want[i]))
		}
	}
}

// differingSteps shows the steps, each with its indented lines, in which two logs of a scenario differ.
func differingSteps(got, want string) string {
	steps := func(log string) []string { return strings.Split(strings.ReplaceAll(log, "\n  ", "\t"), "\n") }
	var b strings.Builder
	wanted := steps(want)
	for i, step := range steps(got) {
		if i < len(wanted) && step != wanted[i] {
			name, ours, _ := strings.Cut(step, "\t")
			_, theirs, _ := strings.Cut(wanted[i], "\t")
			fmt.Fprintf(&b, "> %s\n>    got %s\n>   want %s\n", name, ours, theirs)
		}
	}
	return b.String()
}
