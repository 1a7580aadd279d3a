// Command bench times gojava beside the JDK's java on the programs in its folder, as whole
// processes run in turn, and prints the ratios as a Markdown table. `make bench` runs it.
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"gojava/internal/jdk"
)

const kernels = "Calls Dispatch Loops Floats Garbage Maps Text Throws Locks Streams Loading"

const rhino = "/usr/share/java/js.jar"

// A contest is one column: gojava's flags, java's flags, and how much work a kernel gets.
type contest struct {
	title, ours, theirs, size string
	trains                    bool // java gets an ahead-of-time cache from a run of the same job. The kernels sit this out.
}

// learningRuns is how many runs fill gojava's cache.
const learningRuns = 3

type bench struct {
	gojava  string
	jdk     jdk.JDK
	folder  string // Has the classes and the caches.
	classes string
	sources []string
	runs    int
}

func main() {
	log.SetFlags(0)
	var b bench
	flag.StringVar(&b.gojava, "vm", "bin/gojava", "the launcher to time")
	flag.IntVar(&b.runs, "runs", 3, "pairs of runs for each ratio")
	flag.Parse()
	programs := flag.Args()
	if len(programs) == 0 {
		programs = strings.Fields(kernels + " javac Rhino Hello Modern jobs")
	}
	if err := b.run(programs); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(programs []string) (err error) {
	if b.jdk, err = jdk.DefaultSearch().Find(); err != nil {
		return err
	}
	if b.folder, err = os.MkdirTemp("", "gojava-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.folder)
	b.classes = b.file("classes")
	if err := os.Mkdir(b.classes, 0o700); err != nil {
		return err
	}
	if b.sources, err = filepath.Glob("bench/*.java"); err != nil {
		return err
	}
	if _, err := b.time(b.jdk.Tool("javac"), append([]string{"-d", b.classes}, b.sources...)); err != nil {
		return err
	}
	if i := slices.Index(programs, "jobs"); i >= 0 {
		if err := b.longJobs(); err != nil || len(programs) == 1 {
			return err
		}
		programs = slices.Delete(programs, i, i+1)
		fmt.Println()
	}
	contests := []contest{
		{title: "`-Xint` beside `java -Xint`", ours: "-Xint", theirs: "-Xint", size: "10"},
		{title: "beside C1", theirs: "-XX:TieredStopAtLevel=1", size: "100"},
		{title: "beside `java`", size: "100"},
	}
	if b.jdk.Release.TrainsAOTCacheInOneRun() {
		contests = append(contests, contest{title: "beside a trained `-XX:AOTCache`", size: "100", trains: true})
		if _, err := b.time(b.jdk.Tool("jar"), []string{"cf", b.file("classes.jar"), "-C", b.classes, "."}); err != nil {
			return err
		}
	}
	fmt.Printf("%v\n\n| Program |", b.jdk)
	for _, c := range contests {
		fmt.Printf(" %s |", c.title)
	}
	fmt.Printf("\n|---%s|\n", strings.Repeat("|---", len(contests)))
	return b.table(programs, contests)
}

func (b *bench) file(name string) string { return filepath.Join(b.folder, name) }

func (b *bench) table(programs []string, contests []contest) error {
	logs, counted := make([]float64, len(contests)), 0
	for _, program := range programs {
		fmt.Printf("| %s |", program)
		isKernel := slices.Contains(strings.Fields(kernels), program)
		for i, c := range contests {
			if c.trains && isKernel {
				fmt.Print(" |")
				continue
			}
			times, memory, err := b.compare(program, isKernel, c)
			if err != nil {
				return err
			}
			fmt.Printf(" %.2f (%.2f) |", times, memory)
			if isKernel {
				logs[i] += math.Log(times)
			}
		}
		fmt.Println()
		if isKernel {
			counted++
		}
	}
	if counted > 0 {
		fmt.Print("| Kernels, geometric mean |")
		for i, sum := range logs {
			if contests[i].trains {
				fmt.Print(" |")
				continue
			}
			fmt.Printf(" %.2f |", math.Exp(sum/float64(counted)))
		}
		fmt.Println()
	}
	return nil
}

// compare returns the median ratios of gojava's time and peak memory to java's.
func (b *bench) compare(program string, isKernel bool, c contest) (times, memory float64, err error) {
	classPath, theirFlags := b.classes, strings.Fields(c.theirs)
	if c.trains {
		classPath = b.file("classes.jar") // java caches no class from a folder.
	}
	job, runs := []string{"-cp", classPath, program, c.size}, b.runs
	switch program {
	case "javac":
		job = append([]string{"-cp", b.jdk.Home + "/lib/tools.jar", "com.sun.tools.javac.Main", "-d", b.classes}, b.sources...)
	case "Rhino":
		if _, err := os.Stat(rhino); err != nil {
			return 0, 0, fmt.Errorf("install librhino-java first: %w", err)
		}
		job = []string{"-cp", rhino, "org.mozilla.javascript.tools.shell.Main", "bench/words.js"}
		runs *= 5
	case "Hello", "Modern":
		runs *= 5
	}
	if c.trains {
		training := exec.Command(b.jdk.Tool("java"), append([]string{"-XX:AOTCacheOutput=" + b.file("java.aot")}, job...)...)
		if messages, err := training.CombinedOutput(); err != nil {
			return 0, 0, fmt.Errorf("%s: %w\n%s", training, err, messages)
		}
		theirFlags = []string{"-XX:AOTCache=" + b.file("java.aot"), "-XX:AOTMode=on"} // It fails if it cannot use the cache.
	}
	for i := 0; i < learningRuns && !isKernel; i++ {
		if _, err := b.time(b.gojava, append(strings.Fields(c.ours), job...)); err != nil {
			return 0, 0, err
		}
	}
	times, memory, err = ratios(runs, func(ours bool) (result, error) {
		if ours {
			return b.time(b.gojava, append(strings.Fields(c.ours), job...))
		}
		return b.time(b.jdk.Tool("java"), slices.Concat(theirFlags, job))
	})
	if err != nil {
		return 0, 0, fmt.Errorf("%s: %w", program, err)
	}
	return times, memory, nil
}

type result struct {
	seconds, peak float64
	output        []byte
}

func (b *bench) time(launcher string, args []string) (result, error) {
	cmd := exec.Command(launcher, args...)
	cmd.Env = append(os.Environ(), "JAVA_HOME="+b.jdk.Home, "GOJAVA_CACHE_DIR="+b.folder)
	return measure(cmd)
}

func measure(cmd *exec.Cmd) (result, error) {
	cmd.Stderr = os.Stderr
	started := time.Now()
	output, err := cmd.Output()
	if err != nil {
		return result{}, fmt.Errorf("%s: %w", cmd, err)
	}
	return result{time.Since(started).Seconds(), float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss), output}, nil
}
