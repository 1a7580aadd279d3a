package test

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
)

// toolsPath is the class path of a program that uses the Attach API. Only JDK 8 has that JAR.
func (s shell) toolsPath() string { return ".:" + filepath.Join(s.jdk.Home, "lib", "tools.jar") }

func newShopShell(t *testing.T, j jdk.JDK) shell {
	t.Helper()
	sh := newShell(t, j)
	sources, err := filepath.Abs("../testdata/attach")
	sh.must(err)
	sh.tool("javac", "-cp", sh.toolsPath(), "-d", ".", sources+"/Shop.java", sources+"/Greeter.java", sources+"/Client.java")
	return sh
}

// openShop starts the program and waits until it is ready. finish ends it, and returns the rest of its output.
func (s shell) openShop(options ...string) (pid string, finish func() string) {
	s.Helper()
	ctx, cancel := context.WithTimeout(s.Context(), hangLimit)
	s.Cleanup(cancel)
	args := slices.Concat(strings.Fields(os.Getenv("GOJAVA_TEST_FLAGS")), options, []string{"-Xmx64m", "Shop", "wait"})
	cmd := exec.CommandContext(ctx, s.link("gojava"), args...)
	cmd.Dir, cmd.Env = s.dir, s.env
	stdin, err := cmd.StdinPipe()
	s.must(err)
	stdout, err := cmd.StdoutPipe()
	s.must(err)
	s.must(cmd.Start())
	output := bufio.NewReader(stdout)
	_, err = output.ReadString('\n')
	s.must(err)
	return strconv.Itoa(cmd.Process.Pid), func() string {
		s.must(stdin.Close())
		rest, err := io.ReadAll(output)
		s.must(err)
		s.must(cmd.Wait())
		return string(rest)
	}
}

// ask runs one of the JDK's tools, and returns all that it prints.
func (s shell) ask(tool string, args ...string) string {
	s.Helper()
	got := s.run(s.jdk.Tool(tool), append([]string{"-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"}, args...)...)
	return got.stdout + got.stderr
}

func (s shell) expectMatch(rule, got, pattern string) {
	s.Helper()
	if !regexp.MustCompile(pattern).MatchString(got) {
		s.Errorf("%s: nothing matches %s in\n%.3000s", rule, pattern, got)
	}
}

// expectFilesOf checks how many files a process has for the tools.
func (s shell) expectFilesOf(pid string, want int) {
	s.Helper()
	sockets, err := filepath.Glob("/tmp/.java_pid" + pid)
	s.must(err)
	counters, err := filepath.Glob("/tmp/hsperfdata_*/" + pid)
	s.must(err)
	if files := append(sockets, counters...); len(files) != want {
		s.Errorf("the process has the files %v, want %d", files, want)
	}
}

func (s shell) expectOrdersIn(name string) {
	s.Helper()
	dump := s.readHeapDump(name)
	orders := dump.objects[dump.static("Shop", "orders")].elements
	const want = "Shop$Order count=fffe weight=3ff8000000000000 amounts=[3 fffffffc] serial=218711a00"
	if got := dump.describe(orders[len(orders)-1]); len(orders) != 100_000 || got != want {
		s.Errorf("the last of %d orders in %s is %s, want %s", len(orders), name, got, want)
	}
	if !slices.Contains(dump.methods, "main") {
		s.Errorf("the frames in %s are %v, without main", name, dump.methods)
	}
}

