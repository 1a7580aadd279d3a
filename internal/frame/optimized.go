package frame

import (
	"slices"
	"unsafe"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/ir"
)

// A Layout says where optimised code has its values at a State. Such code uses its window as spill slots,
// in any order, and the machine's registers are saved in the last slots below State.Window.
type Layout struct {
	Cells     []Cell   // The live registers of the scopes.
	Roots     []Source // The slots that hold references, and the objects among the constants that the frames need.
	Objects   []Object
	Constants *[]heap.Value // The unit's.
	Pad       int32         // The offset of the code that a call's exception goes to, or 0.
	Uncaught  bool          // The code has found that no handler of the frames catches what it throws.
}

// A Cell gives the value of a register, in the window of the outermost scope.
type Cell struct {
	Register ir.Reg
	Source   Source
}

// A Source is where a value is: an index, with one of the places below and perhaps IsReference.
type Source uint16

// The parts of a Source.
const (
	InSlot Source = iota << 14
	InConstants
	InObjects

	IsReference Source = 1 << 13
	MaxIndex           = IsReference - 1
	places      Source = 3 << 14
)

// SavedRegisters is how many slots the machine's registers take.
const SavedRegisters = ir.Reg(len(Registers{}))

// An Object is one that optimised code has done without, and that deoptimisation must make.
type Object struct {
	Class  *class.Class
	Values []Source // Its elements, or its fields, those of superclasses first.
	Locks  int
	IsBox  bool // It must be the library's own, if that has one for the value.
}

// Value returns what a source gives in a frame, once the Objects have been made.
func (l *Layout) Value(s Source, window Window, objects []heap.Ref) heap.Value {
	switch index := s & MaxIndex; s & places {
	case InSlot:
		return *window.At(ir.Reg(index))
	case InConstants:
		return (*l.Constants)[index]
	default:
		if objects == nil {
			return heap.Null.Value()
		}
		return objects[index].Value()
	}
}

// EnterRuntime lets Go work for the compiled frame that has stopped with a return address at sp, and may
// reach a safepoint. It pushes a frame that has no method and that no walk shows. The window is a callee's.
func (s *Stack) EnterRuntime(sp unsafe.Pointer, window Window) {
	s.Position = Position{&s.toCompiled[0], window, (*Record)(sp).push(&s.toCompiled[0], &s.noCode)}
}

// IsInRuntime reports whether the innermost frame is that of EnterRuntime.
func (s *Stack) IsInRuntime() bool { return s.Top.Code == &s.noCode }

// IsRedirected reports whether the frame that a return address belongs to must be deoptimised.
func (s *Stack) IsRedirected(sp unsafe.Pointer) bool { return s.redirected[(*uintptr)(sp)] != nil }

// Rebuild is [Stack.Deoptimize] for optimised code. The objects are those of the state's layout.
func (s *Stack) Rebuild(state *State, sp unsafe.Pointer, window Window, objects []heap.Ref) {
	if latest := s.redirected[(*uintptr)(sp)]; latest != nil { // A debugger may have assigned a variable.
		state = latest
		delete(s.redirected, (*uintptr)(sp))
	}
	values := make([]heap.Value, 0, 64)
	for _, c := range state.Layout.Cells {
		values = append(values, state.Layout.Value(c.Source, window, objects))
	}
	for scope := state.Scope; scope != nil; scope = scope.Caller { // The collector would trace the dead locals.
		clear(window.Slice(scope.Base, scope.Code.Registers))
	}
	for i, c := range state.Layout.Cells {
		*window.At(c.Register) = values[i]
	}
	s.interpret(state, sp, window)
}

// Condemn has the optimised frame under the runtime's unwound with no handler run. It returns the objects that the frame has locked.
func (s *Stack) Condemn(sp unsafe.Pointer) (locked []heap.Ref) {
	state := *s.StateAt(sp)
	for a := range s.Activations {
		locked = append(locked, a.Locks()...)
		if a.calling.Caller == nil {
			break
		}
	}
	state.Layout = new(*state.Layout)
	state.Layout.Uncaught = true
	s.redirect((*uintptr)(sp), &state)
	return locked
}

// roots reports all that an optimised frame keeps alive.
func (l *Layout) roots(window Window, visit func(heap.Ref)) {
	for _, s := range l.Roots {
		visit(l.Value(s, window, nil).Ref())
	}
}

// reference returns what a register refers to, or null if it holds no object that exists.
func (l *Layout) reference(window Window, r ir.Reg) heap.Ref {
	if i := l.cellOf(r); i >= 0 && l.Cells[i].Source&IsReference != 0 {
		return l.Value(l.Cells[i].Source, window, nil).Ref()
	}
	return heap.Null
}

// cellOf returns the index of a register's cell, or -1.
func (l *Layout) cellOf(r ir.Reg) int {
	return slices.IndexFunc(l.Cells, func(c Cell) bool { return c.Register == r })
}
