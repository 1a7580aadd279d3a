package object

import (
	"maps"
	"strings"
	"sync"

	"gojava/internal/heap"
)

// A StringTable holds the interned strings, weakly, by their modified UTF-8.
type StringTable struct {
	mu    sync.Mutex
	refs  map[string]heap.Ref
	young []string // Added since the last collection.
}

// NewStringTable returns an empty table, with room for the strings of a boot.
func NewStringTable() *StringTable { return &StringTable{refs: make(map[string]heap.Ref, 2048)} }

// intern returns the string for some text, which becomes s if there was none and s is not null.
func (st *StringTable) intern(text string, s heap.Ref) heap.Ref {
	st.mu.Lock()
	defer st.mu.Unlock()
	if known, ok := st.refs[text]; ok || s == heap.Null {
		return known
	}
	st.refs[text] = s
	st.young = append(st.young, text)
	return s
}

// Sweep forgets the strings that the collector found dead. Unless the collection is full, only new ones can be.
func (st *StringTable) Sweep(live func(heap.Ref) bool, full bool) {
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
func (t *Mutator) Intern(s heap.Ref) heap.Ref {
	s = t.strings.intern(t.ModifiedString(s), s)
	t.Keep(s)
	return s
}

// IsInterned reports whether s is the one String that [Mutator.Intern] gives for its characters.
func (t *Mutator) IsInterned(s heap.Ref) bool {
	return t.strings.intern(t.ModifiedString(s), heap.Null) == s
}

// Literal returns the interned String for text in modified UTF-8, kept on the thread (JVMS §5.1).
func (t *Mutator) Literal(text string) (s heap.Ref, err error) {
	table := t.strings
	s = table.intern(text, heap.Null)
	if s == heap.Null {
		if s, err = t.NewModifiedString(text); err != nil {
			return heap.Null, err
		}
		s = table.intern(strings.Clone(text), s) // The key must not pin a class file.
	}
	t.Keep(s)
	return s, nil
}
