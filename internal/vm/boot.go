package vm

import (
	"errors"
	"os"
	"strings"

	"gojava/internal/exec"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/throw"
)

const systemClass = "java/lang/System"

// errReported is a failure that the library has already told the user of.
var errReported = errors.New("already reported")

// A phase is one step of booting.
type phase struct {
	name string
	run  func(*java.Env) error
}

// boot brings the class library up, in the order that it expects of HotSpot.
func (vm *VM) boot(main *exec.JavaThread) error {
	t := &main.Env
	phases := []phase{
		{"Load the first classes", func(*java.Env) error { return main.Bootstrap() }},
		{"Create the main thread", func(*java.Env) error { return vm.createMainThread(main) }},
		{"Initialize java.lang.System", vm.initializeSystem},
		{"Initialize the module system", vm.initializeModules},
		{"Create the class loaders", vm.createLoaders},
	}
	for _, p := range phases {
		mark := t.Mark()
		if err := vm.timed(p.name, func() error { return p.run(t) }); err != nil {
			return err
		}
		t.ReleaseTo(mark)
	}
	return nil
}

func initialize(t *java.Env, classes ...string) error {
	for _, class := range classes {
		if _, err := t.InitializedClass(class); err != nil {
			return err
		}
	}
	return nil
}

func (vm *VM) createMainThread(main *exec.JavaThread) (err error) {
	t := &main.Env
	const group = "java/lang/ThreadGroup"
	if err := initialize(t, "java/lang/String", systemClass, "java/lang/Class"); err != nil {
		return err
	}
	if err := describeMachine(t); err != nil {
		return err
	}
	if vm.threads.SystemGroup, err = t.New(group, "()V"); err != nil {
		return err
	}
	name, err := t.NewString("main")
	if err != nil {
		return err
	}
	descriptor, args := "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V", []heap.Value{vm.threads.SystemGroup.Value(), name.Value()}
	// On releases with a SecurityManager the usual constructor consults it, so use the one that does not.
	if unchecked := "(Ljava/lang/Void;" + descriptor[1:]; t.Classes.Boot.Loaded(group).DeclaredMethod("<init>", unchecked) != nil {
		descriptor, args = unchecked, append([]heap.Value{heap.Null.Value()}, args...)
	}
	vm.threads.MainGroup, err = t.New(group, descriptor, args...)
	if err != nil {
		return err
	}
	return main.Attach(vm.threads.MainGroup, "main", false)
}

// describeMachine fills in UnsafeConstants, which JDK 13 brought, over the zeros of its initialiser.
func describeMachine(t *java.Env) error {
	constants, err := t.Statics("jdk/internal/misc/UnsafeConstants")
	if throw.Is(err, throw.NoClassDefFoundError) {
		return nil
	}
	if err == nil {
		constants.SetInt("ADDRESS_SIZE0", 8)
		constants.SetInt("PAGE_SIZE", int32(os.Getpagesize()))
		constants.SetBool("UNALIGNED_ACCESS", true)
	}
	return err
}

func (vm *VM) initializeSystem(t *java.Env) error {
	method := "initializeSystemClass()V"
	if vm.config.JDK.Modular() {
		method = "initPhase1()V"
		if err := initialize(t, "java/lang/Module"); err != nil {
			return err
		}
	}
	if err := initialize(t, "java/lang/reflect/Method", "java/lang/ref/Finalizer"); err != nil {
		return err
	}
	if _, err := t.CallStatic(systemClass, method); err != nil {
		return err
	}
	// These are thrown when there is no room to initialise anything.
	// The last is needed to report that the library has become unreadable, when it could not be loaded.
	return initialize(t, string(throw.OutOfMemoryError), string(throw.StackOverflowError), string(throw.NoClassDefFoundError))
}

func (vm *VM) initializeModules(t *java.Env) error {
	if !vm.config.JDK.Modular() {
		return nil
	}
	if vm.config.JDK.Release.ReflectsByMethodHandles() { // Reflection refuses fields until this is done.
		if err := initialize(t, "java/lang/invoke/MethodHandleNatives"); err != nil {
			return err
		}
	}
	return vm.runOrRestore(t, func() error {
		status, err := t.CallStatic(systemClass, "initPhase2(ZZ)I", heap.Bool(false), heap.Bool(false))
		if err == nil && status.Int() != 0 {
			return errReported
		}
		return err
	})
}

func (vm *VM) createLoaders(t *java.Env) error {
	if vm.config.JDK.Modular() {
		if err := vm.feedPlatformLoader(t); err != nil {
			return err
		}
		_, err := t.CallStatic(systemClass, "initPhase3()V")
		return err
	}
	_, err := t.CallStatic("java/lang/ClassLoader", "getSystemClassLoader()Ljava/lang/ClassLoader;")
	return err
}

// feedPlatformLoader gives the platform loader a class path, so that it does the job of JDK 8's extension loader.
func (vm *VM) feedPlatformLoader(t *java.Env) error {
	entries := vm.config.ExtensionPath()
	if len(entries) == 0 {
		return nil
	}
	text, err := vm.host.PathString(t, strings.Join(entries, ":"))
	if err != nil {
		return err
	}
	path, err := t.New("jdk/internal/loader/URLClassPath", "(Ljava/lang/String;Z)V", text.Value(), heap.Bool(false))
	if err != nil {
		return err
	}
	platform, err := t.CallStatic("jdk/internal/loader/ClassLoaders", "platformClassLoader()Ljava/lang/ClassLoader;")
	if err == nil {
		t.Fields(platform.Ref(), "jdk/internal/loader/BuiltinClassLoader").SetRef("ucp", path)
	}
	return err
}
