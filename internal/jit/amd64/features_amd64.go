package amd64

// cpuid returns the first subleaf of a leaf.
func cpuid(leaf uint32) (ax, bx, cx uint32)

// savedState returns XCR0, which says what registers the system saves.
func savedState() uint32
