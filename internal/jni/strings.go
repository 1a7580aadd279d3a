package jni

import (
	"slices"
	"unsafe"

	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/sys/c"
	"gojava/internal/throw"
)

// lend returns a copy of some bytes in C's memory, followed by a NUL of either width. The function's
// argument 2 is isCopy.
func (e *Env) lend(a call, data []byte) (word, error) {
	address := c.Malloc(uintptr(len(data)) + 2)
	if address == 0 {
		return 0, throw.New(throw.OutOfMemoryError, "")
	}
	memory := c.Slice[byte](address, len(data)+2)
	clear(memory[copy(memory, data):])
	setIsCopy(a, true)
	return word(address), nil
}

func setIsCopy(a call, isCopy bool) {
	if p := a.pointer(2); p != 0 {
		*c.At[bool](p) = isCopy
	}
}

func releaseCopy(_ *Env, a call) (word, error) {
	c.Free(a.pointer(2))
	return 0, nil
}

func newString(e *Env, a call) (word, error) {
	if a.int(2) < 0 {
		return 0, e.NegativeSize(a.int(2))
	}
	return e.local(e.NewUTF16String(c.Slice[uint16](a.pointer(1), int(a.int(2)))))
}

func newStringUTF(e *Env, a call) (word, error) {
	if a.pointer(1) == 0 {
		return 0, nil
	}
	return e.local(e.decode(a.pointer(1).Bytes()))
}

// decode returns the String for modified UTF-8, which C does not always give.
func (e *Env) decode(text []byte) (heap.Ref, error) {
	if !slices.ContainsFunc(text, func(b byte) bool { return b >= 0x80 }) {
		return e.NewModifiedString(unsafe.String(unsafe.SliceData(text), len(text)))
	}
	return e.NewUTF16String(decodeLeniently(text))
}

// decodeLeniently takes a byte that begins no sequence for a Latin-1 character. As in HotSpot, the
// result has only as many characters as the text has bytes that continue none.
func decodeLeniently(text []byte) []uint16 {
	continues := func(i int) bool { return i < len(text) && text[i]&0xc0 == 0x80 }
	length := 0
	for i := range text {
		if !continues(i) {
			length++
		}
	}
	chars := make([]uint16, length)
	i := 0
	for n := range chars {
		unit, size := uint16(text[i]), 1
		switch {
		case unit&0xe0 == 0xc0 && continues(i+1):
			unit, size = unit&0x1f<<6|uint16(text[i+1]&0x3f), 2
		case unit&0xf0 == 0xe0 && continues(i+1) && continues(i+2):
			unit, size = unit<<12|uint16(text[i+1]&0x3f)<<6|uint16(text[i+2]&0x3f), 3
		}
		chars[n] = unit
		i += size
	}
	return chars
}

func getStringLength(e *Env, a call) (word, error) {
	bytes, chars := e.StringContents(e.object(a, 1))
	return word(len(bytes) + len(chars)), nil
}

func getStringUTFLength(e *Env, a call) (word, error) {
	return word(len(e.ModifiedString(e.object(a, 1)))), nil
}

func getStringChars(e *Env, a call) (word, error) {
	chars := e.Chars(e.object(a, 1))
	return e.lend(a, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(chars))), 2*len(chars)))
}

func getStringUTFChars(e *Env, a call) (word, error) {
	s := e.object(a, 1)
	if s == heap.Null {
		return 0, nullPointer()
	}
	text := e.ModifiedString(s)
	return e.lend(a, unsafe.Slice(unsafe.StringData(text), len(text)))
}

// stringRegion returns the characters that a function's string, start and length stand for.
func (e *Env) stringRegion(a call) ([]uint16, error) {
	bytes, chars := e.StringContents(e.object(a, 1))
	start, length := int(a.int(2)), int(a.int(3))
	if start < 0 || length < 0 || start+length > len(bytes)+len(chars) {
		return nil, throw.New("java/lang/StringIndexOutOfBoundsException", "")
	}
	if chars != nil {
		return chars[start : start+length], nil
	}
	chars = make([]uint16, length)
	for i := range chars {
		chars[i] = uint16(bytes[start+i])
	}
	return chars, nil
}

func getStringRegion(e *Env, a call) (word, error) {
	chars, err := e.stringRegion(a)
	copy(c.Slice[uint16](a.pointer(4), len(chars)), chars)
	return 0, err
}

func getStringUTFRegion(e *Env, a call) (word, error) {
	chars, err := e.stringRegion(a)
	if buffer := a.pointer(4); err == nil && buffer != 0 {
		text := classfile.EncodeUTF16(chars) + "\x00"
		copy(c.Slice[byte](buffer, len(text)), text)
	}
	return 0, err
}
