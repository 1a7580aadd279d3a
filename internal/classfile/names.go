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

// forbidden gives the roles of the names that a byte may not be in.
var forbidden = [256]role{
	'.': asFieldName | asMethodName, ';': asFieldName | asMethodName, '[': asFieldName | asMethodName, '/': asFieldName | asMethodName,
	'<': asMethodName, '>': asMethodName,
}

// memberRoles returns whether a text may name a field, and a method.
func (g grammar) memberRoles(s string) role {
	roles := asFieldName | asMethodName
	if s == "" || g.identifiers && !isIdentifier(s, false) {
		roles = 0
	}
	for i := range len(s) {
		roles &^= forbidden[s[i]]
	}
	if s == InstanceInit || s == ClassInit {
		roles |= asMethodName
	}
	return roles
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
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	var found uint64
	for at, last := 0, len(s)-8; ; at = min(at+7, last) {
		word := binary.LittleEndian.Uint64([]byte(s[at : at+8]))
		// A byte of these is zero where the word has the character, or a slash with another after it.
		dot, semicolon, bracket, slash := word^'.'*ones, word^';'*ones, word^'['*ones, word^'/'*ones
		slash |= slash>>8 | 1<<56
		found |= (dot-ones)&^dot | (semicolon-ones)&^semicolon | (bracket-ones)&^bracket | (slash-ones)&^slash
		if at == last {
			return found&highs == 0
		}
	}
}

func (g grammar) fieldDescriptor(s string) bool {
	rest, ok := g.cutType(s)
	return ok && rest == ""
}

// cutType returns what follows the field descriptor that opens s, and whether there is one.
func (g grammar) cutType(s string) (rest string, ok bool) {
	dimensions := 0
	for dimensions < len(s) && s[dimensions] == '[' {
		dimensions++
	}
	if dimensions == len(s) || dimensions > MaxDimensions {
		return "", false
	}
	switch s = s[dimensions:]; Kind(s[0]) {
	case Reference:
		end := strings.IndexByte(s, ';')
		return s[end+1:], end > 0 && g.internalName(s[1:end])
	case Boolean, Byte, Char, Short, Int, Long, Float, Double:
		return s[1:], true
	default:
		return "", false
	}
}

// methodDescriptor also returns how many slots the parameters take.
func (g grammar) methodDescriptor(s string) (slots int, ok bool) {
	rest, ok := strings.CutPrefix(s, "(")
	for ok && rest != "" && rest[0] != ')' {
		slots += Kind(rest[0]).Slots()
		rest, ok = g.cutType(rest)
	}
	return slots, ok && rest != "" && (rest == ")V" || g.fieldDescriptor(rest[1:]))
}

// isIdentifier reports whether s is a Java identifier, or several with single slashes between them.
func isIdentifier(s string, slashes bool) bool {
	for i, r := range ToUTF8(s) {
		switch {
		case 'a' <= r && r <= 'z', 'A' <= r && r <= 'Z', r == '/' && slashes:
		case unicode.In(r, unicode.L, unicode.Nl, unicode.Sc, unicode.Pc):
		case i > 0 && unicode.In(r, unicode.Nd, unicode.Mn, unicode.Mc, unicode.Cf):
		case i > 0 && (r == 0 || 0x80 <= r && r <= 0x9F): // Controls that an identifier ignores.
		default:
			return false
		}
	}
	return s != "" && !strings.Contains(s, "//")
}
