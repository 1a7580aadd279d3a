package verify

import (
	"errors"
	"slices"

	"gojava/internal/classfile"
	"gojava/internal/jdk"
	"gojava/internal/throw"
)

// Classes gives the verifier other classes.
type Classes interface {
	// Lookup loads a class, without linking it, through the loader of the class being verified.
	// The name is never an array's. Verify returns its errors unchanged.
	Lookup(name string) (Class, error)
}

// A Class is a loaded class. Values must be comparable, and equal when they are the same class.
type Class interface {
	// Name returns the internal name, which for a hidden class is not the one in its file.
	Name() string
	IsInterface() bool
	// Superclass returns nil for java/lang/Object.
	Superclass() Class
	// SamePackage reports whether the two classes are in the same run-time package.
	SamePackage(other Class) bool
	// Member looks up a field or method in the class and its supertypes.
	Member(name, descriptor string) (declarer Class, flags classfile.Flags, ok bool)
}

// Limits on hostile input, past which a class is refused with a VerifyError. Frames, handlers and
// locals can each number 65,535, and verification multiplies them.
const (
	// MaxSteps bounds the time spent on one class. A step is about one comparison of two types.
	MaxSteps = 1 << 28
	// MaxFrameSlots bounds the memory for one method: the locals and operands of all its frames.
	MaxFrameSlots = 1 << 23
)

// A verifier holds what is known about one class. It keeps its first error, after which it loads
// nothing and its other results mean nothing.
type verifier struct {
	file    *classfile.File
	pool    *classfile.Pool
	self    Class
	classes Classes
	release jdk.Release

	symbols
	inferring bool
	steps     int
	err       error
	retry     bool // Whether err is a fault that type inference might overlook.
}

// Verify verifies the methods of file, which defines self and was not parsed as trusted. Release is
// that of the JDK in use. A fault is a *throw.Exception, of class VerifyError or ClassFormatError,
// with a *Flaw as its Detail.
func Verify(file *classfile.File, self Class, classes Classes, release jdk.Release) error {
	return new(Workspace).Verify(file, self, classes, release)
}

// A Workspace keeps the tables of one verification for the next. It is for one thread, which may be
// asked to verify another class while it loads one.
type Workspace struct {
	empty symbols
	idle  buffers
}

const (
	mostKept     = 1 << 10 // The length of the longest tables that a thread keeps.
	mostKeptCode = 1 << 12 // The length of the longest code whose buffers a thread keeps.
)

// keep takes a verifier's tables, emptied so that they keep no class alive.
func (w *Workspace) keep(m *method) {
	if cap(m.frames) <= mostKeptCode {
		w.idle = m.buffers
	}
	s := &m.symbols
	if len(s.names) > mostKept || len(s.members) > mostKept {
		return
	}
	clear(s.names)
	clear(s.signatures)
	clear(s.members)
	s.spare.reset()
	w.empty = symbols{
		names: s.names[:0], byName: s.byName, constants: s.constants, signatures: s.signatures[:0],
		parameters: s.parameters[:0], spare: s.spare, members: s.members[:0],
	}
}

// Verify is [Verify], with less to allocate.
func (w *Workspace) Verify(file *classfile.File, self Class, classes Classes, release jdk.Release) error {
	v := &verifier{file: file, pool: &file.Pool, self: self, classes: classes, release: release, symbols: w.empty}
	m := &method{verifier: v, buffers: w.idle}
	*w = Workspace{}
	defer w.keep(m)
	v.initSymbols()
	v.inferring = file.Major < classfile.Java6
	m.verifyMethods()
	if v.retry && file.Major == classfile.Java6 { // JVMS §4.10
		first, _ := errors.AsType[*throw.Exception](v.err)
		v.err = nil
		v.inferring = true
		m.verifyMethods()
		if second, ok := errors.AsType[*throw.Exception](v.err); ok && first != nil && isFlaw(second) {
			second.Message, second.Detail = first.Message, first.Detail // As in HotSpot.
		}
	}
	return v.err
}

func isFlaw(e *throw.Exception) bool {
	_, ok := e.Detail.(*Flaw)
	return ok
}

// order returns the methods in the order to verify them, which decides what is loaded and which
// fault is met first. HotSpot goes by the addresses of their names. Those vary from run to run, but
// names that it has met before mostly come first, and inference goes backwards.
func (v *verifier) order() []*classfile.Method {
	order := make([]*classfile.Method, 0, len(v.file.Methods))
	const unfamiliar = 3
	rank := func(m *classfile.Method) int {
		switch m.Name {
		case classfile.InstanceInit:
			return 0
		case classfile.ClassInit:
			return 1
		case "main":
			return 2
		}
		return unfamiliar
	}
	for i := range v.file.Methods {
		if m := &v.file.Methods[i]; rank(m) != unfamiliar {
			order = append(order, m)
		}
	}
	slices.SortStableFunc(order, func(a, b *classfile.Method) int { return rank(a) - rank(b) })
	for i := range v.file.Methods {
		if m := &v.file.Methods[i]; rank(m) == unfamiliar {
			order = append(order, m)
		}
	}
	if v.inferring {
		slices.Reverse(order)
	}
	return order
}

func (m *method) verifyMethods() {
	for _, declared := range m.order() {
		code, ok := declared.Code()
		if !ok || m.err != nil {
			continue
		}
		m.start(declared, code)
		if m.inferring {
			m.infer()
		} else {
			m.check()
		}
	}
}

// spend counts steps towards MaxSteps.
func (v *verifier) spend(steps int) {
	v.steps += steps
	if v.steps > MaxSteps {
		v.tooComplex(MaxSteps, "steps")
	}
}

func (v *verifier) tooComplex(limit int, unit string) {
	if v.err == nil {
		v.err = throw.Newf(throw.VerifyError, "Class %s is too complex to verify within the limit of %d %s",
			classfile.ToUTF8(v.self.Name()), limit, unit)
	}
}

// worded picks the type checker's or type inference's wording of a fault.
func (v *verifier) worded(checking, inferring string) string {
	if v.inferring {
		return inferring
	}
	return checking
}
