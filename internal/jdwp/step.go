package jdwp

import (
	"slices"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/interp"
)

// A step is the state of a step request. The methods on its thread's stack are probed, so the step sees
// each instruction of the frame that it started in, and of any that it returns or throws to. To step into
// a call the thread is also traced, and each callee that the step could end in is probed as it is entered.
//
// Wherever a step ends it starts again, as a filter may have dropped the event: that is how a step out
// of a callback passes through the frames of an excluded library.
type step struct {
	request     *request
	thread      *debuggee
	size, depth int
	methods     map[*class.Method]bool // Those that are probed for it.

	height int // Of the frame that it started in.
	lines  lineMap
	line   sourceLine
	exited bool // That frame has returned, so any frame of the same height is another.
}

// follow makes a step, or none, the one that the thread takes.
func (d *debuggee) follow(s *step) {
	d.step = s
	d.Trace(s != nil && (s.depth == stepInto || d.Depth() == 0))
}

// restart starts a step from where its thread is. The world has been stopped by t.
func (s *session) restart(step *step, t *interp.Interpreter) {
	frames := step.thread.DebugFrames()
	var added []*class.Method
	for _, f := range frames {
		if !step.methods[f.Method] {
			step.methods[f.Method] = true
			added = append(added, f.Method)
		}
	}
	t.Rearm(added)
	step.height = len(frames)
	if len(frames) == 0 {
		return
	}
	top := frames[0]
	step.lines = lineMapOf(top.Method, s.stratum)
	step.line = step.lines.at(top.BCI)
	code, hasCode := top.Method.Code()
	step.exited = !hasCode
	if hasCode {
		op := classfile.Opcode(code.Bytes[top.BCI])
		step.exited = classfile.OpIreturn <= op && op <= classfile.OpReturn
	}
}

// canEnter reports whether the step can end in a method that has been called since it started.
func (s *step) canEnter(m *class.Method) bool {
	code, hasCode := m.Code()
	return hasCode && s.request.admits(m.Class) && (s.size == stepMin || len(code.Lines()) > 0)
}

// Entered implements [interp.Debugger].
func (a *Agent) Entered(t *interp.Interpreter, m *class.Method) {
	d := a.current(t)
	if d == nil || d.step == nil {
		return
	}
	if s := d.step; !s.methods[m] && s.canEnter(m) && !s.isHidden() {
		t.StopTheWorld(func() {
			s.methods[m] = true
			t.Rearm([]*class.Method{m})
		})
	}
}

// isHidden reports whether the thread is in code that the VM has called, since the step started, to
// resolve a method or field. As under java, a step into a call does not end in a class loader.
func (s *step) isHidden() bool {
	frames := s.thread.DebugFrames()
	end := min(len(frames)-s.height+1, len(frames))
	return end > 1 && slices.ContainsFunc(frames[1:end], interp.DebugFrame.IsResolving)
}

// endsAt reports whether the step ends at an instruction that its thread has reached.
func (s *step) endsAt(site interp.Site) bool {
	if s.request.expired.Load() {
		s.thread.follow(nil)
		return false
	}
	height := s.thread.Depth()
	switch {
	case site.Forced:
		s.exited = s.exited || height == s.height
		return false
	case height > s.height+1 && site.Enters && s.size == stepLine:
		return false // Under java, a step that has passed through other frames ends at the second instruction.
	case height > s.height:
		return (s.depth == stepInto || s.height == 0) && s.canEnter(site.Method) && !s.isHidden()
	case height < s.height || s.exited:
		return true
	}
	s.exited = site.Returns
	if s.depth == stepOut {
		return false
	}
	line := s.lines.at(site.BCI)
	return s.size == stepMin || line != s.line || line == sourceLine{}
}
