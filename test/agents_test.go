package test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
)

// withAgent returns a shell whose folder has the programs of testdata/agents in out, and agent.jar.
func withAgent(t *testing.T, j jdk.JDK) shell {
	t.Helper()
	s := newShell(t, j)
	folder, err := filepath.Abs("../testdata/agents")
	s.must(err)
	sources, err := filepath.Glob(folder + "/*.java")
	s.must(err)
	s.must(os.Mkdir(filepath.Join(s.dir, "out"), 0o755))
	s.tool("javac", append([]string{"-d", "out"}, sources...)...)
	s.write("agent.mf", "Premain-Class: Agent\nLauncher-Agent-Class: Agent\nMain-Class: Victim\nClass-Path: out/\n"+
		"Can-Redefine-Classes: true\nCan-Retransform-Classes: true\nCan-Set-Native-Method-Prefix: true\n")
	s.tool("jar", "cfm", "agent.jar", "agent.mf")
	s.tool("jar", "cf", "late.jar", "-C", "out", "Late.class")
	s.must(os.Remove(filepath.Join(s.dir, "out/Late.class")))
	s.must(os.Remove(filepath.Join(s.dir, "out/Absent.class")))
	return s
}

func TestAgents(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		s := withAgent(t, j)
		for _, line := range []string{
			"-javaagent:agent.jar -cp out Calls",
			"-javaagent:agent.jar -cp out OldCode",
			"-javaagent:agent.jar= -cp out Refusals",
			"-javaagent:agent.jar=a=b -javaagent:agent.jar -cp out Chain",
			"-javaagent:agent.jar -cp out Prefix",
			"-javaagent:agent.jar -version",
			"-jar agent.jar",
		} {
			t.Run(line, func(t *testing.T) {
				s, args := s.in(t), strings.Fields("-Xmx128m "+line)
				want := s.java(append([]string{"-Xint"}, args...)...) // HotSpot's compiled code may call an old method through a handle.
				if want.status != 0 || want.stdout == "" {
					t.Fatalf("under java: %+v", want)
				}
				s.expect(s.gojava(args...), want, false)
				s.expect(s.gojava(append([]string{"-Xcomp"}, args...)...), want, false)
			})
		}
		t.Run("what a dropped version has linked goes with it", func(t *testing.T) {
			s := s.in(t)
			s.contains(s.gojava("-javaagent:agent.jar", "-cp", "out", "Relink").stdout, "made made [0, 5, 33, 34, 35, 36, 37, 38, 39]\n")
		})
		t.Run("an agent that fails ends the VM", func(t *testing.T) {
			for agent, says := range map[string]string{
				"agent.jar=throw": "IllegalStateException: refused to start",
				"late.jar":        "Failed to find Premain-Class manifest attribute in late.jar",
				"agent.mf":        "Error opening zip file or JAR manifest missing : agent.mf",
			} {
				got := s.in(t).gojava("-XX:+IgnoreUnrecognizedVMOptions", "-XX:-CreateCoredumpOnCrash", "-javaagent:"+agent, "-cp", "out", "Victim")
				if got.status == 0 || !strings.Contains(got.stderr, says) || strings.Contains(got.stdout, "before") {
					t.Errorf("with %s: %+v", agent, got)
				}
			}
		})
	})
}

func TestExplanationsNameAgents(t *testing.T) {
	s := withAgent(t, jdktest.All(t)[0])
	const blamed = "Patient (from out) was changed by the agent agent.jar"
	for _, tt := range []struct {
		rule, line string
		want       []string
		unwanted   string
	}{
		{"the trace names the agent", "--trace -javaagent:agent.jar=Patient:before:after. -cp out Victim",
			[]string{"load Patient <- static call at Victim.main:5  (app: out, changed by agent.jar)"}, "Doctor <- static call at Patient.treat:19  (app: out, "},
		{"so does its JSON", "--trace-format json -javaagent:agent.jar=Patient:before:after. -cp out Victim", []string{`"agents":["agent.jar"]`}, ""},
		{"a redefinition is an event", "--trace -javaagent:agent.jar -cp out Victim retransform before after.",
			[]string{"redefine Patient <- redefinition at Victim.main:9  (app: out, changed by agent.jar)"}, ""},
		{"--why names the agent", "--why Patient -javaagent:agent.jar=Patient:before:middle -cp out Victim retransform middle after.",
			[]string{"from out, as changed by the agent agent.jar", "redefined   redefinition at Victim.main:9"}, ""},
		{"output that fails verification", "--explain -javaagent:agent.jar=Patient:()I:()J -cp out Victim visit",
			[]string{blamed, "fails verification in the method long treat()", "have it leave Patient alone"}, ""},
		{"output that is malformed", "--explain -javaagent:agent.jar=Patient:Code:Cold -cp out Victim", []string{blamed, "ClassFormatError"}, ""},
		{"output that needs a missing class", "--explain -javaagent:agent.jar=Patient:Doctor:Healer -cp out Victim",
			[]string{blamed, "It now needs Healer", "Boot-Class-Path"}, ""},
		{"output that needs a missing method", "--explain -javaagent:agent.jar=Patient:dose:dope -cp out Victim", []string{blamed, "NoSuchMethodError"}, ""},
		{"output that lacks a method", "--explain -javaagent:agent.jar=Patient:treat:tweak -cp out Victim", []string{blamed}, ""},
		{"a renamed native", "--explain -javaagent:agent.jar -cp out Prefix undeclared", []string{"setNativeMethodPrefix"}, ""},
		{"a refused redefinition", "--explain -javaagent:agent.jar -cp out Victim retransform ward wart",
			[]string{"Patient (from out) stays as it was, because its fields were changed.", "came from the agent agent.jar"}, ""},
		{"a fault that was there before is not the agent's", "--explain -javaagent:agent.jar=Patient:before:after. -cp out Victim visit",
			[]string{"gojava: why NoClassDefFoundError"}, "the agent"},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			got := s.in(t).gojava(strings.Fields(tt.line)...).stderr
			for _, want := range tt.want {
				if !strings.Contains(got, want) {
					t.Errorf("no %q in:\n%s", want, got)
				}
			}
			if tt.unwanted != "" && strings.Contains(got, tt.unwanted) {
				t.Errorf("%q in:\n%s", tt.unwanted, got)
			}
		})
	}

	t.Run("the report and the folder have what agents changed", func(t *testing.T) {
		s := s.in(t)
		s.write("saved/Patient.class", "the user's")
		for range 2 {
			s.gojava(strings.Fields("--report page.html --dump-transformed saved -javaagent:agent.jar=Patient:before:middle -cp out Victim retransform middle after.")...)
		}
		for file, want := range map[string]string{
			"page.html": `"agents":["agent.jar"]`, "saved/Patient.class": "the user's", "saved/Patient.2.class": " middle", "saved/Patient.3.class": " after.",
		} {
			content, err := os.ReadFile(filepath.Join(s.dir, file))
			if err != nil || !strings.Contains(string(content), want) {
				t.Errorf("%s has no %q: %v", file, want, err)
			}
		}
		if files, err := os.ReadDir(filepath.Join(s.dir, "saved")); err != nil || len(files) != 3 {
			t.Errorf("the folder has %v, %v", files, err)
		}
	})
}
