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

// Resolution returns the outcome that all references to a class, an interface or an array class share.
func (c *Class) Resolution() *Resolution { return &c.resolution }

// ExpectResolutions makes room for them now, and not at the first.
func (v *Version) ExpectResolutions() {
	slots := make([]atomic.Pointer[Resolution], v.File.Pool.Len())
	v.pool.CompareAndSwap(nil, &slots)
}

func (v *Version) slot(i classfile.Index) *atomic.Pointer[Resolution] {
	if v.pool.Load() == nil {
		v.ExpectResolutions()
	}
	return &(*v.pool.Load())[i]
}

// Resolved returns the outcome for a constant, or nil if it has none yet.
func (v *Version) Resolved(i classfile.Index) *Resolution { return v.slot(i).Load() }

// Settle makes r the outcome for a constant unless it has one, and returns the outcome.
func (v *Version) Settle(i classfile.Index, r *Resolution) *Resolution {
	slot := v.slot(i)
	slot.CompareAndSwap(nil, r)
	return slot.Load()
}

// ResolvedField returns the field of a reference in v that has been resolved.
func (v *Version) ResolvedField(i classfile.Index) *Field { return v.Resolved(i).Field }

// ResolvedMethod returns the method of a reference in v that has been resolved.
func (v *Version) ResolvedMethod(i classfile.Index) *Method { return v.Resolved(i).Method }

// A SiteKey names a call site within a version of its class.
type SiteKey struct {
	index uint16
	bci   ir.BCI
}

// DynamicSite names an invokedynamic. Each instruction is a call site of its own.
func DynamicSite(at Frame) SiteKey { return SiteKey{at.Method.Slot, at.BCI} }

// PolymorphicSite names the signature-polymorphic calls that share a constant.
func PolymorphicSite(i classfile.Index) SiteKey { return SiteKey{uint16(i), ir.NoBCI} }

// ResolvedSite is Resolved for a call site.
func (v *Version) ResolvedSite(key SiteKey) *Resolution {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.sites[key]
}

// SettleSite is Settle for a call site.
func (v *Version) SettleSite(key SiteKey, r *Resolution) *Resolution {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.sites == nil {
		v.sites = map[SiteKey]*Resolution{}
	}
	if v.sites[key] == nil {
		v.sites[key] = r
	}
	return v.sites[key]
}
