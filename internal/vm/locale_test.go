package vm

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
)

func words(values ...uint32) (data []byte) {
	for _, v := range values {
		data = binary.NativeEndian.AppendUint32(data, v)
	}
	return data
}

// characterData is an LC_CTYPE file of fifteen items, the last being the character set.
func characterData(codeset string) []byte {
	data := append(words(0x20090720, 15), make([]byte, 14*4)...)
	return append(append(data, words(68)...), codeset+"\x00"...)
}

// archiveOf has a header, an empty row, the locale's row, its record, its name and its data.
func archiveOf(name, codeset string) []byte {
	size := uint32(len(name) + 1)
	data := words(0xde020109, 0, 28, 1, 2, 60, size, 0, 0, 0, 1, 60, 52, 1, 60+size)
	return append(append(data, name+"\x00"...), characterData(codeset)...)
}

func TestCurrentLocale(t *testing.T) {
	root := fstest.MapFS{
		"usr/lib/locale/locale-archive":       {Data: archiveOf("de_DE.utf8", "UTF-8")},
		"usr/lib/locale/fr_FR/LC_CTYPE":       {Data: characterData("ISO-8859-1")},
		"usr/lib/locale/he_IL/LC_CTYPE":       {Data: characterData("ISO-8859-8")},
		"usr/lib/locale/sr_RS@latin/LC_CTYPE": {Data: characterData("UTF-8")},
		"usr/lib/locale/it_IT/LC_CTYPE":       {Data: characterData("UTF-8")[:66]},
		"own/ja_JP.eucjp/LC_CTYPE":            {Data: characterData("EUC-JP")},
		"usr/share/locale/locale.alias":       {Data: []byte("# Names.\nfrench\t\tfr_FR.ISO-8859-1\n")},
	}
	const c = "en_US en_US ANSI_X3.4-1968"
	for _, tt := range []struct{ rule, env, want string }{
		{"nothing set is American", "", c},
		{"so is POSIX", "LC_ALL=POSIX LANG=fr_FR", c},
		{"C.UTF-8 has no country", "LANG=C.UTF-8", "en en UTF-8"},
		{"an empty variable is not set", "LC_ALL= LANG=fr_FR", "fr_FR fr_FR ISO-8859-1"},
		{"the archive has normal names", "LANG=de_DE.UTF-8", "de_DE de_DE UTF-8"},
		{"and only whole ones", "LANG=de_DE", c},
		{"categories differ", "LANG=fr_FR LC_CTYPE=de_DE.utf8", "fr_FR de_DE UTF-8"},
		{"any missing category spoils all", "LANG=C.UTF-8 LC_PAPER=xx_YY", c},
		{"unless LC_ALL hides it", "LC_ALL=C.UTF-8 LC_PAPER=xx_YY", "en en UTF-8"},
		{"a bare character set is no locale", "LC_CTYPE=UTF-8", c},
		{"a folder's name may lack parts", "LANG=fr_FR.iso88591@euro", "fr_FR fr_FR ISO-8859-1"},
		{"but its character set must fit", "LANG=fr_FR.UTF-8", c},
		{"a modifier may be a script", "LANG=sr_RS@latin", "sr_RS_Latn sr_RS_Latn UTF-8"},
		{"Hebrew has its old code", "LANG=he_IL", "iw_IL iw_IL ISO-8859-8"},
		{"an alias counts", "LANG=French", "fr_FR fr_FR ISO-8859-1"},
		{"a cut file does not", "LANG=it_IT", c},
		{"LOCPATH adds folders", "LOCPATH=/absent:/own LANG=ja_JP.EUC-JP", "ja_JP ja_JP EUC-JP-LINUX"},
		{"and hides the archive", "LOCPATH=/own LANG=de_DE.UTF-8", c},
	} {
		env := map[string]string{}
		for variable := range strings.FieldsSeq(tt.env) {
			name, value, _ := strings.Cut(variable, "=")
			env[name] = value
		}
		spell := func(n localeName) string {
			var parts []string
			for _, part := range n.forJava() {
				parts = append(parts, part.Value)
			}
			return strings.Join(parts, "_")
		}
		l := currentLocale(func(name string) string { return env[name] }, root)
		if got := fmt.Sprint(spell(l.display), " ", spell(l.format), " ", l.encoding); got != tt.want {
			t.Errorf("%s: %s gives %s; want %s", tt.rule, tt.env, got, tt.want)
		}
	}
}
