package launch

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
)

// TestToolsMatchTheJDKsLaunchers has each of a JDK's launchers show what it would give its VM. An
// option that the VM refuses keeps the tool from running.
func TestToolsMatchTheJDKsLaunchers(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{"a.jar": "", "file": "from-file -J-Dfrom=file"} {
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("CLASSPATH", "*")
	t.Setenv("JDK_JAVA_OPTIONS", "-Donly.for=java")
	t.Setenv("_JAVA_LAUNCHER_DEBUG", "1")
	args := []string{"-cp", "*", "-J-Xrefused", "@file", "--class-path", "*", "--class-path=*", "-J-Da=b c", "*", "@@at"}
	optionLine := regexp.MustCompile(`(?m)^ +option\[ *\d+\] = '(.*)'$`)
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		home := strings.TrimSuffix(j.JavaHome, "/jre")
		programs, _ := filepath.Glob(home + "/bin/*")
		for _, program := range programs {
			name := filepath.Base(program)
			if slices.Contains([]string{"java", "jaotc", "java-rmi.cgi", "unpack200"}, name) {
				continue
			}
			launcher, ok := j.Release.Launcher(name)
			line, err := SplitTool(launcher, home, args, nil)
			if !ok || err != nil {
				t.Fatalf("%s: known %v, %v", name, ok, err)
			}
			got := []string{fmt.Sprintf("-Dsun.java.command=%s %s", line.Main, strings.Join(line.Args, " "))}
			for _, o := range line.options {
				got = append(got, o.text)
			}
			shown, _ := exec.CommandContext(t.Context(), program, args...).Output() // It fails, as intended.
			var want []string
			for _, option := range optionLine.FindAllStringSubmatch(string(shown), -1) {
				if !strings.HasPrefix(option[1], "-Dsun.java.launcher") {
					want = append(want, option[1])
				}
			}
			slices.Sort(got)
			slices.Sort(want)
			if !slices.Equal(got, want) {
				t.Errorf("%s:\n got %q\nwant %q", name, got, want)
			}
		}
	})
}
