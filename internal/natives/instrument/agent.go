package instrument

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/loader"
	"gojava/internal/natives/native"
	"gojava/internal/throw"
)

const implementation = "sun/instrument/InstrumentationImpl"

// A VM is what agents change outside package loader.
type VM interface {
	// AppendToBootPath adds a JAR or folder at the end of the bootstrap loader's path.
	AppendToBootPath(path string)
	// Transformed is told of each class file that an agent has changed or supplied, before it is parsed.
	Transformed(d *loader.Draft)
}

// Agents are the agents of one VM.
type Agents struct {
	host    *native.Host
	vm      VM
	loading *loader.System

	mu      sync.Mutex // Guards the following, and each agent's prefixes and busy.
	agents  []*agent   // In the order in which they were started. Only appended to.
	handles native.Handles[agent]
}

// An agent is the VM's half of an InstrumentationImpl.
type agent struct {
	*Manifest
	object heap.Ref // Kept alive by its class.

	// These are by the kind of transformer.
	transforms [2]atomic.Bool
	prefixes   [2][]string

	busy map[*java.Env]bool // The threads that are inside its transformers.
}

// A kind says whether transformers can retransform.
type kind int

const (
	plain kind = iota
	retransforming
)

// New returns a set without agents.
func New(host *native.Host, vm VM, loading *loader.System) *Agents {
	return &Agents{host: host, vm: vm, loading: loading}
}

func (s *Agents) all() []*agent {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.agents
}

// ErrNotOnClassPath is wrapped by the error for an agent whose JAR the system class loader would not take.
var ErrNotOnClassPath = errors.New("the system class loader did not take the agent's JAR")

// Start runs an agent's premain or agentmain. For an agent that starts with the VM, the caller has seen
// to the boot path, and on JDK 8 to the class path too.
func (s *Agents) Start(t *java.Env, m *Manifest) error {
	if err := s.extendPaths(t, m); err != nil {
		return err
	}
	a, err := s.create(t, m)
	if err != nil {
		return err
	}
	name, err := t.NewString(m.class)
	if err != nil {
		return err
	}
	options := heap.Null
	if m.HasOptions {
		if options, err = t.NewString(m.Options); err != nil {
			return err
		}
	}
	method := "loadClassAndCallAgentmain"
	if m.entry == AtStartUp {
		method = "loadClassAndCallPremain"
	}
	_, err = t.CallVirtual(a.object, method+"(Ljava/lang/String;Ljava/lang/String;)V", name.Value(), options.Value())
	return err
}

func (s *Agents) extendPaths(t *java.Env, m *Manifest) error {
	if m.entry != AtStartUp {
		for _, path := range m.BootPath {
			s.vm.AppendToBootPath(path)
		}
	}
	if m.entry == byLauncher || m.entry == AtStartUp && !s.host.Release.Modular() {
		return nil
	}
	jar, err := s.host.PathString(t, m.Jar)
	if err == nil {
		err = appendToClassPath(t, jar)
	}
	if err != nil {
		return fmt.Errorf("%w: %s: %v", ErrNotOnClassPath, m.Jar, err) //nolint:errorlint // It must not pass for the agent's exception.
	}
	return nil
}

func appendToClassPath(t *java.Env, jar heap.Ref) error {
	system, err := t.CallStatic(class.ClassLoaderClass, "getSystemClassLoader()Ljava/lang/ClassLoader;")
	if err != nil {
		return err
	}
	add := t.Classes.ClassOf(system.Ref()).LookupMethod("appendToClassPathForInstrumentation", "(Ljava/lang/String;)V")
	if add == nil || add.IsStatic() {
		return throw.New(throw.UnsupportedOperationException, "Not supported")
	}
	_, err = t.Call(add, system, jar.Value())
	return err
}

// create makes an agent's InstrumentationImpl, and puts the agent last in the chain.
func (s *Agents) create(t *java.Env, m *Manifest) (*agent, error) {
	if err := s.prepareLibrary(t); err != nil {
		return nil, err
	}
	c, err := t.InitializedClass(implementation)
	if err != nil {
		return nil, err
	}
	a := &agent{Manifest: m, busy: map[*java.Env]bool{}}
	descriptor, args := "(JZZ)V", []heap.Value{heap.Long(s.handles.Add(a)), heap.Bool(m.redefines), heap.Bool(m.setsPrefix)}
	if s.host.Release.WarnsOfDynamicAgents() {
		descriptor, args = "(JZZZ)V", append(args, heap.Bool(m.entry == ByAttaching && !m.Expected))
	}
	if a.object, err = t.Construct(c, descriptor, args...); err != nil {
		return nil, err
	}
	if err := t.KeepWith(c, a.object); err != nil {
		return nil, err
	}
	// JDK 8 does not say when an agent has transformers of this kind.
	a.transforms[plain].Store(c.DeclaredMethod("setHasTransformers", "(JZ)V") == nil)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.agents = append(slices.Clip(s.agents), a)
	s.loading.EnableTransformers()
	return a, nil
}

// prepareLibrary loads the module of agents, which an application need not have resolved. It also loads
// classes that HotSpot has before any agent starts: a transformer may count on those, and would find a
// circle if it were called for one of them.
func (s *Agents) prepareLibrary(t *java.Env) error {
	if s.host.Release.Modular() && t.Classes.Boot.ModuleOf(classfile.PackageOf(implementation)).Name == "" {
		name, err := t.NewString("java.instrument")
		if err != nil {
			return err
		}
		if _, err := t.CallStatic(modules, "loadModule(Ljava/lang/String;)Ljava/lang/Module;", name.Value()); err != nil {
			return err
		}
	}
	for _, name := range [...]string{
		"ArithmeticException", "ArrayStoreException", "Boolean", "Byte", "Character", "ClassCastException", "ClassNotFoundException",
		"Double", "Float", "IllegalArgumentException", "IllegalMonitorStateException", "Integer", "Long", "NullPointerException", "Short",
		"StackTraceElement", "StringBuffer", "StringBuilder", "invoke/ConstantCallSite", "invoke/DirectMethodHandle", "invoke/LambdaForm",
		"invoke/MemberName", "invoke/MethodHandleNatives", "invoke/MethodType", "invoke/MutableCallSite", "invoke/VolatileCallSite",
		"ref/PhantomReference", "ref/SoftReference", "ref/WeakReference", "reflect/Constructor", "reflect/Field", "reflect/Parameter",
	} {
		if _, err := t.BootClass("java/lang/" + name); err != nil {
			return err
		}
	}
	return nil
}
