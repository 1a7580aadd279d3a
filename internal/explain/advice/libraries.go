package advice

import (
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/explain/spelling"
	"gojava/internal/jni"
	"gojava/internal/sys/c"
	"gojava/internal/trace"
)

// libraryError explains an UnsatisfiedLinkError from loading a library, going by its message.
func (a *Adviser) libraryError(message string) (Advice, bool) {
	match := func(pattern string) []string { return regexp.MustCompile(pattern).FindStringSubmatch(message) }
	if parts := match(`^no (.+) in java\.library\.path`); parts != nil {
		return a.libraryNotFound(parts[1]), true
	}
	if parts := match(`^Native Library (.+) already loaded in another classloader`); parts != nil {
		return a.libraryHeld(parts[1]), true
	}
	if parts := match(`^Can't load library: (.+)`); parts != nil {
		if _, err := os.Stat(parts[1]); err != nil {
			return Advice{Reason: fmt.Sprintf("There is no file %s.", parts[1]), Fix: "give System.load the library's full path."}, true
		}
	}
	if parts := match(`^(/.+?): (.+)`); parts != nil && !strings.Contains(message, c.ErrStatic.Error()) {
		return unloadable(parts[1], parts[2])
	}
	return Advice{}, false
}

func (a *Adviser) libraryNotFound(name string) Advice {
	file := "lib" + name + ".so"
	advice := Advice{Reason: fmt.Sprintf("System.loadLibrary(%q) needs %s, which is in no folder of java.library.path.", name, file)}
	advice.note("It looked in the JDK, and in: %s", strings.Join(a.LibraryPath, ", "))
	if bare := strings.TrimSuffix(strings.TrimPrefix(name, "lib"), ".so"); bare != name {
		for _, folder := range a.LibraryPath {
			if _, err := os.Stat(filepath.Join(folder, "lib"+bare+".so")); err == nil {
				advice.suggest("ask for %q, as the VM adds \"lib\" and \".so\" itself.", bare)
			}
		}
	}
	for _, folder := range a.LibraryPath {
		entries, _ := os.ReadDir(filepath.Join(folder, ".")) // Most of the default folders do not exist.
		for _, entry := range entries {
			if other := entry.Name(); strings.EqualFold(other, file) || strings.HasPrefix(other, file+".") || other == name+".so" {
				advice.suggest("link %s to the name %s.", filepath.Join(folder, other), file)
			}
		}
	}
	for _, pattern := range [...]string{file, "*/" + file, "*/*/" + file} {
		if found, _ := filepath.Glob(pattern); len(found) > 0 { // A name that is no valid pattern finds nothing.
			advice.note("There is one at %s.", found[0])
			advice.suggest("run with -Djava.library.path=%s", filepath.Dir(found[0]))
			break
		}
	}
	advice.suggest("name the library's folder in -Djava.library.path or LD_LIBRARY_PATH.")
	return advice
}

func (a *Adviser) libraries() []*trace.Event {
	if a.Run == nil {
		return nil
	}
	return a.Run.Libraries()
}

func (a *Adviser) libraryHeld(path string) Advice {
	advice := Advice{
		Reason: fmt.Sprintf("%s belongs to another class loader, and a library can belong to only one at a time.", path),
		Fix:    "load the library, and the classes with its native methods, in a loader that both have as a parent; or give each loader its own copy of the file.",
	}
	for _, loaded := range slices.Backward(a.libraries()) {
		if loaded.Library == path {
			advice.note("The loader %s has it: %s. It is released only when that loader is collected.", loaded.Loader.Name, loaded.Cause)
			break
		}
	}
	return advice
}

