package native

import "sync"

// Handles gives Go objects numbers that Java code can hold, where the JDK's C code would give it
// a pointer. No handle is 0 or used twice. The zero value is ready for concurrent use.
type Handles[T any] struct {
	mu      sync.RWMutex
	last    int64
	objects map[int64]*T
}

// Add returns a new handle for the object.
func (h *Handles[T]) Add(item *T) int64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.objects == nil {
		h.objects = map[int64]*T{}
	}
	h.last++
	h.objects[h.last] = item
	return h.last
}

// Get returns the object of a handle, or nil.
func (h *Handles[T]) Get(handle int64) *T {
	h.mu.RLock()
	defer h.mu.RUnlock()
	return h.objects[handle]
}

// Remove forgets a handle and returns its object, or nil.
func (h *Handles[T]) Remove(handle int64) *T {
	h.mu.Lock()
	defer h.mu.Unlock()
	item := h.objects[handle]
	delete(h.objects, handle)
	return item
}
