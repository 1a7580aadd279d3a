//go:build !race

package test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"gojava/internal/jdk/jdktest"
)

// TestCompiler runs the programs in testdata/compiler. With one processor a thread compiles for
// itself, so what gets compiled does not depend on the machine's load.
func TestCompiler(t *testing.T) {
	t.Setenv("GOJAVA_TEST_FLAGS", "-XX:ActiveProcessorCount=1")
	jdks := jdktest.All(t)
	s := newShell(t, jdks[len(jdks)/2])
	s.must(os.CopyFS(s.dir, os.DirFS("../testdata/compiler")))
	sources, err := filepath.Glob(filepath.Join(s.dir, "*.java"))
	s.must(err)
	s.tool("javac", append(sources, "-J-XX:TieredStopAtLevel=1")...)
	for name, test := range map[string]func(shell){
		"stack traces have inlined frames":          func(s shell) { s.sameAsJava("Frames") },
		"the stack overflows":                       func(s shell) { s.sameAsJava("Overflow") },
		"classes are initialised at first use":      func(s shell) { s.sameAsJava("Lazy") },
		"compiled natives answer as the real ones":  func(s shell) { s.sameAsJava("Natives", "java.lang.System::arraycopy", "java.lang.Class::isInstance") },
		"optimised code allows for what is new":     testSurprises,
		"the trace is the interpreter's":            testSameTrace,
		"spinning holds up no collector":            testSpinning,
		"code is freed with its class":              testCodeIsFreed,
		"handles fold in a custom loader":           testHandlesFold,
		"Unsafe may change a static final":          testChangedFinal,
		"options pick and print methods":            testCompilerOptions,
		"no mapping is writable and executable":     testMappings,
		"without memory for code, it interprets":    testRefusedMemory,
		"only what is hot is compiled, unless told": testWhatIsCompiled,
	} {
		t.Run(name, func(t *testing.T) { test(s.in(t)) })
	}
}

var compiledWays = []string{"-Xmixed", "-Xcomp", "-XX:+OptimizeAtOnce"}

// A compilationLog has the addresses of the code that each method was given.
type compilationLog map[string][]string

var logLine = regexp.MustCompile(`(?m) *\d+ +\d+  (\S+::\S+)(?: @ \d+)?(?: optimised)? \(\d+ bytes at (0x[0-9a-f]+), \d+ us\)\n`)

var invalidationLine = regexp.MustCompile(`(?m) *\d+ +\d+  \S+::\S+(?: @ \d+)?(?: optimised)? (?:made not entrant|is not optimised): .*\n`)

// compiling runs gojava, and takes the lines of -XX:+PrintCompilation out of what it prints.
func (s shell) compiling(args ...string) (outcome, compilationLog) {
	s.Helper()
	got, log := s.gojava(append([]string{"-XX:+PrintCompilation"}, args...)...), compilationLog{}
	for _, match := range logLine.FindAllStringSubmatch(got.stdout, -1) {
		log[match[1]] = append(log[match[1]], match[2])
	}
	got.stdout = invalidationLine.ReplaceAllString(logLine.ReplaceAllString(got.stdout, ""), "")
	return got, log
}

func (s shell) expectCompiled(log compilationLog, methods ...string) {
	s.Helper()
	for _, method := range methods {
		if log[method] == nil {
			s.Errorf("%s was not compiled", method)
		}
	}
}

func (s shell) sameAsJava(class string, alsoCompiled ...string) {
	want := s.java("-XX:TieredStopAtLevel=1", class)
	if want.status != 0 {
		s.Fatalf("the program is broken: %+v", want)
	}
	for _, way := range compiledWays {
		got, log := s.compiling(way, class)
		s.expect(got, want, true)
		s.expectCompiled(log, append(alsoCompiled, class+"::hot")...)
	}
}

func testSurprises(s shell) {
	want := s.java("-XX:TieredStopAtLevel=1", "Surprises")
	for _, way := range []string{"-Xmixed", "-XX:CompileCommand=dontinline,Surprises::hot*", "-XX:+DeoptimizeRandom"} {
		s.expect(s.gojava(way, "Surprises"), want, true)
	}
	log := s.gojava("-XX:+PrintCompilation", "-XX:CompileCommand=dontinline,Surprises::hot*", "Surprises").stdout
	for _, method := range strings.Fields("Branch Null Index Subclass Handlers Arguments Text Store Switch Recursion Catching Wait") {
		if !regexp.MustCompile(`Surprises::hot` + method + `( @ \d+)? optimised \(`).MatchString(log) {
			s.Errorf("hot%s was not optimised", method)
		}
	}
	if strings.Contains(log, "is not optimised") {
		s.Errorf("a method was refused:\n%s", log)
	}
}

func testSameTrace(s shell) {
	want := s.gojava("-Xint", "--trace", "--trace-filter=Lazy*", "Lazy")
	if !strings.Contains(want.stderr, "Lazy.inlined") || strings.Contains(want.stderr, "Lazy$Never") {
		s.Fatalf("want a cause in Lazy.inlined, and nothing of Lazy$Never:\n%s", want.stderr)
	}
	for _, way := range compiledWays {
		got, log := s.compiling(way, "--trace", "--trace-filter=Lazy*", "Lazy")
		s.expect(got, want, true)
		s.expectCompiled(log, "Lazy::hot")
	}
}

func testSpinning(s shell) {
	got, log := s.compiling("-Xcomp", "-verbose:gc", "Spin")
	s.expectCompiled(log, "Spin::empty", "Spin::counted", "Spin::recursive")
	if strings.Count(got.stdout, "System.gc()") != 3 || !strings.HasSuffix(got.stdout, "finished\n") {
		s.Errorf("want three collections of the Java heap, got %+v", got)
	}
}

