package test

import (
	"flag"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gojava/internal/jdk/jdktest"
	"gojava/internal/jit/jittest"
)

var (
	firstSeed    = flag.Uint64("seed", 1, "the first seed of the random programs")
	programCount = flag.Uint64("programs", 3, "how many random programs a test tries")
	duration     = flag.Duration("duration", 0, "if set, a test tries random programs for this long instead")
)

// TestRandomMethods compares java with the interpreter and with compiled code, however that is reached.
func TestRandomMethods(t *testing.T) { compareRandomPrograms(t, jittest.Program, 60) }

// TestRandomLoops does the same for loops over arrays.
func TestRandomLoops(t *testing.T) { compareRandomPrograms(t, jittest.Loops, 16) }

// TestRandomObjects does the same for objects that seldom escape.
func TestRandomObjects(t *testing.T) { compareRandomPrograms(t, jittest.ObjectProgram, 20) }

func compareRandomPrograms(t *testing.T, program func(seed uint64, methods int) string, methods int) {
	const batch = 5 // A batch must get through javac within the limit of one run.
	jdks := jdktest.All(t)
	end := *firstSeed + *programCount
	if *duration > 0 {
		end = math.MaxUint64
	}
	for first, start := *firstSeed, time.Now(); first < end && !t.Failed(); first += batch {
		if *duration > 0 && time.Since(start) > *duration {
			break
		}
		s := newShell(t, jdks[int(first/batch)%len(jdks)])
		var compilations []compilation
		for seed := first; seed < min(first+batch, end); seed++ {
			c := compilation{output: filepath.Join(s.dir, fmt.Sprint(seed))}
			c.args = []string{"-nowarn", "-g", filepath.Join(c.output, "Main.java")}
			s.write(fmt.Sprint(seed, "/Main.java"), program(seed, methods))
			compilations = append(compilations, c)
		}
		s.compileAll(compilations)
		for _, c := range compilations {
			t.Run("seed"+filepath.Base(c.output), func(t *testing.T) { compareWaysOfRunning(s.in(t), c) })
		}
	}
}

func compareWaysOfRunning(s shell, c compilation) {
	if messages, failed := c.failure(); failed {
		s.Fatalf("javac failed:\n%.2000s", messages)
	}
	want := s.java("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", c.output, "Main")
	if want.status != 0 {
		s.Fatalf("the program is broken: %+v", want)
	}
	for _, way := range []string{"-Xint", "-Xmixed", "-Xcomp", "-Xcomp -XX:StressGC=5000", "-XX:+OptimizeAtOnce", "-XX:+OptimizeAtOnce -XX:+DeoptimizeRandom -XX:StressGC=5000"} {
		s.Run(way, func(t *testing.T) {
			s := s.in(t)
			s.expect(s.gojava(append(strings.Fields(way), "-cp", c.output, "Main")...), want, false)
		})
	}
	s.Run("under a debugger", func(t *testing.T) { // The code then has probes, and its variables live longer.
		s := s.in(t)
		s.expect(s.gojava(awaitDebugger+",suspend=n,quiet=y", "-XX:+OptimizeAtOnce", "-XX:+DeoptimizeRandom", "-cp", c.output, "Main"), want, false)
	})
	s.Run("one processor", func(t *testing.T) { // Threads then compile for themselves, and so sooner.
		s := s.in(t)
		s.expect(s.gojava("-XX:ActiveProcessorCount=1", "-cp", c.output, "Main"), want, false)
	})
}
