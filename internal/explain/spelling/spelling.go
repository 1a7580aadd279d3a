// Package spelling finds the name that another is a misspelling of.
package spelling

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

// A Dictionary finds the name that another is a misspelling of, without comparing it to each.
//
// The words are sorted, so those that share a prefix are neighbours, and the list can be walked as
// a trie. The walk follows the wanted name, and spends one edit to leave it. With the words "cart",
// "cast" and "dog", the name "cazt" and one edit: replacing "c" by "d" leaves "azt" to match
// exactly, which fails at once; "ca" is free; and replacing "z" leads to "cart" and to "cast".
type Dictionary []word

type word struct {
	folded, name string // Folded is in lower case.
	position     int    // In the list that the dictionary was made from.
}

// New returns a dictionary of some names.
func New(names []string) Dictionary {
	d := make(Dictionary, len(names))
	for i, name := range names {
		d[i] = word{strings.ToLower(name), name, i}
	}
	slices.SortFunc(d, func(a, b word) int { return cmp.Compare(a.folded, b.folded) })
	return d
}

// AllowedEdits returns how far a misspelling of a name may be from it.
func AllowedEdits(name string) int {
	if len(name) < 8 {
		return 1
	}
	return 2
}

// Nearest returns the other name that the fewest edits lead to, and their number, or "" if it takes
// more than most. An edit inserts, deletes or replaces a byte, or swaps two. Case is free, and of
// equals the first wins.
func (d Dictionary) Nearest(wanted string, most int) (name string, edits int) {
	for edits := 0; edits <= most; edits++ {
		best := word{position: -1}
		d.walk(0, strings.ToLower(wanted), edits, func(w word) {
			if w.name != wanted && (best.position < 0 || w.position < best.position) {
				best = w
			}
		})
		if best.name != "" {
			return best.name, edits
		}
	}
	return "", 0
}

// walk visits the words that end in rest, give or take some edits. All of d share their first depth bytes.
func (d Dictionary) walk(depth int, rest string, edits int, visit func(word)) {
	if edits == 0 {
		d = d.following(depth, rest)
		depth += len(rest)
		rest = ""
	}
	if len(d) == 0 {
		return
	}
	ended := 0 // The words that end here come first.
	for ended < len(d) && len(d[ended].folded) == depth {
		ended++
	}
	if len(rest) <= edits {
		for _, w := range d[:ended] {
			visit(w)
		}
	}
	if edits == 0 {
		return
	}
	if rest != "" {
		d[ended:].walk(depth, rest[1:], edits-1, visit) // Delete.
	}
	if len(rest) > 1 {
		d.following(depth, rest[1:2]+rest[:1]).walk(depth+2, rest[2:], edits-1, visit) // Swap.
	}
	for d = d[ended:]; len(d) > 0; {
		next := d[0].folded[depth]
		branch := d
		if d[len(d)-1].folded[depth] != next {
			branch = d[:sort.Search(len(d), func(i int) bool { return d[i].folded[depth] > next })]
		}
		branch.walk(depth+1, rest, edits-1, visit) // Insert.
		if rest != "" && rest[0] == next {
			branch.walk(depth+1, rest[1:], edits, visit)
		} else if rest != "" {
			branch.walk(depth+1, rest[1:], edits-1, visit) // Replace.
		}
		d = d[len(branch):]
	}
}

// following returns the words that go on with text after the depth bytes that all of d share.
func (d Dictionary) following(depth int, text string) Dictionary {
	d = d[sort.Search(len(d), func(i int) bool { return d[i].folded[depth:] >= text }):]
	if len(d) == 0 || !strings.HasPrefix(d[0].folded[depth:], text) {
		return nil
	}
	return d[:sort.Search(len(d), func(i int) bool { return !strings.HasPrefix(d[i].folded[depth:], text) })]
}
