package heap

import (
	"runtime"
	"sync/atomic"
)

// WeaklyOrdered says that the processor needs fences where amd64 needs none.
const WeaklyOrdered = runtime.GOARCH != "amd64"

// A Fence is a word that one thread accesses for the ordering that this brings.
type Fence struct{ word uint32 }

// Order puts all earlier accesses before all later ones. One atomic update would not on ARMv8.0, where
// it is an acquiring load and then a releasing store. The other way round, neither passes the other.
func (f *Fence) Order() {
	atomic.StoreUint32(&f.word, 0)
	atomic.LoadUint32(&f.word)
}
