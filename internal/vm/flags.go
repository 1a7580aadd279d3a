package vm

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"gojava/internal/config"
	"gojava/internal/config/flags"
	"gojava/internal/heap"
	"gojava/internal/jdk"
)

// Flags returns HotSpot's flags, as -XX:+PrintFlagsFinal and HotSpotDiagnosticMXBean show them.
func (vm *VM) Flags() []flags.Setting {
	c := &vm.config
	number := func(n int64) string { return strconv.FormatInt(n, 10) }
	return flags.Settings(c.JDK.Release, c.Flags, flags.Values{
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
		"EnableContended":            "false",
		"CompactStrings":             "true",
	})
}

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
		for _, s := range vm.Flags() {
			if s.Origin != flags.Default {
				text.WriteString(s.Option() + " ")
			}
		}
		text.WriteString("\n")
	}
	switch {
	case c.Inquiry.InitialFlags:
		writeFlagTable(&text, c.JDK.Release, flags.Settings(c.JDK.Release, nil, nil))
	case c.Inquiry.FinalFlags:
		writeFlagTable(&text, c.JDK.Release, vm.Flags())
	}
	if text.Len() == 0 {
		return nil
	}
	_, err := io.WriteString(vm.output(), text.String())
	return err
}

func writeFlagTable(text *strings.Builder, release jdk.Release, settings []flags.Setting) {
	text.WriteString("[Global flags]\n")
	for _, s := range settings {
		text.WriteString(s.Row(release))
	}
}
