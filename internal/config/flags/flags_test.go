package flags

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
)

func TestTableHasJavasFlags(t *testing.T) {
	listing := regexp.MustCompile(`(?m)^ *(\w+) (\w+) +:?= (.*?) *\{(.*?)\}`)
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		out, err := exec.CommandContext(t.Context(), j.Tool("java"), "-Xmx32m", "-XX:+UnlockDiagnosticVMOptions",
			"-XX:+UnlockExperimentalVMOptions", "-XX:+PrintFlagsFinal", "-version").Output()
		rows := listing.FindAllStringSubmatch(string(out), -1)
		if err != nil || len(rows) < 500 {
			t.Fatalf("java listed %d flags: %v", len(rows), err)
		}
		for _, row := range rows {
			typ, name, value, kind := Type(row[1]), row[2], row[3], Kind(row[4])
			if f, _ := Lookup(j.Release, name); f.Type != typ || f.Kind != kind {
				t.Errorf("flags.txt needs %s|%d|%s|%s|%s", name, j.Release, typ, kind, value)
			}
		}
	})
}

func TestTableIsWellFormed(t *testing.T) {
	for _, release := range jdk.Releases() {
		var names []string
		for f := range All(release) {
			names = append(names, f.Name)
			value, ok := f.Type.Parse(f.Default)
			switch {
			case f.Kind == Obsolete:
				ok = f.Since != ""
			case f.Type == Bool:
				ok = f.Default == "true" || f.Default == "false"
			default:
				ok = ok && value == f.Default
			}
			if !ok {
				t.Errorf("JDK %d: bad row %+v", release, f)
			}
		}
		if !slices.IsSorted(names) || len(slices.Compact(slices.Clone(names))) != len(names) {
			t.Errorf("JDK %d: the names are out of order, or one is there twice", release)
		}
	}
}

func TestLookup(t *testing.T) {
	for _, tt := range []struct {
		rule    string
		release jdk.Release
		name    string
		want    bool
	}{
		{"a flag goes with its release", 17, "UseConcMarkSweepGC", false},
		{"a release in between has older flags", 13, "UseConcMarkSweepGC", true},
		{"and newer ones", 13, "SoftMaxHeapSize", true},
		{"part of a name is none", 17, "MaxHeap", false},
		{"nor is part of a row", 17, "MaxHeapSize|8", false},
	} {
		if _, got := Lookup(tt.release, tt.name); got != tt.want {
			t.Errorf("%s: Lookup(%d, %q) = %v", tt.rule, tt.release, tt.name, got)
		}
	}
}

func TestParse(t *testing.T) {
	for _, tt := range []struct {
		typ        Type
		text, want string // A refusal is "".
	}{
		{"intx", "-2k", "-2048"},
		{"uintx", "-1", ""},
		{"uintx", "0x10M", "16777216"},
		{"size_t", "18446744073709551615", "18446744073709551615"},
		{"size_t", "16777216t", ""},
		{"int", "2g", ""},
		{"int", "-2g", "-2147483648"},
		{"uint", "1.5", ""},
		{Double, "75", "75.000000"},
		{Double, "NaN", ""},
	} {
		if got, ok := tt.typ.Parse(tt.text); ok != (tt.want != "") || ok && got != tt.want {
			t.Errorf("%s %q: got %q, %v; want %q", tt.typ, tt.text, got, ok, tt.want)
		}
	}
}

func TestSettings(t *testing.T) {
	var rows strings.Builder
	for _, s := range Settings(17, Values{"NewRatio": "3", "UseCompressedOops": "false"}, Values{"UseCompressedOops": "true"}) {
		rows.WriteString(strings.Join(strings.Fields(s.Row(17)), " ") + "\n")
	}
	for _, want := range []string{
		"uintx NewRatio = 3 {product} {command line}\n",
		"uintx SurvivorRatio = 8 {product} {default}\n",
		"bool UseCompressedOops = true {product lp64_product} {ergonomic}\n",
	} {
		if !strings.Contains(rows.String(), want) {
			t.Errorf("no row %q", want)
		}
	}
	if strings.Contains(rows.String(), "ShowHiddenFrames") {
		t.Error("a locked flag is shown")
	}
}