func TestAttachTools(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		t.Parallel()
		sh := newShopShell(t, j)
		pid, finish := sh.openShop("-Dshop.name=corner")
		sh.expectMatch("jps lists the program", sh.ask("jps", "-mv"), `(?m)^`+pid+` Shop wait .*-Dshop.name=corner`)
		sh.expectFilesOf(pid, 1)
		sh.expectMatch("jstack -l lists synchronizers", sh.ask("jstack", "-l", pid),
			`at Shop.main\(Shop.java:\d+\)\n\n   Locked ownable synchronizers:\n\t- <0x\w+> \(a java.util.concurrent.locks.ReentrantLock\$NonfairSync\)`)
		sh.expectFilesOf(pid, 2)
		sh.expectMatch("jmap counts what is reachable", sh.ask("jmap", "-histo", pid), ` 7 +224  Shop\$Order\n`)
		sh.expectMatch("jmap dumps", sh.ask("jmap", "-dump:file=all.hprof", pid), `Heap dump file created`)
		sh.expectMatch("jinfo sets a flag", sh.ask("jinfo", "-flag", "+HeapDumpOnOutOfMemoryError", pid), `^$`)
		sh.expectMatch("jinfo sets no other", sh.ask("jinfo", "-flag", "MaxHeapSize=1", pid), `flag 'MaxHeapSize' cannot be changed`)

		sh.write("taken.hprof", "evidence")
		commands := [][2]string{
			{"help", `\nVM.why\n`},
			{"help GC.heap_dump", `Syntax : GC.heap_dump \[options\] <filename>`},
			{"VM.uptime", `\n\d+\.\d{3} s\n`},
			{"VM.flags", `-XX:\+HeapDumpOnOutOfMemoryError .*-XX:MaxHeapSize=67108864 `},
			{"VM.command_line", `java_command: Shop wait\n`},
			{"VM.system_properties", `\nshop.name=corner\n`},
			{"GC.heap_info", `max 65536K`},
			{"GC.finalizer_info", `No instances waiting|Unreachable instances`},
			{"GC.heap_dump 'live one.hprof'", `Heap dump file created`},
			{"GC.heap_dump -gz=10 never.hprof", `out of range \(1-9\): 10`},
			{"GC.heap_dump -overwrite taken.hprof", `File exists`},
			{"VM.classloaders show-classes", `\+-- java.net.URLClassLoader\n +Greeter\n`},
			{"VM.classloader_stats", ` 1 +\d+  java.net.URLClassLoader\n`},
			{"VM.class_hierarchy -s Shop$Entry", `java.lang.Object/null\n\|--Shop\$Entry/0x\w+\n\|  \|--Shop\$Order/`},
			{"VM.why Shop.Entry", `why Shop\$Entry\n  requested +superclass of Shop\$Order\n +Shop\$Order was requested: .* at Shop.<clinit>:\d+\n` +
				` +Shop was requested: main class\n  loaded +by the app loader, from \.\n  state +initialised\n  subtypes +Shop\$Order\n`},
			{"VM.why Greeter", `why Greeter\n  requested +loadClass at Shop.main:\d+\n`},
			{"VM.why Shop$Unused", `It is not loaded.\n  named by +Shop\n  would win +\. `},
			{"VM.loader_leaks", `Shop.plugin`},
			{"No.such", `Unknown diagnostic command`},
		}
		var script strings.Builder
		for _, c := range commands {
			script.WriteString(c[0] + "\n")
		}
		sh.write("commands", script.String())
		answers := sh.ask("jcmd", pid, "-f", "commands")
		for _, c := range commands {
			sh.expectMatch(c[0], answers, c[1])
		}
		sh.expectMatch("the program prints no thread dump", finish(), `^greeting null\n$`)
		sh.expectFilesOf(pid, 0)
		sh.expectOrdersIn("all.hprof")
		sh.expectOrdersIn("live one.hprof")
		sh.expectMatch("a dump replaces no file", sh.run("cat", "taken.hprof").stdout, `^evidence$`)
	})
}

func TestAttachAPI(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		t.Parallel()
		sh := newShopShell(t, j)
		sh.write("manifest", "Agent-Class: Greeter\n")
		sh.tool("jar", "cfm", "greeter.jar", "manifest", "Greeter.class")
		want := outcome{stdout: "listed Shop wait\nproperty corner\ncommand Shop wait\nAgent JAR not found or no Agent-Class attribute\nJMX reaches gojava\n"}
		for _, client := range []func(...string) outcome{sh.java, sh.gojava} {
			pid, finish := sh.openShop("-Dshop.name=corner", "-Djava.rmi.server.hostname=127.0.0.1")
			sh.expect(client("-cp", sh.toolsPath(), "Client", pid), want, false)
			sh.expectMatch("the agent has run", finish(), `^greeting hello=you from Attach Listener\n$`)
		}
	})
}

func TestAttachOptions(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		t.Parallel()
		sh := newShopShell(t, j)
		for _, tt := range []struct {
			option, answer string
			files          int
		}{
			{"-XX:+DisableAttachMechanism", `does not support the attach mechanism`, 1},
			{"-XX:-UsePerfData", `Full thread dump`, 1},
			{"-Xrs", `Full thread dump`, 2},
		} {
			pid, finish := sh.openShop(tt.option)
			sh.expectMatch(tt.option, sh.ask("jstack", pid), tt.answer)
			sh.expectFilesOf(pid, tt.files)
			sh.expectMatch(tt.option, finish(), `^greeting null\n$`)
		}

		// The agent refuses the file before it opens any port.
		sh.write("passwords", "ann secret\n")
		sh.write("access", "ann readonly\n")
		sh.must(os.Chmod(filepath.Join(sh.dir, "passwords"), 0o644))
		const jmx = "-Dcom.sun.management.jmxremote."
		got := sh.gojava(jmx+"port=0", jmx+"host=127.0.0.1", jmx+"ssl=false", jmx+"password.file=passwords", jmx+"access.file=access", "-Xmx8m", "Shop", "overflow")
		sh.expect(got, outcome{status: 1}, false)
		sh.expectMatch("a password file must be private", got.stderr, `Password file read access must be restricted: passwords`)
	})
}

func TestHeapDumpOnOutOfMemory(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		t.Parallel()
		sh := newShopShell(t, j)
		overflow := func(options ...string) string {
			return sh.gojava(append(options, "-Xmx8m", "-XX:+HeapDumpOnOutOfMemoryError", "Shop", "overflow")...).stdout
		}
		const opening = `^java.lang.OutOfMemoryError: Java heap space\nDumping heap to `
		sh.expectMatch("only the first error is dumped", overflow("-XX:HeapDumpPath=full.hprof"),
			opening+`full.hprof ...\nHeap dump file created \[\d+ bytes in [\d.]+ secs\]\n$`)
		sh.expectMatch("a file is not replaced", overflow("-XX:HeapDumpPath=full.hprof"), opening+`full.hprof ...\nUnable to create full.hprof: File exists\n$`)
		sh.expectMatch("a folder gets the usual name, before the VM exits", overflow("-XX:HeapDumpPath=.", "-XX:+ExitOnOutOfMemoryError"),
			opening+`./java_pid\d+.hprof ...\nHeap dump file created .*\nTerminating`)
		sh.expectOrdersIn("full.hprof")
	})
}
