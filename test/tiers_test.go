//go:build !race

package test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"gojava/internal/jdk/jdktest"
)

// TestTiers checks that the first tier of this processor leaves the optimiser what it needs.
func TestTiers(t *testing.T) {
	s := newShell(t, jdktest.All(t)[0])
	source, err := os.ReadFile("../testdata/compiler/Tiers.java")
	s.must(err)
	s.write("Tiers.java", string(source))
	s.tool("javac", "-J-XX:TieredStopAtLevel=1", "Tiers.java")
	want := s.java("Tiers").stdout
	got := s.gojava("-Xcomp", "-XX:+PrintCompilation", "-XX:CompileCommand=compileonly,Tiers*::*", "-XX:CompileCommand=dontinline,Tiers::*",
		"-XX:CompileCommand=print,Tiers::receivers", "-XX:CompileCommand=print,Tiers::branches", "-XX:CompileCommand=print,Tiers::cases", "Tiers").stdout
	s.contains(got, "\n"+want)
	optimized := func(method string) string {
		return regexp.MustCompile(`  Tiers::` + method + ` optimised \(.*\n(?:  0x.*\n| +; .*\n)*`).FindString(got)
	}
	for _, method := range []string{"branches", "cases"} {
		s.contains(optimized(method), "(unexpected branch)")
	}
	if optimized(`loop @ \d+`) == "" {
		t.Error("the loop was not optimised while it ran")
	}
	if calls := strings.Count(optimized("receivers"), "; call in"); calls != 1 {
		t.Errorf("want one call, for the rare receivers, and got:\n%s", optimized("receivers"))
	}
	s.contains(optimized("receivers"), "0x4\n") // The area of a square.
	if n := strings.Count(got, "Early::unsettled ("); n < 1 || n > 3 {
		t.Errorf("a method that compiling cannot improve was compiled %d times", n)
	}
}
