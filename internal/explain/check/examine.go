package check

import (
	"slices"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/explain/check/guard"
	"gojava/internal/explain/check/world"
	"gojava/internal/ir"
	"gojava/internal/loader"
	"gojava/internal/loader/fault"
	"gojava/internal/trace"
)

// An examiner is one thread of a check.
type examiner struct {
	*checker
	*loader.Context
	guards    *guard.Analysis
	recorder  *world.Recorder
	following *reach   // Nil unless what the code uses is to be examined too.
	settled   *settled // Nil unless a whole class is being examined.
}

// A point is where and why something is needed: an instruction, or a class as a whole.
type point struct {
	reason trace.Reason
	class  *class.Class // Nil at the start.
	method *class.Method
	bci    int
	from   *point // The call that leads here from main, if the check started there.

	skipped bool // A presence test keeps the instruction from being executed.
	guessed bool // The program may never come this way.
	hurdles int  // How many guesses and handlers for errors are on the way.
}

func (p point) as(reason trace.Reason) point {
	p.reason = reason
	return p
}

func (p point) site() (site trace.Site) {
	if p.class != nil {
		site.Class = p.class.String()
	}
	if p.method != nil {
		site.Method, site.Line = classfile.ToUTF8(p.method.Name), max(0, p.method.Line(ir.BCI(p.bci)))
	}
	return site
}

// chain returns the instructions that lead from main to the point.
func (p point) chain() (sites []trace.Site) {
	for at := &p; at != nil; at = at.from {
		if at.method != nil {
			sites = append(sites, at.site())
		}
	}
	slices.Reverse(sites)
	return sites
}

// wholeClass checks all that a class may do.
func (e examiner) wholeClass(n world.ClassNumber) {
	name := e.Names[n]
	internal := classfile.FromUTF8(name)
	c, err := e.Load(e.App, internal, loader.Why{})
	if c != nil && !e.IsOwn(c) || c == nil && err == nil {
		return // The JDK hides it.
	}
	e.count()
	e.NoteExamined(internal)
	file := e.FileOf(internal)
	if file != nil && !guard.IsConditional(file.Attributes) {
		e.Graph.Note(n, world.Unconditional)
	}
	if e.failed(err, name, point{}) {
		e.Graph.Add(name, file)
		return
	}
	if e.reach != nil {
		e.noteProbes(c)
	}
	e.link(c, nil)
	if c.State() == class.Linked {
		e.Graph.Note(n, world.Linked)
	}
	e.settled = &settled{ops: make([]classfile.Opcode, c.File.Pool.Len())}
	for i := range c.Methods {
		e.code(&c.Methods[i], nil)
	}
	if !c.Flags.Has(classfile.Abstract | classfile.Interface) {
		e.implementations(c)
	}
	e.recorder.Add(n, c)
}

// implementations checks that a concrete class has code for each method of its supertypes.
func (e examiner) implementations(c *class.Class) {
	for super := range c.Supertypes() {
		for i := range super.Methods {
			m := &super.Methods[i]
			if m.Flags.Has(classfile.Abstract) || super.IsInterface() && m.Flags.Has(classfile.Public) && !m.IsStatic() {
				_, err := loader.Select(c, super, m)
				e.failed(err, c.Name, point{})
			}
		}
	}
}

// link verifies a class. If a supertype does not link, the finding is made for the supertype only.
func (e examiner) link(c *class.Class, from *point) {
	blocked := func(super *class.Class) bool { return super != nil && e.Link(super, loader.Why{}) != nil }
	if !blocked(c.Super) && !slices.ContainsFunc(c.Interfaces, blocked) {
		e.failed(e.Link(c, loader.Why{}), c.Name, point{reason: trace.Verification, class: c, from: from})
	}
}

