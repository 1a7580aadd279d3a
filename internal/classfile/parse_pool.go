package classfile

import (
	"cmp"
	"encoding/binary"
)

// parsePool finds where each constant starts. The pool gets only those that lie wholly within the file.
func (p *parser) parsePool() {
	size := p.u2()
	if size == 0 {
		p.malformed("Illegal constant pool size %d", size)
	}
	p.pool.offsets = make([]uint32, min(int(size), len(p.rest)))
	p.bytes(p.scanPool())
	if !p.Trusted {
		p.texts = newTexts(p.pool, p.file.Major, p.Release)
		p.checkPool()
	}
}

// scanPool returns the length of the pool, which is more than the file has left if it is truncated.
// Most of the time of parsing a trusted class is spent here.
func (p *parser) scanPool() int {
	data, offsets := p.pool.data, p.pool.offsets
	start := len(data) - len(p.rest)
	at := start
	for i := 1; i < len(offsets); i++ {
		if at+3 > len(data) {
			return len(data)
		}
		tag := Tag(data[at])
		entry := i
		length := int(commonLengths[tag])
		text := int(binary.BigEndian.Uint16(data[at+1:]))
		if tag != TagUtf8 {
			text = 0
		}
		if length == 0 {
			length = p.rareConstantLength(tag, i)
			if p.short {
				return 0
			}
			if tag == TagLong || tag == TagDouble {
				i++
			}
		}
		if at+length+text > len(data) {
			return len(data)
		}
		offsets[entry] = uint32(at)
		at += length + text
		if !p.Trusted && text > 0 && !startsWithASCII(data[at-text:], text) && !validModifiedUTF8(p.pool.Utf8(Index(i)), p.file.Major < Java4) {
			p.malformed("Illegal UTF8 string in constant pool")
			return 0
		}
	}
	return at - start
}

func (p *parser) rareConstantLength(tag Tag, i int) int {
	since, length := uint16(Java7), 3
	switch {
	case tag == TagLong, tag == TagDouble:
		if i+1 == p.pool.Len() {
			p.malformed("Invalid constant pool entry %d", i)
		}
		return 9
	case tag == TagMethodType:
	case tag == TagMethodHandle:
		length = 4
	case tag == TagInvokeDynamic:
		length = 5
	case tag == TagDynamic && p.Release.KnowsDynamicConstants():
		since, length = Java11, 5
	case (tag == TagModule || tag == TagPackage) && p.file.Major >= Java9:
		p.moduleTag = cmp.Or(p.moduleTag, tag)
	default:
		p.malformed("Unknown constant tag %d", tag)
	}
	if p.file.Major < since {
		p.malformed("Class file version does not support constant tag %d", tag)
	}
	return length
}
