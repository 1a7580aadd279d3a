package vm

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"gojava/internal/cache"
	"gojava/internal/classfile"
	"gojava/internal/config"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/jdk"
	"gojava/internal/sys"
	"gojava/internal/sys/pages"
	"gojava/internal/vm/recall"
	"gojava/internal/vm/snapshot"
)

// A startupCache is the cache as one run uses it.
type startupCache struct {
	store     *cache.Store // Nil if the run is cold.
	library   string       // Identifies the JDK's class library.
	savesBoot bool         // The heap is issuing serials, and the compiler waits.

	memory       *recall.Memory
	isFirstRun   bool
	circumstance recall.Circumstance
}

// libraryFile returns the file that has the JDK's own classes.
func libraryFile(j jdk.JDK) string {
	if j.Modular() {
		return j.Image()
	}
	return j.JavaHome + "/lib/rt.jar"
}

// libraryStamp identifies the content of that file, or returns "".
func libraryStamp(j jdk.JDK) string {
	stamp, err := cache.Stamp(libraryFile(j))
	if err != nil {
		return ""
	}
	return j.JavaHome + " " + j.Version + " " + stamp
}

// openCache follows the opening of the class library, which had the given stamp before. Any trouble means a cold run.
func (vm *VM) openCache(library string, boot *BootSource) {
	c := &vm.config
	if c.Cache.Folder == "" || library == "" || library != libraryStamp(c.JDK) {
		return
	}
	store := cache.At(c.Cache.Folder)
	if store.Prepare() != nil {
		return
	}
	vm.cache = startupCache{store: store, library: library, circumstance: recall.FullBoot}
	notes := store.Read(cache.Program, vm.programKey())
	if notes == nil {
		vm.cache.isFirstRun = true
		notes = store.Read(cache.Boot, cache.KeyOf(library))
	}
	vm.cache.memory = recall.New(notes, recall.Options{
		Boot: boot,
		IsLibrary: func(source string) bool {
			return !isPatched(c) && (source == libraryFile(c.JDK) || c.JDK.Modular() && strings.HasPrefix(source, "jrt:/"))
		},
		ReadContents: func() []byte { return store.Read(cache.Classes, vm.programKey()) },
		Parsing:      classfile.Options{Release: c.JDK.Release, Preview: c.Preview},
		Debuggable:   c.Debugger != nil,
		WorksAhead:   vm.host.Processors > 1,
	})
	if size := min(vm.cache.memory.Classes()*goBytesPerClass, 4*pages.FirstGoHeap); size > pages.FirstGoHeap && sys.AddressSpaceLeft() == sys.Unlimited {
		pages.PutOffGoCollection(size)
	}
	vm.host.Inflated = vm.cache.memory
	vm.atHalt = append(vm.atHalt, vm.saveMemory)
}

// goBytesPerClass is about what a program's start takes of Go's heap. Over half of that stays alive, so to collect it gains little.
const goBytesPerClass = 28 << 10

// programKey tells programs apart well enough for their notes to be of use. It need not do so for them to be right.
func (vm *VM) programKey() cache.Key {
	c := &vm.config
	classPath, _ := c.Properties.Get("java.class.path")
	return cache.KeyOf(vm.cache.library, c.Main, classPath, fmt.Sprint(c.Mode, c.Execution, c.BootPrepend, c.BootPath, c.Patches))
}

// mostSavingTime bounds the wait for a slow disk at the exit of a run that has learned something.
const mostSavingTime = 25 * time.Millisecond

// saveMemory stores what the run has learned, if that is much. If it cannot, the next run is like this one. The world is stopped.
func (vm *VM) saveMemory() {
	c := &vm.cache
	if n := c.memory.Counts(); n != (recall.Counts{}) {
		vm.logs.Printf(config.LogStartupTime, "The cache spared the verifying of %d classes and the inflating of %d, and had %d classes and %d methods ready",
			n.Verified, n.Inflated, n.Parsed, n.Translated)
	}
	isOutdated := c.isFirstRun || c.memory.IsOutdated(c.circumstance)
	if !isOutdated && !c.memory.HasNewContents() {
		return
	}
	var writers sync.WaitGroup
	writers.Go(func() {
		if contents := c.memory.EncodeContents(); contents != nil {
			_ = c.store.Write(cache.Classes, vm.programKey(), contents...)
		}
	})
	if isOutdated {
		writers.Go(vm.saveNotes)
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		writers.Wait()
	}()
	select {
	case <-done:
	case <-time.After(mostSavingTime):
	}
}

