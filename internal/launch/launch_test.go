package launch

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gojava/internal/config"
	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
)

func inFolderWith(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := cmp.Or(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
}

func jarWith(t *testing.T, name, content string) string {
	t.Helper()
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	file, err := w.Create(name)
	if err == nil {
		_, err = io.WriteString(file, content)
	}
	if err = cmp.Or(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func inProject(t *testing.T) {
	t.Helper()
	inFolderWith(t, map[string]string{
		"app.jar": jarWith(t, "META-INF/MANIFEST.MF", "Main-Class: Main\n"), "bare.jar": jarWith(t, "Main.class", ""),
		"vm": "-Da='x y'\r\n-Xmx8m\r\n", "nested": "-XX:VMOptionsFile=vm", "rc": "# +Nonsense\r\n+DisableExplicitGC OnError=\"a #b\" # c\r\nMaxHeapSize=8m",
		"lib/a.jar": "", "Hello.java": "", "options": "-cp out\r\n-Da=1", "program": "Main @options", "bom": "\uFEFF-ea",
		"new/java/lang/Object.class": "\xCA\xFE\xBA\xBE\x00\x00\x00\x3D",
	})
}

// launch configures a line such as "NAME=value -ea Main", and returns the notes that it prints.
func launch(ctx Context, text string) (config.Config, string, error) {
	args, _ := splitVariable(text)
	env := map[string]string{}
	for len(args) > 0 && args[0][0] != '-' && strings.Contains(args[0], "=") {
		name, value, _ := strings.Cut(args[0], "=")
		env[name], args = value, args[1:]
	}
	line, err := Split(args, nil)
	if err != nil {
		return config.Config{}, "", err
	}
	var notes strings.Builder
	ctx.Stderr = &notes
	ctx.LookupEnv = func(name string) (string, bool) {
		value, ok := env[name]
		return value, ok
	}
	cfg, err := line.Configure(ctx)
	return cfg, notes.String(), err
}

func on(release jdk.Release) Context { return Context{JDK: jdk.JDK{Release: release}} }

// describe prints a Config so that a test row can quote the parts that it is about.
func describe(cfg config.Config) string {
	text := fmt.Sprintf(" %+v ", cfg)
	for _, p := range cfg.Properties {
		text += fmt.Sprintf("<%s=%s> ", p.Name, p.Value)
	}
	return text
}

func TestConfigure(t *testing.T) {
	inProject(t)
	for _, tt := range []struct {
		rule    string
		release jdk.Release
		line    string
		want    string // Parts of the description, between bars.
	}{
		{"what follows the main class is the program's", 8, "Main -cp x @options --help", "Mode:1 Main:Main Args:[-cp x @options --help]|<java.class.path=.>|<sun.java.command=Main -cp x @options --help>"},
		{"CLASSPATH is the default", 8, "CLASSPATH=lib/*:x Main", "<java.class.path=lib/a.jar:x>"},
		{"the last class path wins", 17, "CLASSPATH=x -classpath y --class-path=lib/* Main", "<java.class.path=lib/a.jar>|VMOptions:[]"},
		{"the property is a class path without wildcards", 17, "-cp x -Djava.class.path=lib/* Main", "<java.class.path=lib/*>"},
		{"-jar overrides the class path and may precede options", 8, "-jar -cp x app.jar y", "Mode:2 Main:app.jar Args:[y]|<java.class.path=app.jar>"},
		{"argument files do not nest", 8, "@options @program z", "Main:Main Args:[@options z]|<java.class.path=out>|<a=1>"},
		{"a doubled @ is an @", 17, "@@options", "Main:@options"},
		{"argument files can be turned off", 17, "--disable-@files @options", "Main:@options"},
		{"the last value of a property wins", 8, "-Da=1 -Db -Da=x=y Main", "<a=x=y> <b=>"},
		{"variables surround the command line", 17, `JAVA_TOOL_OPTIONS=-Da=1 JDK_JAVA_OPTIONS="'-Db=x y' @options" _JAVA_OPTIONS=-Da=3 -Da=2 Main`, "VMOptions:[-Da=1 -Db=x y -Da=1 -Da=2 -Da=3]|<a=3>|<java.class.path=out>"},
		{"8 has no JDK_JAVA_OPTIONS", 8, "JDK_JAVA_OPTIONS=-ea Main", "VMOptions:[]"},
		{"sizes take units in any case", 8, "-Xmx1G -ms2m -Xss0x40000 Main", "MaxHeap:1073741824 InitialHeap:2097152 StackSize:262144"},
		{"sizes have -XX spellings", 17, "-XX:MaxHeapSize=4m -XX:ThreadStackSize=256 -XX:MaxDirectMemorySize=1k Main", "MaxHeap:4194304|StackSize:262144|<sun.nio.MaxDirectMemorySize=1024>"},
		{"assertion rules keep their order", 8, "-ea -dsa -da:a... -ea:... -enableassertions:a.B Main", "{User:true System:false Classes:[{Name:a.B Enabled:true}] Packages:[{Name:a Enabled:false} {Name: Enabled:true}]}"},
		{"prepends stack and appends queue", 17, "-Xbootclasspath/p:a -Xbootclasspath/p:b:c -Xbootclasspath/a:d::e -Xbootclasspath/a:f Main", "BootPrepend:[b c a] BootPath:[] BootAppend:[d e f]"},
		{"endorsed JARs precede the library", 8, "-Djava.endorsed.dirs=lib -Xbootclasspath/p:a Main", "BootPrepend:[a lib/a.jar]"},
		{"extension folders are taken on any release", 25, "-Djava.ext.dirs=a:b Main", "ExtDirs:[a b]"},
		{"a module has no default class path", 11, "-p mods -m app/a.Main x", "Mode:3 Main:app/a.Main Args:[x]|<java.class.path=>|VMOptions:[--module-path=mods -Djdk.module.main=app]"},
		{"repeated module options are numbered", 17, "--add-opens a --add-opens=b --add-modules c --limit-modules d Main", "<jdk.module.addopens.0=a> <jdk.module.addopens.1=b> <jdk.module.addmods.0=c> <jdk.module.limitmods=d>"},
		{"a patch reaches the VM and the library", 17, "--patch-module java.base=a:b Main", "Patches:[{Module:java.base Path:[a b]}]|<jdk.module.patch.0=java.base=a:b>"},
		{"11 has --illegal-access", 11, "--illegal-access=deny Main", "<jdk.module.illegalAccess=deny>"},
		{"a source file goes to the compiler", 17, "Hello.java x", "Mode:4 Main:jdk.compiler/com.sun.tools.javac.launcher.Main Args:[Hello.java x]|<jdk.module.addmods.0=ALL-DEFAULT>"},
		{"--source takes any name", 25, "--source 21 script", "launcher.SourceLauncher Args:[script]|<jdk.internal.javac.source=21>"},
		{"an absent source file is a class", 17, "Absent.java", "Mode:1"},
		{"8 has no source launch", 8, "Hello.java", "Mode:1"},
		{"null messages are helpful from 15", 17, "-Xint -noverify --enable-preview Main", "Execution:interpreted mode Verify:2 Preview:true|HelpfulNullMessages:true"},
		{"verification has -XX spellings", 17, "-XX:-BytecodeVerificationRemote -XX:-BytecodeVerificationLocal Main", "Verify:2"},
		{"8 takes a negative trace depth for no limit", 8, "-XX:MaxJavaStackTraceDepth=-1 Main", "TraceDepth:2147483647"},
		{"null messages can be plain", 17, "-XX:-ShowCodeDetailsInExceptionMessages Main", "HelpfulNullMessages:false"},
		{"-Xlog can mean -verbose", 17, "-Xlog:class+load=info,gc*:stdout Main", "Logs:[{Output:stdout Topics:3 "},
		{"-XX has gojava's own", 8, "-XX:+TraceClassLoading -XX:+PrintCompilation -XX:StressGC=50 Main", "Output:stdout Topics:2 |PrintCompilation:true StressGC:50"},
		{"compile commands add up", 17, "-XX:CompileCommand=exclude,a.B::c -XX:CompileCommand=print,*::d -XX:+PrintIR Main", "Commands:[{Verb:exclude Class:a/B Method:c Descriptor:} {Verb:print Class:* Method:d Descriptor:}] PrintIR:true"},
		{"tuning is accepted", 8, "-server -Xshare:auto -Xmn1m -XX:+UseG1GC -XX:NewRatio=3 Main", "Main:Main"},
		{"a start-up cache is done without", 25, "-XX:AOTCache=app.aot -XX:AOTMode=auto Main", "Main:Main"},
		{"the heap is a share of memory", 17, "-XX:MaxRAM=4g -XX:MaxRAMPercentage=75.0 -XX:InitialRAMPercentage=12.5 Main", "MaxHeap:3221225472 InitialHeap:536870912"},
		{"-Xmx beats a share", 17, "-Xmx8m -XX:MaxRAMPercentage=75 -XX:InitialRAMPercentage=50 Main", "MaxHeap:8388608 InitialHeap:8388608"},
		{"a small machine gives half", 8, "-XX:MaxRAM=100m Main", "MaxHeap:52428800 "},
		{"a fraction is a share too", 8, "-XX:MaxRAM=4g -XX:MaxRAMFraction=2 -XX:InitialRAMFraction=8 Main", "MaxHeap:2147483648 InitialHeap:536870912"},
		{"a percentage beats a fraction", 17, "-XX:MaxRAM=4g -XX:MaxRAMPercentage=25 -XX:MaxRAMFraction=1 Main", "MaxHeap:1073741824 "},
		{"an old name sets the new flag", 11, "-XX:MaxRAM=4g -XX:DefaultMaxRAMFraction=1 Main", "MaxHeap:4294967296 "},
		{"8 takes a heap of one megabyte", 8, "-Xmx1m Main", "MaxHeap:1048576 "},
		{"a file of options applies in place", 17, "-Xmx4m -XX:VMOptionsFile=vm -Db=1 Main", "MaxHeap:8388608 |VMOptions:[-Xmx4m -Da=x y -Xmx8m -Db=1]"},
		{"a file of flags applies first", 8, "-Xmx4m -XX:Flags=rc Main", "MaxHeap:4194304 |DisableExplicitGC:true|OnError:a #b "},
		{"commands add up, unless replaced", 17, "-XX:OnError=a -XX:OnError:=b -XX:OnError=c Main", "OnError:b\nc "},
		{"the compiler can be turned off by a flag", 17, "-XX:TieredStopAtLevel=0 Main", "Execution:interpreted mode"},
		{"a log has a file, decorators and a size", 17, `'-Xlog:gc*=debug,class*,class+load=off:file="a:b":pid,t:filecount=2,filesize=1k' Main`, "Logs:[{Output:file=a:b Topics:5 Decorators:257 FileCount:2 FileSize:1024}]"},
		{"a level above info logs nothing", 17, "-Xlog:gc -Xlog:all=warning Main", "Logs:[{Output:stdout Topics:0 "},
		{"-Xlog:disable undoes what came before", 17, "-verbose:gc -Xlog:disable -Xlog:gc:stderr Main", "Logs:[{Output:stderr Topics:1 "},
		{"-Xloggc takes 8's log off standard output", 8, "-verbose:gc -Xloggc:a Main", "Logs:[{Output:file=a Topics:1 Decorators:0 FileCount:0 FileSize:0}]|GCTimeStamps:true"},
		{"unknown options can be ignored", 17, "-nonsense -XX:+Nonsense -XX:+IgnoreUnrecognizedVMOptions Main", "Main:Main"},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			cfg, _, err := launch(on(tt.release), tt.line)
			for want := range strings.SplitSeq(tt.want, "|") {
				if got := describe(cfg); err != nil || !strings.Contains(got, want) {
					t.Errorf("%s\ngave %s, %v\nwant %s", tt.line, got, err, want)
				}
			}
		})
	}
}

func TestSettingsYieldToOptions(t *testing.T) {
	ctx := on(17)
	ctx.ClassPath, ctx.Defaults = "setting", []string{"-Xmx8m", "-Xss1m", "-Xbootclasspath/a:one", "-Xbootclasspath/p:two"}
	cfg, _, err := launch(ctx, "-Xmx4m -Xbootclasspath/a:three Main")
	for _, want := range []string{"BootPrepend:[two] BootPath:[] BootAppend:[three]", "MaxHeap:4194304 InitialHeap:0 StackSize:1048576", "<java.class.path=setting>"} {
		if got := describe(cfg); err != nil || !strings.Contains(got, want) {
			t.Errorf("got %s, %v\nwant %s", got, err, want)
		}
	}
}

// The messages that are java's own are compared with it in package test.
func TestNotesAndRefusals(t *testing.T) {
	inProject(t)
	for _, tt := range []struct {
		release    jdk.Release
		line, want string
		refused    bool
	}{
		{22, "Main", "not a release that gojava is tested on", false},
		{17, "--illegal-access=permit Main", "support was removed in 17.0", false},
		{17, "-Djdk.module.addmods.0=x Main", "reserved", false},
		{17, "-Xlog:gc,safepoint:file=gc.log Main", "safepoint in -Xlog:gc,safepoint:file=gc.log has no effect", false},
		{17, "-XX:+HeapDumpAfterFullGC Main", "-XX:+HeapDumpAfterFullGC is not honoured", false},
		{8, "-XX:+PrintTenuringDistribution Main", "is not honoured", false},
		{17, "-XX:StartFlightRecording:filename=a.jfr Main", "is not honoured", false},
		{21, "-XX:+UseConcMarkSweepGC Main", "JDK 21 has no flag UseConcMarkSweepGC", false},
		{17, "-Xmx31g Main", "the heap is limited to 30 GB, and 31744 MB were asked for", false},
		{17, "-XX:MaxRAM=128g -XX:MaxRAMPercentage=50 Main", "limited to 30 GB", false},
		{17, "-XX:+UseG1Gc Main", "Did you mean '(+/-)UseG1GC'?", true},
		{17, "-XX:MaxRAMPercentage=101 Main", "Improperly specified", true},
		{17, "-XX:MaxRAMFraction=0 Main", "Improperly specified", true},
		{17, "-XX:VMOptionsFile=bom Main", "byte order mark", true},
		{17, "-XX:VMOptionsFile=/dev/zero Main", "limit of 64 MiB", true},
		{17, "-XX:VMOptionsFile=nested Main", "may not refer to a VM options file", true},
		{17, "-Xlog:gc:a.log::filecount=many Main", "filecount must be in range", true},
		{17, "-agentlib:jdwp=server=y Main", "needs transport=dt_socket", true},
		{8, "-Xrunjdwp:transport=dt_socket,server=maybe Main", "syntax error in \"server=maybe\"", true},
		{8, "-Xrunjdwp:transport=dt_socket,address=65536 Main", "invalid port", true},
		{8, "-Xrunhprof Main", "JVMTI", true},
		{17, "-agentlib:hprof Main", "JVMTI", true},
		{8, "--list-modules", "Unrecognized option: --list-modules", true},
		{17, "@bom Main", "byte order mark", true},
		{17, "-Xbootclasspath:new Main", "needs JDK 8's class library", true},
		{17, "-Djava.endorsed.dirs=lib Main", "not supported on JDK 9", true},
		{17, "-Xmx9000000000g Main", "Invalid maximum heap size", true},
		{17, "--finalization=disabled Main", "Unrecognized option", true},
		{21, "--finalization=off Main", "Invalid finalization value 'off'", true},
		{25, "-XX:AOTMode=create Main", "AOTMode=create", true},
		{17, "-Xss1k Main", "too small", true},
		{17, "-jar", "-jar requires jar file specification", true},
	} {
		_, got, err := launch(on(tt.release), tt.line)
		if err != nil {
			got = err.Error()
		}
		if (err != nil) != tt.refused || !strings.Contains(got, tt.want) {
			t.Errorf("%s: got %q, refused: %v; want %q", tt.line, got, err != nil, tt.want)
		}
	}
}

func TestBootPathChoosesTheLibrary(t *testing.T) {
	old := jdktest.Release(t, 8)
	cfg, _, err := launch(on(17), "-Xbootclasspath/a:dropped '-Xbootclasspath:"+old.JavaHome+"/lib/rt.jar' Main")
	if err != nil || cfg.JDK.Release != 8 || cfg.JDK.JavaHome != old.JavaHome || cfg.HelpfulNullMessages || cfg.BootAppend != nil {
		t.Errorf("got %s, %v; want the defaults of %v", describe(cfg), err, old)
	}
}

func TestDocsListTheOptionsWithoutEffect(t *testing.T) {
	docs, err := os.ReadFile("../../docs/launcher.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, option := range strings.Fields(strings.Join([]string{idleOptions, idlePrefixes, missedOptions, missedFlags, missedPrefixes, portableFlags}, " ")) {
		if !bytes.Contains(docs, []byte("`"+option+"`")) {
			t.Errorf("docs/launcher.md does not list %s", option)
		}
	}
}
