package vm

import (
	"encoding/binary"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"gojava/internal/natives/native"
)

const (
	localeFolder  = "/usr/lib/locale"
	localeArchive = localeFolder + "/locale-archive"
	localeAliases = "/usr/share/locale/locale.alias"
)

// A localeStore finds the locales that localedef(1) has compiled for the GNU C library.
// As there, a file that cannot be read is a locale that is not installed.
type localeStore struct {
	root    fs.FS
	locPath string // LOCPATH: more folders, which also turn the archive off.
}

// find looks for a name, and then for what it is an alias of, such as "french".
func (s localeStore) find(name string) (installedLocale, bool) {
	n := parseLocale(name)
	if n.language == "C" && normalCodeset(n.codeset) == "utf8" { // Other C libraries have it without a file.
		return installedLocale{n, native.UTF8}, true
	}
	codeset := s.codesetOf(n)
	if codeset == "" {
		n = parseLocale(s.resolveAlias(name))
		codeset = s.codesetOf(n)
	}
	return installedLocale{n, native.Encoding(codeset)}, codeset != ""
}

// normalCodeset spells "UTF-8" as "utf8", and "8859-1" as "iso88591".
func normalCodeset(codeset string) string {
	normal := strings.ToLower(strings.NewReplacer("-", "", "_", "").Replace(codeset))
	if normal != "" && strings.Trim(normal, "0123456789") == "" {
		return "iso" + normal
	}
	return normal
}

// codesetOf returns the character set of a locale, or "" if it is not installed. The archive must
// have the very name. A folder's may lack parts, if its character set is the one asked for.
func (s localeStore) codesetOf(n localeName) string {
	if n.language == "" {
		return ""
	}
	normal := normalCodeset(n.codeset)
	if s.locPath == "" {
		if codeset := s.inArchive(localeName{n.language, n.country, normal, n.modifier}); codeset != "" {
			return codeset
		}
	}
	for _, modifier := range slices.Compact([]string{n.modifier, ""}) {
		for _, country := range slices.Compact([]string{n.country, ""}) {
			for _, spelling := range slices.Compact([]string{n.codeset, normal, ""}) {
				codeset := s.inFolders(localeName{n.language, country, spelling, modifier})
				if codeset != "" && (normal == "" || normal == normalCodeset(codeset)) {
					return codeset
				}
			}
		}
	}
	return ""
}

func (s localeStore) resolveAlias(name string) string {
	text, err := fs.ReadFile(s.root, localeAliases[1:])
	if err != nil {
		return ""
	}
	for line := range strings.Lines(string(text)) {
		if fields := strings.Fields(line); len(fields) >= 2 && strings.EqualFold(fields[0], name) {
			return fields[1]
		}
	}
	return ""
}

func (s localeStore) inFolders(n localeName) string {
	for _, folder := range append(filepath.SplitList(s.locPath), localeFolder) {
		codeset := s.read(filepath.Join(folder, n.String(), "LC_CTYPE"), func(f localeFile) string { return f.codeset(0) })
		if codeset != "" {
			return codeset
		}
	}
	return ""
}

// inArchive goes through the archive's table of names. A row is a hash, the offset of the name and
// that of a record. A record is a count, and then an offset and a length for each category.
func (s localeStore) inArchive(n localeName) string {
	const magic, rowSize, mostRows, mostNameBytes = 0xde020109, 12, 1 << 16, 1 << 20
	const tableAt, rowsAt, namesAt, nameBytesAt = 8, 16, 20, 24 // In the header.
	return s.read(localeArchive, func(f localeFile) string {
		if f.word(0) != magic {
			return ""
		}
		table := f.bytes(f.word(tableAt), rowSize*min(f.word(rowsAt), mostRows))
		firstName := f.word(namesAt)
		names := string(f.bytes(firstName, min(f.word(nameBytesAt), mostNameBytes)))
		want := n.String() + "\x00"
		for ; len(table) >= rowSize; table = table[rowSize:] {
			name, record := int64(binary.NativeEndian.Uint32(table[4:]))-firstName, int64(binary.NativeEndian.Uint32(table[8:]))
			if record != 0 && name >= 0 && name < int64(len(names)) && strings.HasPrefix(names[name:], want) {
				return f.codeset(f.word(record + 4)) // LC_CTYPE is the first category.
			}
		}
		return ""
	})
}

// read returns what parse makes of a file, or "" if there is none.
func (s localeStore) read(path string, parse func(localeFile) string) string {
	path, err := filepath.Abs(path)
	if err != nil {
		return ""
	}
	file, err := s.root.Open(path[1:])
	if err != nil {
		return ""
	}
	defer file.Close()
	content, ok := file.(io.ReaderAt)
	if !ok {
		return ""
	}
	return parse(localeFile{content})
}

// A localeFile is compiled locale data. What lies beyond its end reads as zeros.
type localeFile struct{ io.ReaderAt }

func (f localeFile) bytes(offset, length int64) []byte {
	data := make([]byte, length)
	if n, err := f.ReadAt(data, offset); err != nil {
		clear(data[n:])
	}
	return data
}

func (f localeFile) word(offset int64) int64 {
	return int64(binary.NativeEndian.Uint32(f.bytes(offset, 4)))
}

// codeset returns CODESET from the data of LC_CTYPE: a magic number, a count, and the offsets of the items.
func (f localeFile) codeset(start int64) string {
	const magic, item, longest = 0x20090720, 14, 64
	if f.word(start) != magic {
		return ""
	}
	codeset, _, _ := strings.Cut(string(f.bytes(start+f.word(start+8+4*item), longest)), "\x00")
	return codeset
}
