package class

import (
	"slices"

	"gojava/internal/heap"
)

// IsUnloadable reports whether the class may be gone before the VM is.
func (c *Class) IsUnloadable() bool { return c.Loader.IsCustom() || c.Element().Hidden }

// Roots reports the references that the universe holds strongly. The world is stopped.
func (u *Universe) Roots(visit func(heap.Ref)) {
	for _, c := range u.permanent {
		visit(c.Mirror)
	}
	visit(u.Boot.Unnamed.Object)
	for ref, m := range u.modules {
		if m.Loader.IsBoot() {
			visit(ref)
		}
	}
}

// Sweep drops the classes and loaders that the collector found dead (JLS §12.7), and returns the classes.
// The world is stopped. Unless the collection is full, only new objects can be dead.
func (u *Universe) Sweep(live func(heap.Ref) bool, full bool) (unloaded []*Class) {
	u.dropOutgrownCaches()
	u.mu.Lock()
	defer u.mu.Unlock()
	if full {
		u.survivors = 0
	}
	young := slices.DeleteFunc(u.unloadable[u.survivors:], func(c *Class) bool {
		dead := !live(c.Mirror)
		if dead {
			u.unload(c)
			unloaded = append(unloaded, c)
		}
		return dead
	})
	u.survivors += len(young)
	u.unloadable = u.unloadable[:u.survivors]

	before := len(u.loaders)
	for ref, l := range u.loaders {
		if !live(ref) {
			l.gone = true
			l.classes.clear()
			delete(u.loaders, ref)
		}
	}
	if len(u.loaders) < before {
		u.sweepConstraints()
		u.sweepModules()
	}
	return unloaded
}

func (u *Universe) unload(c *Class) {
	u.table.classes[c.ID] = nil
	u.metaspace.Add(-c.Metaspace)
	u.Heap.RemoveShape(c.ID)
	if c.defined {
		u.counts.Unloaded++
	}
}
