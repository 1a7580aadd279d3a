package instrument

import (
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gojava/internal/config"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// agentWith writes a JAR whose manifest has some lines.
func agentWith(t *testing.T, lines ...string) config.Agent {
	t.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	manifest, err := archive.Create("META-INF/MANIFEST.MF")
	must(t, err)
	_, err = manifest.Write([]byte(strings.Join(lines, "\r\n") + "\r\n"))
	must(t, errors.Join(err, archive.Close()))
	folder, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	jar := filepath.Join(folder, "agent.jar")
	must(t, os.WriteFile(jar, data.Bytes(), 0o644))
	return config.Agent{Jar: jar}
}

func TestManifestIsReadLeniently(t *testing.T) {
	m, err := ReadManifest(agentWith(t,
		"premain-class:  a.Ea", " rly ", "Agent-Class: a.Late",
		"Can-Redefine-Classes: TRUE ", "Can-Retransform-Classes: yes", "Can-Set-Native-Method-Prefix: true"), AtStartUp)
	must(t, err)
	if m.class != "a.Early" || !m.redefines || m.retransforms || !m.setsPrefix {
		t.Errorf("got %+v, want a.Early, which can do all but retransform", m)
	}
}

func TestWhatIsNoAgent(t *testing.T) {
	for _, tt := range []struct {
		rule  string
		agent config.Agent
		want  string
	}{
		{"the JAR is absent", config.Agent{Jar: filepath.Join(t.TempDir(), "absent.jar")}, "Error opening zip file"},
		{"it starts in another way", agentWith(t, "Premain-Class: a.A"), "Failed to find Agent-Class"},
		{"the name is blank", agentWith(t, "Agent-Class:  "), "Failed to find Agent-Class"},
		{"only the main section counts", agentWith(t, "Manifest-Version: 1.0", "", "Name: a/", "Agent-Class: a.A"), "Failed to find Agent-Class"},
	} {
		if _, err := ReadManifest(tt.agent, ByAttaching); !errors.Is(err, ErrBadJar) || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%s: got %v, want %q", tt.rule, err, tt.want)
		}
	}
}

func TestBootPath(t *testing.T) {
	jar := agentWith(t).Jar
	beside := func(name string) string { return filepath.Join(filepath.Dir(jar), name) }
	link := filepath.Join(t.TempDir(), "link.jar")
	must(t, os.Symlink(jar, link))
	for _, tt := range []struct {
		rule, attribute string
		want            []string
	}{
		{"a relative path starts beside the JAR, not its link", "a.jar  lib/b.jar", []string{beside("a.jar"), beside("lib/b.jar")}},
		{"an absolute one stays", "/opt/a.jar", []string{"/opt/a.jar"}},
		{"escapes are decoded, and a plus is none", "my%20c++.jar", []string{beside("my c++.jar")}},
		{"a query is dropped", "a.jar?v=%zz", []string{beside("a.jar")}},
		{"a malformed one is left out", "100%.jar b.jar", []string{beside("b.jar")}},
	} {
		if got, err := bootPath(link, tt.attribute); err != nil || !slices.Equal(got, tt.want) {
			t.Errorf("%s: got %q, %v; want %q", tt.rule, got, err, tt.want)
		}
	}
}
