package loader

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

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
func (t *Thread) NewString(s string) (heap.Ref, error) {
	if !isASCII(s) {
		return t.NewUTF16String(utf16.Encode([]rune(s)))
	}
	return t.newASCIIString(s)
}

// NewModifiedString returns a String for text in the modified UTF-8 of class files.
func (t *Thread) NewModifiedString(s string) (heap.Ref, error) {
	if !isASCII(s) {
		return t.NewUTF16String(classfile.DecodeUTF16(s))
	}
	return t.newASCIIString(s)
}

// NewStrings returns a String[] for UTF-8 texts.
func (t *Thread) NewStrings(texts []string) (heap.Ref, error) {
	elements := make([]heap.Ref, len(texts))
	for i, text := range texts {
		var err error
		if elements[i], err = t.NewString(text); err != nil {
			return heap.Null, err
		}
	}
	return t.NewArrayOf(t.Classes.Known.String, elements...)
}

func (t *Thread) newASCIIString(s string) (heap.Ref, error) {
	compact := t.Classes.Known.StringCoder != 0
	object, value, err := t.AllocateString(len(s), !compact)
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
	return object, err
}

// NewUTF16String returns a String with the given chars.
func (t *Thread) NewUTF16String(chars []uint16) (heap.Ref, error) {
	isWide := t.Classes.Known.StringCoder == 0 || slices.ContainsFunc(chars, func(c uint16) bool { return c > 0xFF })
	object, value, err := t.AllocateString(len(chars), isWide)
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
	return object, err
}

// AllocateString returns a String of some length, and its array for the caller to fill.
func (t *Thread) AllocateString(length int, isWide bool) (object, value heap.Ref, err error) {
	k := &t.Classes.Known
	class := k.Bytes
	if k.StringCoder == 0 {
		class = k.Chars
	} else if isWide {
		length *= 2
	}
	if value, err = t.AllocateArray(class, int32(length)); err != nil {
		return heap.Null, heap.Null, err
	}
	if object, err = t.Allocate(k.String); err != nil {
		return heap.Null, heap.Null, err
	}
	t.Heap.Store(object, k.StringValue, value)
	if k.StringCoder != 0 && isWide {
		*heap.Field[byte](t.Heap, object, k.StringCoder) = wide
	}
	return object, value, nil
}

// StringContents returns a String's characters in place: as Latin-1 if it is stored so, else as UTF-16.
func (u *Universe) StringContents(s heap.Ref) (bytes []byte, chars []uint16) {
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
func (u *Universe) Chars(s heap.Ref) []uint16 {
	bytes, chars := u.StringContents(s)
	if len(bytes) > 0 {
		chars = make([]uint16, len(bytes))
		for i, b := range bytes {
			chars[i] = uint16(b)
		}
	}
	return chars
}

// GoString returns a String as UTF-8, and "" for null.
func (u *Universe) GoString(s heap.Ref) string {
	if s == heap.Null {
		return ""
	}
	if bytes, chars := u.StringContents(s); chars == nil && isASCII(bytes) {
		return string(bytes)
	}
	return string(utf16.Decode(u.Chars(s)))
}

// GoString is [Universe.GoString].
func (t *Thread) GoString(s heap.Ref) string { return t.Classes.GoString(s) }

// ModifiedString returns a String in modified UTF-8, as class files hold names.
func (u *Universe) ModifiedString(s heap.Ref) string {
	if bytes, chars := u.StringContents(s); chars == nil && isASCII(bytes) && !slices.Contains(bytes, 0) {
		return string(bytes)
	}
	return classfile.EncodeUTF16(u.Chars(s))
}

// InternalName returns the internal form of the binary name in a String.
func (u *Universe) InternalName(s heap.Ref) string {
	return strings.ReplaceAll(u.ModifiedString(s), ".", "/")
}

// A stringTable holds the interned strings, weakly, by their modified UTF-8.
type stringTable struct {
	mu    sync.Mutex
	refs  map[string]heap.Ref
	young []string // Added since the last collection.
}

// intern returns the string for some text, which becomes s if there was none and s is not null.
func (st *stringTable) intern(text string, s heap.Ref) heap.Ref {
	st.mu.Lock()
	defer st.mu.Unlock()
	if known, ok := st.refs[text]; ok || s == heap.Null {
		return known
	}
	st.refs[text], st.young = s, append(st.young, text)
	return s
}

func (st *stringTable) sweep(live func(heap.Ref) bool, full bool) {
	st.mu.Lock()
	defer st.mu.Unlock()
	if full {
		maps.DeleteFunc(st.refs, func(_ string, s heap.Ref) bool { return !live(s) })
	} else {
		for _, text := range st.young {
			if !live(st.refs[text]) {
				delete(st.refs, text)
			}
		}
	}
	st.young = nil
}

// Intern returns the one String with the same characters as s, kept on the thread.
func (t *Thread) Intern(s heap.Ref) heap.Ref {
	s = t.Classes.strings.intern(t.Classes.ModifiedString(s), s)
	t.Keep(s)
	return s
}

// Literal returns the interned String for text in modified UTF-8, kept on the thread (JVMS §5.1).
func (t *Thread) Literal(text string) (s heap.Ref, err error) {
	table := &t.Classes.strings
	if s = table.intern(text, heap.Null); s == heap.Null {
		if s, err = t.NewModifiedString(text); err != nil {
			return heap.Null, err
		}
		s = table.intern(strings.Clone(text), s) // The key must not pin a class file.
	}
	t.Keep(s)
	return s, nil
}
