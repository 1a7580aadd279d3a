package test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gojava/internal/jdk/jdktest"
)

// TestGuards checks a program whose missing classes are named for the verdict that each must get.
func TestGuards(t *testing.T) {
	t.Parallel()
	s := newShell(t, jdktest.All(t)[0])
	sources, err := filepath.Glob(explainData("guards/*/*.java"))
	s.must(err)
	job := compilation{s.dir + "/out", sources}
	s.compileAll([]compilation{job})
	if messages, failed := job.failure(); failed {
		t.Fatal(messages)
	}
	s.must(os.RemoveAll(s.dir + "/out/gone"))
	s.expect(s.java("-Xmx64m", "-cp", "out", "app.Main"), outcome{stdout: "ran\n"}, true)

	source, err := os.ReadFile(explainData("guards/app/Main.java"))
	s.must(err)
	// From main, the code behind a guard is not looked into.
	unfollowed := []string{"OptionalByAnnotation", "OptionalInHelper", "OptionalInLambda", "OptionalInPrivateMethod"}
	for _, scope := range [][]string{nil, {"--main", "app.Main"}} {
		type list []struct{ Subject string }
		output := s.exits(s.command(append([]string{"check", "--json", "-cp", "out"}, scope...)...), 1).stdout
		result := decodeAll[struct{ Findings, Warnings, Optional list }](s, output)[0]
		for verdict, findings := range map[string]list{"Certain": result.Findings, "Warning": result.Warnings, "Optional": result.Optional} {
			var got []string
			for _, f := range findings {
				got = append(got, strings.TrimPrefix(f.Subject, "gone.Gone$"))
			}
			want := slices.Sorted(slices.Values(regexp.MustCompile(`\b`+verdict+`[A-Z]\w+`).FindAllString(string(source), -1)))
			want = slices.DeleteFunc(slices.Compact(want), func(name string) bool { return scope != nil && slices.Contains(unfollowed, name) })
			if !slices.Equal(got, want) {
				t.Errorf("with %q got %q, want %q", scope, got, want)
			}
		}
	}
	s.lacks(s.command("check", "-cp", "out").stdout, "Gone$Optional")
	s.contains(s.command("check", "-cp", "out", "--all").stdout, "optional references)", "Gone$Optional")
}

func testIgnore(s shell) {
	s = s.copied()
	const duplicates = "lib/lib-2.jar: duplicate-class"
	s.lacks(s.findings("-cp", clashedPath, "--ignore", "lib-2*.jar"), duplicates)
	s.lacks(s.findings("-cp", clashedPath, "--ignore", "out/"), "out:")
	s.contains(s.findings("-cp", clashedPath, "--ignore", "li,sho"), "missing-method", duplicates)
	s.contains(s.findings("-cp", clashedPath, "--ignore", "shop.Faults"), "total:(II)I <- shop.Checkout\n"+duplicates)
	s.finds("", "-cp", clashedPath, "--ignore", "lib.*", "--ignore=shop")
	s.with("GOJAVA_IGNORE=lib, shop").finds("", "-cp", clashedPath)
	s.write("config.toml", `ignore = ["lib", "shop"]`)
	s.finds("", "-cp", clashedPath, "--config", "config.toml")
	s.contains(s.with("GOJAVA_IGNORE=lib").findings("-cp", clashedPath, "--config", "config.toml"), "verify-error")
	s.contains(s.with("GOJAVA_IGNORE=lib").findings("-cp", clashedPath, "--ignore", "shop"), duplicates)
	s.exits(s.gojava("--config", "config.toml", "-cp", goodPath, "shop.Main"), 0)
	for _, bad := range []string{"org.*.x", "[.jar", "spring-core"} {
		s.contains(s.exits(s.command("check", "-cp", clashedPath, "--ignore", bad), 2).stderr, "--ignore: ", bad)
	}
	got := s.command("check", "-cp", clashedPath+":typo.jar", "--ignore", "shop,typo.jar", "--baseline", explainData("formats/baseline-1.json"))
	s.lacks(s.exits(got, 0).stdout, "nothing matches")
}

func testSARIF(s shell) {
	s = s.copied()
	s.write("src/main/java/shop/Checkout.java", "")
	type location struct {
		PhysicalLocation struct {
			ArtifactLocation struct{ URI string }
			Region           struct{ StartLine int }
		}
	}
	type log struct {
		Version string
		Runs    []struct {
			Results []struct {
				RuleID, Level string
				Message       struct{ Text string }
				Locations     []location
			}
		}
	}
	output := s.exits(s.command("check", "--format", "sarif", "-cp", oldPath+":no {such}.jar", "--main", "shop.Main"), 1).stdout
	got := decodeAll[log](s, output)[0]
	results := got.Runs[0].Results
	if got.Version != "2.1.0" || len(results) != 2 {
		s.Fatalf("got %s", output)
	}
	at := results[0].Locations[0].PhysicalLocation
	if results[0].RuleID != "missing-method" || results[0].Level != "error" || at.ArtifactLocation.URI != "src/main/java/shop/Checkout.java" || at.Region.StartLine != 18 {
		s.Errorf("got %+v", results[0])
	}
	s.contains(results[0].Message.Text, "from lib/lib-1.jar", "shop.Checkout.pay:18 (from out)", "Fix: ")
	s.contains(results[1].Message.Text+results[1].Locations[0].PhysicalLocation.ArtifactLocation.URI, "no {{such}}.jar", "no%20%7Bsuch%7D.jar")
	s.contains(s.exits(s.command("check", "--format=sarif", "-cp", goodPath, "--main", "shop.Main"), 0).stdout, `"results": []`)
	s.contains(s.exits(s.command("check", "--format", "xml"), 2).stderr, "none of text, json and sarif")
	s.contains(s.exits(s.command("check", "--format", "sarif", "--json"), 2).stderr, "contradict")
}
