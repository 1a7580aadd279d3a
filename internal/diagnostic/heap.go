package diagnostic

import (
	"cmp"
	"errors"
	"iter"
	"maps"
	"slices"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/inspect"
	"gojava/internal/inspect/hprof"
	"gojava/internal/object"
	"gojava/internal/trace"
)

const heapImpact = "High: Depends on the size of the heap."

func heapCommands() []Command {
	all := switchOption("-all", "Run no collection first, so that objects which only weak references or finalizers keep are included")
	parallel := Parameter{Name: "-parallel", Description: "Accepted; one thread does the work", Type: Integer, IsOption: true}
	return []Command{
		{Name: "GC.run", Description: "Run a full collection.", Impact: heapImpact, Controls: true, run: (*call).collect},
		{
			Name: "GC.run_finalization", Description: "Call System.runFinalization.", Impact: "Medium: Depends on the finalizers.",
			Controls: true, runsJava: true, run: (*call).runFinalization,
		},
		{
			Name: "GC.finalizer_info", Description: "Count the objects that wait for finalization, by class.", Impact: "Medium: Depends on their number.",
			runsJava: true, run: (*call).finalizerInfo,
		},
		{Name: "GC.heap_info", Description: "Print the size and use of the heap.", Impact: "Low", run: (*call).heapInfo},
		{
			Name: "GC.class_histogram", Description: "Count the objects and their bytes, by class.", Impact: heapImpact, run: (*call).histogram,
			Parameters: []Parameter{all, parallel},
		},
		{
			Name: "GC.heap_dump", Description: "Write the heap to a new file in the HPROF format.", Impact: heapImpact, Controls: true, run: (*call).heapDump,
			Parameters: []Parameter{
				{Name: "filename", Description: "The file, in which %p stands for the process's ID", Type: Text, Mandatory: true},
				all, parallel,
				{Name: "-gz", Description: "Compress with gzip, at a level from 1 to 9", Type: Integer, IsOption: true},
				switchOption("-overwrite", "Accepted; a file that exists is refused all the same"),
			},
		},
	}
}

func (c *call) collect() error {
	c.t.Allocator.Collect(heap.Diagnostic)
	return nil
}

func (c *call) runFinalization() error {
	_, err := c.t.CallStatic("java/lang/System", "runFinalization()V")
	return err
}

func (c *call) finalizerInfo() error {
	const histogram = "java/lang/ref/FinalizerHistogram"
	array, err := c.t.CallStatic(histogram, "getFinalizerHistogram()[L"+histogram+"$Entry;")
	if err != nil {
		return err
	}
	entries := heap.Elements[heap.Ref](c.t.Heap, array.Ref())
	if len(entries) == 0 {
		c.line("No instances waiting for finalization found")
		return nil
	}
	c.line("Unreachable instances waiting for finalization\n#instances  class name\n-----------------------")
	for _, entry := range entries {
		fields := object.FieldsOf(c.t.Classes, entry, histogram+"$Entry")
		c.line("%10d  %s", fields.Int("instanceCount"), trace.Printable(c.t.GoString(fields.Ref("className"))))
	}
	return nil
}

func (c *call) heapInfo() error {
	s := c.t.Heap.Stats()
	classes := c.t.Classes.Counts()
	c.line(" gojava heap   total %dK, used %dK, max %dK", s.Total>>10, s.Used>>10, s.Max>>10)
	c.line("  %d young collections in %.3f s, %d full collections in %.3f s", s.MinorCount, s.MinorTime.Seconds(), s.FullCount, s.FullTime.Seconds())
	c.line(" Metaspace     used %dK by classes that can be unloaded", c.t.Classes.Metaspace()>>10)
	c.line("  %d classes loaded, %d unloaded", classes.Loaded, classes.Unloaded)
	return nil
}

// A Selection says which objects a histogram or dump has.
type Selection bool

// The selections.
const (
	Live      Selection = true  // Those that survive a full collection, which runs first.
	Reachable Selection = false // Those that any kind of reference leads to. Finding them takes 8 bytes each.
)

func (c *call) selection() Selection { return Selection(!c.args.on("-all")) }

// survivors are the objects just after a full collection. Every class that is left is alive.
type survivors struct{ heap *heap.Heap }

func (s survivors) Objects() iter.Seq[heap.Ref] { return s.heap.Survivors() }
func (s survivors) Reached(heap.Ref) bool       { return true }

// inspectObjects stops the world while use runs.
func (c *call) inspectObjects(which Selection, use func(*inspect.Heap, hprof.Objects) error) (err error) {
	c.t.StopTheWorld(func() {
		if which == Live {
			c.t.Allocator.Collect(heap.Inspection)
			err = use(c.VM.StoppedHeap(), survivors{c.t.Heap})
			return
		}
		h := c.VM.StoppedHeap()
		var walk *inspect.Walk
		walk, err = h.Walk(inspect.Filter{})
		if err == nil {
			err = errors.Join(use(h, walk), walk.Close())
		}
	})
	return err
}

type tally struct {
	class            *class.Class
	instances, bytes int64
}

func (c *call) histogram() error {
	tallies := map[*class.Class]*tally{}
	err := c.inspectObjects(c.selection(), func(h *inspect.Heap, objects hprof.Objects) error {
		for ref := range objects.Objects() {
			of := h.Classes.ClassOf(ref)
			t := tallies[of]
			if t == nil {
				t = &tally{class: of}
				tallies[of] = t
			}
			t.instances++
			t.bytes += c.t.Heap.SizeOf(ref)
		}
		return nil
	})
	if err != nil {
		return asException(err)
	}
	c.WriteString(c.Config.JDK.Release.HistogramHeading())
	var total tally
	largestFirst := func(a, b *tally) int {
		return cmp.Or(cmp.Compare(b.bytes, a.bytes), cmp.Compare(a.class.Name, b.class.Name), cmp.Compare(a.class.ID, b.class.ID))
	}
	for i, t := range slices.SortedFunc(maps.Values(tallies), largestFirst) {
		name := t.class.String()
		if module := moduleOf(t.class); module != "" {
			name += " (" + module + ")"
		}
		c.line("%4d: %13d %14d  %s", i+1, t.instances, t.bytes, trace.Printable(name))
		total.instances += t.instances
		total.bytes += t.bytes
	}
	c.line("Total %13d %14d", total.instances, total.bytes)
	return nil
}

// moduleOf returns the name and version of a class's module, or "" if that has no name.
func moduleOf(c *class.Class) string {
	switch m := c.Module; {
	case m == nil || m.Name == "":
		return ""
	case m.Version == "":
		return m.Name
	default:
		return m.Name + "@" + m.Version
	}
}
