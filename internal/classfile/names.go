package classfile

import (
	"encoding/binary"
	"strings"
	"unicode"
)

// MaxDimensions is the most dimensions that an array type may have (JVMS §4.3.2).
const MaxDimensions = 255

// A grammar decides which names and descriptors are well formed (JVMS §4.2, §4.3).
type grammar struct {
	identifiers bool // Before Java 5, names had to be Java identifiers.
	emptyParts  bool // JDK 8 lets slashes stand anywhere in a class name.
}

func (g grammar) fieldName(s string) bool {
	if g.identifiers {
		return isIdentifier(s, false)
	}
	return s != "" && !has(s, 1<<'.'|1<<';'|1<<'/') && strings.IndexByte(s, '[') < 0
}

// has reports whether a name has one of a set of the characters below 64. It is much quicker than strings.ContainsAny.
func has(s string, set uint64) bool {
	var found uint64
	for i := range len(s) {
		found |= set >> s[i]
	}
	return found&1 != 0
}

func (g grammar) methodName(s string) bool {
	return s == InstanceInit || s == ClassInit || g.fieldName(s) && !has(s, 1<<'<'|1<<'>')
}

func (g grammar) className(s string) bool {
	if strings.HasPrefix(s, "[") {
		return g.fieldDescriptor(s)
	}
	return g.internalName(s)
}

func (g grammar) internalName(s string) bool {
	if s == "" || !g.emptyParts && !g.identifiers && (s[0] == '/' || s[len(s)-1] == '/') {
		return false
	}
	if g.identifiers {
		return isIdentifier(s, true)
	}
	if len(s) >= 8 && isPlainName(s) {
		return true
	}
	return !strings.ContainsAny(s, ".;[") && (g.emptyParts || !strings.Contains(s, "//"))
}

// isPlainName reports whether a name of eight bytes or more has no ".", ";", "[" or "//". It tests eight
// bytes at a time, and each word overlaps the one before, so that no pair of slashes is split.
func isPlainName(s string) bool {
	const ones, lows = 0x0101010101010101, 0x7F7F7F7F7F7F7F7F
	var found uint64
	for at, last := 0, len(s)-8; ; at = min(at+7, last) {
		word := binary.LittleEndian.Uint64([]byte(s[at : at+8]))
		equal := func(c uint64) uint64 { // Sets the top bit of each byte that is c.
			difference := word ^ c*ones
			return ^(difference&lows + lows | difference | lows)
		}
		slashes := equal('/')
		found |= equal('.') | equal(';') | equal('[') | slashes&(slashes>>8)
		if at == last {
			return found == 0
		}
	}
}

func (g grammar) fieldDescriptor(s string) bool {
	element := s
	for element != "" && element[0] == '[' {
		element = element[1:]
	}
	if element == "" || len(s)-len(element) > MaxDimensions {
		return false
	}
	if element[0] == 'L' {
		name, closed := strings.CutSuffix(element[1:], ";")
		return closed && g.internalName(name)
	}
	return len(element) == 1 && strings.Contains("ZBCSIJFD", element)
}

// methodDescriptor also returns how many slots the parameters take.
func (g grammar) methodDescriptor(s string) (slots int, ok bool) {
	rest, ok := strings.CutPrefix(s, "(")
	for ok && rest != "" && rest[0] != ')' {
		n := descriptorLength(rest)
		ok = g.fieldDescriptor(rest[:n])
		slots += KindOf(rest).Slots()
		rest = rest[n:]
	}
	return slots, ok && rest != "" && (rest == ")V" || g.fieldDescriptor(rest[1:]))
}

// isIdentifier reports whether s is a Java identifier, or several with single slashes between them.
func isIdentifier(s string, slashes bool) bool {
	for i, r := range ToUTF8(s) {
		switch {
		case 'a' <= r && r <= 'z', unicode.In(r, unicode.L, unicode.Nl, unicode.Sc, unicode.Pc):
		case r == '/' && slashes:
		case i > 0 && unicode.In(r, unicode.Nd, unicode.Mn, unicode.Mc, unicode.Cf):
		case i > 0 && (r == 0 || 0x80 <= r && r <= 0x9F): // Controls that an identifier ignores.
		default:
			return false
		}
	}
	return s != "" && !strings.Contains(s, "//")
}
