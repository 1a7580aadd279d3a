package guard

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/ir"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// This file is conditional constant propagation over bytecode.

// maxSlots bounds the work on one method: the slots of all the frames that are copied.
const maxSlots = 1 << 20

type truth uint8

const (
	unknown truth = iota
	zero          // False or null.
	nonzero
)

// A value is what is known of a slot.
type value struct {
	truth truth
	text  string       // Of a string literal.
	class *class.Class // Of a Class object.
	// absent marks the null that stands for a class which a test did not find. No class in use equals it.
	absent bool
}

func (v value) join(other value) value {
	switch {
	case v == other:
		return v
	case v.truth == other.truth:
		return value{truth: v.truth}
	}
	return value{}
}

// A possible is the join of some values, of which there may be none.
type possible struct {
	value
	some bool
}

func (p *possible) add(v value) {
	if p.some {
		v = v.join(p.value)
	}
	*p = possible{v, true}
}

// An outcome is what a method does. If it met no presence test, nothing else is kept.
type outcome struct {
	tested   bool
	executed []bool // By offset.
	result   possible
	thrown   throw.Class // What a test throws out of the method.
	stores   map[*class.Field]possible
}

// An evaluation is one that is under way. A frame is a method's locals, and then its operands.
type evaluation struct {
	*Analysis
	invocation
	outcome
	code        classfile.Code
	pool        *classfile.Pool
	frames      map[int][]value // Where control flow joins.
	joins       []bool
	work        []int
	frame       []value
	thrownFrame []value // A buffer.
	spent       int
	broken      bool // The code is unverifiable, too large, or has subroutines.

	// heedsDeclarations lets a ClassNotFoundException come only from where the Java language allows. Other
	// languages throw it undeclared, so code that this leaves out must not be excused.
	heedsDeclarations bool
}

func (a *Analysis) evaluate(in invocation) *outcome {
	if depth, ok := a.testless[in.method]; in.depth > maxDepth || ok && in.text == "" && in.depth >= depth {
		return &a.untested
	}
	if known := a.outcomes[in]; known != nil {
		return known
	}
	e := evaluation{Analysis: a, invocation: in, pool: &in.method.Class.File.Pool}
	e.code, _ = in.method.Code()
	if len(e.code.Bytes) == 0 || in.text == "" && !e.mayTest() {
		a.testless[in.method] = in.depth
		return &a.untested
	}
	e.run()
	o := &a.untested
	if e.tested && !e.broken {
		o = new(e.outcome)
	}
	a.outcomes[in] = o
	return o
}

// mayTest reports whether the method has any instruction that can bring in the outcome of a test. It
// needs no frames, and so costs far less than running, which it spares most methods.
func (e *evaluation) mayTest() bool {
	for use := range e.code.Uses() {
		if e.bringsTest(use) {
			return true
		}
	}
	return false
}

func (e *evaluation) bringsTest(use classfile.Use) bool {
	if IsClassName(e.pool.String(use.Index)) || e.namesAbsentClass(use.Op, use.BCI) {
		return true
	}
	_, descriptor := e.pool.NameAndType(e.pool.NameAndTypeOf(use.Index))
	if !holdsTests(descriptor[strings.LastIndexByte(descriptor, ')')+1:]) {
		return false
	}
	if use.Op == classfile.OpGetstatic || use.Op == classfile.OpGetfield {
		return e.valueOf(e.resolveField(use.Op, use.Index)).truth != unknown
	}
	callee := e.Callee(e.method.Class, use.Op, use.Index)
	return callee != nil && (findsMethod(callee) || e.call(callee, nil).tested)
}

func (e *evaluation) run() {
	bytes := e.code.Bytes
	e.executed, e.joins, e.frames = make([]bool, len(bytes)), make([]bool, len(bytes)), map[int][]value{}
	e.frame = make([]value, e.code.MaxLocals, int(e.code.MaxLocals)+int(e.code.MaxStack))
	if e.text != "" && e.slot < len(e.frame) {
		e.frame[e.slot] = value{truth: nonzero, text: e.text}
	}
	e.flowTo(0, e.frame)
	for len(e.work) > 0 && !e.broken {
		bci := e.work[len(e.work)-1]
		e.work = e.work[:len(e.work)-1]
		e.frame = append(e.frame[:0], e.frames[bci]...)
		e.block(bci)
	}
}

