package test

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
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

// TestMixture has an agent, dumps, the optimiser and concurrent marking meet. It lasts a few seconds unless -soak says otherwise.
func TestMixture(t *testing.T) {
	duration := max(*soak, 5*time.Second)
	jdks := jdktest.All(t)
	if !jdks[len(jdks)-1].Release.HasTrustedFinals() {
		t.Skip("the program has records")
	}
	s := newShell(t, jdks[len(jdks)-1])
	s.must(os.CopyFS(s.dir, os.DirFS("../testdata/soak")))
	s.tool("javac", "Mixture.java")
	s.write("agent.mf", "Premain-Class: Mixture\nCan-Retransform-Classes: true\n")
	s.tool("jar", "cfm", "agent.jar", "agent.mf")

	ctx, cancel := context.WithTimeout(t.Context(), duration+hangLimit)
	defer cancel()
	program := exec.CommandContext(ctx, s.link("gojava"), slices.Concat(strings.Fields(os.Getenv("GOJAVA_TEST_FLAGS")), []string{
		"-Xmx512m", "-javaagent:agent.jar", "Mixture", fmt.Sprint(int(duration.Seconds())),
	})...)
	program.Dir, program.Env = s.dir, s.env
	if out, err := program.CombinedOutput(); err != nil || string(out) != "the books balance, and some transfers were refused: true\n" {
		t.Errorf("%v\n%s", err, out)
	}
}
