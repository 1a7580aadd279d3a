package classfile

import (
	"cmp"
	"hash/maphash"
	"math/bits"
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
	seed    maphash.Seed
}

type textFacts struct {
	valid role
	void  bool   // Of a method descriptor: whether it returns nothing.
	slots uint16 // Of a method descriptor: the size of the parameters, or 256 if it is more.
}

// maxParameterSlots is the most slots that a method's parameters and receiver may take (JVMS §4.3.3).
const maxParameterSlots = 255

func newTexts(pool *Pool, major uint16, release jdk.Release) *texts {
	g := grammar{identifiers: major < Java5, emptyParts: release.AllowsEmptyNameParts()}
	return &texts{pool, g, make([]textFacts, pool.Len()), maphash.MakeSeed()}
}

// known reports whether entry i has been found fit for the role.
func (t *texts) known(i Index, r role) bool { return int(i) < len(t.facts) && t.facts[i].valid&r != 0 }

// valid reports whether entry i is fit for the role.
func (t *texts) valid(i Index, r role) bool { return t.known(i, r) || t.examine(i, r) }

func (t *texts) examine(i Index, r role) bool {
	if t.pool.Tag(i) != TagUtf8 {
		return false
	}
	facts := &t.facts[i]
	var ok bool
	switch text := t.pool.Utf8(i); r {
	case asClassName:
		ok = t.grammar.className(text)
	case asFieldName, asMethodName:
		facts.valid |= t.grammar.memberRoles(text)
		ok = facts.valid&r != 0
	case asFieldDescriptor:
		ok = t.grammar.fieldDescriptor(text)
	case asMethodDescriptor:
		var slots int
		slots, ok = t.grammar.methodDescriptor(text)
		facts.void = text != "" && text[len(text)-1] == byte(Void)
		facts.slots = uint16(min(slots, maxParameterSlots+1))
	}
	if ok {
		facts.valid |= r
	}
	return ok
}

// canonical returns a function that gives the same number for all entries with the same text, and for no others.
func (t *texts) canonical() func(Index) uint32 {
	byText, byIndex := map[string]Index{}, map[Index]Index{}
	return func(i Index) uint32 {
		first, known := byIndex[i]
		if !known {
			text := t.pool.Utf8(i)
			first = cmp.Or(byText[text], i)
			byText[text], byIndex[i] = first, first
		}
		return uint32(first)
	}
}

// hash returns the same number for all entries with the same text. It reads only the end of a long one.
func (t *texts) hash(i Index) uint32 {
	const mostRead = 256
	text := t.pool.Utf8(i)
	return uint32(maphash.String(t.seed, text[max(0, len(text)-mostRead):])) + uint32(len(text))
}

// A memberSet holds pairs of a name and a descriptor, to find one that is declared twice.
type memberSet [][2]Index

// duplicate compares hashes first, as nearly no class has one.
func (s memberSet) duplicate(t *texts) (name, descriptor string, found bool) {
	if len(s) < 2 || !s.hasEqualHashes(t) {
		return "", "", false
	}
	keys, canonical := make([]uint64, len(s)), t.canonical()
	for i, member := range s {
		keys[i] = uint64(canonical(member[0]))<<32 | uint64(canonical(member[1]))
	}
	slices.Sort(keys)
	for i := 1; i < len(keys); i++ {
		if keys[i] == keys[i-1] {
			return t.pool.Utf8(Index(keys[i] >> 32)), t.pool.Utf8(Index(keys[i])), true
		}
	}
	return "", "", false
}

func (s memberSet) hasEqualHashes(t *texts) bool {
	var room [128]uint32
	table := room[:] // With linear probing, and at most half full.
	if 2*len(s) > len(table) {
		table = make([]uint32, 2<<bits.Len(uint(len(s))))
	}
	mask := uint32(len(table) - 1)
	for _, member := range s {
		hash := max(1, 31*t.hash(member[0])+t.hash(member[1]))
		i := hash & mask
		for ; table[i] != 0; i = (i + 1) & mask {
			if table[i] == hash {
				return true
			}
		}
		table[i] = hash
	}
	return false
}
