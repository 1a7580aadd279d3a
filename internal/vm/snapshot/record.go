package snapshot

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"gojava/internal/cache"
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/java"
)

// A difference has the last serial before the phase, the number of objects, the names of classes, and these sections:
//
//	origins   for each object, how to find or make it, and its serials
//	expected  what the old objects that change must hold
//	contents  the slots to write, in old and new objects alike
//	modules   what the VM was told
//
// Objects are numbered from 1 in the order of their origins, and 0 is null.

// An origin says where an object comes from.
type origin int

const (
	ofMirror   origin = iota // A class.
	ofThread                 // The current one.
	ofSlot                   // A class, an earlier object, and an offset in that.
	ofLiteral                // The text of an interned string.
	ofInstance               // A class.
	ofArray                  // A class, a length, and the bytes of any primitives.
)

func obstacle(format string, args ...any) error { return fmt.Errorf(format, args...) }

// A recorder writes a difference. It keeps its first obstacle, after which its output means nothing.
type recorder struct {
	*java.Env
	before   *survey
	obstacle error

	classes map[*class.Class]int
	numbers map[heap.Ref]int
	fresh   []heap.Ref // The new objects whose contents are yet to be written.

	names, origins, expected, contents, modules cache.Encoder
}

func (r *recorder) refuse(format string, args ...any) {
	if r.obstacle == nil {
		r.obstacle = obstacle(format, args...)
	}
}

// record returns what has changed since a survey. It allocates nothing in the heap.
func record(t *java.Env, before *survey) ([]byte, error) {
	if _, complete := t.Heap.LastSerial(); !complete || collections(t.Heap) != before.collections {
		return nil, obstacle("the heap is too small or too full")
	}
	r := &recorder{Env: t, before: before, classes: map[*class.Class]int{}, numbers: map[heap.Ref]int{}}
	for _, o := range before.objects {
		r.compare(o)
	}
	r.describeModules()
	for i := 0; i < len(r.fresh); i++ {
		ref := r.fresh[i]
		r.write(ref, slices.DeleteFunc(slices.Collect(slotsOf(t.Classes, ref)), func(s slot) bool { return r.read(ref, s) == 0 }))
	}
	if r.obstacle != nil {
		return nil, r.obstacle
	}
	var e cache.Encoder
	e.Int(int(before.lastSerial))
	e.Int(len(r.numbers))
	for _, section := range []cache.Encoder{r.names, r.origins, r.expected, r.contents, r.modules} {
		e.Bytes(section.Data)
	}
	return e.Data, nil
}

func (r *recorder) read(ref heap.Ref, s slot) heap.Value {
	return r.Classes.Read(ref, s.offset, s.kind)
}

// compare records any change to an old object.
func (r *recorder) compare(o *old) {
	c := r.Classes.ClassOf(o.ref)
	if r.Heap.SerialOf(o.ref) != 0 && r.isFindable(o) { // The hash of a new object may be made from this one's.
		r.number(o.ref)
	}
	switch {
	case isOtherThread(r.Env, o.ref), c == r.Classes.Known.String: // A string only remembers its hash.
		return
	case holdsPrimitives(c):
		if !bytes.Equal(o.bytes, r.Heap.Bytes(o.ref)) {
			r.refuse("the phase changes an old %v", c)
		}
		return
	}
	var changed []slot
	slots := slices.Collect(slotsOf(r.Classes, o.ref))
	for i, s := range slots {
		if r.read(o.ref, s) != o.values[i] {
			changed = append(changed, s)
		}
	}
	if changed == nil {
		return
	}
	if !r.mayChange(o) {
		r.refuse("the phase changes %s", r.describe(o))
	}
	for i, s := range slots {
		if o.parent != nil || slices.Contains(changed, s) { // Other static fields are other matters.
			r.expect(o, s, o.values[i])
		}
	}
	r.write(o.ref, changed)
}

// describe names an old object by the way to it.
func (r *recorder) describe(o *old) string {
	switch c := r.Classes.ClassOf(o.ref); {
	case o.parent != nil:
		return fmt.Sprintf("a %v in %s", c, r.describe(o.parent))
	case o.ref == r.Self:
		return "the thread"
	}
	return r.Classes.Mirrored(o.ref).String()
}

