package instrument

import (
	"bytes"
	"slices"
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/loader"
)

const modules = "jdk/internal/module/Modules"

// Transform implements [interp.Transformer].
func (s *Agents) Transform(t *java.Env, d *loader.Draft) {
	agents := s.all()
	if len(agents) == 0 {
		return
	}
	defer t.ReleaseTo(t.Mark())
	if !d.Retransforming {
		s.pass(t, agents, plain, d)
		d.Base, d.BaseAgents = d.Data, len(d.Agents)
	}
	s.pass(t, agents, retransforming, d)
	if len(d.Agents) > 0 {
		s.vm.Transformed(d)
	}
	if len(d.Agents) > 0 || d.Redefined != nil {
		openToAgents(t, moduleOf(d))
	}
}

// pass shows a class file to each agent's transformers of one kind.
func (s *Agents) pass(t *java.Env, agents []*agent, k kind, d *loader.Draft) {
	for _, a := range agents {
		if !a.transforms[k].Load() || !s.enter(a, t) {
			continue
		}
		// The library swallows what transformers throw. If the call itself fails, for want of memory or stack, the class also goes unchanged.
		data, err := a.transform(t, k, d)
		s.leave(a, t)
		if err == nil && data != nil && !bytes.Equal(data, d.Data) {
			d.Data = bytes.Clone(data)
			d.Agents = append(slices.Clip(d.Agents), a.Jar)
		}
	}
}

// enter reports false if the thread is inside the agent's transformers already. The classes that
// they need are not shown to them, or there would be no end.
func (s *Agents) enter(a *agent, t *java.Env) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	wasBusy := a.busy[t]
	a.busy[t] = true
	return !wasBusy
}

func (s *Agents) leave(a *agent, t *java.Env) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(a.busy, t)
}

// transform returns the bytes of the array that the transformers give, or nil if they all decline.
func (a *agent) transform(t *java.Env, k kind, d *loader.Draft) ([]byte, error) {
	data, err := t.NewBytes(d.Data)
	if err != nil {
		return nil, err
	}
	name, redefined := heap.Null, heap.Null
	if d.Name != "" {
		if name, err = t.NewModifiedString(d.Name); err != nil {
			return nil, err
		}
	}
	if d.Redefined != nil {
		redefined = d.Redefined.Mirror
	}
	method := "transform("
	var args []heap.Value
	if t.Classes.Release.Modular() {
		method += "Ljava/lang/Module;"
		args = append(args, moduleOf(d).Object.Value())
	}
	method += "Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/lang/Class;Ljava/security/ProtectionDomain;[BZ)[B"
	args = append(args, d.Loader.Object.Value(), name.Value(), redefined.Value(), d.Domain.Value(), data.Value(), heap.Bool(k == retransforming))
	result, err := t.CallVirtual(a.object, method, args...)
	if err != nil || result.Ref() == heap.Null {
		return nil, err
	}
	return t.Heap.Bytes(result.Ref()), nil
}

func moduleOf(d *loader.Draft) *class.Module { return d.Loader.ModuleOf(classfile.PackageOf(d.Name)) }

// openToAgents makes a named module read the unnamed modules of the bootstrap and application loaders,
// where the classes are that transformed code calls.
func openToAgents(t *java.Env, m *class.Module) {
	if m.Name == "" || !m.MarkTransformed() {
		return
	}
	// Like a transformer's failure, this one must not keep the class from loading.
	_, _ = t.CallStatic(modules, "transformedByAgent(Ljava/lang/Module;)V", m.Object.Value())
}

// Wrapper returns the method that has taken the name of a native method which agents have given
// prefixes, or nil. The native is bound as that one would have been.
func (s *Agents) Wrapper(m *class.Method) *class.Method {
	s.mu.Lock()
	defer s.mu.Unlock()
	name := m.Name
	for _, k := range [...]kind{retransforming, plain} { // The last to transform put the outermost prefix.
		for _, a := range slices.Backward(s.agents) {
			for _, prefix := range slices.Backward(a.prefixes[k]) {
				name = strings.TrimPrefix(name, prefix)
			}
		}
	}
	if name == m.Name {
		return nil
	}
	if wrapper := m.Class.DeclaredMethod(name, m.Descriptor); wrapper != nil && !wrapper.IsNative() {
		return wrapper
	}
	return nil
}