func testCodeIsFreed(s shell) {
	const copies = 40
	for _, way := range compiledWays {
		got, log := s.compiling(way, "-XX:CompileCommand=dontinline,*::getAsInt", "Unload")
		s.expect(got, outcome{stdout: fmt.Sprintln(copies * 100_000)}, true)
		addresses := slices.Sorted(slices.Values(log["Unload$Payload::getAsInt"]))
		if units, places := len(addresses), len(slices.Compact(addresses)); units < copies || places > copies/2 {
			s.Errorf("%s: %d copies were compiled %d times, into %d places", way, copies, units, places)
		}
	}
}

func testHandlesFold(s shell) {
	got := s.gojava("-XX:CompileCommand=print,Handles$Plugin::hot", "-XX:CompileCommand=dontinline,*::hot", "Handles")
	before, after, _ := strings.Cut(got.stdout, "retargeted\n")
	for _, output := range []string{before, after} {
		units := logLine.Split(output, -1)
		if code := units[len(units)-1]; len(units) < 2 || strings.Contains(code, "; call in") {
			s.Errorf("want code without calls, got:\n%s", code)
		}
	}
	if !strings.Contains(before, "sum 3000000\n") || !strings.Contains(after, "sum 4000000\n") {
		s.Errorf("wrong sums: %+v", got)
	}
}

func testChangedFinal(s shell) {
	got := s.gojava("-XX:+PrintCompilation", "Finals")
	const changed = "made not entrant: a final field may change"
	before, after, _ := strings.Cut(got.stdout, "read 10\n")
	if strings.Contains(before, changed) || !strings.Contains(after, changed) || !strings.Contains(after, "12000000\n") || !strings.Contains(after, "13000000\n") {
		s.Errorf("want an invalidation for the writes alone, and the new values:\n%s", got.stdout)
	}
}

func testCompilerOptions(s shell) {
	got, log := s.compiling("-Xcomp", "-XX:CompileCommand=exclude,Lazy::hot", "-XX:CompileCommand=compileonly,Lazy::*", "-XX:+PrintIR", "Lazy")
	for method := range log {
		if method == "Lazy::hot" || !strings.HasPrefix(method, "Lazy::") {
			s.Errorf("%s was compiled", method)
		}
	}
	s.expectCompiled(log, "Lazy::inlined")
	if !strings.Contains(got.stdout, "IfNeK r0, 900000 -> ") {
		s.Errorf("want the register form of Lazy::inlined, got:\n%s", got.stdout)
	}
}

func testMappings(s shell) {
	var code []string
	for line := range strings.Lines(s.gojava("-Xcomp", "Mappings").stdout) {
		permissions := strings.Fields(line)[1]
		if strings.Contains(permissions, "wx") {
			s.Errorf("writable and executable: %s", line)
		}
		if strings.Contains(line, "gojava-code") {
			code = append(code, permissions)
		}
	}
	slices.Sort(code)
	if !slices.Equal(code, []string{"r-xs", "rw-s"}) {
		s.Errorf("code is mapped as %q, want once to run and once to write", code)
	}
}

func testRefusedMemory(s shell) {
	want := s.gojava("-Xint", "Lazy")
	runtime.LockOSThread() // For good: the filter is this thread's and its children's, and ends with the subtest.
	s.must(refuseSharedCode())
	s.expect(s.gojava("-Xcomp", "Lazy"), want, true)
	got, log := s.compiling("-Xcomp", "Lazy")
	want.stdout = "gojava interprets everything: mapping code to run: permission denied\n" + want.stdout
	s.expect(got, want, true)
	if len(log) > 0 {
		s.Errorf("compiled %v", log)
	}
	if settings := s.gojava("-XshowSettings:properties", "-version").stderr; !strings.Contains(settings, "java.vm.info = interpreted mode") {
		s.Errorf("the properties do not say that gojava interprets:\n%s", settings)
	}
}

// refuseSharedCode makes mmap deny a mapping that is shared and executable, as a strict SELinux policy does.
func refuseSharedCode() error {
	const (
		number, protection, flags = 0, 32, 40 // In the kernel's seccomp_data.

		load, equals, hasBit = unix.BPF_LD | unix.BPF_ABS, unix.BPF_JMP | unix.BPF_JEQ, unix.BPF_JMP | unix.BPF_JSET
	)
	filter := []unix.SockFilter{
		{Code: load, K: number},
		{Code: equals, K: unix.SYS_MMAP, Jf: 5},
		{Code: load, K: protection},
		{Code: hasBit, K: unix.PROT_EXEC, Jf: 3},
		{Code: load, K: flags},
		{Code: hasBit, K: unix.MAP_SHARED, Jf: 1},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EACCES)},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW},
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	if _, _, errno := unix.Syscall(unix.SYS_PRCTL, unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER, uintptr(unsafe.Pointer(&program))); errno != 0 {
		return errno
	}
	return nil
}

func testWhatIsCompiled(s shell) {
	for _, tt := range []struct {
		way       string
		hot, cold bool
	}{{"-Xint", false, false}, {"-Xmixed", true, false}, {"-Xcomp", true, true}} {
		_, log := s.compiling(tt.way, "Lazy")
		if hot, cold := log["Lazy::hot"] != nil, log["Lazy$Read::<clinit>"] != nil; hot != tt.hot || cold != tt.cold {
			s.Errorf("%s compiles a hot method: %v, and a cold one: %v", tt.way, hot, cold)
		}
	}
}
