package pages

import (
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// FirstGoHeap is the part of Go's heap that holds the classes of a short program.
const FirstGoHeap = 32 << 20

// PutOffGoCollection keeps Go's own collector, which has only metadata to look after, from running until Go's heap
// has a size. From then on it runs as usual. It must not have run yet.
func PutOffGoCollection(size int) {
	const usualPercent, smallestGoHeap = 100, 4 << 20
	debug.SetGCPercent(usualPercent * size / smallestGoHeap)
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, usualPercent)
}

// largeFrame leaves room for the other frames in a stack of twice FirstGoHeap bytes.
type largeFrame [2*FirstGoHeap - 64<<10]byte

// AdviseHugeGoHeap asks for huge pages behind the next part of Go's heap, as a fault for each ordinary page there
// takes a tenth of a short run.
//
// Go maps its heap as that grows, which would undo advice given ahead, and frees an object only in a collection. But it
// takes a goroutine's stack from the heap too, and frees that when the goroutine ends. So a goroutine with one large
// frame gives the advice for that frame, which it never touches.
func AdviseHugeGoHeap() {
	starts := make(chan uintptr)
	go func() { starts <- adviseInLargeFrame(nil) }()
	skipGoHeapTo((<-starts + hugePage - 1) &^ (hugePage - 1))
}

const hugePage = 2 << 20

// skipGoHeapTo uses up the free part of Go's heap below an address, which Go would take first. A Builder leaves its buffer untouched.
func skipGoHeapTo(end uintptr) {
	const block, most = 64 << 10, 3 * hugePage
	for range most / block {
		var b strings.Builder
		b.Grow(block)
		if uintptr(unsafe.Pointer(unsafe.StringData(b.String()))) >= end {
			return
		}
	}
}

// adviseInLargeFrame has a large frame because of the argument that it never passes. It returns where that starts.
//
//go:noinline
func adviseInLargeFrame(never *largeFrame) uintptr {
	if never != nil {
		pass(*never)
	}
	return adviseAbove()
}

//go:noinline
func pass(largeFrame) {}

//go:noinline
func adviseAbove() uintptr {
	var here byte
	start := uintptr(unsafe.Pointer(&here)) &^ uintptr(os.Getpagesize()-1)
	_, _, _ = unix.RawSyscall(unix.SYS_MADVISE, start, unsafe.Sizeof(largeFrame{}), unix.MADV_HUGEPAGE) // A kernel without huge pages refuses.
	return start
}
