package instrument

import (
	"slices"

	"gojava/internal/class"
	"gojava/internal/classpath"
	"gojava/internal/config"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/loader"
	"gojava/internal/natives/native"
	"gojava/internal/throw"
)

// Tables returns the natives of InstrumentationImpl. After the receiver, each takes the agent's handle.
func (s *Agents) Tables() []native.Table {
	return []native.Table{{Class: implementation, Methods: []native.Method{
		{Method: "appendToClassLoaderSearch0(JLjava/lang/String;Z)V", Func: s.appendToSearch},
		{Method: "getAllLoadedClasses0(J)[Ljava/lang/Class;", Func: loadedClasses},
		{Method: "getInitiatedClasses0(JLjava/lang/ClassLoader;)[Ljava/lang/Class;", Func: initiatedClasses},
		{Method: "getObjectSize0(JLjava/lang/Object;)J", Func: objectSize},
		{Method: "isModifiableClass0(JLjava/lang/Class;)Z", Func: isModifiable},
		{Method: "isRetransformClassesSupported0(J)Z", Func: s.canRetransform},
		{Method: "jarFile(J)Ljava/lang/String;", Func: s.jarFile, Since: 21},
		{Method: "loadAgent0(Ljava/lang/String;)V", Func: s.startLauncherAgent, Since: 11},
		{Method: "redefineClasses0(J[Ljava/lang/instrument/ClassDefinition;)V", Func: s.redefine},
		{Method: "retransformClasses0(J[Ljava/lang/Class;)V", Func: retransform},
		{Method: "setHasRetransformableTransformers(JZ)V", Func: s.setHasTransformers(retransforming)},
		{Method: "setHasTransformers(JZ)V", Func: s.setHasTransformers(plain), Since: 11},
		{Method: "setNativeMethodPrefixes(J[Ljava/lang/String;Z)V", Func: s.setPrefixes},
	}}}
}

func (s *Agents) agentOf(a java.Args) *agent { return s.handles.Get(a[1].Long()) }

func (s *Agents) canRetransform(_ *java.Env, a java.Args) (heap.Value, error) {
	return heap.Bool(s.agentOf(a).retransforms), nil
}

func (s *Agents) jarFile(t *java.Env, a java.Args) (heap.Value, error) {
	return native.Object(s.host.PathString(t, s.agentOf(a).Jar))
}

func (s *Agents) setHasTransformers(k kind) java.Native {
	return func(_ *java.Env, a java.Args) (heap.Value, error) {
		has := a[2].Bool()
		s.agentOf(a).transforms[k].Store(has)
		return heap.Void, nil
	}
}

func (s *Agents) setPrefixes(t *java.Env, a java.Args) (heap.Value, error) {
	array, canRetransform := a[2].Ref(), a[3].Bool()
	var prefixes []string
	for _, prefix := range heap.Elements[heap.Ref](t.Heap, array) {
		if prefix != heap.Null {
			prefixes = append(prefixes, t.ModifiedString(prefix))
		}
	}
	k := plain
	if canRetransform {
		k = retransforming
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.agentOf(a).prefixes[k] = prefixes
	return heap.Void, nil
}

// startLauncherAgent starts the agent of the JAR that -jar names. Its agentmain gets empty options.
func (s *Agents) startLauncherAgent(t *java.Env, a java.Args) (heap.Value, error) {
	jar, err := s.host.PathBytes(t, a[0].Ref())
	if err != nil {
		return heap.Void, err
	}
	m, err := ReadManifest(config.Agent{Jar: jar, HasOptions: true}, byLauncher)
	if err != nil {
		return heap.Void, throw.New(throw.InternalError, err.Error())
	}
	return heap.Void, s.Start(t, m)
}

func (s *Agents) appendToSearch(t *java.Env, a java.Args) (heap.Value, error) {
	name, toBoot := a[2].Ref(), a[3].Bool()
	path, err := s.host.PathBytes(t, name)
	if err != nil {
		return heap.Void, err
	}
	jar, err := classpath.OpenJar(path)
	if err == nil {
		err = jar.Close()
	}
	switch {
	case err != nil:
		return heap.Void, throw.New(throw.IllegalArgumentException, "")
	case toBoot:
		s.vm.AppendToBootPath(path)
		return heap.Void, nil
	}
	return heap.Void, appendToClassPath(t, name)
}

func objectSize(t *java.Env, a java.Args) (heap.Value, error) {
	object := a[2].Ref()
	if object == heap.Null {
		return heap.Void, native.NullPointer()
	}
	return heap.Long(t.Heap.SizeOf(object)), nil
}

func isModifiable(t *java.Env, a java.Args) (heap.Value, error) {
	c, err := native.Class(t, a[2].Ref())
	return heap.Bool(err == nil && loader.IsModifiable(c)), err
}

func loadedClasses(t *java.Env, _ java.Args) (heap.Value, error) {
	return mirrorsWithArrays(t, slices.DeleteFunc(t.Classes.Classes(), func(c *class.Class) bool { return !c.IsDefined() }))
}

func initiatedClasses(t *java.Env, a java.Args) (heap.Value, error) {
	initiator := t.Classes.LoaderOf(a[2].Ref())
	return mirrorsWithArrays(t, initiator.Initiated())
}

// mirrorsWithArrays returns a Class[] of some classes, and of the array classes that exist of them and of primitive types.
func mirrorsWithArrays(t *java.Env, classes []*class.Class) (heap.Value, error) {
	var mirrors []heap.Ref
	for _, element := range slices.Concat(classes, t.Classes.Known.Primitives) {
		for c := element; c != nil; c = c.Array.Load() {
			if !c.IsPrimitive() {
				t.Keep(c.Mirror)
				mirrors = append(mirrors, c.Mirror)
			}
		}
	}
	return native.Object(t.NewArrayOf(t.Classes.Known.Class, mirrors...))
}