// block executes instructions for as long as each has only the next as its successor.
func (e *evaluation) block(bci int) {
	for !e.broken {
		length := classfile.InstructionLength(e.code.Bytes, bci)
		if length == 0 {
			e.broken = true
			return
		}
		e.spend(1)
		e.executed[bci] = true
		next := e.step(bci)
		if len(next) != 1 || next[0] != bci+length || next[0] < len(e.joins) && e.joins[next[0]] {
			for _, target := range next {
				e.flowTo(target, e.frame)
			}
			return
		}
		bci = next[0]
	}
}

func (e *evaluation) spend(slots int) {
	e.spent += slots
	e.broken = e.broken || e.spent > maxSlots
}

func (e *evaluation) flowTo(bci int, frame []value) {
	e.spend(1 + len(frame))
	known, visited := e.frames[bci]
	switch {
	case e.broken || bci < 0 || bci >= len(e.joins) || visited && len(known) != len(frame):
		e.broken = true
	case !visited:
		e.frames[bci], e.joins[bci] = slices.Clone(frame), true
		e.work = append(e.work, bci)
	default:
		changed := false
		for i, v := range frame {
			joined := known[i].join(v)
			changed = changed || joined != known[i]
			known[i] = joined
		}
		if changed {
			e.work = append(e.work, bci)
		}
	}
}

func (e *evaluation) flowToHandler(h classfile.Handler) {
	e.thrownFrame = append(append(e.thrownFrame[:0], e.frame[:e.code.MaxLocals]...), value{truth: nonzero})
	e.flowTo(int(h.Target), e.thrownFrame)
}

// pop returns the top slots. They are valid until the next push.
func (e *evaluation) pop(n int) []value {
	rest := len(e.frame) - n
	if rest < int(e.code.MaxLocals) {
		e.broken = true
		return make([]value, n)
	}
	popped := e.frame[rest:]
	e.frame = e.frame[:rest]
	return popped
}

func (e *evaluation) push(v value, slots int) {
	for range slots {
		e.frame = append(e.frame, v)
	}
}

// step executes an instruction, and returns the successors that are possible.
func (e *evaluation) step(bci int) []int {
	bytes := e.code.Bytes
	op := classfile.Opcode(bytes[bci])
	next := successors(bytes, bci)
	access, isLocal := localAccessAt(bytes, bci)
	canThrow := !isLocal && (op > classfile.OpSwap || op < classfile.OpPop && op > classfile.OpSipush)
	if canThrow {
		e.spend(len(e.code.Handlers))
	}
	for _, h := range e.code.Handlers {
		if canThrow && covers(h, bci) && e.pool.ClassName(h.CatchType) != string(throw.ClassNotFoundException) {
			e.flowToHandler(h)
		}
	}
	if e.namesAbsentClass(op, bci) && e.throws(bci, throw.NoClassDefFoundError) {
		return nil
	}
	switch {
	case isLocal:
		e.local(access)
	case op == classfile.OpAconstNull, op == classfile.OpIconst0:
		e.push(value{truth: zero}, 1)
	case op == classfile.OpIconst1:
		e.push(value{truth: nonzero}, 1)
	case op == classfile.OpLdc:
		e.push(e.constant(classfile.Index(bytes[bci+1])), 1)
	case op == classfile.OpLdcW:
		e.push(e.constant(indexAt(bytes, bci)), 1)
	case classfile.OpDup <= op && op <= classfile.OpSwap:
		e.shuffle(op)
	case op == classfile.OpIfeq, op == classfile.OpIfnull:
		return taken(next, e.pop(1)[0].truth, zero)
	case op == classfile.OpIfne, op == classfile.OpIfnonnull:
		return taken(next, e.pop(1)[0].truth, nonzero)
	case op == classfile.OpIfAcmpeq:
		return taken(next, sameness(e.pop(2)), nonzero)
	case op == classfile.OpIfAcmpne:
		return taken(next, sameness(e.pop(2)), zero)
	case op == classfile.OpIreturn, op == classfile.OpAreturn:
		e.result.add(e.pop(1)[0])
	case isReturn(op):
		e.result.add(value{})
	case classfile.OpGetstatic <= op && op <= classfile.OpPutfield:
		e.field(op, indexAt(bytes, bci))
	case classfile.OpInvokevirtual <= op && op <= classfile.OpInvokedynamic:
		if !e.invoke(op, bci) {
			return nil
		}
	default:
		if op == classfile.OpAthrow {
			e.mayThrow(bci)
		}
		pops, pushes, ok := slotsOf(bytes, bci)
		e.broken = e.broken || !ok
		e.pop(pops)
		e.push(value{}, pushes)
	}
	return next
}

