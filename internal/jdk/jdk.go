// Package jdk finds an installed JDK and describes its layout. It never runs the JDK's programs.
package jdk

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"gojava/internal/classpath"
)

// The range of feature releases that gojava runs on.
const (
	Oldest = 8
	Newest = 25
)

// Releases returns the feature releases that gojava is tested on. Those in between are tried.
func Releases() []Release { return []Release{8, 11, 17, 21, 25} }

// A JDK is an installed JDK or JRE.
type JDK struct {
	Home     string  // As given.
	JavaHome string  // The java.home property: absolute, without links, and Home/jre on a JDK 8.
	Release  Release // The feature release, such as 8 or 17.
	Version  string  // Such as "1.8.0_472" or "17.0.9".
}

// Open describes the JDK or JRE in a folder, whether or not gojava supports its release.
func Open(home string) (JDK, error) {
	root, err := realPath(home)
	if err != nil {
		return JDK{}, errors.New("no such folder")
	}
	j := JDK{Home: home, JavaHome: root}
	switch {
	case isFile(root + "/lib/modules"):
		j.Version, err = statedVersion(root, imageVersion)
	case isFile(root + "/jre/lib/rt.jar"):
		j.JavaHome += "/jre"
		fallthrough
	case isFile(root + "/lib/rt.jar"):
		j.Version, err = statedVersion(root, func(string) (string, error) { return jarVersion(j.JavaHome + "/lib/rt.jar") })
	default:
		err = errors.New("not a JDK: it has neither lib/modules nor jre/lib/rt.jar")
	}
	if err != nil {
		return JDK{}, err
	}
	j.Release = releaseOf(j.Version)
	return j, nil
}

// Supported reports whether gojava runs on the JDK's release.
func (j JDK) Supported() bool { return Oldest <= j.Release && j.Release <= Newest }

// Tested reports whether the JDK's release is one of Releases.
func (j JDK) Tested() bool { return slices.Contains(Releases(), j.Release) }

// Modular reports whether the class library is a module image, as on 9 and later.
func (j JDK) Modular() bool { return j.Release.Modular() }

// Image returns the path of the module image, or "" on JDK 8.
func (j JDK) Image() string {
	if !j.Modular() {
		return ""
	}
	return j.JavaHome + "/lib/modules"
}

// BootPath returns JDK 8's default sun.boot.class.path, some of which does not exist, or nil on
// later releases.
func (j JDK) BootPath() []string {
	if j.Modular() {
		return nil
	}
	var path []string
	for _, name := range [...]string{"resources", "rt", "sunrsasign", "jsse", "jce", "charsets", "jfr"} {
		path = append(path, j.JavaHome+"/lib/"+name+".jar")
	}
	if azul := j.JavaHome + "/lib/cat.jar"; isFile(azul) { // Azul's builds boot with one more.
		path = append(path, azul)
	}
	return append(path, j.JavaHome+"/classes")
}

// ExtDirs returns JDK 8's default java.ext.dirs, or nil on later releases.
func (j JDK) ExtDirs() []string {
	if j.Modular() {
		return nil
	}
	return []string{j.JavaHome + "/lib/ext", "/usr/java/packages/lib/ext"}
}

// LibDir returns sun.boot.library.path, the folder of the JDK's native libraries.
func (j JDK) LibDir() string {
	switch {
	case j.Modular():
		return j.JavaHome + "/lib"
	case runtime.GOARCH == "arm64":
		return j.JavaHome + "/lib/aarch64"
	}
	return j.JavaHome + "/lib/" + runtime.GOARCH
}

// SameLibrary reports whether two JDKs have their class library in one folder, through links or not.
func (j JDK) SameLibrary(other JDK) bool { return j.Library() == other.Library() }

// Library returns the real path of the folder lib, which in a folder made by "gojava home" is another JDK's.
func (j JDK) Library() string {
	lib := j.JavaHome + "/lib"
	if resolved, err := filepath.EvalSymlinks(lib); err == nil {
		return resolved
	}
	return lib
}

// Tool returns the path of a program such as "javac", which a JRE may not have.
func (j JDK) Tool(name string) string { return filepath.Join(j.Home, "bin", name) }

// String names the JDK for people.
func (j JDK) String() string { return fmt.Sprintf("JDK %s at %s", j.Version, j.Home) }

// statedVersion reads the version from the release file. Some packagers leave that out, and
// then the class library is asked.
func statedVersion(root string, fromLibrary func(root string) (string, error)) (string, error) {
	if version := stated(root, "JAVA_VERSION"); releaseOf(version) > 0 {
		return version, nil
	}
	return fromLibrary(root)
}

// Vendor returns who built the JDK, or "" if it does not say.
func (j JDK) Vendor() string { return stated(strings.TrimSuffix(j.JavaHome, "/jre"), "IMPLEMENTOR") }

// stated returns a value from a JDK's release file, or "".
func stated(root, key string) string {
	release, _ := os.ReadFile(root + "/release")
	for line := range strings.Lines(string(release)) {
		if value, ok := strings.CutPrefix(line, key+"="); ok {
			return strings.Trim(value, "\" \r\n")
		}
	}
	return ""
}

const objectClass = "java/lang/Object.class"

func imageVersion(root string) (string, error) {
	image, err := classpath.OpenImage(root + "/lib/modules")
	if err != nil {
		return "", err
	}
	defer func() { _ = image.Close() }()
	return classVersion(image.Read("java.base", objectClass))
}

func jarVersion(path string) (string, error) {
	if manifest, err := classpath.PeekManifest(path); err == nil {
		if version := manifest.Get("Implementation-Version"); releaseOf(version) > 0 {
			return version, nil
		}
	}
	jar, err := classpath.OpenJar(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = jar.Close() }()
	return classVersion(jar.Read(objectClass))
}

// classVersion returns the release that java.lang.Object was compiled for (JVMS §4.1).
func classVersion(class []byte, err error) (string, error) {
	if err != nil || len(class) < 8 {
		return "", errors.New("its class library has no readable java.lang.Object")
	}
	return strconv.Itoa(int(binary.BigEndian.Uint16(class[6:])) - 44), nil
}

// releaseOf returns 8 for "1.8.0_472", 17 for "17.0.9" or "17-ea", and 0 for nonsense.
func releaseOf(version string) Release {
	version = strings.TrimPrefix(version, "1.")
	digits := len(version) - len(strings.TrimLeft(version, "0123456789"))
	release, _ := strconv.Atoi(version[:digits])
	return Release(release)
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// IsDebians reports whether Debian or Ubuntu packaged the JDK, going by a folder such as java-17-openjdk-amd64.
func (j JDK) IsDebians() bool {
	folder := filepath.Base(strings.TrimSuffix(j.JavaHome, "/jre"))
	return strings.HasPrefix(folder, "java-") && (strings.HasSuffix(folder, "-openjdk-amd64") || strings.HasSuffix(folder, "-openjdk-arm64"))
}
