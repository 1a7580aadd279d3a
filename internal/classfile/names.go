package classfile

import (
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
	return strings.IndexByte(s, '.') < 0 && strings.IndexByte(s, ';') < 0 && strings.IndexByte(s, '[') < 0 && (g.emptyParts || !strings.Contains(s, "//"))
}

func (g grammar) fieldDescriptor(s string) bool {
	element := strings.TrimLeft(s, "[")
	if element == "" || len(s)-len(element) > MaxDimensions {
		return false
	}
	if element[0] == 'L' {
		name, closed := strings.CutSuffix(element[1:], ";")
		return closed && g.internalName(name)
	}
	return len(element) == 1 && strings.Contains("ZBCSIJFD", element)
}

func (g grammar) methodDescriptor(s string) bool {
	if !strings.HasPrefix(s, "(") {
		return false
	}
	for parameter := range Parameters(s) {
		if !g.fieldDescriptor(parameter) {
			return false
		}
	}
	result := ReturnType(s)
	return result == "V" || g.fieldDescriptor(result)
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