// taken narrows a branch's target and next instruction to the one that a known condition leads to.
func taken(next []int, condition, jumpsIf truth) []int {
	switch condition {
	case unknown:
		return next
	case jumpsIf:
		return next[:1]
	default:
		return next[1:]
	}
}

// sameness returns whether two references are the same.
func sameness(pair []value) truth {
	if (pair[0].absent || pair[1].absent) && pair[0].truth != pair[1].truth {
		return zero
	}
	return unknown
}

func (e *evaluation) local(access localAccess) {
	switch {
	case access.slot+max(access.size, 1) > int(e.code.MaxLocals):
		e.broken = true
	case access.stores:
		e.frame[access.slot] = value{}
		copy(e.frame[access.slot:], e.pop(access.size))
	default:
		e.push(e.frame[access.slot], access.size)
	}
}

func (e *evaluation) shuffle(op classfile.Opcode) {
	if op == classfile.OpSwap {
		top := e.pop(2)
		e.frame = append(e.frame, top[1], top[0])
		return
	}
	n := int(op - classfile.OpDup) // The order is dup, dup_x1, dup_x2, dup2, dup2_x1, dup2_x2.
	copied, skipped := n/3+1, n%3
	top := slices.Clone(e.pop(copied + skipped))
	e.frame = append(append(e.frame, top[skipped:]...), top...)
}

func (e *evaluation) constant(i classfile.Index) value {
	switch e.pool.Tag(i) {
	case classfile.TagString:
		return value{truth: nonzero, text: e.pool.String(i)}
	case classfile.TagClass:
		c, _ := e.context.ResolveClass(e.method.Version, i, trace.Constant) // The check itself reports the error.
		return value{truth: nonzero, class: c}
	default:
		return value{}
	}
}

// namesAbsentClass reports whether an instruction in a try block is a test in itself, as "Mapper.class" is.
func (e *evaluation) namesAbsentClass(op classfile.Opcode, bci int) bool {
	var i classfile.Index
	switch {
	case !MayCatch(e.pool, e.code, bci):
	case op == classfile.OpLdc:
		i = classfile.Index(e.code.Bytes[bci+1])
	case op == classfile.OpLdcW, op == classfile.OpNew:
		i = indexAt(e.code.Bytes, bci)
	case op == classfile.OpInvokestatic, op == classfile.OpGetstatic:
		i = e.pool.Member(indexAt(e.code.Bytes, bci)).ClassIndex
	}
	if e.pool.Tag(i) != classfile.TagClass {
		return false
	}
	_, err := e.context.ResolveClass(e.method.Version, i, trace.Constant)
	return err != nil && e.Catches(e.method, bci, throw.NoClassDefFoundError) != Uncaught
}

// throws follows the exception of a test that fails, and reports whether it is one. In the method that
// was asked about, it is only if the method goes on: otherwise the program counts on the class.
func (e *evaluation) throws(bci int, thrown throw.Class) bool {
	handler, caught := e.handlerFor(e.method, e.code, bci, thrown)
	switch {
	case caught && (e.text != "" || recovers(e.pool, e.code, int(handler.Target))):
		e.flowToHandler(handler)
	case e.text == "":
		return false
	default:
		e.thrown = thrown
	}
	e.tested = true
	return true
}