func hasPrefix(name string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func isOfModuleSystem(c *class.Class) bool {
	return hasPrefix(c.Name, "java/lang/Module", "java/lang/module/", "jdk/internal/module/", "jdk/internal/loader/")
}

// mayChange reports whether an old object is the module system's. A change to any other is a surprise, or another thread's.
func (r *recorder) mayChange(o *old) bool {
	if o.root().ref == r.Self {
		return false
	}
	holder := r.Classes.Mirrored(o.root().ref)
	return isOfModuleSystem(holder) || holder.Name == "java/net/URL" || // That has the handler of jrt.
		o.parent == nil && slices.Contains([]string{"java/lang/System", class.ClassClass, "jdk/internal/misc/VM"}, holder.Name)
}

// isPlainData reports whether a new instance of a class is no more than its fields.
func isPlainData(c *class.Class) bool {
	switch c.Name {
	case "java/lang/Object", "java/lang/String", "java/lang/Integer", "java/net/URI", "java/net/URL", "sun/net/www/protocol/jrt/Handler",
		"java/lang/ref/ReferenceQueue", "java/lang/ref/ReferenceQueue$Lock": // Of an empty WeakHashMap.
		return true
	}
	return c.Shape().Strength == heap.Strong && !c.Finalizable && (isOfModuleSystem(c) || hasPrefix(c.Name, "java/util/"))
}

// isFindable reports whether the way to an old object is the same in every run. One through a hash table is not.
func (r *recorder) isFindable(o *old) bool {
	if o.parent == nil {
		return o.ref == r.Self || isNameable(r.Classes.Mirrored(o.ref))
	}
	isInTable := r.Classes.ClassOf(o.parent.ref).IsArray() && hasPrefix(r.Classes.ClassOf(o.parent.parent.ref).Name, "java/util/")
	return !isInTable && isNameable(r.Classes.ClassOf(o.ref)) && r.isFindable(o.parent)
}

// expect records a primitive's value, or whether a reference is null.
func (r *recorder) expect(o *old, s slot, value heap.Value) {
	r.expected.Int(r.number(o.ref))
	r.expected.Int(int(s.offset))
	r.expected.Int(int(s.kind))
	r.expected.Number(comparableValue(s.kind, value))
}

func comparableValue(kind classfile.Kind, value heap.Value) uint64 {
	if kind == classfile.Reference {
		return min(uint64(value), 1)
	}
	return uint64(value)
}

func (r *recorder) write(ref heap.Ref, slots []slot) {
	if len(slots) == 0 {
		return
	}
	r.contents.Int(r.number(ref))
	r.contents.Int(len(slots))
	for _, s := range slots {
		value := uint64(r.read(ref, s))
		if s.kind == classfile.Reference {
			value = uint64(r.number(heap.Ref(value)))
		}
		r.contents.Int(int(s.offset))
		r.contents.Int(int(s.kind))
		r.contents.Number(value)
	}
}

func (r *recorder) class(c *class.Class) int {
	index, ok := r.classes[c]
	if !ok {
		if !isNameable(c) {
			r.refuse("the phase uses %v, which is no plain class of java.base", c)
		}
		index = len(r.classes)
		r.classes[c] = index
		r.names.Text(c.Name)
	}
	return index
}

// number returns an object's number, and records its origin the first time.
func (r *recorder) number(ref heap.Ref) int {
	if n, ok := r.numbers[ref]; ok || ref == heap.Null {
		return n
	}
	r.describeOrigin(ref)
	var before heap.Serial
	if o := r.before.byRef[ref]; o != nil {
		before = o.serial
	}
	r.origins.Int(int(before))
	r.origins.Int(int(r.Heap.SerialOf(ref)))
	r.numbers[ref] = len(r.numbers) + 1
	return len(r.numbers)
}

func (r *recorder) describeOrigin(ref heap.Ref) {
	e, known := &r.origins, &r.Classes.Known
	switch c, o := r.Classes.ClassOf(ref), r.before.byRef[ref]; {
	case c == known.Class:
		e.Int(int(ofMirror))
		e.Int(r.class(r.Classes.Mirrored(ref)))
	case ref == r.Self:
		e.Int(int(ofThread))
	case c == known.String && r.IsInterned(ref):
		e.Int(int(ofLiteral))
		e.Text(r.ModifiedString(ref))
	case o != nil && !r.isBytesOfLiteral(o):
		if !r.isFindable(o) || c == known.String || holdsPrimitives(c) { // Such data may be a setting of this run.
			r.refuse("the phase keeps %s", r.describe(o))
		}
		parent := r.number(o.parent.ref)
		e.Int(int(ofSlot))
		e.Int(r.class(c))
		e.Int(parent)
		e.Int(int(o.offset))
	case c.IsArray():
		e.Int(int(ofArray))
		e.Int(r.class(c))
		e.Int(int(r.Heap.Length(ref)))
		if holdsPrimitives(c) {
			e.Bytes(r.Heap.Bytes(ref))
		}
		r.fresh = append(r.fresh, ref)
	default:
		if !isPlainData(c) {
			r.refuse("the phase makes a %v", c)
		}
		e.Int(int(ofInstance))
		e.Int(r.class(c))
		r.fresh = append(r.fresh, ref)
	}
}

// isBytesOfLiteral reports whether an array is that of an interned string, which another string may as well have a copy of.
func (r *recorder) isBytesOfLiteral(o *old) bool {
	return r.Classes.ClassOf(o.parent.ref) == r.Classes.Known.String && r.IsInterned(o.parent.ref)
}

// describeModules records the modules, and then what each reads and exports. They name each other by position.
func (r *recorder) describeModules() {
	e, modules := &r.modules, r.Classes.DescribeModules()
	list := func(some []*class.Module) {
		e.Int(len(some))
		for _, m := range some {
			index := slices.IndexFunc(modules, func(d class.ModuleDescription) bool { return d.Module == m })
			if index < 0 {
				r.refuse("the phase ties a module to an unnamed one")
			}
			e.Int(index)
		}
	}
	e.Int(len(modules))
	for _, m := range modules {
		e.Int(r.number(m.Object))
		e.Int(r.number(m.Loader.Object))
		e.Text(m.Name)
		e.Text(m.Version)
		e.Text(m.Location)
		e.Bool(m.Open)
		e.Int(len(m.Packages))
		for _, p := range m.Packages {
			e.Text(p.Name)
		}
	}
	for _, m := range modules {
		e.Bool(m.ReadsUnnamed)
		list(m.Reads)
		for _, p := range m.Packages {
			e.Bool(p.ToAll)
			e.Bool(p.ToUnnamed)
			list(p.To)
		}
	}
}
