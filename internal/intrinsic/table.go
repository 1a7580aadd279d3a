// Package intrinsic is the one table of the library's methods that gojava replaces, with the same
// results as under java. They are those that HotSpot also replaces: arithmetic, loops over arrays,
// cryptography, Unsafe's accesses and the shortest natives.
//
// A [Row] gives up to three ways to run a method, and each tier takes the cheapest that it has:
//
//	ID    instructions: in place of the call, or as a routine that starts the method's compiled code
//	Leaf  a Go function that a direct call is offered to, without a frame
//	Body  a Go function that runs as the method is entered, however it was called
//
// Math.floor has an ID and a Leaf: the compiler emits ROUNDSD, and the interpreter, whose loop does not
// know that ID, calls Go's floor. Any of the three may decline, as they do whatever would throw, and the
// method's own code then runs.
package intrinsic

import (
	"iter"
	"runtime"
	"slices"
	"strings"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/jdk"
	"gojava/internal/object"
)

// Args are a method's arguments, one per parameter, after the receiver if there is one.
type Args = []heap.Value

// A Leaf does what a method would, or reports that it has not. It neither allocates, blocks nor throws.
// Compiled code reaches it through the method's routine.
type Leaf func(t *object.Mutator, a Args) (result heap.Value, done bool)

// A Body is a Leaf that may allocate, block and fail.
type Body func(t *object.Mutator, a Args) (result heap.Value, done bool, err error)

// A Row replaces one method, named with its descriptor as in "min(II)I".
type Row struct {
	Method string
	ID     ID
	Access Access // What a method of Unsafe does.
	Leaf   Leaf
	Body   Body

	// Defining says that the row is no mere speed-up: the Java code has other results than HotSpot's replacement.
	Defining bool
	// OnlyNative leaves the method alone in the releases that have it in Java, where it does as well inlined.
	OnlyNative bool
}

// IsWide reports whether the method's first parameter is a long.
func (r *Row) IsWide() bool { return strings.Contains(r.Method, "(J") }

// A group is some of the rows of one class.
type group struct {
	class string
	rows  []Row
}

// A Table has the rows for one class library.
type Table struct {
	byClass map[string][]Row
	join    Row
	patched bool
}

// NewTable returns the table for a release. The library is patched if the user may have replaced some of its classes.
func NewTable(release jdk.Release, patched bool) *Table {
	groups := slices.Concat(langRows(), unsafeRows(release), mathRows(release), numberRows(), stringRows(), arrayRows(),
		digestRows(), cipherRows(), codingRows(), clockRows())
	t := &Table{make(map[string][]Row, len(groups)), Row{ID: Join}, patched}
	for _, g := range groups {
		if earlier := t.byClass[g.class]; earlier != nil {
			g.rows = slices.Concat(earlier, g.rows)
		}
		t.byClass[g.class] = g.rows
	}
	return t
}

// JoinClassPrefix starts the names of the hidden classes that package callsite makes for string concatenation.
// Each has one native method.
const JoinClassPrefix = "java/lang/CallSite$concat"

// isLibrary reports whether a class may have rows. On JDK 8 the extension loader has the ciphers.
func isLibrary(c *class.Class) bool {
	return c.Loader.IsBoot() || c.Loader.IsPlatform() && strings.HasPrefix(c.Name, cipherProvider)
}

// Lookup returns the row for a method, at an address that stays valid, or nil.
//
// In a patched library no speed-up stands for Java code, as the user may have changed that or what it calls.
// Nor does one in a class that an agent or a debugger has changed.
func (t *Table) Lookup(m *class.Method) *Row {
	if !isLibrary(m.Class) {
		return nil
	}
	if m.Class.Hidden && m.IsNative() && strings.HasPrefix(m.Class.Name, JoinClassPrefix) {
		return &t.join
	}
	rows := t.byClass[m.Class.Name]
	for i := range rows {
		row := &rows[i]
		if len(row.Method) != len(m.Name)+len(m.Descriptor) || !strings.HasPrefix(row.Method, m.Name) || !strings.HasSuffix(row.Method, m.Descriptor) {
			continue
		}
		if (t.patched || m.Version.Altered || row.OnlyNative) && !m.IsNative() && !row.Defining {
			return nil
		}
		return row
	}
	return nil
}

// IsPristine reports whether a method is the JDK's own, as it was shipped.
func (t *Table) IsPristine(m *class.Method) bool {
	return m.Class.Loader.IsBoot() && !t.patched && !m.Version.Altered
}

// HasRoutine reports whether a method's compiled code is written by hand. A compiler that does not expand
// a call of it makes a plain one, and never inlines it.
func (t *Table) HasRoutine(m *class.Method) bool {
	row := t.Lookup(m)
	// On arm64 only natives and Leafs have routines, so other methods are compiled as any are.
	return row != nil && row.ID.HasRoutine() && (runtime.GOARCH == "amd64" || row.Leaf != nil || m.IsNative())
}

// All yields each row with the name of its class.
func (t *Table) All() iter.Seq2[string, *Row] {
	return func(yield func(string, *Row) bool) {
		for name, rows := range t.byClass {
			for i := range rows {
				if !yield(name, &rows[i]) {
					return
				}
			}
		}
	}
}