// mayThrow follows a ClassNotFoundException, which only some instructions can throw.
func (e *evaluation) mayThrow(bci int) {
	if e.heedsDeclarations && e.declaresNone(bci) {
		return
	}
	for _, h := range e.code.Handlers {
		if covers(h, bci) {
			e.flowToHandler(h)
		}
	}
}

// holdsTests reports whether values of a type are what programs keep the outcome of a test in.
func holdsTests(descriptor string) bool {
	switch descriptor {
	case "Z", "Ljava/lang/Class;", "Ljava/lang/invoke/MethodHandle;", "Ljava/lang/Throwable;", "Ljava/lang/ClassNotFoundException;":
		return true
	}
	return strings.HasPrefix(descriptor, "Ljava/lang/reflect/")
}

func (e *evaluation) field(op classfile.Opcode, i classfile.Index) {
	descriptor := e.pool.Member(i).Descriptor
	if descriptor == "" {
		e.broken = true
		return
	}
	var f *class.Field
	if holdsTests(descriptor) {
		f = e.resolveField(op, i)
	}
	size := classfile.KindOf(descriptor).Slots()
	writes := op == classfile.OpPutstatic || op == classfile.OpPutfield
	if writes {
		e.store(f, e.pop(size))
	}
	if op == classfile.OpGetfield || op == classfile.OpPutfield {
		e.pop(1)
	}
	if writes {
		return
	}
	v := e.valueOf(f)
	v.absent = v.truth == zero && descriptor == "Ljava/lang/Class;"
	e.tested = e.tested || v.truth != unknown
	e.push(v, size)
}

func (e *evaluation) resolveField(op classfile.Opcode, i classfile.Index) *class.Field {
	ops := [...]ir.Op{ir.GetStatic, ir.PutStatic, ir.GetField, ir.PutField}
	f, _ := e.context.ResolveField(e.method, i, ops[op-classfile.OpGetstatic]) // The check itself reports the error.
	return f
}

// valueOf returns what is known of a field, which may be nil.
func (e *evaluation) valueOf(f *class.Field) value {
	if f == nil || !e.isOwn(f.Class) || e.depth >= maxDepth {
		return value{}
	}
	return e.read(fieldRead{f, e.depth + 1})
}

func (e *evaluation) store(f *class.Field, slots []value) {
	if f == nil {
		return
	}
	if e.stores == nil {
		e.stores = map[*class.Field]possible{}
	}
	stored := e.stores[f]
	stored.add(slots[0])
	e.stores[f] = stored
}

// read returns the value of a field, if each method of its class that assigns it does so after a test.
func (a *Analysis) read(r fieldRead) value {
	if known, ok := a.fields[r]; ok {
		return known
	}
	var all possible
	assigners := a.assignersOf(r.field)
	for _, m := range assigners {
		o := a.evaluate(invocation{method: m, depth: r.depth})
		if !o.tested {
			all.add(value{})
			break
		}
		if o.stores[r.field].some {
			all.add(o.stores[r.field].value)
		}
	}
	if len(assigners) > 0 && (!all.some || !r.field.Flags.Has(classfile.Final)) {
		all.add(value{truth: zero}) // Its default.
	}
	a.fields[r] = all.value
	return all.value
}

// assignersOf returns the methods of a field's class that assign it.
func (a *Analysis) assignersOf(f *class.Field) []*class.Method {
	methods, known := a.assigners[f]
	if known {
		return methods
	}
	for i := range f.Class.Methods {
		if m := &f.Class.Methods[i]; assigns(m, f) {
			methods = append(methods, m)
		}
	}
	a.assigners[f] = methods
	return methods
}

func assigns(m *class.Method, f *class.Field) bool {
	if f.Flags.Has(classfile.Final) && !strings.HasPrefix(m.Name, "<") {
		return false
	}
	code, _ := m.Code()
	for use := range code.Uses() {
		if (use.Op == classfile.OpPutstatic || use.Op == classfile.OpPutfield) && m.Class.File.Pool.Member(use.Index).Name == f.Name {
			return true
		}
	}
	return false
}

