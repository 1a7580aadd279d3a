package test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"gojava/internal/jdk/jdktest"
)

// TestDeployments plays the scripts of testdata/explain/deployments, on the newest JDK.
func TestDeployments(t *testing.T) {
	t.Parallel()
	all := jdktest.All(t)
	newest := all[len(all)-1]
	if newest.Release < 17 {
		t.Skip("needs a JDK that enforces its modules")
	}
	scripts, err := filepath.Glob(explainData("deployments/*.txt"))
	if err != nil || len(scripts) == 0 {
		t.Fatal("there is no script: ", err)
	}
	for _, script := range scripts {
		t.Run(strings.TrimSuffix(filepath.Base(script), ".txt"), func(t *testing.T) {
			s := newShell(t, newest)
			text, err := os.ReadFile(script)
			s.must(err)
			lines := strings.Split(string(text), "\n")
			s.compileScript(lines)
			s.playScript(lines)
		})
	}
}

func (s shell) compileScript(lines []string) {
	var jobs []compilation
	for _, line := range lines {
		verb, rest, _ := strings.Cut(line, " ")
		switch name, text, _ := strings.Cut(rest, " "); verb {
		case "source":
			s.write(name, text)
		case "javac":
			jobs = append(jobs, compilation{filepath.Join(s.dir, name), strings.Fields(text)})
		}
	}
	s.compileAll(jobs)
	for _, job := range jobs {
		if messages, failed := job.failure(); failed {
			s.Fatal(messages)
		}
	}
}

func (s shell) playScript(lines []string) {
	var printed string
	for _, line := range lines {
		verb, rest, _ := strings.Cut(line, " ")
		switch name, text, _ := strings.Cut(rest, " "); verb {
		case "", "#", "source", "javac":
		case "write":
			s.write(name, s.unescape(text))
		case "jar":
			folder, attributes, _ := strings.Cut(text, " ")
			s.jar(name, filepath.Join(s.dir, folder), s.unescape(attributes))
		case "sh":
			s.exits(s.run("sh", "-ec", rest), 0)
		case "tool":
			s.tool(name, strings.Fields(text)...)
		case ">":
			s.contains(printed, rest)
		case "!":
			s.lacks(printed, rest)
		default:
			run := map[string]func(...string) outcome{"java": s.java, "gojava": s.command}[name]
			got := run(strings.Fields(text)...)
			printed = got.stdout + got.stderr
			s.Logf("%s\n%s", line, printed)
			if strconv.Itoa(got.status) != verb {
				s.Errorf("exit status %d from: %s", got.status, line)
			}
		}
	}
}

func (s shell) unescape(text string) string {
	plain, err := strconv.Unquote(`"` + strings.ReplaceAll(text, `"`, `\"`) + `"`)
	s.must(err)
	return plain
}