func (vm *VM) saveNotes() {
	c := &vm.cache
	_ = c.store.Write(cache.Program, vm.programKey(), c.memory.Encode(c.circumstance, vm.loading.Classes.Classes()))
	if c.isFirstRun && c.memory.Past() < c.circumstance && c.memory.HasBoot() {
		_ = c.store.Write(cache.Boot, cache.KeyOf(c.library), c.memory.EncodeBoot(c.circumstance))
	}
}

// prepareSnapshot precedes any Java code.
func (vm *VM) prepareSnapshot() {
	if vm.cache.store == nil || !hasUsualBoot(&vm.config) || vm.logs.Wants(config.LogClasses) || sys.AddressSpaceLeft() != sys.Unlimited {
		return
	}
	table, err := pages.Reserve(heap.SerialTableSize)
	if err != nil {
		return
	}
	pages.AdviseHuge(table, heap.SerialTableSize, false)
	vm.cache.savesBoot = true
	vm.loading.Classes.Heap.BeginSerials(table)
	if vm.compiler != nil {
		vm.compiler.Hold()
	}
}

// hasUsualBoot reports whether the module system starts as it does without options, and nobody is to see how.
func hasUsualBoot(c *config.Config) bool {
	const smallHeap, smallStack = 16 << 20, 256 << 10 // With less, the boot itself may fail.
	isRoomy := (c.MaxHeap == 0 || c.MaxHeap >= smallHeap) && (c.StackSize == 0 || c.StackSize >= smallStack)
	isWatched := c.Cache.WatchesBoot || len(c.Agents) > 0
	isTested := c.Execution == config.Compiled || c.Compiler.OptimizeAtOnce || c.Verify == config.VerifyAll ||
		c.Assertions.System || len(c.Assertions.Classes)+len(c.Assertions.Packages) > 0
	return c.JDK.Modular() && slices.Contains(jdk.Releases(), c.JDK.Release) && isRoomy && !isWatched && !isTested &&
		len(c.BootPrepend)+len(c.BootAppend)+len(c.Patches) == 0 && !slices.ContainsFunc(c.Properties, mayAffectModules)
}

// mayAffectModules reports whether a property is one of the library's, and not known to leave the module system alone.
func mayAffectModules(p config.Property) bool {
	switch p.Name {
	case "java.class.path", "sun.java.command", "sun.java.launcher", "sun.nio.MaxDirectMemorySize", mainModuleProperty,
		"java.io.tmpdir", "java.library.path", "java.awt.headless", "java.net.preferIPv4Stack", "java.security.egd",
		"java.util.logging.manager", "java.util.logging.config.file":
		return false
	}
	family, _, _ := strings.Cut(p.Name, ".")
	return family == "java" || family == "jdk" || family == "sun"
}

const mainModuleProperty = "jdk.module.main"

// runOrRestore has the effect of the phase that starts the module system.
func (vm *VM) runOrRestore(t *java.Env, phase func() error) error {
	if !vm.cache.savesBoot {
		return phase()
	}
	c := &vm.config
	mainModule, hasMainModule := c.Properties.Get(mainModuleProperty)
	serial, _ := t.Heap.LastSerial()
	key := cache.KeyOf(vm.cache.library, mainModule, fmt.Sprint(hasMainModule, serial, c.Preview, c.NoFinalization, c.Flags))
	saved := snapshot.Decode(vm.cache.store.Read(cache.Boot, key))
	outcome, err := saved.Run(t, phase)
	t.Heap.EndSerials()
	if vm.compiler != nil {
		vm.compiler.Release()
	}
	switch {
	case outcome.Restored:
		vm.cache.circumstance = recall.RestoredBoot
		vm.logs.Printf(config.LogStartupTime, "The module system came from the cache")
	case outcome.Obstacle != nil:
		vm.logs.Printf(config.LogStartupTime, "The module system cannot be cached: %v", outcome.Obstacle)
	}
	if outcome.Changed {
		_ = vm.cache.store.Write(cache.Boot, key, saved.Encode()) // If that fails, the next run is like this one.
	}
	return err
}
