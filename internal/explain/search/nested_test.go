package search

import (
	"strings"
	"testing"

	et "gojava/internal/explain/explaintest"
	"gojava/internal/trace"
)

func TestLocations(t *testing.T) {
	class := et.Empty(t, "a/B")
	pom := et.File{Name: "META-INF/maven/org.x/b/pom.properties", Data: []byte("#c\r\ngroupId=org.x\r\nartifactId=b\r\nversion=1.2\r\n")}
	path := open(t, et.Layout(t, "", class.Under("wow!"), et.Jar(t, "my app.jar", class.Under("X-INF/classes"), et.Jar(t, "X-INF/lib/b.jar", class, pom))))
	const lib, classes = "my app.jar!/X-INF/lib/b.jar", "my app.jar!/X-INF/classes"
	for source, want := range map[string]string{
		"jar:file:@/my%20app.jar!/X-INF/lib/b.jar!/":     lib,
		"jar:file:@/my%20app.jar!/X-INF/classes!/":       classes,
		"jar:nested:@/my%20app.jar/!X-INF/lib/b.jar!/":   lib,
		"jar:nested:@/my%20app.jar/!X-INF/classes/!/":    classes,
		"nested:@/my%20app.jar!/X-INF/classes/":          classes,
		"jar:war:file:@/my%20app.jar*/X-INF/lib/b.jar!/": lib,
		"war:file://@/my%20app.jar^/X-INF/classes/":      classes,
		"@/my app.jar!/X-INF/lib/b.jar":                  lib,
		"file:@/wow!/":                                   "wow!",
	} {
		source = strings.Replace(source, "@", RealPath("."), 1)
		visible, opaque := path.Through(&trace.Loader{Name: "L#1", Parent: &trace.Loader{Name: trace.BootstrapLoader}, URLs: []string{source}})
		if got := sources(visible.Copies(class.Name)); got != want || len(opaque) > 0 || visible.PlaceOf(source) == nil || path.Describe(source) != want {
			t.Errorf("%s: the class is in %q, described as %q, want %q", source, got, path.Describe(source), want)
		}
	}
	if c, _ := path.Open(lib).Coordinates(); c.String() != "org.x:b:1.2" {
		t.Errorf("the coordinates are %v", c)
	}
	if place := path.OpenLocation("http://example.invalid/a.jar"); place != nil {
		t.Errorf("opened %v", place)
	}
}

func TestNestingIsLimited(t *testing.T) {
	class := et.Empty(t, "a/B")
	path := open(t, et.Layout(t, "", et.Jar(t, "0.jar", et.Jar(t, "1.jar", et.Jar(t, "2.jar", class, et.Jar(t, "3.jar", class))), et.Jar(t, "late.jar", class))))
	if !path.Open("0.jar!/1.jar!/2.jar").Has(class.Name) || !path.Open("0.jar!/1.jar!/2.jar!/3.jar").IsPastLimit() {
		t.Error("the limit on depth is not where it is stated")
	}
	*path.inflated = MaxInflated - 10
	if place := path.Open("0.jar!/late.jar"); !place.IsPastLimit() {
		t.Errorf("past the limit on size, the place is %q", place.Dead)
	}
}
