package jdk

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Search says where to look for a JDK, in order of precedence.
type Search struct {
	Home     string   // The java-home setting.
	JavaHome string   // JAVA_HOME.
	Path     string   // PATH.
	Folders  []string // Folders whose children may be JDKs.
}

// DefaultSearch returns the search that the environment describes.
func DefaultSearch() Search {
	s := Search{
		JavaHome: os.Getenv("JAVA_HOME"),
		Path:     os.Getenv("PATH"),
		Folders:  []string{"/usr/lib/jvm", "/usr/lib64/jvm", "/usr/java", "/opt/java", "/opt"},
	}
	if home, err := os.UserHomeDir(); err == nil && filepath.IsAbs(home) {
		s.Folders = append(s.Folders, home+"/.sdkman/candidates/java", home+"/.jdks")
	}
	if cache, err := os.UserCacheDir(); err == nil && filepath.IsAbs(cache) {
		s.Folders = append(s.Folders, cache+"/gojava-jdks")
	}
	return s
}

// Find returns the JDK to run on. One that the user chose is never passed over for another, as
// that would change a program's results unseen: if it is unusable, the error says so.
func (s Search) Find() (JDK, error) {
	if s.Home != "" {
		return s.chosen("the java-home setting", s.Home)
	}
	if s.JavaHome != "" {
		return s.chosen("JAVA_HOME", s.JavaHome)
	}
	if j, ok := s.onPath(); ok {
		return s.usable("PATH", j)
	}
	if installed := s.Installed(); len(installed) > 0 {
		return installed[0], nil
	}
	return JDK{}, fmt.Errorf("found no JDK. Looked at --java-home, JAVA_HOME, java and javac on PATH, and in\n  %s\n%s",
		strings.Join(s.Folders, "\n  "), s.advice())
}

// Chosen returns the folder that the user named as the JDK, or "".
func (s Search) Chosen() string { return cmp.Or(s.Home, s.JavaHome) }

func (s Search) chosen(source, home string) (JDK, error) {
	j, err := Open(home)
	if err != nil {
		return JDK{}, fmt.Errorf("%s names %s: %w\n%s", source, home, err, s.advice())
	}
	return s.usable(source, j)
}

func (s Search) usable(source string, j JDK) (JDK, error) {
	if !j.Supported() {
		return JDK{}, fmt.Errorf("%s leads to %v, but gojava runs on releases %d to %d\n%s", source, j, Oldest, Newest, s.advice())
	}
	return j, nil
}

// advice says how to get a JDK that works.
func (s Search) advice() string {
	installed := s.Installed()
	if len(installed) == 0 {
		return "Install JDK 8, 11, 17, 21 or 25, for example with `apt install default-jdk-headless` or from\n" +
			"https://adoptium.net, and set JAVA_HOME to its folder."
	}
	advice := "Set JAVA_HOME or --java-home to one of these:"
	for _, j := range installed {
		advice += fmt.Sprintf("\n  %s (%s)", j.Home, j.Version)
	}
	return advice
}

// onPath returns the JDK behind the first java, or else javac, on PATH. Programs with no class
// library beside them, such as a version manager's shims, are skipped, and so is gojava itself.
// So are empty and relative entries: they would let the working folder supply the class library.
func (s Search) onPath() (JDK, bool) {
	self, _ := os.Executable()
	for _, tool := range [...]string{"java", "javac"} {
		for _, folder := range filepath.SplitList(s.Path) {
			if !filepath.IsAbs(folder) || !isFile(filepath.Join(folder, tool)) {
				continue
			}
			program, err := realPath(filepath.Join(folder, tool))
			if err != nil || program == self {
				continue
			}
			if j, err := Open(outerHome(filepath.Dir(filepath.Dir(program)))); err == nil {
				return j, true
			}
		}
	}
	return JDK{}, false
}

// outerHome returns the JDK 8 that a jre folder is part of, or else the folder itself.
func outerHome(home string) string {
	if filepath.Base(home) == "jre" && isFile(home+"/../bin/javac") {
		return filepath.Dir(home)
	}
	return home
}

// Installed returns each supported JDK in s.Folders once: tested releases first, newest first.
func (s Search) Installed() []JDK {
	var found []JDK
	for _, folder := range s.Folders {
		children, _ := os.ReadDir(folder) // Most of the usual folders do not exist.
		for _, child := range children {
			home, err := realPath(filepath.Join(folder, child.Name()))
			if err != nil {
				continue
			}
			j, err := Open(home)
			if err != nil {
				j, err = Open(home + "/lib/jvm") // A conda environment.
			}
			if err == nil && j.Supported() && !slices.Contains(found, j) {
				found = append(found, j)
			}
		}
	}
	rank := func(j JDK) int {
		if j.Tested() {
			return Newest + int(j.Release)
		}
		return int(j.Release)
	}
	slices.SortStableFunc(found, func(a, b JDK) int { return cmp.Compare(rank(b), rank(a)) })
	return found
}

// Installed returns the supported JDKs in the usual folders.
func Installed() []JDK { return DefaultSearch().Installed() }

// OfBootPath returns the JDK 8 whose rt.jar is on a boot class path.
func OfBootPath(path []string) (JDK, bool) {
	for _, element := range path {
		jar, err := realPath(element)
		if err != nil || !strings.HasSuffix(jar, "/lib/rt.jar") {
			continue
		}
		if j, err := Open(outerHome(filepath.Dir(filepath.Dir(jar)))); err == nil && !j.Modular() {
			return j, true
		}
	}
	return JDK{}, false
}
