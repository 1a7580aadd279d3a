package test

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
)

// TestPrograms compares gojava with java on everything in testdata/java, whose README has the rules.
func TestPrograms(t *testing.T) {
	programs := findPrograms(t)
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		t.Parallel()
		t.Log("testing on", j)
		sh := newShell(t, j)
		var selected []compilation
		for _, p := range programs {
			if j.Release < p.oldest || j.Release > p.newest {
				continue
			}
			t.Run(p.name, func(t *testing.T) {
				c := compilation{filepath.Join(sh.dir, p.name), slices.Concat(p.words("javac", j), p.sources)}
				selected = append(selected, c)
				t.Parallel() // Waits until the parent has compiled what -run selected.
				p.compare(newShell(t, j), c)
			})
		}
		if len(selected) > 0 {
			sh.compileAll(selected)
		}
	})
}

// A program is one test in testdata/java.
type program struct {
	name           string // "area/name"
	folder         string // Empty for a single file.
	sources        []string
	mainClass      string
	prints         string // What its last comment says that it prints, if it has one.
	headers        map[string]string
	oldest, newest jdk.Release
}

func findPrograms(t *testing.T) []*program {
	t.Helper()
	root, err := filepath.Abs("../testdata/java")
	if err != nil {
		t.Fatal(err)
	}
	names, err := fs.Glob(os.DirFS(root), "*/*")
	if err != nil || len(names) == 0 {
		t.Fatalf("no programs in %s: %v", root, err)
	}
	var programs []*program
	for _, name := range names {
		p, err := readProgram(name, filepath.Join(root, name))
		if err != nil {
			t.Errorf("testdata/java/%s: %v", name, err)
			continue
		}
		programs = append(programs, p)
	}
	return append(programs, findExamples(t)...)
}

// findExamples returns the programs of the manual. Each must be in it, and end with what it prints.
func findExamples(t *testing.T) (programs []*program) {
	t.Helper()
	manual, err := os.ReadFile("../docs/class-loading.md")
	files, _ := filepath.Glob("../examples/class-loading/*.java")
	if err != nil || len(files) == 0 {
		t.Fatal("no manual or no examples", err)
	}
	for _, file := range files {
		path, _ := filepath.Abs(file)
		p, err := readProgram("examples/"+filepath.Base(file), path)
		if err != nil || p.prints == "" || !strings.Contains(string(manual), file) {
			t.Fatalf("%s must end with its output, and have a link in the manual: %v", file, err)
		}
		programs = append(programs, p)
	}
	return programs
}

func readProgram(name, path string) (*program, error) {
	p := &program{name: strings.TrimSuffix(name, ".java")}
	mainFile := path
	if p.name == name {
		p.folder, mainFile = path, filepath.Join(path, "Main.java")
	}
	text, err := os.ReadFile(mainFile)
	if err != nil {
		return nil, err
	}
	p.mainClass = strings.TrimSuffix(filepath.Base(mainFile), ".java")
	if pkg := regexp.MustCompile(`(?m)^package (\S+);`).FindSubmatch(text); pkg != nil {
		p.mainClass = string(pkg[1]) + "." + p.mainClass
	}
	_, p.prints, _ = strings.Cut(strings.TrimSuffix(string(text), "*/\n"), "/* Prints:\n")
	if err := p.readHeaders(string(text)); err != nil {
		return nil, err
	}
	return p, filepath.WalkDir(path, func(file string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(file, ".java") {
			return err
		}
		p.sources = append(p.sources, file)
		_, err = os.Stat(file) // Tells the go command's test cache about the file.
		return err
	})
}

func (p *program) readHeaders(text string) error {
	p.headers = map[string]string{"release": "..", "flags": "", "args": "", "javac": "", "stderr": "ignore", "status": "0"}
	header := regexp.MustCompile(`^// ([a-z-]+): (.*)`)
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, "//") {
			break
		}
		if match := header.FindStringSubmatch(line); match != nil {
			if _, known := p.headers[match[1]]; !known {
				return fmt.Errorf("unknown header %q", match[1])
			}
			p.headers[match[1]] = strings.TrimSpace(match[2])
		}
	}
	if stderr := p.headers["stderr"]; stderr != "ignore" && stderr != "compare" {
		return fmt.Errorf("stderr: %q is neither ignore nor compare", stderr)
	}
	oldest, newest, isRange := strings.Cut(p.headers["release"], "..")
	if !isRange {
		newest = oldest
	}
	_, err := fmt.Sscan(cmp.Or(oldest, "0")+" "+cmp.Or(newest, "999"), &p.oldest, &p.newest)
	return err
}

func (p *program) words(header string, j jdk.JDK) []string {
	return strings.Fields(strings.ReplaceAll(p.headers[header], "$RELEASE", j.Release.String()))
}

// killedBySignal is the status that os/exec gives a process that did not exit.
const killedBySignal = -1

func (p *program) compare(sh shell, c compilation) {
	if messages, failed := c.failure(); failed {
		sh.Fatalf("javac failed:\n%s", messages)
	}
	if p.folder != "" {
		sh.must(os.CopyFS(c.output, os.DirFS(p.folder)))
	}
	args := slices.Concat(p.words("flags", sh.jdk), []string{"-cp", c.output, p.mainClass}, p.words("args", sh.jdk))
	compareStderr := p.headers["stderr"] == "compare"
	want := sh.java(args...)
	for tries := 1; want.status == killedBySignal && tries < 10; tries++ { // HotSpot 25 crashes on the damaged classes of Mutants in one run of six.
		want = sh.java(args...)
	}
	if strconv.Itoa(want.status) != p.headers["status"] || want.stdout == "" && (!compareStderr || want.stderr == "") {
		sh.Fatalf("the program is broken: under java it printed %d bytes and ended with status %d\n%s", len(want.stdout), want.status, want.stderr)
	}
	if p.prints != "" && p.prints != want.stdout {
		sh.Fatalf("the comment is wrong: java's output %s", firstDifference(want.stdout, p.prints))
	}
	// Both run in a folder of the same name, as they may print it.
	sh.must(os.RemoveAll(sh.dir))
	sh.must(os.Mkdir(sh.dir, 0o755))
	sh.expect(sh.gojava(args...), want, compareStderr)
}
