package classfile

import (
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Modified UTF-8 (JVMS §4.4.7) encodes UTF-16 code units one by one, and zero in two bytes.

// decodeUnit returns the first code unit of s and its length. A stray byte stands for itself.
func decodeUnit(s string) (unit uint16, size int) {
	c := uint16(s[0])
	switch {
	case c>>5 == 0b110 && len(s) >= 2 && s[1]>>6 == 0b10:
		return c&0x1F<<6 | uint16(s[1]&0x3F), 2
	case c>>4 == 0b1110 && len(s) >= 3 && s[1]>>6 == 0b10 && s[2]>>6 == 0b10:
		return c<<12 | uint16(s[1]&0x3F)<<6 | uint16(s[2]&0x3F), 3
	default:
		return c, 1
	}
}

// DecodeUTF16 returns the code units of a string in modified UTF-8.
func DecodeUTF16(modifiedUTF8 string) []uint16 {
	units := make([]uint16, 0, len(modifiedUTF8))
	for s := modifiedUTF8; s != ""; {
		unit, size := decodeUnit(s)
		units, s = append(units, unit), s[size:]
	}
	return units
}

// EncodeUTF16 returns code units in modified UTF-8.
func EncodeUTF16(units []uint16) string {
	var b strings.Builder
	b.Grow(len(units))
	for _, u := range units {
		switch unitSize(u) {
		case 1:
			b.WriteByte(byte(u))
		case 2:
			b.Write([]byte{0xC0 | byte(u>>6), 0x80 | byte(u&0x3F)})
		default:
			b.Write([]byte{0xE0 | byte(u>>12), 0x80 | byte(u>>6&0x3F), 0x80 | byte(u&0x3F)})
		}
	}
	return b.String()
}

func unitSize(u uint16) int {
	switch {
	case u != 0 && u < 0x80:
		return 1
	case u < 0x800:
		return 2
	default:
		return 3
	}
}

// ToUTF8 converts modified UTF-8 to UTF-8. A lone surrogate becomes U+FFFD.
func ToUTF8(modified string) string {
	if utf8.ValidString(modified) {
		return modified
	}
	return string(utf16.Decode(DecodeUTF16(modified)))
}

// FromUTF8 converts UTF-8 to modified UTF-8. Bytes that are not UTF-8 become U+FFFD.
func FromUTF8(s string) string {
	const startsFourBytes = 0xF0
	same := utf8.ValidString(s)
	for i := 0; same && i < len(s); i++ {
		same = s[i] != 0 && s[i] < startsFourBytes
	}
	if same {
		return s
	}
	return EncodeUTF16(utf16.Encode([]rune(s)))
}

// startsWithASCII reports whether the first n bytes of data are all from 1 to 127. It reads whole words, so it
// reports false if there is no word's room after them.
func startsWithASCII(data []byte, n int) bool {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	if len(data) < n+8 {
		return false
	}
	var found uint64
	for ; n > 8; n, data = n-8, data[8:] {
		word := binary.LittleEndian.Uint64(data)
		found |= word | (word - ones)
	}
	word := binary.LittleEndian.Uint64(data)
	found |= (word | (word - ones)) << (64 - 8*uint(n))
	return found&highs == 0
}

// validModifiedUTF8 reports whether s is well formed. Old compilers wrote overlong forms.
func validModifiedUTF8(s string, allowOverlong bool) bool {
	for i := 0; i < len(s); {
		if s[i]-1 < 0x7F {
			i++
			continue
		}
		unit, size := decodeUnit(s[i:])
		if size == 1 || size != unitSize(unit) && !allowOverlong {
			return false
		}
		i += size
	}
	return true
}
