package vm

import (
	"errors"
	"fmt"
	"io"
	"os"

	"gojava/internal/exec"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/loader"
	"gojava/internal/object"
	"gojava/internal/trace"
)

const launcherHelper = "sun/launcher/LauncherHelper"

// runMain is the life of the main thread (JLS §12.1). It returns the exit status.
func (vm *VM) runMain(main *exec.JavaThread) int {
	t := &main.Env
	if err := vm.boot(main); err != nil {
		return failToStart(err)
	}
	close(vm.booted)
	if vm.cache.memory != nil {
		vm.cache.memory.Booted()
	}
	t.Keep(vm.threads.MainGroup)
	t.Heap.SetStress(vm.config.StressGC)
	vm.startDebugger(main)
	vm.startAgents(t)
	if err := vm.startManagementAgent(t); err != nil {
		return failToStart(err)
	}

	call := nothing
	err := vm.answer(t)
	if err == nil && vm.config.Mode != 0 && !vm.config.Inquiry.ReplacesProgram() {
		err = vm.timed("Load the main class", func() (err error) {
			call, err = vm.prepareMain(t)
			return err
		})
	}
	status := 0
	if err != nil {
		status = 1
		vm.describeException(t, err)
		main.End(nil)
	} else if err = call(); err != nil {
		status = 1
		vm.endMain(main, err)
	} else {
		vm.endMain(main, nil)
	}
	vm.shutDown(main)
	return status
}

// failToStart reports why the program cannot start, and returns the exit status.
func failToStart(err error) int {
	if !errors.Is(err, errReported) {
		fmt.Println("Error occurred during initialization of VM")
		printTrace(os.Stdout, err)
	}
	return 1
}

func nothing() error { return nil }

// prepareMain loads and initialises the main class, and returns the call of its main method.
// LauncherHelper reports the usual mistakes, in java's words, and exits.
func (vm *VM) prepareMain(t *java.Env) (func() error, error) {
	what, err := vm.host.PathString(t, vm.config.Main)
	if err != nil {
		return nil, err
	}
	mirror, err := t.CallStatic(launcherHelper, "checkAndLoadMain(ZILjava/lang/String;)Ljava/lang/Class;",
		heap.Bool(true), heap.Int(int32(vm.config.Mode)), what.Value())
	if err != nil {
		fmt.Fprintln(os.Stderr, "Error: A JNI error has occurred, please check your installation and try again")
		return nil, err
	}
	if vm.config.Inquiry.DryRun {
		return nothing, nil
	}
	c := t.Classes.Mirrored(mirror.Ref())
	if err := t.Initialize(c, loader.Why{Reason: trace.MainClass}); err != nil {
		return nil, err
	}
	static, takesArguments, err := mainForm(t)
	if err != nil {
		return nil, err
	}
	method, args := "main()V", []heap.Value(nil)
	if takesArguments {
		array, err := vm.arguments(t)
		if err != nil {
			return nil, err
		}
		method, args = "main([Ljava/lang/String;)V", []heap.Value{array.Value()}
	}
	main, err := java.MethodNamed(c, method)
	return func() error {
		if !static {
			instance, err := t.Construct(c, "()V")
			if err != nil {
				return err
			}
			args = append([]heap.Value{instance.Value()}, args...)
		}
		_, err := t.Call(main, args...)
		return err
	}, err
}

// mainForm asks LauncherHelper what sort of main method it found. Before JDK 21 there is one sort.
func mainForm(t *java.Env) (static, takesArguments bool, err error) {
	const withoutArguments, instance = 1, 2
	helper, err := t.Statics(launcherHelper)
	switch {
	case err != nil:
		return false, false, err
	case helper.Has("isStaticMain"):
		return helper.Bool("isStaticMain"), !helper.Bool("noArgMain"), nil
	case helper.Has("mainType"):
		form := helper.Int("mainType")
		return form&instance == 0, form&withoutArguments == 0, nil
	}
	return true, true, nil
}

func (vm *VM) arguments(t *java.Env) (heap.Ref, error) {
	texts := make([]heap.Ref, len(vm.config.Args))
	for i, arg := range vm.config.Args {
		var err error
		if texts[i], err = vm.host.PathString(t, arg); err != nil {
			return heap.Null, err
		}
	}
	return t.NewArrayOf(t.Classes.Known.String, texts...)
}

// shutDown waits for the other threads, as a new Thread since main has ended, and runs the
// shutdown hooks (JLS §12.8). Without the memory for that Thread, it still waits.
func (vm *VM) shutDown(t *exec.JavaThread) {
	own := 0
	if t.Attach(vm.threads.MainGroup, "DestroyJavaVM", false) == nil {
		own = 1
	}
	vm.threads.AwaitDaemons(&t.Env, own)
	_, _ = t.CallStatic("java/lang/Shutdown", "shutdown()V") // The hooks report their own exceptions.
}

// describeException reports an exception from before main, which no handler gets to see.
func (vm *VM) describeException(t *java.Env, err error) {
	fmt.Fprintf(os.Stderr, "Exception in thread \"%s\" ", t.Name())
	thrown := t.Throwable(err)
	if _, failure := t.CallVirtual(thrown.Ref, "printStackTrace()V"); failure != nil {
		printTrace(os.Stderr, err)
	}
	vm.Uncaught(t, thrown)
}

// printTrace prints an exception with its causes, and needs no working library to do so.
func printTrace(w io.Writer, err error) {
	first := object.AsThrown(err)
	if first == nil {
		fmt.Fprintln(w, err)
		return
	}
	prefix := ""
	for thrown := range first.Chain() {
		fmt.Fprintf(w, "%s%v\n", prefix, thrown)
		backtrace := thrown.Backtrace()
		for i := range backtrace.Len() {
			fmt.Fprintf(w, "\tat %v\n", backtrace.Frame(i))
		}
		prefix = "Caused by: "
	}
}
