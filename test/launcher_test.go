package test

import (
	"path/filepath"
	"strings"
	"testing"

	"gojava/internal/config"
	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
)

func TestRefusalsAreJavas(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		t.Parallel()
		sh := newShell(t, j)
		sh.write("html.jar", "<html>")
		for _, tt := range []struct {
			since     jdk.Release
			env, args string
		}{
			{8, "", "-nonsense Main"},
			{8, "", "-XX:+Nonsense Main"},
			{8, "", "-XX:Nonsense=1 Main"},
			{8, "", "-XX:UseG1GC Main"},
			{8, "", "-XX:+NewRatio Main"},
			{8, "", "-XX:NewRatio=-1 Main"},
			{8, "", "-XX:+UseG1GC=true Main"},
			{8, "", "-XX:+ShowHiddenFrames -XX:+UnlockDiagnosticVMOptions Main"},
			{8, "", "-XX:+UnlockDiagnosticVMOptions -XX:+TrustFinalNonStaticFields Main"},
			{8, "", "-XX:Flags=absent Main"},
			{8, "", "-XX:VMOptionsFile=absent Main"},
			{11, "", "-XX:+IgnoreUnrecognizedVMOptions -XX:NewRatio=x Main"},
			{25, "", "-XX:+UseG1Gc Main"},
			{8, "", "-XX:MaxDirectMemorySize=lots Main"},
			{8, "", "-Xmxlots -version"},
			{8, "", "-Xmx1k Main"},
			{8, "", "-Xms64m -Xmx32m Main"},
			{8, "", "-Xss1x Main"},
			{8, "", "-Xverify:some Main"},
			{8, "", "-jar absent.jar"},
			{8, "", "-jar html.jar"},
			{8, "", "-jar ."},
			{8, "", "--patch-module=java.base Main"},
			{8, "JAVA_TOOL_OPTIONS=-cp out", "Main"},
			{11, "JAVA_TOOL_OPTIONS='open", "Main"},
			{11, "JDK_JAVA_OPTIONS='open", "Main"},
			{11, "JDK_JAVA_OPTIONS=-ea Main", "Main"},
			{11, "JDK_JAVA_OPTIONS=-jar app.jar", "Main"},
			{11, "", "-cp"},
			{11, "", "-p -ea Main"},
			{11, "", "--add-modules= Main"},
			{11, "", "--source 11 -m app"},
			{11, "", "@absent"},
		} {
			if j.Release >= tt.since {
				t.Run(tt.env+" "+tt.args, func(t *testing.T) {
					sh := sh.in(t).with(tt.env)
					sh.expect(sh.gojava(strings.Fields(tt.args)...), sh.java(strings.Fields(tt.args)...), true)
				})
			}
		}
	})
}

func TestCommandLine(t *testing.T) {
	j := jdktest.All(t)[0]
	sh := newShell(t, j)
	for _, tt := range []struct {
		rule, name, args string
		want             outcome // With a part of each stream, which is otherwise empty.
	}{
		{"-version has java's first line", "gojava", "-version", outcome{stderr: `openjdk version "` + j.Version + "\"\n"}},
		{"--version names the JDK and gojava", "gojava", "--version", outcome{stdout: j.Home + "\ngojava " + config.Version}},
		{"-help goes to standard error", "gojava", "-help", outcome{stderr: "Usage:"}},
		{"--help lists the own flags and needs no JDK", "gojava", "--java-home absent --help", outcome{stdout: "--config file"}},
		{"no program is a mistake", "gojava", "-ea", outcome{stderr: "Usage:", status: 1}},
		{"an own flag needs its value", "gojava", "--java-home", outcome{stderr: "needs an argument: --java-home", status: 1}},
		{"a subcommand is the first word", "gojava", "completion bash", outcome{stdout: "bash completion"}},
		{"later, it is a class", "gojava", "-ea completion", outcome{stderr: "completion", status: 1}},
		{"java has no subcommands", "java", "completion", outcome{stderr: "completion", status: 1}},
	} {
		got := sh.run(sh.link(tt.name), strings.Fields(tt.args)...)
		has := func(text, part string) bool { return strings.Contains(text, part) && (part != "" || text == "") }
		if got.status != tt.want.status || !has(got.stdout, tt.want.stdout) || !has(got.stderr, tt.want.stderr) {
			t.Errorf("%s: got %+v, want %+v", tt.rule, got, tt.want)
		}
	}
}

func TestLinkNamedJavaFindsTheJDKBehindIt(t *testing.T) {
	j := jdktest.All(t)[0]
	sh := newShell(t, j)
	link := sh.link("java")
	got := sh.with("JAVA_HOME=", "PATH="+filepath.Dir(link)+":"+j.Home+"/bin").run(link, "--version")
	if !strings.HasPrefix(got.stdout, "openjdk "+j.Version+"\n") {
		t.Errorf("got %+v, want %v", got, j)
	}
}

// Each row gives a setting several unusable values, and the error shows which of them was used.
func TestSettings(t *testing.T) {
	for _, tt := range []struct{ rule, file, env, args, want string }{
		{"a flag beats a variable", "", "GOJAVA_JAVA_HOME=variable", "--java-home flag", "names flag"},
		{"gojava's variable beats java's", "", "GOJAVA_JAVA_HOME=variable JAVA_HOME=java", "", "names variable"},
		{"java's variable beats the file", "version = 1\njava-home = 'file'", "JAVA_HOME=java", "", "JAVA_HOME names java"},
		{"the file comes last", "version = 1\njava-home = 'file'", "JAVA_HOME=", "", "names file"},
		{"a variable beats the file", "version = 1\nmax-heap = 'file'", "GOJAVA_MAX_HEAP=variable", "", `max-heap is "variable"`},
		{"a setting is an option", "version = 1\nmax-heap = '2m'", "", "-Xms4m", "larger value than the maximum"},
		{"an option beats a setting", "version = 1\nmax-heap = '2m'", "", "-Xms4m -Xmx8m", "openjdk version"},
		{"the file may come from Windows", "\uFEFFversion = 1\r\nverbose-class = 'maybe'\r\n", "", "", "neither true nor false"},
		{"the file has a version", "version = 2", "", "", `"version = 1"`},
		{"a typo is named", "version = 1\nmax_heap = '1g'", "", "", `unknown setting "max_heap"`},
		{"a syntax error has its line", "version = 1\nmax-heap = 1g", "", "", "config.toml: line 2"},
		{"a named file must exist", "", "", "--config absent.toml", "absent.toml: no such file"},
		{"a named file is read", "", "", "--config=gojava/config.toml", `unknown setting "local"`},
		{"the current folder is not read unasked", "", "XDG_CONFIG_HOME=.", "", "openjdk version"},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			sh := newShell(t, jdktest.All(t)[0])
			sh.write("gojava/config.toml", "version = 1\nlocal = true")
			if tt.file != "" {
				sh.write("user/gojava/config.toml", tt.file)
			}
			sh = sh.with("XDG_CONFIG_HOME=" + sh.dir + "/user").with(strings.Fields(tt.env)...)
			if got := sh.gojava(append(strings.Fields(tt.args), "-version")...); !strings.Contains(got.stdout+got.stderr, tt.want) {
				t.Errorf("got %+v, want %q", got, tt.want)
			}
		})
	}
}

func TestSourceLaunch(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		t.Parallel()
		sh := newShell(t, j)
		sh.write("Hello.java", `class Hello { public static void main(String[] args) { System.out.println(args[0]); } }`)
		sh.expect(sh.gojava("Hello.java", "hi"), sh.java("Hello.java", "hi"), true)
	})
}