// unloadable explains the dynamic linker's refusal of a file.
func unloadable(path, refusal string) (Advice, bool) {
	if _, err := os.Stat(path); err != nil {
		return Advice{}, false
	}
	file, err := elf.Open(path)
	if err != nil {
		return Advice{
			Reason: fmt.Sprintf("%s is not a shared library for Linux: %v.", path, err),
			Fix:    "replace it with the library's build for Linux.",
		}, true
	}
	defer file.Close()
	if own := map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64}[runtime.GOARCH]; file.Machine != own {
		return Advice{
			Reason: fmt.Sprintf("%s is built for the processor %s, and this one is %s.", path, processor(file.Machine), processor(own)),
			Fix:    fmt.Sprintf("use the library's build for %s.", processor(own)),
		}, true
	}
	if missing, _, isAbsent := strings.Cut(refusal, ": cannot open shared object file"); isAbsent && missing != path {
		advice := Advice{Reason: fmt.Sprintf("%s needs %s, which the dynamic linker cannot find.", path, missing)}
		advice.note("The linker searches LD_LIBRARY_PATH and the system's folders, and not java.library.path.")
		if _, err := os.Stat(filepath.Join(filepath.Dir(path), missing)); err == nil {
			advice.suggest("add %s, which has it, to LD_LIBRARY_PATH.", filepath.Dir(path))
		}
		advice.suggest("install %s, or add its folder to LD_LIBRARY_PATH.", missing)
		return advice, true
	}
	return Advice{
		Reason: fmt.Sprintf("The dynamic linker refused %s: %s", path, strings.TrimPrefix(refusal, path+": ")),
		Fix:    "use a build of the library for this system; \"ldd -r\" lists what it lacks.",
	}, true
}

func processor(m elf.Machine) string { return strings.ToLower(strings.TrimPrefix(m.String(), "EM_")) }

// noNativeCode explains a native method that no library of its loader has a function for.
func (a *Adviser) noNativeCode(f *trace.Fault) Advice {
	symbol, long := jni.Symbols(classfile.FromUTF8(strings.ReplaceAll(f.Class.Name, ".", "/")), classfile.FromUTF8(f.Name), classfile.FromUTF8(f.Descriptor))
	advice := Advice{Reason: fmt.Sprintf("The %s of %s is native, and no library of its loader has the function %s.", Member(f), a.from(f.Class), symbol)}
	var searched []string
	for _, loaded := range a.libraries() {
		exported := exportsOf(loaded.Library)
		switch {
		case f.Class.Loader == nil || loaded.Loader.Name == f.Class.Loader.Name:
			searched = append(searched, loaded.Library)
			nearSymbol(&advice, loaded.Library, exported, symbol)
		case slices.Contains(exported, symbol) || slices.Contains(exported, long):
			advice.note("%s has it, but belongs to the loader %s: %s.", loaded.Library, loaded.Loader.Name, loaded.Cause)
			advice.suggest("call System.loadLibrary from a class of the same loader as %s.", f.Class.Name)
		}
	}
	if len(searched) == 0 {
		advice.note("That loader has loaded no library.")
		advice.suggest("call System.loadLibrary before the method.")
		return advice
	}
	advice.note("It looked in: %s", strings.Join(searched, ", "))
	advice.suggest("use the version of the library that was built for this class.")
	return advice
}

// nearSymbol looks for the function that was meant to be a symbol.
func nearSymbol(advice *Advice, library string, exported []string, symbol string) {
	method := symbol[strings.LastIndexByte(symbol, '_'):]
	near, _ := spelling.New(exported).Nearest(symbol, spelling.AllowedEdits(symbol))
	for _, name := range exported {
		if strings.HasPrefix(name, "_Z") && strings.Contains(name, fmt.Sprint(len(symbol), symbol)) {
			advice.note("%s has it under C++'s name for it, %s.", library, name)
			advice.suggest(`declare the function extern "C".`)
			return
		}
		if near == "" && (strings.HasPrefix(name, symbol+"__") || strings.HasPrefix(name, "Java_") && strings.HasSuffix(name, method)) {
			near = name // It is for other parameters, or for a class that has been renamed or moved.
		}
	}
	if near != "" {
		advice.note("%s has %s.", library, near)
		advice.suggest("make the names agree; \"javac -h\" writes the declarations that the class needs.")
	}
}

// exportsOf returns the symbols that a library defines. Programs often delete one once it is loaded, and then there are none.
func exportsOf(path string) (names []string) {
	file, err := elf.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	symbols, _ := file.DynamicSymbols() // It fails if there are none.
	for _, symbol := range symbols {
		if symbol.Section != elf.SHN_UNDEF {
			names = append(names, symbol.Name)
		}
	}
	return names
}
