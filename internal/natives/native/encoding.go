package native

import (
	"strings"
	"unicode/utf8"

	"gojava/internal/heap"
	"gojava/internal/java"
)

// An Encoding is a character set, by the C library's name for it. ASCII is part of every one.
//
// Well-formed UTF-8 and Latin-1 are converted here. The rest goes to the class library, as it does
// from the JDK's C code, and so gets the same replacements for what is malformed or unmappable.
type Encoding string

// Some encodings.
const (
	UTF8   Encoding = "UTF-8"
	ASCII  Encoding = "ANSI_X3.4-1968"
	Latin1 Encoding = "ISO-8859-1"
)

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(c rune) bool { return c >= utf8.RuneSelf })
}

// Encode returns the bytes of a String. What the encoding lacks becomes '?', as does a lone surrogate.
func (e Encoding) Encode(t *java.Env, s heap.Ref) (string, error) {
	text := t.GoString(s)
	if isASCII(text) || e == UTF8 && !strings.ContainsRune(text, utf8.RuneError) {
		return text, nil
	}
	charset, err := e.charsetName(t)
	if err != nil {
		return "", err
	}
	bytes, err := t.CallVirtual(s, "getBytes(Ljava/lang/String;)[B", charset.Value())
	if err != nil {
		return "", err
	}
	return string(t.Heap.Bytes(bytes.Ref())), nil
}

// encodeLatin1 gives a '?' for each char beyond Latin-1, and so two for a surrogate pair.
func encodeLatin1(chars []uint16) string {
	bytes := make([]byte, len(chars))
	for i, c := range chars {
		if c > 0xff {
			c = '?'
		}
		bytes[i] = byte(c)
	}
	return string(bytes)
}

// Decode returns the String for some bytes. What the encoding does not allow becomes U+FFFD.
func (e Encoding) Decode(t *java.Env, text string) (heap.Ref, error) {
	if isASCII(text) || e == UTF8 && utf8.ValidString(text) {
		return t.NewString(text)
	}
	if e == Latin1 {
		chars := make([]uint16, len(text))
		for i := range chars {
			chars[i] = uint16(text[i])
		}
		return t.NewUTF16String(chars)
	}
	charset, err := e.charsetName(t)
	if err != nil {
		return heap.Null, err
	}
	bytes, err := t.NewBytes([]byte(text))
	if err != nil {
		return heap.Null, err
	}
	return t.New("java/lang/String", "([BLjava/lang/String;)V", bytes.Value(), charset.Value())
}

// charsetName returns the encoding's name as a String, or UTF-8's if the library lacks it.
func (e Encoding) charsetName(t *java.Env) (heap.Ref, error) {
	name, err := t.NewString(string(e))
	if err != nil {
		return heap.Null, err
	}
	supported, err := t.CallStatic("java/nio/charset/Charset", "isSupported(Ljava/lang/String;)Z", name.Value())
	if err != nil || supported.Bool() {
		return name, err
	}
	return t.NewString(string(UTF8))
}
