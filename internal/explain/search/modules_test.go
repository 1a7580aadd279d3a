package search

import (
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"gojava/internal/config"
	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
)

// TestResolutionIsTheJDKs compares the boot layer with what java reports for the same options.
func TestResolutionIsTheJDKs(t *testing.T) {
	properties := map[string]string{"--add-modules": "jdk.module.addmods.0", "--limit-modules": "jdk.module.limitmods", "-m": "jdk.module.main"}
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		if !j.Modular() {
			t.Skip("needs a JDK with modules")
		}
		for _, options := range []string{
			"", "--add-modules ALL-SYSTEM", "--limit-modules java.sql", "-m jdk.jartool/sun.tools.jar.Main", "--add-modules java.se -m jdk.jartool/sun.tools.jar.Main",
			"--limit-modules java.base --add-modules java.logging",
		} {
			cfg, words := &config.Config{JDK: j}, strings.Fields(options)
			for pair := range slices.Chunk(words, 2) {
				value, _, _ := strings.Cut(pair[1], "/")
				cfg.Properties.Set(properties[pair[0]], value)
			}
			out, err := exec.Command(j.Tool("java"), slices.Concat([]string{"--show-module-resolution"}, words, []string{"--version"})...).Output()
			if err != nil {
				t.Fatal(options, err)
			}
			want := map[string]bool{"java.base": true}
			for line := range strings.Lines(string(out)) {
				if words := strings.Fields(line); strings.Contains(line, " jrt:/") {
					want[strings.TrimPrefix(words[len(words)-1], "jrt:/")] = true
				}
			}
			var got []string
			for _, m := range open(t, cfg).Modules.All() {
				got = append(got, m.Name)
			}
			if names := slices.Sorted(maps.Keys(want)); !slices.Equal(got, names) {
				t.Errorf("with %q:\n got %v\nwant %v", options, got, names)
			}
		}
	})
}

func TestNameFromFile(t *testing.T) {
	for file, want := range map[string]string{
		"lib/foo-bar-1.2.3-SNAPSHOT.jar": "foo.bar", "log4j-1.jar": "log4j", "a-2b-3.0.jar": "a.2b", "_x__y_2.12-1.0.jar": "x.y.2.12", "é.jar": "",
	} {
		if got := NameFromFile(file); got != want {
			t.Errorf("%s is module %q, want %q", file, got, want)
		}
	}
}
