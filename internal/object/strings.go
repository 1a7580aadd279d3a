package object

import (
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
)

// The values of String.coder.
const (
	latin1 = 0
	wide   = 1
)

func isASCII[T string | []byte](s T) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// NewString returns a String for UTF-8 text, kept on the thread.
func (t *Mutator) NewString(s string) (heap.Ref, error) {
	if !isASCII(s) {
		return t.NewUTF16String(utf16.Encode([]rune(s)))
	}
	return t.newASCIIString(s)
}

// NewModifiedString returns a String for text in the modified UTF-8 of class files.
func (t *Mutator) NewModifiedString(s string) (heap.Ref, error) {
	if !isASCII(s) {
		return t.NewUTF16String(classfile.DecodeUTF16(s))
	}
	return t.newASCIIString(s)
}

func (t *Mutator) newASCIIString(s string) (heap.Ref, error) {
	compact := t.Classes.Known.StringCoder != 0
	ref, value, err := t.AllocateString(len(s), !compact)
	switch {
	case err != nil:
	case compact:
		copy(t.Heap.Bytes(value), s)
	default:
		chars := heap.Elements[uint16](t.Heap, value)
		for i := range chars {
			chars[i] = uint16(s[i])
		}
	}
	return ref, err
}

// NewUTF16String returns a String with the given chars.
func (t *Mutator) NewUTF16String(chars []uint16) (heap.Ref, error) {
	isWide := t.Classes.Known.StringCoder == 0 || slices.ContainsFunc(chars, func(c uint16) bool { return c > 0xFF })
	ref, value, err := t.AllocateString(len(chars), isWide)
	switch {
	case err != nil:
	case isWide:
		copy(heap.Elements[uint16](t.Heap, value)[:len(chars)], chars)
	default:
		bytes := t.Heap.Bytes(value)
		for i, c := range chars {
			bytes[i] = byte(c)
		}
	}
	return ref, err
}

// AllocateString returns a String of some length, and its array for the caller to fill.
func (t *Mutator) AllocateString(length int, isWide bool) (ref, value heap.Ref, err error) {
	k := &t.Classes.Known
	arrayClass := k.Bytes
	if k.StringCoder == 0 {
		arrayClass = k.Chars
	} else if isWide {
		length *= 2
	}
	if value, err = t.AllocateArray(arrayClass, int32(length)); err != nil {
		return heap.Null, heap.Null, err
	}
	if ref, err = t.Allocate(k.String); err != nil {
		return heap.Null, heap.Null, err
	}
	t.Heap.Store(ref, k.StringValue, value)
	if k.StringCoder != 0 && isWide {
		*heap.Field[byte](t.Heap, ref, k.StringCoder) = wide
	}
	return ref, value, nil
}

// StringContents returns a String's characters in place: as Latin-1 if it is stored so, else as UTF-16.
func StringContents(u *class.Universe, s heap.Ref) (bytes []byte, chars []uint16) {
	value := u.Heap.Load(s, u.Known.StringValue)
	switch {
	case value == heap.Null:
		return nil, nil
	case u.Known.StringCoder != 0 && *heap.Field[byte](u.Heap, s, u.Known.StringCoder) == latin1:
		return u.Heap.Bytes(value), nil
	}
	return nil, heap.Elements[uint16](u.Heap, value)[:len(u.Heap.Bytes(value))/2]
}

// Chars returns a String's characters, which the caller must not change.
func Chars(u *class.Universe, s heap.Ref) []uint16 {
	bytes, chars := StringContents(u, s)
	if len(bytes) > 0 {
		chars = make([]uint16, len(bytes))
		for i, b := range bytes {
			chars[i] = uint16(b)
		}
	}
	return chars
}

// GoString returns a String as UTF-8, and "" for null.
func GoString(u *class.Universe, s heap.Ref) string {
	if s == heap.Null {
		return ""
	}
	if bytes, chars := StringContents(u, s); chars == nil && isASCII(bytes) {
		return string(bytes)
	}
	return string(utf16.Decode(Chars(u, s)))
}

// StringContents is the function of that name.
func (t *Mutator) StringContents(s heap.Ref) (bytes []byte, chars []uint16) {
	return StringContents(t.Classes, s)
}

// Chars is the function of that name.
func (t *Mutator) Chars(s heap.Ref) []uint16 { return Chars(t.Classes, s) }

// GoString is the function of that name.
func (t *Mutator) GoString(s heap.Ref) string { return GoString(t.Classes, s) }

// ModifiedString returns a String in modified UTF-8, as class files hold names.
func (t *Mutator) ModifiedString(s heap.Ref) string {
	if bytes, chars := t.StringContents(s); chars == nil && isASCII(bytes) && !slices.Contains(bytes, 0) {
		return string(bytes)
	}
	return classfile.EncodeUTF16(t.Chars(s))
}

// InternalName returns the internal form of the binary name in a String.
func (t *Mutator) InternalName(s heap.Ref) string {
	return strings.ReplaceAll(t.ModifiedString(s), ".", "/")
}
