package verify

import (
	"bytes"
	"encoding/binary"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gojava/internal/classfile"
	"gojava/internal/classfile/classtest"
	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
)

// An outcome is "ok" or an exception, with the helper classes that were asked for on the way.
type outcome struct{ result, asked string }

// compile returns a folder with the classes of a source file in testdata.
func compile(t testing.TB, j jdk.JDK, source string) string {
	t.Helper()
	dir := t.TempDir()
	javac := exec.CommandContext(t.Context(), filepath.Join(j.Home, "bin", "javac"), "-J-XX:TieredStopAtLevel=1", "-g", "-d", dir, filepath.Join("testdata", source))
	if out, err := javac.CombinedOutput(); err != nil {
		t.Fatalf("javac: %v\n%s", err, out)
	}
	return dir
}

// linkWithJava returns what the JDK's own java makes of each class file.
func linkWithJava(t *testing.T, j jdk.JDK, files [][]byte) []outcome {
	t.Helper()
	var input []byte
	count := func(n int) { input = binary.BigEndian.AppendUint32(input, uint32(n)) }
	add := func(data []byte) { count(len(data)); input = append(input, data...) }
	count(len(helpers()))
	for _, helper := range helpers() {
		add([]byte(classfile.BinaryName(helper.Name)))
		add(classtest.Bytes(t, helper))
	}
	count(len(files))
	for _, file := range files {
		add(file)
	}
	dir := compile(t, j, "Link.java")
	java := exec.CommandContext(t.Context(), filepath.Join(j.Home, "bin", "java"), "-XX:TieredStopAtLevel=1", "-cp", dir, "Link")
	java.Stdin, java.Dir = bytes.NewReader(input), dir
	out, err := java.Output()
	if err != nil {
		t.Fatalf("java: %v", err)
	}
	var outcomes []outcome
	for record := range strings.SplitSeq(string(out), "\x00\x02\x00") {
		result, asked, _ := strings.Cut(record, "\x00\x01\x00")
		outcomes = append(outcomes, outcome{result, asked})
	}
	return outcomes[:len(files)]
}

// outcome links a class, and lists the helpers in the order that a new loader would be asked for them.
func (w *world) outcome(data []byte) outcome {
	result := "ok"
	if err := w.link(data); err != nil {
		result = err.Error()
	}
	if strings.Contains(result, "(class: ") { // The lines after it are our own.
		result, _, _ = strings.Cut(result, "\nException Details:")
	}
	var asked []string
	for _, name := range w.asked {
		for !strings.Contains(name, "/") && !slices.Contains(asked, name) {
			asked = append(asked, name)
			if w.classes[name] != nil {
				name = w.classes[name].Super
			}
		}
	}
	return outcome{result, strings.Join(asked, " ")}
}

func TestRulesAgreeWithJava(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		files := ruleFiles(t)
		w := newWorld(t, j.Release)
		for i, want := range linkWithJava(t, j, files) {
			if got := w.outcome(files[i]); got != want {
				t.Errorf("%s:\n%s", rules[i/2].name, difference(got, want))
			}
		}
	})
}

// difference shows the first line in which two outcomes differ.
func difference(got, want outcome) string {
	a, b := strings.Split(got.result+"\nasked for "+got.asked, "\n"), strings.Split(want.result+"\nasked for "+want.asked, "\n")
	for len(a) > 1 && len(b) > 1 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	return " got " + a[0] + "|\nwant " + b[0] + "|"
}