// invoke executes a call, and reports whether it can return.
func (e *evaluation) invoke(op classfile.Opcode, bci int) bool {
	i := indexAt(e.code.Bytes, bci)
	_, descriptor := e.pool.NameAndType(e.pool.NameAndTypeOf(i))
	if !strings.HasPrefix(descriptor, "(") {
		e.broken = true
		return false
	}
	slots, result := classfile.ParameterSlots(descriptor), classfile.ReturnType(descriptor)
	if op != classfile.OpInvokestatic && op != classfile.OpInvokedynamic {
		slots++
	}
	args := e.pop(slots)
	var o outcome
	if holdsTests(result) || slices.ContainsFunc(args, func(v value) bool { return IsClassName(v.text) }) {
		if callee := e.Callee(e.method.Class, op, i); callee != nil {
			o = e.call(callee, args)
		}
	}
	switch {
	case o.tested && o.result.some:
		e.tested = true
		if o.thrown != "" {
			e.mayThrow(bci)
		}
	case o.tested && o.thrown != "" && e.throws(bci, o.thrown):
		return false
	default:
		e.mayThrow(bci)
	}
	e.push(o.result.value, classfile.KindOf(result).Slots())
	return true
}

// call returns the outcome of a test, or of a method that may hold one.
func (e *evaluation) call(callee *class.Method, args []value) outcome {
	in := invocation{method: callee, depth: e.depth + 1}
	if slot := slices.IndexFunc(args, func(v value) bool { return IsClassName(v.text) }); slot >= 0 {
		in.slot, in.text = slot, args[slot].text
	}
	l, result := e.method.Class.Loader, classfile.ReturnType(callee.Descriptor)
	returns := func(v value) outcome { return outcome{tested: true, result: possible{v, true}} }
	switch file, isFile := strings.CutSuffix(in.text, ".class"); {
	case isFile:
		if strings.HasPrefix(callee.Name, "getResource") && e.load(l, strings.TrimPrefix(file, "/")) == nil {
			return returns(value{truth: zero})
		}
	case in.text != "" && result == "Ljava/lang/Class;" && declares(callee, throw.ClassNotFoundException):
		if c := e.load(l, in.text); c != nil {
			return returns(value{truth: nonzero, class: c})
		}
		if !e.makesLoader() {
			return outcome{tested: true, thrown: throw.ClassNotFoundException}
		}
	case callee.Name == "equals" && len(args) == 2 && args[1].absent:
		return returns(value{truth: zero})
	case findsMethod(callee) && len(args) == 3:
		if args[0].class != nil && args[1].text != "" && !hasMethod(args[0].class, args[1].text) {
			return outcome{tested: true, thrown: "java/lang/NoSuchMethodException"}
		}
	case e.isOwn(callee.Class):
		return *e.evaluate(in)
	}
	return outcome{}
}

func findsMethod(m *class.Method) bool {
	return m.Class.Name == class.ClassClass && (m.Name == "getMethod" || m.Name == "getDeclaredMethod")
}

// makesLoader reports whether the method's class makes a class loader, which may have what the path lacks.
func (e *evaluation) makesLoader() bool {
	for i := range classfile.Index(e.pool.Len()) {
		if ref := e.pool.Member(i); strings.HasSuffix(ref.Class, "ClassLoader") && (ref.Name == classfile.InstanceInit || ref.Name == "newInstance") {
			return true
		}
	}
	return false
}

// IsClassName reports whether a literal reads like "a.b.Name" or "a/b/Name.class".
func IsClassName(text string) bool {
	name := strings.TrimSuffix(text, ".class")
	dot := strings.LastIndexAny(name, "./")
	initial, _ := utf8.DecodeRuneInString(name[dot+1:])
	return unicode.IsUpper(initial) && !strings.ContainsAny(name, " :;[")
}

func declares(m *class.Method, thrown throw.Class) bool {
	return slices.ContainsFunc(m.Attributes.Exceptions(), func(i classfile.Index) bool { return m.Class.File.Pool.ClassName(i) == string(thrown) })
}

func hasMethod(c *class.Class, name string) bool {
	for super := range c.Supertypes() {
		for i := range super.Methods {
			if super.Methods[i].Name == name {
				return true
			}
		}
	}
	return false
}
