package test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// testFirstConfigFile runs the shop on a config file of release 0.1.0, and looks for the effect of its settings.
func testFirstConfigFile(s shell) {
	s = s.copied()
	s.must(os.Remove(filepath.Join(s.dir, "lib/lib-1.jar")))
	for _, folder := range []string{"patch", "after", "out"} {
		s.write(folder+"/note.txt", folder)
	}
	s.jar("ext/notes.jar", filepath.Join(s.dir, "patch"), "")
	config := explainData("formats/config-1.toml")

	got := s.exits(s.gojava("--config", config, "-XshowSettings:vm", "shop.Main"), 0)
	s.contains(got.stdout, " shop.Main ", "/out/", " lib.Prices ", "/lib/lib-2.jar")
	s.contains(got.stderr, "Stack Size: 2.00M", "Min. Heap Size: 16.00M", "Max. Heap Size: 256.00M", "why lib.Prices", "why shop.Main")
	s.contains(s.read("run.html"), "shop.Main")
	s.contains(s.read("cpu.pprof"), "nanoseconds")
	var kinds []string
	for _, event := range decodeAll[struct{ Event, Class string }](s, s.read("trace.jsonl")) {
		kinds = append(kinds, event.Event)
		if !strings.HasPrefix(event.Class, "shop.") {
			s.Errorf("the trace has %+v", event)
		}
	}
	if slices.Sort(kinds); !slices.Equal(slices.Compact(kinds), []string{"init", "load"}) {
		s.Errorf("the trace has the kinds %q", kinds)
	}
	s.contains(s.exits(s.command("which", "--config", config, "note.txt"), 0).stdout, "patch", "after", "ext/notes.jar", "out")
	s.contains(s.exits(s.gojava("--config", config, "shop.Absent"), 1).stderr, "gojava: why", "shop.Absent", "Searched")
}
