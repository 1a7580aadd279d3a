package callsite

import (
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/classfile/writer"
	"gojava/internal/config"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/jdk"
	"gojava/internal/loader"
	"gojava/internal/trace"
)

const (
	objectType = "Ljava/lang/Object;"
	stringType = "Ljava/lang/String;"
)

// A Linker is what the call sites of one VM share.
type Linker struct {
	release jdk.Release
	lambdas atomic.Int32 // Numbers their classes.
	helpers sync.Map     // From a key to a *class.Method.

	standIns atomic.Pointer[class.Class] // Their superclass.
}

// NewLinker returns a linker for a release.
func NewLinker(release jdk.Release) *Linker { return &Linker{release: release} }

// IsTuned reports whether a property tunes the library's way of linking call sites, which must then be used.
func IsTuned(properties config.Properties) bool {
	for _, p := range properties {
		for _, prefix := range [...]string{"java.lang.invoke.", "jdk.internal.lambda.", "jdk.invoke."} {
			if strings.HasPrefix(p.Name, prefix) {
				return true
			}
		}
	}
	return false
}

// A site is a call that is being linked.
type site struct {
	*Linker
	t         *java.Env
	caller    *class.Class
	version   *class.Version // Of the caller.
	pool      *classfile.Pool
	name      string
	typ       loader.Signature
	arguments []classfile.Index // The static ones that have not been taken yet.

	// Once the site is unusual or has failed, taking arguments does nothing.
	unusual bool
	err     error
}

// Link links an invokedynamic, or the call of a signature-polymorphic method. It returns neither a site nor an error to leave the job to the library.
func (l *Linker) Link(t *java.Env, caller *class.Version, i classfile.Index) (*class.CallSite, error) {
	s := &site{Linker: l, t: t, caller: caller.Class, version: caller, pool: &caller.File.Pool}
	if s.pool.Tag(i) != classfile.TagInvokeDynamic {
		return s.linkAccessorCall(s.pool.Member(i))
	}
	if t.SecurityManagerIsSet() {
		return nil, nil
	}
	bootstrap, name, descriptor := s.pool.Dynamic(i)
	handle, arguments := caller.File.Bootstrap(bootstrap)
	kind, member := s.pool.MethodHandle(handle)
	ref := s.pool.Member(member)
	link := s.linkerOf(ref)
	if link == nil || kind != classfile.RefInvokeStatic || s.pool.Tag(member) != classfile.TagMethodref {
		return nil, nil
	}
	// Only the bootstrap loader can define a class of java.base, but another can fail to find it.
	if !caller.Loader.IsBoot() {
		s.resolveClass(ref.ClassIndex)
		s.signature(ref.Descriptor)
	}
	s.name = name
	s.typ = s.signature(descriptor)
	s.arguments = arguments
	if s.stopped() {
		return nil, s.err
	}
	return link()
}

// linkerOf returns the stand-in for a bootstrap method, or nil.
func (s *site) linkerOf(ref classfile.MemberRef) func() (*class.CallSite, error) {
	const (
		lambdas = "java/lang/invoke/LambdaMetafactory"
		lookup  = "(Ljava/lang/invoke/MethodHandles$Lookup;" + stringType
		typ     = "Ljava/lang/invoke/MethodType;"
		handle  = "Ljava/lang/invoke/MethodHandle;"
		result  = ")Ljava/lang/invoke/CallSite;"
	)
	switch [...]string{ref.Class, ref.Name, ref.Descriptor} {
	case [...]string{lambdas, "metafactory", lookup + typ + typ + handle + typ + result}:
		return func() (*class.CallSite, error) { return s.linkLambda(false) }
	case [...]string{lambdas, "altMetafactory", lookup + typ + "[" + objectType + result}:
		return func() (*class.CallSite, error) { return s.linkLambda(true) }
	case [...]string{"java/lang/invoke/StringConcatFactory", "makeConcatWithConstants", lookup + typ + stringType + "[" + objectType + result}:
		if s.release.HasConcatFactory() {
			return s.linkConcatenation
		}
	case [...]string{"java/lang/runtime/ObjectMethods", "bootstrap",
		lookup + "Ljava/lang/invoke/TypeDescriptor;Ljava/lang/Class;" + stringType + "[" + handle + ")" + objectType}:
		if s.release.HasRecords() {
			return s.linkRecordMethod
		}
	case [...]string{"java/lang/runtime/SwitchBootstraps", "typeSwitch", lookup + typ + "[" + objectType + result}:
		if s.release.HasPatternSwitches() {
			return s.linkTypeSwitch
		}
	}
	return nil
}

func (s *site) stopped() bool { return s.unusual || s.err != nil }

// require leaves the site to the library unless a condition holds, and reports whether to go on.
func (s *site) require(condition bool) bool {
	s.unusual = s.unusual || !condition
	return !s.stopped()
}

