package leak

import (
	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/inspect"
)

// A cut is the references that a fix would remove.
type cut struct {
	cutKey
	threads []heap.Ref     // That would end.
	twins   []*class.Field // The same field in the classes of other loaders.
}

// A cutKey is the same for all the loaders that one fix would free. With neither a field nor a method,
// the fix ends threads or drops roots.
type cutKey struct {
	field  *class.Field     // In every object.
	method *class.Method    // The variables of all its frames.
	roots  inspect.RootKind // If it is NativeLocal or Internal.
}

// cuts are several together.
type cuts struct {
	fields  map[*class.Field]bool
	methods map[*class.Method]bool
	roots   map[inspect.RootKind]bool
	threads map[heap.Ref]bool
}

func newCuts() cuts {
	return cuts{map[*class.Field]bool{}, map[*class.Method]bool{}, map[inspect.RootKind]bool{}, map[heap.Ref]bool{}}
}

func (cs cuts) add(c cut) {
	switch {
	case c.field != nil:
		cs.fields[c.field] = true
	case c.method != nil:
		cs.methods[c.method] = true
	case c.threads == nil:
		cs.roots[c.roots] = true
	}
	for _, field := range c.twins {
		cs.fields[field] = true
	}
	for _, thread := range c.threads {
		cs.threads[thread] = true
	}
}

func (cs cuts) spares(r inspect.Reference) bool {
	return inspect.IsStrong(r) && !cs.fields[r.Field] && !cs.threads[r.To]
}

func (cs cuts) sparesRoot(r inspect.Root) bool {
	ended := cs.threads[r.Object] || r.Thread != nil && cs.threads[r.Thread.Object]
	return !ended && !cs.roots[r.Kind] && (r.Kind != inspect.Local || !cs.methods[r.Frame.Method])
}
