package jdwp

import (
	"slices"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/inspect"
)

func objectCommands() map[byte]handler {
	onObject := func(handle func(*command, heap.Ref)) handler { return on((*command).object, handle) }
	return map[byte]handler{
		1:  onObject(func(c *command, ref heap.Ref) { c.out.taggedClass(c.classOf(ref)) }),
		2:  onObject(getFieldValues),
		3:  onObject(setFieldValues),
		5:  onObject(monitorInfo),
		6:  onObject(invokeInstance),
		7:  onObject(func(c *command, ref heap.Ref) { c.objects.byRef[ref].pins++ }),
		8:  enableCollection,
		9:  isCollected,
		10: onObject(referringObjects),
	}
}

func enableCollection(c *command) {
	if h := c.objects.byID[objectID(c.in.Long())]; h != nil && h.pins > 0 {
		h.pins--
	}
}

func isCollected(c *command) {
	id := objectID(c.in.Long())
	c.require(id != 0 && id <= c.objects.last, invalidObject)
	c.out.Bool(c.objects.byID[id] == nil)
}

// fieldOf reads a field's ID, and returns the object that holds the field: an instance, or a mirror.
func (c *command) fieldOf(instance heap.Ref) (*class.Field, heap.Ref) {
	f := c.field()
	if !c.ok() {
		return nil, heap.Null
	}
	if f.IsStatic() {
		return f, f.Class.Mirror
	}
	c.require(instance != heap.Null && f.Class.IsInstance(instance), invalidFieldID)
	return f, instance
}

func getFieldValues(c *command, instance heap.Ref) {
	c.answerEach(func() {
		f, holder := c.fieldOf(instance)
		if c.ok() {
			c.out.value(f.Kind, f.Get(holder))
		}
	})
}

func setStaticValues(c *command, _ *class.Class) { setFieldValues(c, heap.Null) }

func setFieldValues(c *command, instance heap.Ref) {
	c.each(func() {
		f, holder := c.fieldOf(instance)
		if !c.ok() {
			return
		}
		v := c.valueFor(f.Descriptor, f.Class.Loader)
		if !c.ok() {
			return
		}
		if f.IsStatic() && f.Flags.Has(classfile.Final) {
			c.own.Reassign(f)
		}
		f.Set(holder, v)
	})
}

func stringValue(c *command, ref heap.Ref) { c.out.Text(c.textOf(ref)) }

func monitorInfo(c *command, ref heap.Ref) {
	owner, holder := c.threads.Registry.Owner(ref), heap.Null
	var waiters []heap.Ref
	for _, t := range c.programThreads() {
		if t.Thread == owner {
			holder = t.Self
		} else if t.WaitingFor() == ref {
			waiters = append(waiters, t.Self)
		}
	}
	c.out.object(holder)
	c.out.Int(c.threads.Registry.EntryCount(ref))
	list(&c.out, waiters, c.out.object)
}

func newArray(c *command, k *class.Class) {
	length := c.in.Int()
	if !c.require(k.IsArray(), invalidClass) || !c.require(length >= 0, illegalArgument) {
		return
	}
	array, err := c.own.AllocateArray(k, int32(length))
	if c.require(err == nil, outOfMemory) {
		c.keep(array)
		c.out.taggedObject(array)
	}
}

func arrayLength(c *command, array heap.Ref) { c.out.Int(int(c.own.Heap.Length(array))) }

// region reads the start and length of some elements. A length of -1 stands for all the rest.
func (c *command) region(array heap.Ref) (first, count int) {
	first, count = c.in.Int(), c.in.Int()
	length := int(c.own.Heap.Length(array))
	if count == -1 {
		count = length - first
	}
	if !c.require(0 <= first && first <= length, invalidIndex) || !c.require(0 <= count && count <= length-first, invalidLength) {
		return 0, 0
	}
	return first, count
}

func getElements(c *command, array heap.Ref) {
	first, count := c.region(array)
	component := c.classOf(array).Component
	c.out.Byte(component.Descriptor()[0])
	c.out.Int(count)
	h, size := c.own.Heap, sizeOf(component.Kind)
	for i := first; i < first+count; i++ {
		switch size {
		case 0:
			c.out.taggedObject(h.Element(array, i))
		case 1:
			c.out.Byte(heap.Elements[byte](h, array)[i])
		case 2:
			c.out.Unsigned(uint64(heap.Elements[uint16](h, array)[i]), size)
		case 4:
			c.out.Unsigned(uint64(heap.Elements[uint32](h, array)[i]), size)
		default:
			c.out.Long(heap.Elements[uint64](h, array)[i])
		}
	}
}

func setElements(c *command, array heap.Ref) {
	first, count := c.region(array)
	h, component := c.own.Heap, c.classOf(array).Component
	for i := first; i < first+count; i++ {
		v := c.untaggedValue(component.Kind)
		if !c.require(component.IsPrimitive() || v.Ref() == heap.Null || component.IsInstance(v.Ref()), typeMismatch) {
			return
		}
		switch sizeOf(component.Kind) {
		case 0:
			h.SetElement(array, i, v.Ref())
		case 1:
			heap.Elements[byte](h, array)[i] = byte(v)
		case 2:
			heap.Elements[uint16](h, array)[i] = uint16(v)
		case 4:
			heap.Elements[uint32](h, array)[i] = uint32(v)
		default:
			heap.Elements[heap.Value](h, array)[i] = v
		}
	}
}

// reachable calls visit for each object that can be reached.
func (c *command) reachable(visit func(*inspect.Heap, heap.Ref)) {
	h := c.vm.StoppedHeap()
	walk, err := h.Walk(inspect.Filter{})
	if !c.require(err == nil, outOfMemory) {
		return
	}
	for ref := range walk.Objects() {
		visit(h, ref)
	}
	c.require(walk.Close() == nil, internalError)
}

// listReachable reads a limit, of which zero is none, and lists so many of the objects that pass a test.
func (c *command) listReachable(test func(*inspect.Heap, heap.Ref) bool) {
	limit := c.in.Int()
	if !c.require(limit >= 0, illegalArgument) {
		return
	}
	var found []heap.Ref
	c.reachable(func(h *inspect.Heap, ref heap.Ref) {
		if (limit == 0 || len(found) < limit) && test(h, ref) {
			found = append(found, ref)
		}
	})
	list(&c.out, found, c.out.taggedObject)
}

func instances(c *command, k *class.Class) {
	c.listReachable(func(_ *inspect.Heap, ref heap.Ref) bool { return c.classOf(ref) == k })
}

func referringObjects(c *command, target heap.Ref) {
	c.listReachable(func(h *inspect.Heap, ref heap.Ref) bool {
		return slices.ContainsFunc(slices.Collect(h.References(ref)), func(r inspect.Reference) bool { return r.To == target })
	})
}

// instanceCounts gives zero for a class that has been unloaded.
func instanceCounts(c *command) {
	counts := map[heap.Ref]uint64{} // By mirror.
	c.reachable(func(_ *inspect.Heap, ref heap.Ref) { counts[c.classOf(ref).Mirror]++ })
	c.answerEach(func() {
		var count uint64
		if h := c.objects.byID[objectID(c.in.Long())]; h != nil {
			count = counts[h.ref]
		}
		c.out.Long(count)
	})
}
