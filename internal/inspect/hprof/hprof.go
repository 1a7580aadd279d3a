// Package hprof writes a heap dump in the HPROF format, which Eclipse MAT, VisualVM and IDEs read.
//
// A file is a header and then records, each with its length in front:
//
//	names, classes   what the later records refer to
//	frames, traces   the stack of each thread
//	segments         entries for the classes, then the roots, then the objects
//	end
//
// Entries are gathered until they fill a segment, so the writer never seeks and holds little of the
// dump. An array that is larger gets a segment to itself, whose length is known beforehand.
package hprof

import (
	"bufio"
	"cmp"
	"io"
	"iter"
	"math"
	"slices"
	"strings"
	"time"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/inspect"
)

const (
	format      = "JAVA PROFILE 1.0.2\x00"
	segmentSize = 256 << 10

	// emptyTrace is the serial number of the trace that says where every object was allocated.
	// That of thread n is emptyTrace+n.
	emptyTrace = 1

	noFrame     = math.MaxUint32
	unknownLine = -1
	nativeLine  = -3
)

// Objects are those to dump. They must include all that they and the roots refer to.
type Objects interface {
	Objects() iter.Seq[heap.Ref]
	// Reached reports whether the mirror of a class is among them.
	Reached(mirror heap.Ref) bool
}

type dumper struct {
	stream
	*inspect.Heap
	names   map[string]id
	layouts map[*class.Class]layout
	threads map[*inspect.Thread]uint32 // Their serial numbers.
	frames  id                         // How many have been written.
}

// A layout is the fields of an instance in the order of its entry: the class's own, then its superclass's.
type layout struct {
	fields []*class.Field
	size   uint32
}

// Write writes a dump of a heap whose world is stopped.
func Write(w io.Writer, h *inspect.Heap, objects Objects) error {
	out := bufio.NewWriter(w)
	d := &dumper{Heap: h, names: map[string]id{}, layouts: map[*class.Class]layout{}, threads: map[*inspect.Thread]uint32{}}
	d.out = out
	d.body = append(d.body, format...)
	d.u4(idSize)
	d.value(classfile.Long, heap.Long(time.Now().UnixMilli()))
	d.drain()

	// Primitive types are no classes to the format. Their mirrors are dumped as instances.
	classes := slices.DeleteFunc(h.Classes.Classes(), func(c *class.Class) bool { return c.IsPrimitive() || !objects.Reached(c.Mirror) })
	for _, c := range classes {
		d.declare(c)
	}
	d.trace(0, nil)
	for _, t := range h.Threads {
		d.stack(t)
	}
	for _, c := range classes {
		d.class(c)
	}
	for _, t := range h.Threads { // Readers must meet a thread before the roots in its frames.
		d.entry(threadRoot, t.Object)
		d.u4(d.threads[t])
		d.u4(emptyTrace + d.threads[t])
	}
	for root := range h.Roots() {
		d.root(root)
	}
	for ref := range objects.Objects() {
		if d.err != nil {
			break
		}
		d.object(ref)
	}
	d.endSegment()
	d.record(endRecord)
	return cmp.Or(d.err, out.Flush())
}

// name returns the ID of a string, which it writes first if it is new. It may be called while a
// record is gathered, and the string then comes before that.
func (d *dumper) name(text string) id {
	if _, written := d.names[text]; !written {
		d.names[text] = id(len(d.names) + 1)
		var record body
		record.id(d.names[text])
		d.begin(stringRecord, idSize+len(text))
		d.write(append(record, text...))
	}
	return d.names[text]
}

func serialOf(c *class.Class) uint32 { return uint32(c.ID) + 1 }

// declare writes a class's name and those of its fields, as some readers take no names between segments.
func (d *dumper) declare(c *class.Class) {
	name := c.Name
	if c.Element().Hidden { // A slash would make the suffix a class in a package.
		suffix := strings.LastIndexByte(name, '/')
		name = name[:suffix] + "+" + name[suffix+1:]
	}
	d.u4(serialOf(c))
	d.id(idOf(c.Mirror))
	d.u4(emptyTrace)
	d.id(d.name(name))
	d.record(loadClassRecord)
	for _, f := range slices.Concat(d.statics(c), ownFields(c)) {
		d.name(labelOf(f))
	}
}

func (d *dumper) stack(t *inspect.Thread) {
	var frames []id
	for frame := range t.Frames {
		m := frame.Method
		line := max(frame.Line(), unknownLine)
		if m.IsNative() {
			line = nativeLine
		}
		d.frames++
		frames = append(frames, d.frames)
		d.id(d.frames)
		d.id(d.name(m.Name))
		d.id(d.name(m.Descriptor))
		d.id(d.name(cmp.Or(m.Version.File.SourceFile(), "Unknown Source")))
		d.u4(serialOf(m.Class))
		d.u4(uint32(line))
		d.record(frameRecord)
	}
	d.threads[t] = uint32(len(d.threads) + 1)
	d.trace(d.threads[t], frames)
}

func (d *dumper) trace(thread uint32, frames []id) {
	d.u4(emptyTrace + thread)
	d.u4(thread)
	d.u4(uint32(len(frames)))
	for _, frame := range frames {
		d.id(frame)
	}
	d.record(traceRecord)
}

func (d *dumper) root(r inspect.Root) {
	thread := d.threads[r.Thread]
	switch {
	case r.Kind == inspect.ThreadObject: // It has been written.
	case r.Kind == inspect.RunningClass && !r.Frame.Method.Class.IsUnloadable(): // It is a system class too.
	case r.Kind == inspect.RunningClass, r.Kind == inspect.Local:
		d.entry(frameRoot, r.Object)
		d.u4(thread)
		d.u4(uint32(r.Depth))
	case r.Kind == inspect.NativeLocal:
		d.entry(nativeLocalRoot, r.Object)
		d.u4(thread)
		d.u4(noFrame)
	case r.Kind == inspect.SystemClass && d.isClass(r.Object):
		d.entry(systemClassRoot, r.Object)
	default:
		d.entry(unknownRoot, r.Object)
	}
}

// isClass reports whether an object has a class's entry. The mirror of a class that is being defined has none.
func (d *dumper) isClass(ref heap.Ref) bool {
	c := d.Mirrored(ref)
	return c != nil && c.Mirror == ref && !c.IsPrimitive()
}
