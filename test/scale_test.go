package test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"gojava/internal/classfile"
	"gojava/internal/classfile/classtest"
	"gojava/internal/classfile/writer"
	"gojava/internal/jdk/jdktest"
	"gojava/internal/loader"
)

// mainClass returns a class whose main method is the code given.
func mainClass(t testing.TB, name, super, code string) member {
	t.Helper()
	c := writer.New(name, super)
	classtest.Assemble(t, &c.Pool, c.Method(classfile.Public|classfile.Static, "main", "([Ljava/lang/String;)V").Code(2, 1), code)
	return member{name + ".class", classtest.Bytes(t, c)}
}

func TestHierarchyDepthLimit(t *testing.T) {
	var members []member
	for depth, super := 1, classfile.ObjectClass; depth <= loader.MaxHierarchy+1; depth++ {
		name := "Depth" + strconv.Itoa(depth)
		members, super = append(members, mainClass(t, name, super, "return")), name
	}
	sh := newShell(t, jdktest.Release(t, 17))
	sh.write("deep.jar", archive(t, nil, members...))
	for _, path := range [][]string{{"-Xbootclasspath/a:deep.jar"}, {"-Xss16m", "-cp", "deep.jar"}} {
		sh.expect(sh.gojava(append(path, "Depth"+strconv.Itoa(loader.MaxHierarchy))...), outcome{}, true)
		got := sh.gojava(append(path, "Depth"+strconv.Itoa(loader.MaxHierarchy+1))...)
		if got.status != 1 || !strings.Contains(got.stderr, "2000 classes and interfaces deep, which is gojava's limit") {
			t.Errorf("with %q got %+.500v, want an error that names the limit", path, got)
		}
	}
}

// BenchmarkLoading runs a program that loads, links and initialises every class of some JARs. It
// reports the processor time of the whole process.
func BenchmarkLoading(b *testing.B) {
	self, err := gojavaBinary()
	dir := b.TempDir()
	if err != nil || os.Symlink(self, filepath.Join(dir, "gojava")) != nil {
		b.Fatal("no link to the test binary", err)
	}
	for _, size := range []struct{ classes, jars int }{{1, 1}, {1000, 1}, {10_000, 1}, {1000, 50}, {1000, 500}} {
		path := writeJars(b, dir, size.classes, size.jars)
		for _, tier := range [][]string{{"app", "-cp", path}, {"boot", "-Xbootclasspath/a:" + path}} {
			b.Run(fmt.Sprintf("%s/classes=%d/jars=%d", tier[0], size.classes, size.jars), func(b *testing.B) {
				var spent time.Duration
				for b.Loop() {
					cmd := exec.CommandContext(b.Context(), filepath.Join(dir, "gojava"), append(tier[1:], "Main")...)
					cmd.Dir, cmd.Env = dir, []string{"JAVA_HOME=" + jdktest.Release(b, 17).Home}
					if out, err := cmd.CombinedOutput(); err != nil {
						b.Fatalf("%v\n%s", err, out)
					}
					spent += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
				}
				b.ReportMetric(float64(spent.Milliseconds())/float64(b.N), "cpu-ms/op")
			})
		}
	}
}

// writeJars deals classes out to JARs, with a Main that calls each, and returns the path.
func writeJars(b *testing.B, dir string, classes, jars int) string {
	b.Helper()
	members, calls := make([][]member, jars), ""
	for i := range classes {
		name := fmt.Sprintf("p%d/C%d", i%jars, i)
		members[i%jars] = append(members[i%jars], mainClass(b, name, classfile.ObjectClass, "return"))
		calls += "aload_0, invokestatic " + name + " main ([Ljava/lang/String;)V, "
	}
	members[0] = append(members[0], mainClass(b, "Main", classfile.ObjectClass, calls+"return"))
	var path []string
	for i := range jars {
		path = append(path, fmt.Sprintf("%d-%d-%d.jar", classes, jars, i))
		if err := os.WriteFile(filepath.Join(dir, path[i]), []byte(archive(b, nil, members[i]...)), 0o644); err != nil {
			b.Fatal(err)
		}
	}
	return strings.Join(path, ":")
}
