package class

import (
	"sync/atomic"
	"unsafe"
)

// A Selector is a key in dispatch caches. It stands for one virtual or interface call, or for the test
// against one supertype. No number is used twice, so an entry about a class that has been unloaded is
// merely never looked up again.
type Selector uint32

// A CacheEntry is an entry of a class's dispatch cache, a hash table that is filled as calls and type
// tests come up. The cache takes the place of a vtable, an itable and a list of supertypes, so linking
// has none of them to build.
//
// Class.Cache points to an entry whose Key is the table's mask. The table follows it, and is probed
// linearly from Selector&mask up to an entry with Key 0. With mask 3, after selectors 6 and 10 have
// been added:
//
//	Key:  3 | 0  0  6  10
//
// A look-up of 14 starts at slot 2, passes 6 and 10, and misses at slot 0. Readers take no lock: Key
// is written last, and an entry never changes.
type CacheEntry struct {
	Key       atomic.Uint32
	IsSubtype bool  // For a type test.
	Code      *Code // For a call.
}

const (
	smallestCache = 4
	// largestCache is where a table starts afresh instead of growing, so that entries for
	// classes long unloaded do not pile up in Object or String.
	largestCache = 1 << 15
)

func (u *Universe) newSelector() Selector { return Selector(u.selectors.Add(1)) }

// CacheCall records the code that calls with a selector run on instances of c.
func (c *Class) CacheCall(key Selector, code *Code) { c.addToCache(key, true, code) }

// CachedCall returns the code that CacheCall has recorded, or nil.
func (c *Class) CachedCall(key Selector) *Code {
	head := c.Cache.Load()
	mask := head.Key.Load()
	table := unsafe.Slice(head, mask+2)[1:]
	for i := uint32(key); ; i++ {
		switch e := &table[i&mask]; Selector(e.Key.Load()) {
		case key:
			return e.Code
		case 0:
			return nil
		}
	}
}

// ClearCache empties the dispatch cache. The world is stopped, or the class is new.
func (c *Class) ClearCache() {
	c.cache, c.cacheCount = c.Universe().emptyCache[:], 0
	c.Cache.Store(&c.cache[0])
}

func (c *Class) addToCache(key Selector, isSubtype bool, code *Code) {
	u := c.Universe()
	u.caches.Lock()
	defer u.caches.Unlock()
	if size := len(c.cache) - 1; 2*(c.cacheCount+1) > size {
		u.outgrown = append(u.outgrown, &c.cache[0])
		old := c.cache[1:]
		if size >= largestCache {
			old, size = nil, 0
		}
		size = max(2*size, smallestCache)
		c.cache, c.cacheCount = make([]CacheEntry, 1+size), 0
		c.cache[0].Key.Store(uint32(size - 1))
		for i := range old {
			if key := old[i].Key.Load(); key != 0 {
				c.insert(key, old[i].IsSubtype, old[i].Code)
			}
		}
		c.Cache.Store(&c.cache[0])
	}
	c.insert(uint32(key), isSubtype, code)
}

// dropOutgrownCaches lets Go free the tables that have been replaced. Until the world is stopped compiled
// code may be searching one, and Go's collector neither sees nor always waits for that.
func (u *Universe) dropOutgrownCaches() {
	u.caches.Lock()
	defer u.caches.Unlock()
	u.outgrown = nil
}

func (c *Class) insert(key uint32, isSubtype bool, code *Code) {
	mask := c.cache[0].Key.Load()
	for i := key; ; i++ {
		switch e := &c.cache[1+i&mask]; e.Key.Load() {
		case key:
			return
		case 0:
			e.IsSubtype, e.Code = isSubtype, code
			e.Key.Store(key)
			c.cacheCount++
			return
		}
	}
}

// SelectorFor returns the selector of calls that name m through the class or interface named.
// It differs by interface, as invokeinterface also checks that the receiver implements that.
func (m *Method) SelectorFor(named *Class) Selector {
	u := m.Class.Universe()
	if !named.IsInterface() || named == m.Class {
		if m.Selector.Load() == 0 {
			m.Selector.CompareAndSwap(0, uint32(u.newSelector()))
		}
		return Selector(m.Selector.Load())
	}
	named.mu.Lock()
	defer named.mu.Unlock()
	if named.selectors == nil {
		named.selectors = map[*Method]Selector{}
	}
	if named.selectors[m] == 0 {
		named.selectors[m] = u.newSelector()
	}
	return named.selectors[m]
}

// TestSubtype is IsSubtypeOf, and leaves the result in the cache for the interpreter and compiled code.
func (c *Class) TestSubtype(target *Class) bool {
	is := c.IsSubtypeOf(target)
	if target.Depth >= DisplaySize {
		c.addToCache(target.Test, is, nil)
	}
	return is
}
