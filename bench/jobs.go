package main

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A job is a folder of bench/jobs. Its case.sh names its JDK and its Debian packages, and has the shell
// functions run and, unless it only needs its src compiled, build.
const (
	findJDK  = `. "$1/case.sh"; scripts/jdk "$JDKS"; echo "${APT-}"`
	buildJob = `build() { mkdir out && javac -d out src/*.java; }; . ./case.sh; PATH=$JAVA_HOME/bin:$PATH; build`
	runJob   = `. ./case.sh; run`
)

// longJobs prints the table of the real programs, which take seconds each.
func (b *bench) longJobs() error {
	jobs, err := filepath.Glob("bench/jobs/*")
	if err != nil {
		return err
	}
	fmt.Print("| Job | Time | Memory |\n|---|---|---|\n")
	var timeLogs, memoryLogs float64
	for _, job := range jobs {
		times, memory, err := b.longJob(job)
		if err != nil {
			return fmt.Errorf("%s: %w", job, err)
		}
		fmt.Printf("| %s | %.2f | %.2f |\n", filepath.Base(job), times, memory)
		timeLogs, memoryLogs = timeLogs+math.Log(times), memoryLogs+math.Log(memory)
	}
	n := float64(len(jobs))
	fmt.Printf("| Geometric mean | %.2f | %.2f |\n", math.Exp(timeLogs/n), math.Exp(memoryLogs/n))
	return nil
}

// longJob returns the median ratios of gojava's time and peak memory to java's.
func (b *bench) longJob(job string) (times, memory float64, err error) {
	needs, err := measure(exec.Command("bash", "-ec", findJDK, "", job))
	if err != nil {
		return 0, 0, err
	}
	home, packages, _ := strings.Cut(strings.TrimSpace(string(needs.output)), "\n")
	if packages != "" && exec.Command("dpkg", append([]string{"-s"}, strings.Fields(packages)...)...).Run() != nil {
		return 0, 0, fmt.Errorf("install %s first", packages)
	}
	folder := filepath.Join(b.classes, filepath.Base(job))
	if err := os.CopyFS(folder, os.DirFS(job)); err != nil {
		return 0, 0, err
	}
	script := func(text, launcher string) (result, error) {
		cmd := exec.Command("bash", "-ec", text)
		cmd.Dir, cmd.Env = folder, append(os.Environ(), "JAVA_HOME="+home, "JAVA="+launcher, "GOJAVA_CACHE_DIR="+b.folder)
		return measure(cmd)
	}
	gojava, err := filepath.Abs(b.gojava)
	if err != nil {
		return 0, 0, err
	}
	if _, err := script(buildJob, ""); err != nil {
		return 0, 0, err
	}
	return ratios(b.runs, func(ours bool) (result, error) {
		if ours {
			return script(runJob, gojava)
		}
		return script(runJob, filepath.Join(home, "bin", "java"))
	})
}

// ratios runs something under gojava and under java in turn.
func ratios(runs int, run func(ours bool) (result, error)) (times, memory float64, err error) {
	var timeRatios, memoryRatios []float64
	for range runs {
		ours, err := run(true)
		if err != nil {
			return 0, 0, err
		}
		theirs, err := run(false)
		if err != nil {
			return 0, 0, err
		}
		if !bytes.Equal(ours.output, theirs.output) {
			return 0, 0, fmt.Errorf("it printed %q, but %q under java", ours.output, theirs.output)
		}
		timeRatios, memoryRatios = append(timeRatios, ours.seconds/theirs.seconds), append(memoryRatios, ours.peak/theirs.peak)
	}
	return median(timeRatios), median(memoryRatios), nil
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}
