//go:build !amd64

package amd64

// Another processor has none of the features.

func cpuid(uint32) (ax, bx, cx uint32) { return 0, 0, 0 }

func savedState() uint32 { return 0 }
