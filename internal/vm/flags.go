package vm

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"gojava/internal/class"
	"gojava/internal/config"
	"gojava/internal/config/flags"
	"gojava/internal/heap"
)

// Flags returns HotSpot's flags, as -XX:+PrintFlagsFinal and HotSpotDiagnosticMXBean show them.
func (vm *VM) Flags() []flags.Setting {
	c := &vm.config
	number := func(n int64) string { return strconv.FormatInt(n, 10) }
	settings := flags.Settings(c.JDK.Release, c.Flags, flags.Values{
		"MaxHeapSize":     number(vm.machine.Heap.Stats().Max),
		"InitialHeapSize": number(vm.initialHeap),
		"ThreadStackSize": number(vm.stackSize() >> 10),
		"UseCompiler":     strconv.FormatBool(c.Execution != config.Interpreted),

		// Libraries work out the sizes of objects from these, and no option changes them.
		"ObjectAlignmentInBytes":     number(1 << heap.RefShift),
		"UseCompressedOops":          "true",
		"UseCompressedClassPointers": "true",
		"UseCompactObjectHeaders":    "true", // A header has 8 bytes.
		"UseEmptySlotsInSupers":      "false",
		"CompactStrings":             "true",
	})
	for i, s := range settings {
		if changed, ok := vm.changedFlags.Load(s.Name); ok {
			settings[i] = changed.(flags.Setting)
		}
	}
	return settings
}

// SetFlag implements [diagnostic.VM]. What a writable flag governs reads it afresh each time.
func (vm *VM) SetFlag(s flags.Setting) { vm.changedFlags.Store(s.Name, s) }

// printFlags answers the options that list flags.
func (vm *VM) printFlags() error {
	c := &vm.config
	var text strings.Builder
	text.WriteString(c.Inquiry.Help)
	if c.Inquiry.FlagOptions {
		for _, option := range c.VMOptions {
			if flag, ok := strings.CutPrefix(option, "-XX:"); ok {
				fmt.Fprintf(&text, "VM option '%s'\n", flag)
			}
		}
	}
	if c.Inquiry.ChangedFlags {
		text.WriteString(flags.Changed(vm.Flags()))
	}
	switch {
	case c.Inquiry.InitialFlags:
		text.WriteString(flags.Table(c.JDK.Release, flags.Settings(c.JDK.Release, nil, nil)))
	case c.Inquiry.FinalFlags:
		text.WriteString(flags.Table(c.JDK.Release, vm.Flags()))
	}
	if text.Len() == 0 {
		return nil
	}
	_, err := io.WriteString(vm.output(), text.String())
	return err
}

// contended reads the flags for @Contended.
func contended(c *config.Config) class.Contended {
	const defaultPadding = 128
	if c.Flags["EnableContended"] == "false" {
		return class.Contended{}
	}
	padding, given := c.Flags.Number("ContendedPaddingWidth")
	if !given {
		padding = defaultPadding
	}
	return class.Contended{Padding: heap.Offset(padding), Unrestricted: c.Flags["RestrictContended"] == "false"}
}
