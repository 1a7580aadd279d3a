package pages

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// FirstGoHeap is the part of Go's heap that holds the classes of a short program.
const FirstGoHeap = 32 << 20

// largeFrame leaves room for the other frames in a stack of FirstGoHeap bytes.
type largeFrame [FirstGoHeap - 64<<10]byte

// AdviseHugeGoHeap asks for huge pages behind the next part of Go's heap, as a fault for each ordinary page there
// takes a tenth of a short run.
//
// Go maps its heap as that grows, which would undo advice given ahead, and frees an object only in a collection. But it
// takes a goroutine's stack from the heap too, and frees that when the goroutine ends. So a goroutine with one large
// frame gives the advice for that frame, which it never touches.
func AdviseHugeGoHeap() {
	done := make(chan struct{})
	go func() {
		defer close(done)
		adviseInLargeFrame(nil)
	}()
	<-done
}

// adviseInLargeFrame has a large frame because of the argument that it never passes.
//
//go:noinline
func adviseInLargeFrame(never *largeFrame) {
	if never != nil {
		pass(*never)
	}
	adviseAbove()
}

//go:noinline
func pass(largeFrame) {}

//go:noinline
func adviseAbove() {
	var here byte
	start := uintptr(unsafe.Pointer(&here)) &^ uintptr(os.Getpagesize()-1)
	_, _, _ = unix.RawSyscall(unix.SYS_MADVISE, start, unsafe.Sizeof(largeFrame{}), unix.MADV_HUGEPAGE) // A kernel without huge pages refuses.
}