// code resolves every constant that a method's instructions and handlers name.
func (e examiner) code(m *class.Method, from *point) {
	code, _ := m.Code()
	start := point{class: m.Class, method: m, from: from}
	if from != nil {
		start.hurdles = from.hurdles
	}
	var previous classfile.Use
	for use := range code.Uses() {
		if e.settled.has(use) {
			previous = use
			continue
		}
		e.settled.note(false)
		at := start
		at.bci = use.BCI
		switch {
		case e.following == nil:
			e.instruction(at, use)
		case e.isSkipped(at):
			at.skipped = true
			e.alone().instruction(at, use)
		case guard.MayCatch(&m.Class.File.Pool, code, use.BCI):
			e.postponeInstruction(at, use)
		default:
			e.instruction(at, use)
		}
		isUsed := e.following != nil && !at.skipped || e.reach == nil
		if isUsed && (use.Op == classfile.OpInvokestatic || use.Op == classfile.OpInvokevirtual) {
			e.noteLookup(at, use, previous)
		}
		e.settled.add(use, m)
		previous = use
	}
	for _, handler := range code.Handlers {
		at := start
		at.bci = int(handler.Target)
		if handler.CatchType != 0 {
			at.skipped = e.following != nil && e.isSkipped(at)
			e.class(at.as(trace.Catch), handler.CatchType)
		}
	}
}

// postponeInstruction is a function of its own so that its closure does not move the caller's variables to the heap.
func (e examiner) postponeInstruction(at point, use classfile.Use) {
	e.following.postpone(at, func(at point) { e.instruction(at, use) })
}

// alone returns an examiner that follows nothing.
func (e examiner) alone() examiner {
	e.following = nil
	return e
}

func (e examiner) instruction(at point, use classfile.Use) {
	switch i := use.Index; use.Op {
	case classfile.OpGetstatic:
		e.field(at.as(trace.StaticField), i, ir.GetStatic)
	case classfile.OpPutstatic:
		e.field(at.as(trace.StaticField), i, ir.PutStatic)
	case classfile.OpGetfield:
		e.field(at.as(trace.Field), i, ir.GetField)
	case classfile.OpPutfield:
		e.field(at.as(trace.Field), i, ir.PutField)
	case classfile.OpInvokestatic:
		e.call(at.as(trace.StaticCall), i, ir.InvokeStatic)
	case classfile.OpInvokevirtual:
		e.call(at.as(trace.Call), i, ir.InvokeVirtual)
	case classfile.OpInvokeinterface:
		e.call(at.as(trace.Call), i, ir.InvokeInterface)
	case classfile.OpInvokespecial:
		e.call(at.as(trace.Call), i, ir.InvokeSpecial)
	case classfile.OpNew:
		e.instance(at.as(trace.New), i)
	case classfile.OpAnewarray, classfile.OpMultianewarray:
		e.class(at.as(trace.Array), i)
	case classfile.OpCheckcast, classfile.OpInstanceof:
		e.class(at.as(trace.Cast), i)
	case classfile.OpInvokedynamic:
		e.constant(at.as(trace.MethodHandle), i, nil)
	default:
		e.constant(at.as(trace.Constant), i, nil)
	}
}

func (e examiner) class(at point, i classfile.Index) *class.Class {
	c, err := e.ResolveClass(at.class.Current, i, at.reason)
	if err != nil {
		e.failed(err, at.class.File.Pool.ClassName(i), at)
		return nil
	}
	if e.following != nil {
		e.following.use(c)
	}
	return c
}

func (e examiner) instance(at point, i classfile.Index) {
	c, err := e.ResolveNew(at.class.Current, i)
	if !e.failed(err, at.class.File.Pool.ClassName(i), at) && e.following != nil {
		e.following.instantiate(at, c)
	}
}

func (e examiner) field(at point, i classfile.Index, op ir.Op) {
	f, err := e.ResolveField(at.method, i, op)
	if err != nil {
		e.failed(err, at.class.File.Pool.Member(i).Class, at)
	} else if e.following != nil && f.IsStatic() {
		e.following.initialize(at, f.Class)
	}
}

func (e examiner) call(at point, i classfile.Index, op ir.Op) {
	named, m, err := e.method(at, i, op)
	if err == nil && op == ir.InvokeSpecial {
		m, err = loader.SelectSpecial(at.class, named, m)
		// In an abstract class, javac may write a bridge that calls an abstract method. It never runs,
		// as each concrete subclass overrides it.
		if err != nil && at.method.Flags.Has(classfile.Bridge) && at.class.Flags.Has(classfile.Abstract) {
			return
		}
	}
	switch {
	case err != nil:
		e.failed(err, at.class.File.Pool.Member(i).Class, at)
		return
	case m.IsNative() && e.IsOwn(m.Class):
		e.failed(fault.NoNativeCode(m), m.Class.Name, at)
	case (m.Name == "load" || m.Name == "loadLibrary") && (m.Class.Name == "java/lang/System" || m.Class.Name == "java/lang/Runtime"):
		e.loadsLibrary.Store(true)
	}
	if e.following != nil {
		e.following.call(at, op, named, m)
	}
}

