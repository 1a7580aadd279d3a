package test

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gojava/internal/jdk/jdktest"
)

var soak = flag.Duration("soak", 0, "how long TestSoak and TestMixture run; without it the first is skipped")

// TestSoak holds that a server under load, with redeployments, keeps level memory. It runs on the newest JDK.
func TestSoak(t *testing.T) {
	const samples = 24
	if *soak == 0 {
		t.Skip("-soak gives no duration")
	}
	jdks := jdktest.All(t)
	s := newShell(t, jdks[len(jdks)-1])
	s.must(os.CopyFS(s.dir, os.DirFS("../testdata/soak")))
	s.must(os.Mkdir(s.dir+"/application", 0o755))
	s.tool("javac", "Soak.java")
	s.tool("javac", "-d", "application", "Application.java")
	s.tool("jar", "cf", "application.jar", "-C", "application", ".")

	ctx, cancel := context.WithTimeout(t.Context(), *soak+hangLimit)
	defer cancel()
	server := exec.CommandContext(ctx, s.link("gojava"), slices.Concat(strings.Fields(os.Getenv("GOJAVA_TEST_FLAGS")), []string{
		"-Xmx256m", "-Dsun.net.httpserver.nodelay=true", "-Dhttp.maxConnections=8",
		"Soak", "application.jar", fmt.Sprint(int(soak.Seconds())), fmt.Sprint(samples),
	})...)
	server.Dir, server.Env, server.Stderr = s.dir, s.env, t.Output()
	out, err := server.StdoutPipe()
	s.must(err)
	s.must(server.Start())
	var resident, descriptors, requests []int
	for lines := bufio.NewScanner(out); lines.Scan(); {
		t.Log(lines.Text())
		var seconds, megabytes, open, classes, deployments, served int
		if _, err := fmt.Sscan(lines.Text(), &seconds, &megabytes, &open, &classes, &deployments, &served); err == nil {
			resident, descriptors, requests = append(resident, megabytes), append(descriptors, open), append(requests, served)
		}
	}
	s.must(server.Wait())
	if len(slices.Compact(requests)) != samples {
		t.Fatal("the server stopped answering")
	}

	// The first third is for warming up. Memory rises and falls between collections, so the peaks are compared.
	for name, series := range map[string][]int{"resident megabytes": resident, "descriptors": descriptors} {
		middle, last := slices.Max(series[samples/3:2*samples/3]), slices.Max(series[2*samples/3:])
		if last > middle+middle/20+4 {
			t.Errorf("%s rose from %d in the second third of the run to %d in the last", name, middle, last)
		}
	}
}

// TestMixture has an agent, a debugger, C, dumps, the optimiser and concurrent marking meet. It lasts until they
// all have, and for as long as -soak says. A debugger turns escape analysis off, so a run without one goes beside it.
func TestMixture(t *testing.T) {
	jdks := jdktest.All(t)
	newest := jdks[len(jdks)-1]
	if !newest.Release.HasTrustedFinals() {
		t.Skip("the program has records")
	}
	if _, err := exec.LookPath("gcc"); err != nil {
		t.Skip("building a JNI library needs gcc")
	}
	built := newShell(t, newest)
	built.compileForDebugging("testdata/soak/Mixture.java", "testdata/soak/Teller.java", "testdata/soak/Meddler.java")
	source, err := filepath.Abs("../testdata/soak/mixture.c")
	built.must(err)
	built.linkLibrary("libmixture.so", source)
	built.write("agent.mf", "Premain-Class: Mixture\nCan-Retransform-Classes: true\nCan-Redefine-Classes: true\n")
	built.tool("jar", "cfm", "agent.jar", "agent.mf")

	for name, debugged := range map[string]bool{"alone": false, "under a debugger": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := built.in(t).copied().withOwnCache()
			s.warmUp("The cache spared", slices.Concat([]string{"-Daccounts=100"}, mixtureJob)...)
			s.mix(debugged)
			if dump := s.readHeapDump("heap.hprof"); len(dump.objects[dump.static("Mixture", "ledgers")].elements) != 2 {
				t.Error("the heap dump lacks the ledgers")
			}
		})
	}
}

var mixtureJob = []string{"-XX:ActiveProcessorCount=4", "--enable-native-access=ALL-UNNAMED", "-javaagent:agent.jar", "Mixture"}

// mixtureSigns returns what gojava prints once the features have met.
func mixtureSigns() []string {
	if os.Getenv("GOJAVA_TEST_FLAGS") != "" { // They may turn any of the rest off.
		return []string{"round 1,"}
	}
	return []string{"round 1,", " optimised (", "Pause Remark"}
}

// mix runs Mixture, and follows what it prints.
func (s shell) mix(debugged bool) {
	const warmingUp = 10 * time.Minute
	mostMegabytes, start := 1024, time.Now()
	ctx, cancel := context.WithTimeout(s.Context(), *soak+hangLimit)
	defer cancel()
	args := append(strings.Fields(os.Getenv("GOJAVA_TEST_FLAGS")), "-Xmx384m", "-Xlog:gc", "-XX:+PrintCompilation")
	var debugger conversation
	debuggerEnded := make(chan error, 1)
	if debugged {
		args = append(args, awaitDebugger+",suspend=n")
		debugger = s.converseUntil(ctx, s.jdk.Tool("java"), "-Xmx128m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "Meddler")
		go func() {
			err := debugger.cmd.Wait()
			cancel()
			debuggerEnded <- err
		}()
	}
	program := s.converseUntil(ctx, s.link("gojava"), slices.Concat(args, mixtureJob)...)

	end, awaited, sessions := start.Add(*soak), mixtureSigns(), 0
	for {
		line, err := program.out.ReadString('\n')
		if err != nil {
			s.Fatalf("the program ended with %v after %d debugging sessions, and %q were still to come", program.cmd.Wait(), sessions, awaited)
		}
		var round, megabytes int
		if _, err := fmt.Sscanf(line, "round %d, peak %d MB", &round, &megabytes); err == nil && round%50 == 0 {
			s.Logf("round %d, peak %d MB, %d debugging sessions", round, megabytes, sessions)
		}
		if megabytes > mostMegabytes {
			s.Fatalf("%d MB were resident by round %d, and the most is %d", megabytes, round, mostMegabytes)
		}
		if megabytes > 0 && time.Since(start) > warmingUp { // The peak never falls, so only the first counts.
			mostMegabytes = min(mostMegabytes, megabytes+megabytes/10)
		}
		awaited = slices.DeleteFunc(awaited, func(sign string) bool { return strings.Contains(line, sign) })
		port, isListening := strings.CutPrefix(line, "Listening for transport dt_socket at address: ")
		if len(awaited) == 0 && time.Now().After(end) && (!debugged || isListening && sessions > 0) { // Never in a session.
			break
		}
		if isListening {
			sessions++
			_, err := io.WriteString(debugger.in, port)
			s.must(err)
		}
	}
	s.contains(program.end(), "the books balance, and some transfers were refused: true\n")
	if debugged {
		s.must(debugger.in.Close())
		s.must(<-debuggerEnded)
	}
}
