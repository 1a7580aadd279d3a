// Package guard finds the code that a program protects against the absence of an optional library.
//
// A reference is guarded by a handler for the error that it would throw, or by a presence test.
// Presence tests are found by evaluation, not by name. The path is known, so the outcome of asking
// for a class is known too, and it is propagated as a constant:
//
//	static boolean has(String name) {
//		try { Class.forName(name); return true; } catch (ClassNotFoundException e) { return false; }
//	}
//	static final boolean JSON = has("json.Mapper");
//	void write() { if (JSON) new Mapper(); else new Plain(); }
//
// Without json.Mapper, forName only throws, so has returns false, JSON is false, and "new Mapper" is
// never executed. "new Plain" is, and a fault there still counts. With json.Mapper on the path the test
// guards nothing, so a method that this version lacks is not excused.
package guard

import (
	"slices"
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/ir"
	"gojava/internal/loader"
	"gojava/internal/throw"
)

// maxDepth is how many calls and fields may lie between a branch and the test that decides it.
const maxDepth = 6

// An Analysis remembers what it has evaluated. It is for the thread of its context.
type Analysis struct {
	context  *loader.Context
	isOwn    func(*class.Class) bool
	outcomes map[invocation]*outcome
	untested outcome // That of most methods.
	fields   map[fieldRead]value

	// testless has the least depth at which a method, with no argument known, was found to have no test.
	// Deeper down, fewer calls are followed, so it has none there either.
	testless  map[*class.Method]int
	assigners map[*class.Field][]*class.Method
}

// An invocation is a method, with at most one argument that is known.
type invocation struct {
	method *class.Method
	depth  int
	slot   int
	text   string
}

type fieldRead struct {
	field *class.Field
	depth int
}

// New returns an analysis that looks into the classes for which isOwn is true.
func New(context *loader.Context, isOwn func(*class.Class) bool) *Analysis {
	return &Analysis{
		context: context, isOwn: isOwn, outcomes: map[invocation]*outcome{}, fields: map[fieldRead]value{},
		testless: map[*class.Method]int{}, assigners: map[*class.Field][]*class.Method{},
	}
}

// Skips reports whether a presence test keeps an instruction from being executed.
func (a *Analysis) Skips(m *class.Method, bci int) bool {
	o := a.evaluate(invocation{method: m})
	return o.tested && !o.executed[bci]
}

// IsSwitchedOff reports whether a @ConditionalOnClass among some attributes names a class that a loader lacks.
func (a *Analysis) IsSwitchedOff(l *class.Loader, attributes classfile.Attributes) bool {
	for annotation, text := range attributes.AnnotationTexts() {
		if !isCondition(annotation) {
			continue
		}
		if strings.HasPrefix(text, "L") && strings.HasSuffix(text, ";") { // A class literal, and not a name.
			text = text[1 : len(text)-1]
		}
		if a.load(l, text) == nil {
			return true
		}
	}
	return false
}

// IsConditional reports whether some attributes have a @ConditionalOnClass that names any class.
func IsConditional(attributes classfile.Attributes) bool {
	for annotation := range attributes.AnnotationTexts() {
		if isCondition(annotation) {
			return true
		}
	}
	return false
}

func isCondition(annotation string) bool {
	return strings.HasSuffix(annotation, "/ConditionalOnClass;")
}

// load returns the class of a binary or internal name, or nil if it is absent or does not load.
func (a *Analysis) load(l *class.Loader, name string) *class.Class {
	c, _ := a.context.Load(l, strings.ReplaceAll(name, ".", "/"), loader.Why{}) // A test fails alike for any error.
	return c
}

// A Catch is what the handlers around an instruction do about an error.
type Catch uint8

// The sorts of Catch.
const (
	Uncaught   Catch = iota // No handler takes it, or the handler ends in a throw or an exit.
	Swallowed               // A handler for Throwable or Error takes it, and the method goes on.
	Deliberate              // A handler for LinkageError or a subclass takes it, and the method goes on.
)

// Catches returns what a method does if an instruction throws an error.
func (a *Analysis) Catches(m *class.Method, bci int, thrown throw.Class) Catch {
	code, _ := m.Code()
	handler, found := a.handlerFor(m, code, bci, thrown)
	if !found || !recovers(&m.Class.File.Pool, code, int(handler.Target)) {
		return Uncaught
	}
	switch m.Class.File.Pool.ClassName(handler.CatchType) {
	case "java/lang/Throwable", "java/lang/Error":
		if m.Name == "main" { // It reports that the program has failed.
			return Uncaught
		}
		return Swallowed
	}
	return Deliberate
}

