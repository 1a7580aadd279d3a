// Package libjvm loads a stand-in for libjvm.so, which the JDK's other C libraries are linked against.
//
// libawt.so and its kin need only the helper functions of libjava.so. But that also has the natives of
// java.base, and the dynamic linker will not load it unless every JVM_ function that those call is
// defined. The stand-in defines whatever the JDK's libraries import, so it needs no list for each release.
package libjvm

import (
	"debug/elf"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"gojava/internal/jdk"
	"gojava/internal/sys"
	"gojava/internal/sys/c"
	"gojava/internal/sys/symbolfile"
)

// A VM is what the stand-in leads to.
type VM struct {
	Release           jdk.Release
	GetCreatedJavaVMs c.Handler
	// Absent is called for any function that the stand-in only names. C cannot go on after it.
	Absent func(name string)
}

// Load makes the stand-in for the libraries in a folder.
func Load(t *c.Thread, folder string, vm VM) error {
	handlers := map[string]c.Handler{}
	for _, name := range imports(folder) {
		handlers[name] = func(*c.Thread, *c.Frame) { vm.Absent(name) }
	}
	handlers["JNI_GetCreatedJavaVMs"] = vm.GetCreatedJavaVMs
	handlers["JVM_IsStaticallyLinked"] = constant(0)
	handlers["JVM_GetInterfaceVersion"] = constant(vm.Release.VMInterfaceVersion())
	handlers["JVM_GetLastErrorString"] = lastError(t.Symbol(c.Process, "__errno_location"))

	functions := map[string]c.Pointer{}
	for name, handler := range handlers {
		callback, err := c.NewCallback(handler)
		if err != nil {
			return err
		}
		functions[name] = callback.Address
	}
	for _, name := range [...]string{"fprintf", "vfprintf", "snprintf", "vsnprintf"} {
		functions["jio_"+name] = t.Symbol(c.Process, name)
	}
	library := symbolfile.Library{Soname: "libjvm.so", Version: "SUNWprivate_1.1"}
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		library.Symbols = append(library.Symbols, symbolfile.Symbol{Name: name, Address: uintptr(functions[name])})
	}
	return library.Load(t)
}

func constant(result int) c.Handler {
	return func(_ *c.Thread, f *c.Frame) { f.Ints[0] = uint64(result) }
}

// lastError returns a function that writes the text of errno to a buffer, and returns its length.
func lastError(errnoLocation c.Pointer) c.Handler {
	return func(t *c.Thread, f *c.Frame) {
		buffer := c.Slice[byte](c.Pointer(f.Ints[0]), int(int32(f.Ints[1])))
		errno := syscall.Errno(*c.At[int32](c.Pointer(t.Call(errnoLocation))))
		length := 0
		if errno != 0 && len(buffer) > 0 {
			length = copy(buffer[:len(buffer)-1], sys.Strerror(errno))
			buffer[length] = 0
		}
		f.Ints[0] = uint64(length)
	}
}

// imports returns the JVM_ functions that the libraries of java.base call, on which the others depend. What
// cannot be read here cannot be loaded either, and the dynamic linker will say why if a program tries.
func imports(folder string) (names []string) {
	for _, library := range [...]string{"libjava.so", "libverify.so", "libnet.so", "libnio.so"} {
		file, err := elf.Open(filepath.Join(folder, library))
		if err != nil {
			continue
		}
		symbols, _ := file.DynamicSymbols()
		_ = file.Close() // It was only read.
		for _, symbol := range symbols {
			if symbol.Section == elf.SHN_UNDEF && strings.HasPrefix(symbol.Name, "JVM_") {
				names = append(names, symbol.Name)
			}
		}
	}
	return names
}
