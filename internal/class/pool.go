package class

import (
	"sync/atomic"

	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/ir"
)

// This file has the run-time constant pool (JVMS §5.1): what each constant has resolved to. Threads may
// race to resolve a constant, and all get the outcome that was settled first.

// A Resolution is the lasting outcome of resolving one constant or linking one call site (JVMS §5.4.3).
type Resolution struct {
	Class  *Class // The class itself, or the one that a member was named through.
	Field  *Field
	Method *Method
	Site   *CallSite
	Value  heap.Value
	Err    error
}

func (c *Class) slot(i classfile.Index) *atomic.Pointer[Resolution] {
	if c.pool.Load() == nil {
		slots := make([]atomic.Pointer[Resolution], c.File.Pool.Len())
		c.pool.CompareAndSwap(nil, &slots)
	}
	return &(*c.pool.Load())[i]
}

// Resolved returns the outcome for a constant, or nil if it has none yet.
func (c *Class) Resolved(i classfile.Index) *Resolution { return c.slot(i).Load() }

// Settle makes r the outcome for a constant unless it has one, and returns the outcome.
func (c *Class) Settle(i classfile.Index, r *Resolution) *Resolution {
	slot := c.slot(i)
	slot.CompareAndSwap(nil, r)
	return slot.Load()
}

// ResolvedField returns the field of a reference in c that has been resolved.
func (c *Class) ResolvedField(i classfile.Index) *Field { return c.Resolved(i).Field }

// ResolvedMethod returns the method of a reference in c that has been resolved.
func (c *Class) ResolvedMethod(i classfile.Index) *Method { return c.Resolved(i).Method }

// A SiteKey names a call site within its class.
type SiteKey struct {
	index uint16
	bci   ir.BCI
}

// DynamicSite names an invokedynamic. Each instruction is a call site of its own.
func DynamicSite(at Frame) SiteKey { return SiteKey{at.Method.Slot, at.BCI} }

// PolymorphicSite names the signature-polymorphic calls that share a constant.
func PolymorphicSite(i classfile.Index) SiteKey { return SiteKey{uint16(i), ir.NoBCI} }

// ResolvedSite is Resolved for a call site.
func (c *Class) ResolvedSite(key SiteKey) *Resolution {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.sites[key]
}

// SettleSite is Settle for a call site.
func (c *Class) SettleSite(key SiteKey, r *Resolution) *Resolution {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sites == nil {
		c.sites = map[SiteKey]*Resolution{}
	}
	if c.sites[key] == nil {
		c.sites[key] = r
	}
	return c.sites[key]
}