func (e examiner) method(at point, i classfile.Index, op ir.Op) (named *class.Class, m *class.Method, err error) {
	if e.settled != nil { // That spares a second look.
		return e.ProbeMethod(at.class.Current, i, op)
	}
	return e.ResolveMethod(at.class.Current, i, op)
}

// constant resolves the classes and members in a loadable constant or a call site (JVMS §5.4.3.5
// and §5.4.3.6). Seen holds the dynamic constants met so far, as one may be its own argument.
func (e examiner) constant(at point, i classfile.Index, seen map[classfile.Index]bool) {
	switch file := at.class.File; file.Pool.Tag(i) {
	case classfile.TagClass:
		if c := e.class(at, i); c != nil && e.following != nil {
			e.following.provide(at.as(trace.Reflection), c)
		}
	case classfile.TagString:
		if e.following != nil {
			e.following.reflect(at.as(trace.Reflection), file.Pool.String(i))
		}
	case classfile.TagMethodType:
		e.signature(at, file.Pool.MethodType(i))
	case classfile.TagMethodHandle:
		e.handle(at, i)
	case classfile.TagDynamic, classfile.TagInvokeDynamic:
		n, _, descriptor := file.Pool.Dynamic(i)
		bootstrap, args := e.settled.bootstrap(file, n)
		e.argument(at, bootstrap, seen)
		for _, arg := range args {
			if file.Pool.Tag(arg) == classfile.TagDynamic {
				if seen[arg] {
					continue
				} else if seen == nil {
					seen = map[classfile.Index]bool{}
				}
				seen[arg] = true
			}
			e.argument(at, arg, seen)
		}
		if result := e.signature(at, descriptor); result != nil && result.IsInterface() && e.following != nil {
			e.following.instantiate(at, result) // A lambda, which brings the interface's default methods.
		}
	}
}

// argument resolves a bootstrap method or one of its arguments, which the call sites of a class mostly share.
func (e examiner) argument(at point, i classfile.Index, seen map[classfile.Index]bool) {
	use := classfile.Use{Op: classfile.OpLdc, Index: i}
	if e.settled.has(use) {
		return
	}
	e.constant(at, i, seen)
	if at.class.File.Pool.Tag(i) != classfile.TagDynamic { // Of that, seen may have kept some parts out.
		e.settled.add(use, at.method)
	}
}

func (e examiner) handle(at point, i classfile.Index) {
	kind, member := at.class.File.Pool.MethodHandle(i)
	ref := at.class.File.Pool.Member(member)
	op := [...]ir.Op{
		classfile.RefGetField: ir.GetField, classfile.RefGetStatic: ir.GetStatic, classfile.RefPutField: ir.PutField, classfile.RefPutStatic: ir.PutStatic,
		classfile.RefInvokeVirtual: ir.InvokeVirtual, classfile.RefInvokeStatic: ir.InvokeStatic, classfile.RefInvokeSpecial: ir.InvokeSpecial,
		classfile.RefNewInvokeSpecial: ir.InvokeSpecial, classfile.RefInvokeInterface: ir.InvokeInterface,
	}
	switch {
	case ref.Descriptor == "" || int(kind) >= len(op): // Only in a file that is trusted, and so was not checked.
		return
	case kind <= classfile.RefPutStatic:
		e.field(at, member, op[kind])
	case kind == classfile.RefNewInvokeSpecial:
		e.instance(at, ref.ClassIndex)
		fallthrough
	default:
		e.call(at, member, op[kind])
	}
	e.signature(at, ref.Descriptor)
}

// signature resolves the classes of a field or method descriptor, and returns the last.
func (e examiner) signature(at point, descriptor string) *class.Class {
	if descriptor == "" {
		return nil
	} else if descriptor[0] != '(' {
		descriptor = "()" + descriptor
	}
	s, err := e.ResolveSignature(at.class, descriptor)
	e.failed(err, at.class.Name, at)
	return s.Result
}
