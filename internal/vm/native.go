package vm

import (
	"strings"

	"gojava/internal/class"
	"gojava/internal/java"
	"gojava/internal/natives/lang/reflect"
	"gojava/internal/tracker"
)

// connectJNI readies the native interface, which stays idle until a library is loaded.
func (vm *VM) connectJNI() {
	native := &vm.host.JNI
	native.Supervisor, native.Reflector = jniSupervisor{vm}, new(reflect.Reflector)
	native.Threads = vm.threads
	native.JDK.Folder, native.JDK.Encoding = vm.config.JDK.LibDir(), string(vm.host.Encoding)
	vm.atHalt = append(vm.atHalt, native.Halt)
}

// A jniSupervisor is the VM as native code sees it.
type jniSupervisor struct{ vm *VM }

func (s jniSupervisor) CrashedInC(t *java.Env, problem string) {
	s.vm.host.JNI.Halt()
	s.vm.reportCrash(s.vm.summarize("gojava: the program has crashed in native code.", problem, t), "", javaErrorFile)
	s.vm.abort()
}

func (jniSupervisor) LibraryLoaded(t *java.Env, path string, from *class.Class) {
	tracker.LibraryLoaded(t, path, from)
}

func (s jniSupervisor) Wrapper(m *class.Method) *class.Method { return s.vm.agents.Wrapper(m) }

func (s jniSupervisor) Prefixed(wrapper *class.Method) *class.Method {
	for i := range wrapper.Class.Methods {
		if m := &wrapper.Class.Methods[i]; m.IsNative() && strings.HasSuffix(m.Name, wrapper.Name) && s.Wrapper(m) == wrapper {
			return m
		}
	}
	return nil
}
