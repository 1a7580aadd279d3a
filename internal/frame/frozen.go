package frame

import (
	"unsafe"

	"gojava/internal/heap"
)

// A frozen stack is a copy in Go's heap that has just room for its frames, all of them interpreted. Those hold
// no address of the stack, so they can be thawed on any other. A frozen stack can be walked, but not run.
//
//	| records, innermost first | a saved frame of zeros | registers, the outermost frame's first |

// CanFreeze reports whether Go has called the outermost frame and no other, and whether they would all fit
// on the stack if they were interpreted.
func (s *Stack) CanFreeze() bool {
	const belowOutermost = goCallCost + 3*RecordSize
	frames, registers, ok := s.measure()
	return ok && uintptr(frames*RecordSize+registers*RegisterSize+belowOutermost) <= s.Limit
}

// measure counts the frames and their registers. It reports false if Go has called any but the outermost,
// or is working for an optimised one.
func (s *Stack) measure() (frames, registers int, ok bool) {
	for a := range s.Activations {
		switch {
		case frames == 0 && a.isOptimized():
			return 0, 0, false
		case frames == 0:
			registers = int(a.Code.FrameBytes / RegisterSize)
		case a.IsCalling():
			registers += int(a.PC.B)
		default:
			return 0, 0, false
		}
		frames++
	}
	return frames, registers, frames > 0
}

// Unmaterialized returns the optimised frames that have done without some objects, innermost first.
func (s *Stack) Unmaterialized() (frames []Unmaterialized) {
	for a := range s.Activations {
		if a.isOptimized() && a.calling == a.state.Scope && len(a.state.Layout.Objects) > 0 {
			frames = append(frames, Unmaterialized{a.state, a.FP})
		}
	}
	return frames
}

// Unmaterialized is an optimised frame whose layout has Objects.
type Unmaterialized struct {
	State  *State
	Window Window
}

// Freeze moves the frames to Go's heap, if CanFreeze. Compiled ones are deoptimised. It must be given the
// objects for each of the frames that Unmaterialized returns.
func (s *Stack) Freeze(objects [][]heap.Ref) {
	const recordWords = RecordSize / RegisterSize
	frames, unfilled, _ := s.measure()
	origin := (frames + 1) * recordWords
	words := make([]heap.Value, origin+unfilled+1) // The last keeps the address of an empty window inside.
	records := unsafe.Slice((*RawRecord)(unsafe.Pointer(&words[0])), frames)
	save := func(registers int) Window {
		unfilled -= registers
		copy(words[origin+unfilled:], s.FP.Slice(0, registers))
		return Window{unsafe.Pointer(&words[origin+unfilled])}
	}
	frozen := Position{PC: s.PC, FP: save(int(s.Top.Code.FrameBytes / RegisterSize)), Top: (*Record)(unsafe.Pointer(&words[0]))}
	for i := range frames - 1 {
		records[i].Code = uintptr(unsafe.Pointer(s.Top.Code))
		objects = s.retreatWith(objects)
		records[i].Caller = uintptr(unsafe.Pointer(s.PC))
		save(int(s.PC.B))
	}
	records[frames-1] = *(*RawRecord)(unsafe.Pointer(s.Top))
	s.Position = frozen
}

// retreatWith is Retreat. If the caller needs objects, it takes the first, and it returns those that are left.
func (s *Stack) retreatWith(objects [][]heap.Ref) [][]heap.Ref {
	if s.Top.Caller == &s.toCompiled[0] {
		sp := unsafe.Pointer(s.Top.older())
		if state := s.StateAt(sp); state.Layout != nil && len(state.Layout.Objects) > 0 {
			s.Rebuild(state, sp, s.FP.Below(state.Window), objects[0])
			return objects[1:]
		}
	}
	s.Retreat()
	return objects
}

// Thaw puts back the frames of the Position that Freeze left. The stack has been initialised afresh.
func (s *Stack) Thaw(frozen Position) {
	inner, below := 0, 0 // How many frames the outermost has above it, and how many registers the innermost below it.
	outermost := frozen.Top
	for ; outermost.Caller != &s.toGo[0]; outermost = outermost.older() {
		inner++
		below += int(outermost.Caller.B)
	}
	s.PushFromGo(outermost.Code, nil) // CanFreeze has found room.
	registers := below + int(frozen.Top.Code.FrameBytes/RegisterSize)
	copy(s.FP.Slice(0, registers), Window{unsafe.Add(frozen.FP.P, -below*RegisterSize)}.Slice(0, registers))
	top := unsafe.Add(unsafe.Pointer(s.Top), -inner*RecordSize)
	copy(unsafe.Slice((*RawRecord)(top), inner), unsafe.Slice((*RawRecord)(unsafe.Pointer(frozen.Top)), inner))
	s.Position = Position{frozen.PC, Window{unsafe.Add(s.FP.P, below*RegisterSize)}, (*Record)(top)}
}
