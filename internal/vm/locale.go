package vm

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"strings"

	"gojava/internal/natives/native"
)

// A locale is what the C library would make of the environment.
type locale struct {
	display, format localeName // From LC_MESSAGES and LC_CTYPE.
	encoding        native.Encoding
}

// A localeName is language[_country][.codeset][@modifier], taken apart.
type localeName struct{ language, country, codeset string }

func parseLocale(name string) (n localeName) {
	name, _, _ = strings.Cut(name, "@")
	name, n.codeset, _ = strings.Cut(name, ".")
	n.language, n.country, _ = strings.Cut(name, "_")
	n.codeset = strings.ToLower(strings.ReplaceAll(n.codeset, "-", ""))
	return n
}

// currentLocale follows setlocale(3): if any category names a locale that is not installed, all are "C".
func currentLocale(getenv func(string) string, installed func(localeName) bool) locale {
	var names [2]localeName
	for i, category := range [...]string{"LC_MESSAGES", "LC_CTYPE"} {
		names[i] = parseLocale(cmp.Or(getenv("LC_ALL"), getenv(category), getenv("LANG"), "C"))
	}
	for _, n := range names {
		if !n.isC() && !installed(n) {
			names = [2]localeName{{language: "C"}, {language: "C"}}
			break
		}
	}
	l := locale{display: names[0], format: names[1], encoding: native.Latin1}
	switch {
	case l.format.codeset == "utf8":
		l.encoding = native.UTF8
	case l.format.isC():
		l.encoding = native.ASCII
	}
	return l
}

// NamesAreASCII reports whether the locale keeps Java code from opening a file with any other name.
func NamesAreASCII() bool {
	return currentLocale(os.Getenv, isInstalledLocale).encoding == native.ASCII
}

func (n localeName) isC() bool { return n.language == "C" || n.language == "POSIX" }

// isInstalledLocale looks where the GNU C library does: for a folder, or in the index of the archive.
func isInstalledLocale(n localeName) bool {
	const folder, indexSize = "/usr/lib/locale/", 256 << 10
	name := strings.TrimSuffix(strings.TrimSuffix(n.language+"_"+n.country, "_")+"."+n.codeset, ".")
	if _, err := os.Stat(folder + name); err == nil {
		return true
	}
	archive, err := os.Open(folder + "locale-archive")
	if err != nil {
		return false
	}
	defer archive.Close()
	index, _ := io.ReadAll(io.LimitReader(archive, indexSize))
	return bytes.Contains(index, []byte(name+"\x00"))
}

// forJava returns the language and country that a JDK takes a locale for.
func (n localeName) forJava(release int) (language, country string) {
	switch {
	case !n.isC():
		return n.language, n.country
	case n.codeset == "" && release < 13:
		return "en", "US"
	}
	return "en", ""
}
