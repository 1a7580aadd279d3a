package launch

import (
	"fmt"
	"math"

	"gojava/internal/config"
	"gojava/internal/config/flags"
	"gojava/internal/heap"
)

// HotSpot's bounds on sizes, which gojava keeps so that a command line fails on both or neither.
const (
	minMaxHeap     = 2 << 20 // On JDK 8 only the next applies.
	minInitialHeap = 1 << 20
	minStack       = 136 << 10
	maxStack       = 1 << 30
)

// ParseSize reads a size as -Xmx takes it: a decimal or 0x number, then perhaps k, m, g or t.
func ParseSize(text string) (config.Bytes, bool) {
	number, ok := flags.ParseNumber(text)
	if !ok || number > math.MaxInt64 {
		return 0, false
	}
	return config.Bytes(number), true
}

func (b *builder) sizeOption(text string) error {
	if len(text) < 4 {
		return errUnrecognized
	}
	size, ok := ParseSize(text[4:])
	switch text[:4] {
	case "-Xmx":
		b.MaxHeap = size
		if !ok || size == 0 {
			return optionError("Invalid maximum heap size: %s", text)
		}
		b.recordSize("MaxHeapSize", size)
	case "-Xms":
		b.InitialHeap = size
		if !ok {
			return optionError("Invalid initial heap size: %s", text)
		}
		b.recordSize("InitialHeapSize", size)
	case "-Xmn":
		if !ok {
			return optionError("Invalid initial young generation size: %s", text)
		}
	case "-Xss":
		b.StackSize = size
		if !ok {
			return optionError("Invalid thread stack size: %s", text)
		}
		if size > maxStack {
			return optionError("Invalid thread stack size: %s\nThe specified size exceeds the maximum representable size.", text)
		}
		b.recordSize("ThreadStackSize", size>>10)
	default:
		return errUnrecognized
	}
	return nil
}

func (b *builder) checkSizes() error {
	if b.MaxHeap > heap.MaxSize {
		b.warn("the heap is limited to %d GB, and %d MB were asked for", heap.MaxSize>>30, b.MaxHeap>>20)
	}
	switch {
	case b.MaxHeap > 0 && b.InitialHeap > b.MaxHeap:
		return initError("Initial heap size set to a larger value than the maximum heap size")
	case b.MaxHeap > 0 && b.MaxHeap < minMaxHeap && b.JDK.Modular():
		return initError("Too small maximum heap")
	case b.MaxHeap > 0 && b.MaxHeap < minInitialHeap, b.InitialHeap > 0 && b.InitialHeap < minInitialHeap:
		return initError("Too small initial heap")
	case b.StackSize > 0 && b.StackSize < minStack:
		wording := "\nThe Java thread stack size specified is too small. Specify at least %dk\n"
		if !b.JDK.Modular() {
			wording = "\nThe stack size specified is too small, Specify at least %dk\n"
		}
		return &Error{Stdout: fmt.Sprintf(wording, minStack>>10), Stderr: cannotCreate}
	}
	return nil
}
