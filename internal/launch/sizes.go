package launch

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"gojava/internal/config"
)

// HotSpot's bounds on sizes, which gojava keeps so that a command line fails on both or neither.
const (
	minMaxHeap     = 2 << 20
	minInitialHeap = 1 << 20
	minStack       = 136 << 10
	maxStack       = 1 << 30
)

// ParseSize reads a size as -Xmx takes it: a decimal or 0x number, then perhaps k, m, g or t.
func ParseSize(text string) (config.Bytes, bool) {
	text = strings.ToLower(text)
	shift, base := 0, 10
	if last := len(text) - 1; last > 0 {
		if unit := strings.IndexByte("kmgt", text[last]); unit >= 0 {
			text, shift = text[:last], 10*(unit+1)
		}
	}
	if hex, ok := strings.CutPrefix(text, "0x"); ok {
		text, base = hex, 16
	}
	number, err := strconv.ParseUint(text, base, 63)
	if err != nil || number > math.MaxInt64>>shift {
		return 0, false
	}
	return config.Bytes(number << shift), true
}

func (b *builder) sizeOption(text string) error {
	if len(text) < 4 {
		return errUnrecognized
	}
	size, ok := ParseSize(text[4:])
	switch text[:4] {
	case "-Xmx":
		if b.MaxHeap = size; !ok || size == 0 {
			return optionError("Invalid maximum heap size: %s", text)
		}
	case "-Xms":
		if b.InitialHeap = size; !ok {
			return optionError("Invalid initial heap size: %s", text)
		}
	case "-Xmn":
		if !ok {
			return optionError("Invalid initial young generation size: %s", text)
		}
	case "-Xss":
		if b.StackSize = size; !ok {
			return optionError("Invalid thread stack size: %s", text)
		}
		if size > maxStack {
			return optionError("Invalid thread stack size: %s\nThe specified size exceeds the maximum representable size.", text)
		}
	default:
		return errUnrecognized
	}
	return nil
}

func (b *builder) checkSizes() error {
	switch {
	case b.MaxHeap > 0 && b.InitialHeap > b.MaxHeap:
		return initError("Initial heap size set to a larger value than the maximum heap size")
	case b.MaxHeap > 0 && b.MaxHeap < minMaxHeap && b.JDK.Modular():
		return initError("Too small maximum heap")
	case b.MaxHeap > 0 && b.MaxHeap < minMaxHeap, b.InitialHeap > 0 && b.InitialHeap < minInitialHeap:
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
