package classfile

import (
	"hash/maphash"
	"slices"

	"gojava/internal/jdk"
)

// A role is a way in which a class file uses a Utf8 entry.
type role uint8

const (
	asClassName role = 1 << iota
	asFieldName
	asMethodName
	asFieldDescriptor
	asMethodDescriptor
)

// texts remembers what is known of each Utf8 entry. Thousands of members may share one long
// descriptor, so examining it at each use would take quadratic time.
type texts struct {
	pool    *Pool
	grammar grammar
	facts   []textFacts
	first   map[string]Index // Nil until needed.
	seed    maphash.Seed
}

type textFacts struct {
	valid role
	void  bool   // Of a method descriptor: whether it returns nothing.
	slots uint16 // Of a method descriptor: the size of the parameters, or 256 if it is more.
	first Index  // The first entry asked about that has the same text.
	hash  uint32 // Zero until needed.
}

// maxParameterSlots is the most slots that a method's parameters and receiver may take (JVMS §4.3.3).
const maxParameterSlots = 255

func newTexts(pool *Pool, major uint16, release jdk.Release) *texts {
	g := grammar{identifiers: major < Java5, emptyParts: release.AllowsEmptyNameParts()}
	return &texts{pool, g, make([]textFacts, pool.Len()), nil, maphash.MakeSeed()}
}

// valid reports whether entry i is fit for the role.
func (t *texts) valid(i Index, r role) bool {
	if t.pool.Tag(i) != TagUtf8 {
		return false
	}
	facts := &t.facts[i]
	if facts.valid&r != 0 {
		return true
	}
	var ok bool
	switch text := t.pool.Utf8(i); r {
	case asClassName:
		ok = t.grammar.className(text)
	case asFieldName:
		ok = t.grammar.fieldName(text)
	case asMethodName:
		ok = t.grammar.methodName(text)
	case asFieldDescriptor:
		ok = t.grammar.fieldDescriptor(text)
	case asMethodDescriptor:
		ok = t.grammar.methodDescriptor(text)
		facts.void = text != "" && text[len(text)-1] == byte(Void)
		facts.slots = uint16(min(ParameterSlots(text), maxParameterSlots+1))
	}
	if ok {
		facts.valid |= r
	}
	return ok
}

// canonical returns the same index for all entries with the same text.
func (t *texts) canonical(i Index) Index {
	if t.pool.Tag(i) != TagUtf8 {
		return 0
	}
	facts := &t.facts[i]
	if t.first == nil {
		t.first = map[string]Index{}
	}
	if facts.first == 0 {
		text := t.pool.Utf8(i)
		facts.first = t.first[text]
		if facts.first == 0 {
			facts.first = i
			t.first[text] = i
		}
	}
	return facts.first
}

// hash returns the same number for all entries with the same text.
func (t *texts) hash(i Index) uint32 {
	if t.pool.Tag(i) != TagUtf8 {
		return 0
	}
	facts := &t.facts[i]
	if facts.hash == 0 {
		facts.hash = uint32(maphash.String(t.seed, t.pool.Utf8(i))) | 1
	}
	return facts.hash
}

// A memberSet holds pairs of a name and a descriptor, to find one that is declared twice.
type memberSet [][2]Index

// duplicate compares hashes first, as nearly no class has one.
func (s memberSet) duplicate(t *texts) (name, descriptor string, found bool) {
	if len(s) < 2 {
		return "", "", false
	}
	keys := make([]uint64, len(s))
	repeated := func(key func(Index) uint32) (uint64, bool) {
		for i, member := range s {
			keys[i] = uint64(key(member[0]))<<32 | uint64(key(member[1]))
		}
		slices.Sort(keys)
		for i := 1; i < len(keys); i++ {
			if keys[i] == keys[i-1] {
				return keys[i], true
			}
		}
		return 0, false
	}
	_, found = repeated(t.hash)
	if !found {
		return "", "", false
	}
	key, found := repeated(func(i Index) uint32 { return uint32(t.canonical(i)) })
	return t.pool.Utf8(Index(key >> 32)), t.pool.Utf8(Index(key)), found
}
