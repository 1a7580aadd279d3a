package native

import (
	"unicode/utf16"
	"unicode/utf8"

	"gojava/internal/heap"
	"gojava/internal/interp"
)

// An Encoding is a character set, by the C library's name for it.
type Encoding string

// The encodings that gojava converts itself.
const (
	UTF8   Encoding = "UTF-8"
	ASCII  Encoding = "ANSI_X3.4-1968"
	Latin1 Encoding = "ISO-8859-1"
)

func (e Encoding) limit() rune {
	switch e {
	case ASCII:
		return utf8.RuneSelf
	case Latin1:
		return 0x100
	}
	return 0
}

// Encode returns the bytes of a String. What the encoding lacks becomes '?'.
func (e Encoding) Encode(t *interp.Thread, s heap.Ref) string {
	text := t.GoString(s)
	if e.limit() == 0 || len(text) == utf8.RuneCountInString(text) {
		return text
	}
	var bytes []byte
	for _, c := range utf16.Encode([]rune(text)) {
		if rune(c) >= e.limit() {
			c = '?'
		}
		bytes = append(bytes, byte(c))
	}
	return string(bytes)
}

// Decode returns the String for some bytes. What the encoding does not allow becomes U+FFFD.
func (e Encoding) Decode(t *interp.Thread, text string) (heap.Ref, error) {
	if e.limit() == 0 {
		return t.NewString(text)
	}
	chars := make([]uint16, len(text))
	for i := range chars {
		if chars[i] = uint16(text[i]); rune(text[i]) >= e.limit() {
			chars[i] = utf8.RuneError
		}
	}
	return t.NewUTF16String(chars)
}
