package vm

import (
	"cmp"
	"io/fs"
	"os"
	"strings"

	"gojava/internal/config"
	"gojava/internal/natives/native"
	"gojava/internal/sys/libc"
)

// A locale is what the C library would make of the environment.
type locale struct {
	display, format localeName // From LC_MESSAGES and LC_CTYPE.
	encoding        native.Encoding
}

// A localeName is language[_country][.codeset][@modifier], taken apart.
type localeName struct{ language, country, codeset, modifier string }

func parseLocale(name string) (n localeName) {
	name, n.modifier, _ = strings.Cut(name, "@")
	name, n.codeset, _ = strings.Cut(name, ".")
	n.language, n.country, _ = strings.Cut(name, "_")
	return n
}

func (n localeName) String() string {
	optional := func(mark, part string) string {
		if part == "" {
			return ""
		}
		return mark + part
	}
	return n.language + optional("_", n.country) + optional(".", n.codeset) + optional("@", n.modifier)
}

// An installedLocale is one that the C library can load.
type installedLocale struct {
	name     localeName
	encoding native.Encoding
}

// currentLocale follows setlocale(3): if any category names a locale that is not installed, all are "C".
func currentLocale(getenv func(string) string, root fs.FS) locale {
	c := installedLocale{localeName{language: "C"}, native.ASCII}
	found := map[string]installedLocale{"C": c, "POSIX": c}
	nameOf := func(category string) string { return cmp.Or(getenv("LC_ALL"), getenv(category), getenv("LANG"), "C") }
	for _, category := range [...]string{
		"LC_CTYPE", "LC_NUMERIC", "LC_TIME", "LC_COLLATE", "LC_MONETARY", "LC_MESSAGES",
		"LC_PAPER", "LC_NAME", "LC_ADDRESS", "LC_TELEPHONE", "LC_MEASUREMENT", "LC_IDENTIFICATION",
	} {
		name := nameOf(category)
		if _, known := found[name]; known {
			continue
		}
		installed, ok := localeStore{root, getenv("LOCPATH")}.find(name)
		if !ok {
			return locale{c.name, c.name, c.encoding}
		}
		found[name] = installed
	}
	messages, characters := found[nameOf("LC_MESSAGES")], found[nameOf("LC_CTYPE")]
	return locale{messages.name, characters.name, javaEncoding(characters.encoding)}
}

func javaEncoding(codeset native.Encoding) native.Encoding {
	if codeset == "EUC-JP" { // Linux's lacks JIS X 0212, so Java has a charset for it.
		return "EUC-JP-LINUX"
	}
	return codeset
}

// processLocale asks the C library. The static build has none, and reads its files.
func processLocale() locale {
	l, err := libc.AdoptLocale()
	if err != nil {
		return currentLocale(os.Getenv, os.DirFS("/"))
	}
	return locale{expandLocale(l.Messages), expandLocale(l.Characters), javaEncoding(native.Encoding(l.Codeset))}
}

// expandLocale parses a name that setlocale returned, which may be an alias such as "french".
func expandLocale(name string) localeName {
	n := parseLocale(name)
	if n.country != "" || n.language == "C" {
		return n
	}
	return parseLocale(cmp.Or(localeStore{root: os.DirFS("/")}.resolveAlias(name), name))
}

// NamesAreASCII reports whether the locale keeps Java code from opening a file with any other name.
func NamesAreASCII() bool { return processLocale().encoding == native.ASCII }

// forJava returns the language that a JDK takes a locale for, and any country and script.
func (n localeName) forJava() config.Properties {
	if n == (localeName{language: "C"}) { // But C.UTF-8 has no country.
		n.country = "US"
	}
	languages := map[string]string{"C": "en", "he": "iw", "id": "in"}
	parts := config.Properties{{Name: "language", Value: cmp.Or(languages[n.language], n.language)}}
	if n.country != "" {
		parts.Set("country", n.country)
	}
	scripts := map[string]string{"cyrillic": "Cyrl", "devanagari": "Deva", "iqtelif": "Latn", "latin": "Latn"}
	if script, ok := scripts[n.modifier]; ok {
		parts.Set("script", script)
	}
	return parts
}