// take returns the next static argument, which must be a constant of the given sort.
func (s *site) take(tag classfile.Tag) (i classfile.Index) {
	if s.require(len(s.arguments) > 0 && s.pool.Tag(s.arguments[0]) == tag) {
		i, s.arguments = s.arguments[0], s.arguments[1:]
	}
	return i
}

func (s *site) takeInt() int { return int(int32(s.pool.Bits(s.take(classfile.TagInteger)))) }

func (s *site) takeString() string { return s.pool.String(s.take(classfile.TagString)) }

func (s *site) takeSignature() loader.Signature {
	return s.signature(s.pool.MethodType(s.take(classfile.TagMethodType)))
}

func (s *site) resolveClass(i classfile.Index) (c *class.Class) {
	if !s.stopped() {
		c, s.err = s.t.ResolveClass(s.version, i, trace.MethodHandle)
	}
	return c
}

func (s *site) signature(descriptor string) (signature loader.Signature) {
	if !s.stopped() {
		signature, s.err = s.t.ResolveSignature(s.caller, descriptor)
	}
	return signature
}

// patches are the objects that constants of a class resolve to, by index. See [loader.Definition].
type patches []heap.Ref

func (p *patches) set(i classfile.Index, with heap.Ref) classfile.Index {
	if missing := int(i) + 1 - len(*p); missing > 0 {
		*p = append(*p, make([]heap.Ref, missing)...)
	}
	(*p)[i] = with
	return i
}

// nameOf returns a name that stands for a class in a pool. Its own may be that of another loader's class too.
func (p *patches) nameOf(pool *writer.Pool, c *class.Class) string {
	name := "T" + strconv.Itoa(int(c.ID))
	p.set(pool.Class(name), c.Mirror)
	return name
}

// defineInBoot defines and initialises a hidden class of the bootstrap loader, which nothing but the thread keeps alive.
func defineInBoot(t *java.Env, file *writer.Class, resolved patches) (*class.Class, error) {
	data, err := file.Bytes()
	if err != nil {
		return nil, err
	}
	c, err := t.Define(t.Classes.Boot, loader.Definition{Data: data, Source: loader.OwnSource, Hidden: true, Trusted: true, Patches: resolved})
	if err != nil {
		return nil, err
	}
	return c, t.Initialize(c, loader.Why{Reason: trace.MethodHandle})
}

// defineNestmate defines a class that has the caller's access rights, and lives as long as the call site does.
func (s *site) defineNestmate(c *writer.Class, patches []heap.Ref) (*class.Class, error) {
	d := loader.Definition{Source: s.caller.String(), Domain: s.caller.Domain(), Patches: patches}
	var err error
	if !s.release.HasHiddenClasses() {
		d.Host = s.caller
	} else if d.NestHost, err = s.t.NestHost(s.caller); err != nil {
		return nil, err
	}
	return s.define(s.version, c, d)
}

// define defines a hidden class beside an owner, which keeps it alive.
func (s *site) define(owner *class.Version, c *writer.Class, d loader.Definition) (defined *class.Class, err error) {
	d.Hidden, d.Trusted = true, true
	if d.Data, err = c.Bytes(); err != nil {
		return nil, err
	}
	if defined, err = s.t.Define(owner.Loader, d); err != nil {
		return nil, err
	}
	return defined, s.t.KeepWithVersion(owner, defined.Mirror)
}

// helper returns the first method of a class in java.lang that all call sites share. If the class
// has a native method, that comes last and has the given body.
func (s *site) helper(key string, body java.Native, write func(*writer.Class)) (*class.Method, error) {
	return s.helperIn("java/lang", key, body, write)
}

func (s *site) helperIn(pkg, key string, body java.Native, write func(*writer.Class)) (*class.Method, error) {
	if known, ok := s.helpers.Load(key); ok {
		return known.(*class.Method), nil
	}
	c := writer.New(pkg+"/CallSite$"+key, classfile.ObjectClass)
	write(c)
	defined, err := s.define(s.t.Classes.Known.Object.First(), c, loader.Definition{Source: loader.OwnSource})
	if err == nil {
		err = s.t.Initialize(defined, loader.Why{Reason: trace.MethodHandle})
	}
	if err != nil {
		return nil, err
	}
	if body != nil {
		s.t.Bind(&defined.Methods[len(defined.Methods)-1], body)
	}
	s.helpers.Store(key, &defined.Methods[0])
	return &defined.Methods[0], nil
}

// calling returns a site that calls a static method, with the appendix as a last argument if it takes one.
func (s *site) calling(m *class.Method, appendix heap.Ref) (*class.CallSite, error) {
	code, err := s.t.Executable(m)
	if err == nil {
		err = s.t.KeepWithVersion(s.version, appendix)
	}
	if err != nil {
		return nil, err
	}
	return &class.CallSite{Code: code, Appendix: appendix}, nil
}
