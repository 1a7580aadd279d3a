package loader

import (
	"slices"

	"gojava/internal/heap"
)

// Roots reports the references that the universe holds strongly. The world is stopped.
func (u *Universe) Roots(visit func(heap.Ref)) {
	for _, c := range u.permanent {
		visit(c.Mirror)
	}
	visit(u.Boot.Unnamed.Object)
	for object, m := range u.modules {
		if m.Loader.IsBoot() {
			visit(object)
		}
	}
}

// Sweep unloads the classes and loaders that the collector found dead (JLS §12.7), and forgets dead
// interned strings. The world is stopped. Unless the collection is full, only new objects can be dead.
func (u *Universe) Sweep(live func(heap.Ref) bool, full bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.strings.sweep(live, full)
	if full {
		u.survivors = 0
	}
	young := slices.DeleteFunc(u.mortal[u.survivors:], func(c *Class) bool {
		dead := !live(c.Mirror)
		if dead {
			u.unload(c)
		}
		return dead
	})
	u.survivors += len(young)
	u.mortal = u.mortal[:u.survivors]

	before := len(u.loaders)
	for object, l := range u.loaders {
		if !live(object) {
			l.classes = nil // Which marks it as gone.
			delete(u.loaders, object)
		}
	}
	if len(u.loaders) < before {
		u.sweepConstraints()
		u.sweepModules()
	}
}

func (u *Universe) unload(c *Class) {
	if u.OnUnload != nil {
		u.OnUnload(c)
	}
	u.table.classes[c.ID] = nil
	u.metaspace.Add(-c.metaspace)
	u.Heap.RemoveShape(c.ID)
	if c.counted {
		u.counts.Unloaded++
		u.reportUnload(c)
	}
}

// classOverhead, with the size of its file, is what a class counts against MaxMetaspace. That is
// less than it takes in HotSpot, so a limit that suits a program there suits it here.
const classOverhead = 400

// hasMetaspace reports whether there is room for another class, after unloading what it can.
func (t *Thread) hasMetaspace() bool {
	u := t.Classes
	if u.MaxMetaspace == 0 || u.metaspace.Load() < u.MaxMetaspace {
		return true
	}
	t.Allocator.Collect(heap.LastResort)
	return u.metaspace.Load() < u.MaxMetaspace
}
