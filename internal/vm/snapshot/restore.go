package snapshot

import (
	"errors"

	"gojava/internal/cache"
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/java"
)

// A restorer applies a difference.
type restorer struct {
	*java.Env
	classes []*class.Class
	objects []heap.Ref // By number. The new ones are kept on the thread.
	serials []serialOf // Those to give.
}

type serialOf struct {
	ref    heap.Ref
	serial heap.Serial
}

// restore applies a difference, unless the heap is not as that expects. Then it leaves only garbage, and reports false.
func restore(t *java.Env, difference []byte) (restored bool, err error) {
	d := cache.NewDecoder(difference)
	lastSerial := heap.Serial(d.Int())
	r := &restorer{Env: t, objects: make([]heap.Ref, 1, 1+d.Int())}
	section := func() *cache.Decoder { return cache.NewDecoder(d.Bytes()) }
	names, origins, expected, contents, modules := section(), section(), section(), section(), section()
	for names.More() {
		c, err := t.BootClass(names.Text())
		if err != nil {
			return false, err
		}
		r.classes = append(r.classes, c)
	}
	for origins.More() {
		ref, err := r.obtain(origins)
		before, after := heap.Serial(origins.Int()), heap.Serial(origins.Int())
		if ref == heap.Null || t.Heap.SerialOf(ref) != before || after != 0 && !heap.CanHaveSerial(ref) {
			return false, err
		}
		r.objects = append(r.objects, ref)
		if after != before {
			r.serials = append(r.serials, serialOf{ref, after})
		}
	}
	if last, complete := t.Heap.LastSerial(); last != lastSerial || !complete || !r.holds(expected) {
		return false, nil
	}
	for _, s := range r.serials {
		t.Heap.SetSerial(s.ref, s.serial)
	}
	r.fill(contents)
	return true, r.defineModules(modules)
}

// obtain finds or makes the next object. It returns null if there is none such.
func (r *restorer) obtain(d *cache.Decoder) (heap.Ref, error) {
	switch origin(d.Int()) {
	case ofMirror:
		return r.classes[d.Int()].Mirror, nil
	case ofThread:
		return r.Self, nil
	case ofSlot:
		c, parent, offset := r.classes[d.Int()], r.objects[d.Int()], heap.Offset(d.Int())
		if !r.hasSlot(parent, offset) {
			return heap.Null, nil
		}
		if ref := r.Heap.Load(parent, offset); ref != heap.Null && r.Classes.ClassOf(ref) == c {
			return ref, nil
		}
	case ofLiteral:
		return r.Literal(d.Text())
	case ofInstance:
		if c := r.classes[d.Int()]; c.IsInitialized() {
			return r.Allocate(c)
		}
	case ofArray:
		c, length := r.classes[d.Int()], int32(d.Int())
		array, err := r.AllocateArray(c, length)
		if err == nil && holdsPrimitives(c) {
			copy(r.Heap.Bytes(array), d.Bytes())
		}
		return array, err
	}
	return heap.Null, nil
}

// hasSlot reports whether an offset is within an old object. Its class is the expected one, so only an array can fall short.
func (r *restorer) hasSlot(ref heap.Ref, offset heap.Offset) bool {
	return !r.Classes.ClassOf(ref).IsArray() || offset < heap.ElementsOffset+heap.Offset(r.Heap.Length(ref))*heap.RefSize
}

func (r *restorer) holds(d *cache.Decoder) bool {
	for d.More() {
		ref, offset, kind, value := r.objects[d.Int()], heap.Offset(d.Int()), classfile.Kind(d.Int()), d.Number()
		if !r.hasSlot(ref, offset) || comparableValue(kind, r.Classes.Read(ref, offset, kind)) != value {
			return false
		}
	}
	return true
}

func (r *restorer) fill(d *cache.Decoder) {
	for d.More() {
		ref := r.objects[d.Int()]
		for range d.Int() {
			offset, kind, value := heap.Offset(d.Int()), classfile.Kind(d.Int()), d.Number()
			if kind == classfile.Reference {
				r.Heap.Store(ref, offset, r.objects[value])
			} else {
				r.Classes.Write(ref, offset, kind, heap.Value(value))
			}
		}
	}
}

func (r *restorer) defineModules(d *cache.Decoder) (err error) {
	modules := make([]*class.Module, d.Int())
	packages := make([][]string, len(modules))
	for i := range modules {
		m := &class.Module{
			Object: r.objects[d.Int()], Loader: r.Classes.LoaderOf(r.objects[d.Int()]),
			Name: d.Text(), Version: d.Text(), Location: d.Text(), Open: d.Bool(),
		}
		packages[i] = make([]string, d.Int())
		for n := range packages[i] {
			packages[i][n] = d.Text()
		}
		if err := r.DefineModule(m, packages[i]); err != nil {
			return err
		}
		modules[i] = r.Classes.ModuleOf(m.Object)
	}
	for i, m := range modules {
		if d.Bool() {
			m.AddReads(nil)
		}
		for range d.Int() {
			m.AddReads(modules[d.Int()])
		}
		for _, pkg := range packages[i] {
			if d.Bool() {
				err = errors.Join(err, m.Export(pkg, nil))
			}
			if d.Bool() {
				err = errors.Join(err, m.ExportToUnnamed(pkg))
			}
			for range d.Int() {
				err = errors.Join(err, m.Export(pkg, modules[d.Int()]))
			}
		}
	}
	return err
}
