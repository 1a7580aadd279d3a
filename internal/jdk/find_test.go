package jdk

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// machine changes to a folder with the outlines of several installations.
func machine(t *testing.T) string {
	t.Helper()
	root, err := realPath(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(root)
	files := map[string]string{"shims/java": "", "jvm/8/jre/bin/java": "", "jvm/8/jre/lib/rt.jar": "", "jvm/7/jre/lib/rt.jar": "", "jre8/lib/rt.jar": ""}
	for home, version := range map[string]string{
		"jvm/7": "1.7.0_80", "jvm/8": "1.8.0_472", "jre8": "1.8.0_472", "jvm/17": "17.0.9", "jvm/22": "22-ea", "jvm/99": "99", "conda/env/lib/jvm": "21",
	} {
		files[home+"/release"] = "IMPLEMENTOR=\"Test\"\r\nJAVA_VERSION=\"" + version + "\"\r\n"
		files[home+"/bin/java"], files[home+"/bin/javac"] = "", ""
		if !strings.HasPrefix(version, "1.") {
			files[home+"/lib/modules"] = ""
		}
	}
	for name, content := range files {
		if err = os.MkdirAll(filepath.Dir(name), 0o755); err == nil {
			err = os.WriteFile(name, []byte(content), 0o755)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestFind(t *testing.T) {
	root := machine(t)
	self, _ := os.Executable()
	for link, target := range map[string]string{"linked/java": "../jvm/8/jre/bin/java", "self/java": self, "sdk/javac": "../jvm/17/bin/javac"} {
		_ = os.Mkdir(filepath.Dir(link), 0o755)
		if err := os.Symlink(target, link); err != nil {
			t.Fatal(err)
		}
	}
	folders := []string{"absent", "jvm"}
	for _, tt := range []struct {
		rule     string
		search   Search
		javaHome string
		release  Release
	}{
		{"the setting comes first", Search{Home: "jvm/22", JavaHome: "jvm/17"}, "jvm/22", 22},
		{"JAVA_HOME comes before PATH", Search{JavaHome: "jvm/17/", Path: root + "/linked"}, "jvm/17", 17},
		{"a JRE will do", Search{JavaHome: "jre8"}, "jre8", 8},
		{"PATH comes before the folders", Search{Path: root + "/linked", Folders: folders}, "jvm/8/jre", 8},
		{"shims and gojava itself are skipped", Search{Path: root + "/shims:" + root + "/self:" + root + "/sdk"}, "jvm/17", 17},
		{"the newest tested release is preferred", Search{Folders: folders}, "jvm/17", 17},
		{"a conda environment counts", Search{Folders: []string{"jvm", "conda"}}, "conda/env/lib/jvm", 21},
	} {
		got, err := tt.search.Find()
		if err != nil || got.JavaHome != filepath.Join(root, tt.javaHome) || got.Release != tt.release {
			t.Errorf("%s: got %#v, %v; want release %d in %s", tt.rule, got, err, tt.release, tt.javaHome)
		}
	}
}

func TestTheWorkingFolderDoesNotChooseTheJDK(t *testing.T) {
	root := machine(t)
	t.Chdir("jvm/22/bin")
	for _, entry := range []string{"", ".", "./", "../bin"} {
		got, err := Search{Path: entry + ":" + root + "/jvm/17/bin"}.Find()
		if err != nil || got.Release != 17 {
			t.Errorf("after the entry %q: got %v, %v; want JDK 17", entry, got, err)
		}
	}
	t.Setenv("HOME", ".")
	t.Setenv("XDG_CACHE_HOME", "")
	for _, folder := range DefaultSearch().Folders {
		if !filepath.IsAbs(folder) {
			t.Errorf("with a relative HOME, %s is searched", folder)
		}
	}
}

func TestFindSaysWhereItLookedAndWhatToDo(t *testing.T) {
	root := machine(t)
	for _, tt := range []struct {
		search Search
		want   []string
	}{
		{Search{Folders: []string{"nowhere"}}, []string{"JAVA_HOME", "PATH", "nowhere", "Install JDK"}},
		{Search{JavaHome: "typo", Folders: []string{"jvm"}}, []string{"JAVA_HOME names typo: no such folder", "jvm/17 (17.0.9)"}},
		{Search{Home: "jvm/17/bin"}, []string{"java-home", "neither lib/modules nor"}},
		{Search{JavaHome: "jvm/7"}, []string{"JDK 1.7.0_80", "8 to 25"}},
		{Search{Path: root + "/jvm/99/bin"}, []string{"PATH leads to JDK 99"}},
	} {
		_, err := tt.search.Find()
		for _, want := range tt.want {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%+v: got %v, want %q in it", tt.search, err, want)
			}
		}
	}
}
