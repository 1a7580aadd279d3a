package advice

import (
	"fmt"
	"strings"
	"testing"

	"gojava/internal/classfile"
	et "gojava/internal/explain/explaintest"
	"gojava/internal/explain/search"
	"gojava/internal/trace"
)

// artifact returns a JAR as Maven packs it, in the group org.x.
func artifact(t *testing.T, name, version, dependencies string, classes ...et.File) et.File {
	t.Helper()
	folder := "META-INF/maven/org.x/" + name
	pom := `<?xml version="1.0" encoding="ISO-8859-1"?><project><properties><core.version>2.0</core.version></properties><dependencies>` + dependencies + "</dependencies></project>"
	return et.Jar(t, name+"-"+version+".jar", append(classes,
		et.File{Name: folder + "/pom.properties", Data: fmt.Appendf(nil, "groupId=org.x\nartifactId=%s\nversion=%s\n", name, version)},
		et.File{Name: folder + "/pom.xml", Data: []byte(pom)})...)
}

func noMain(class, user trace.Party) *trace.Fault {
	return &trace.Fault{Problem: trace.NoMember, Class: class, User: user, Name: "main", Descriptor: "([Ljava/lang/String;)V"}
}

func TestMavenVersions(t *testing.T) {
	const needsCore = "<dependency><groupId>${project.groupId}</groupId><artifactId>core</artifactId><version>${core.version}</version></dependency>"
	old, user := artifact(t, "core", "1.0", "", et.Empty(t, "org/x/B")), party("org.x.bind.User", "bind-2.1.jar")
	mismatch := noMain(party("org.x.B", old.Name), user)
	missing := &trace.Fault{Problem: trace.NotFound, Class: party("org.x.Newer", ""), User: user}
	for _, tt := range []struct {
		rule  string
		jars  []et.File
		fault *trace.Fault
		want  string
	}{
		{"one version hides another", []et.File{old, artifact(t, "core", "2.0", "", et.Class(t, "org/x/B", classfile.ObjectClass, "return"))}, mismatch, "two versions of org.x:core: 1.0 wins over 2.0"},
		{"the caller's POM has the version", []et.File{old, artifact(t, "bind", "2.1", needsCore)}, mismatch, "Fix: use version 2.0 of org.x:core"},
		{"also for a class that came later", []et.File{old, artifact(t, "bind", "2.1", needsCore)}, missing, "built with org.x:core:2.0, but core-1.0.jar is version 1.0"},
		{"the parts of a project differ", []et.File{old, artifact(t, "bind", "2.1", "")}, mismatch, "different versions: org.x:bind:2.1 and org.x:core:1.0"},
		{"a dependency is missing", []et.File{artifact(t, "bind", "2.1", needsCore)}, missing, "The POM of bind-2.1.jar asks for org.x:core:2.0"},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			var names []string
			for _, jar := range tt.jars {
				names = append(names, jar.Name)
			}
			et.Contains(t, text(adviserFor(t, strings.Join(names, ":"), tt.jars...).Explain(tt.fault, nil)), tt.want)
		})
	}
}

func TestFixesAreTried(t *testing.T) {
	for _, tt := range []struct {
		rule          string
		removal, move string // What each would break.
		want          string
	}{
		{"both are safe", "", "", "Fix: remove old.jar from the class path, or put new.jar before it."},
		{"the old JAR is needed", "c.User needs a.Gone", "", "Fix: put new.jar before old.jar."},
		{"the old copy is needed", "c.User needs a.B.old", "c.User needs a.B.old", "would fail: c.User needs a.B.old.\nFix: use versions of these libraries that agree"},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			a := adviserFor(t, "old.jar:new.jar", et.Jar(t, "old.jar", et.Empty(t, "a/B")), et.Jar(t, "new.jar", et.Class(t, "a/B", classfile.ObjectClass, "return")))
			a.Breaks = func(_ *search.Path, change search.Change) string {
				if change.Remove != nil {
					return tt.removal
				}
				return tt.move
			}
			et.Contains(t, text(a.Explain(noMain(party("a.B", "old.jar"), trace.Party{}), nil)), tt.want)
		})
	}
}

func TestOtherReleases(t *testing.T) {
	a := adviserFor(t, "")
	if a.history().Newest < 17 {
		t.Skip("no installed JDK knows the API of Java 17")
	}
	for _, tt := range []struct {
		fault trace.Fault
		want  string
	}{
		{trace.Fault{Class: party("java.lang.String", ""), Name: "isBlank", Descriptor: "()Z"}, "added in Java 11"},
		{trace.Fault{Class: party("java.nio.ByteBuffer", ""), Name: "flip", Descriptor: "()Ljava/nio/ByteBuffer;"}, "added in Java 9"},
		{trace.Fault{Class: party("java.util.Stack", ""), Name: "toArray", Descriptor: "(Ljava/util/function/IntFunction;)[Ljava/lang/Object;"}, "added in Java 11"},
		{trace.Fault{Class: party("java.net.http.HttpClient", "")}, "added in Java 11"},
	} {
		var advice Advice
		a.Path.JDK.Release = 8
		a.otherRelease(&advice, &tt.fault)
		et.Contains(t, text(advice), tt.want, "--release 8")
	}
	var advice Advice
	a.Path.JDK.Release = 17
	a.otherRelease(&advice, &trace.Fault{Class: party("java.util.jar.Pack200", "")})
	et.Contains(t, text(advice), "left the JDK after release 13")
}