// MayCatch reports whether a handler around an instruction takes any error of linkage.
func MayCatch(pool *classfile.Pool, code classfile.Code, bci int) bool {
	for _, handler := range code.Handlers {
		if !covers(handler, bci) {
			continue
		}
		if name := pool.ClassName(handler.CatchType); name == "java/lang/Throwable" || strings.HasPrefix(name, "java/lang/") && strings.HasSuffix(name, "Error") {
			return true
		}
	}
	return false
}

func covers(h classfile.Handler, bci int) bool { return int(h.Start) <= bci && bci < int(h.End) }

// handlerFor returns the catch clause that takes an exception. A finally clause only passes it on.
func (a *Analysis) handlerFor(m *class.Method, code classfile.Code, bci int, thrown throw.Class) (classfile.Handler, bool) {
	for _, handler := range code.Handlers {
		if covers(handler, bci) && handler.CatchType != 0 &&
			a.context.Is(throw.New(thrown, ""), throw.Class(m.Class.File.Pool.ClassName(handler.CatchType))) {
			return handler, true
		}
	}
	return classfile.Handler{}, false
}

// recovers reports whether the code from an offset on can return or loop, and does not only throw or exit.
func recovers(pool *classfile.Pool, code classfile.Code, start int) bool {
	seen := map[int]bool{}
	for work := []int{start}; len(work) > 0; {
		bci := work[len(work)-1]
		work = work[:len(work)-1]
		if seen[bci] || classfile.InstructionLength(code.Bytes, bci) == 0 {
			continue
		}
		seen[bci] = true
		op := classfile.Opcode(code.Bytes[bci])
		if isReturn(op) || bci < start {
			return true
		}
		if op == classfile.OpInvokestatic {
			if ref := pool.Member(indexAt(code.Bytes, bci)); ref.Class == "java/lang/System" && ref.Name == "exit" {
				continue
			}
		}
		work = appendSuccessors(work, code.Bytes, bci)
	}
	return false
}

// Remembers reports whether a method decides on a static field before it uses a class, and that field is
// assigned by a method of its class that tries the same class and catches the error. SLF4J keeps the
// state of its binding so, in an int.
func (a *Analysis) Remembers(m *class.Method, bci int, thrown throw.Class) bool {
	pool := &m.Class.File.Pool
	code, _ := m.Code()
	var used classfile.Index
	var read []classfile.Index
	for use := range code.Uses() {
		if use.BCI > bci {
			break
		}
		if use.BCI == bci {
			used = pool.ClassOf(use.Index)
		} else if use.Op == classfile.OpGetstatic && classfile.KindOf(pool.Member(use.Index).Descriptor) != classfile.Reference {
			read = append(read, use.Index)
		}
	}
	for i := 0; i < len(m.Class.Methods) && used != 0 && len(read) > 0; i++ {
		other := &m.Class.Methods[i]
		code, _ = other.Code()
		if len(code.Handlers) == 0 {
			continue
		}
		tries, assigns := false, false
		for use := range code.Uses() {
			tries = tries || pool.ClassOf(use.Index) == used && a.Catches(other, use.BCI, thrown) == Deliberate
			assigns = assigns || use.Op == classfile.OpPutstatic && slices.Contains(read, use.Index)
		}
		if tries && assigns {
			return true
		}
	}
	return false
}

// LoadsByName reports whether a method loads a class by name, and lets an error of linkage escape.
func (a *Analysis) LoadsByName(m *class.Method) bool {
	code, _ := m.Code()
	for use := range code.Uses() {
		name := m.Class.File.Pool.Member(use.Index).Name
		if (name == "forName" || name == "loadClass") && a.Catches(m, use.BCI, throw.NoClassDefFoundError) == Uncaught {
			return true
		}
	}
	return false
}

// Callee returns the method that an instruction resolves to, or nil if it is no call or does not resolve.
func (a *Analysis) Callee(caller *class.Class, op classfile.Opcode, i classfile.Index) *class.Method {
	if op < classfile.OpInvokevirtual || op > classfile.OpInvokeinterface {
		return nil
	}
	ops := [...]ir.Op{ir.InvokeVirtual, ir.InvokeSpecial, ir.InvokeStatic, ir.InvokeInterface}
	_, m, _ := a.context.ResolveMethod(caller.Current, i, ops[op-classfile.OpInvokevirtual]) // The check itself reports the error.
	return m
}
