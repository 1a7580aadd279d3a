package heap

import "unsafe"

// prefetch starts to load the headers of some objects into the cache, and does not wait for them.
//
//go:noescape
func prefetch(base unsafe.Pointer, objects []Ref)
