package jit

import (
	"fmt"
	"io"
	"strings"
	"time"

	"gojava/internal/classfile"
	"gojava/internal/frame"
	"gojava/internal/jit/amd64"
)

func (u *unit) String() string {
	name := u.code.Method.Class.String() + "::" + classfile.ToUTF8(u.code.Method.Name)
	if u.isOSR() {
		return fmt.Sprintf("%s @ %d", name, u.code.Info[u.index].BCI)
	}
	return name
}

func (c *Compiler) heading(u *unit, at time.Time) string {
	return fmt.Sprintf("%7d %5d  %s", at.Sub(c.started).Milliseconds(), u.number, u)
}

// printUnit prints in one write, so that a program's output does not come between the lines.
func (c *Compiler) printUnit(u *unit, code []byte, start time.Time) {
	m, o := u.code.Method, &c.options
	wantsIR, wantsAssembly := o.PrintIR.picks(m), o.PrintAssembly.picks(m)
	if !o.PrintUnits && !wantsIR && !wantsAssembly {
		return
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%s (%d bytes at %#x, %d us)\n", c.heading(u, start), u.size, u.address, time.Since(start).Microseconds())
	if wantsIR {
		out.WriteString(u.code.Listing(&m.Version.File.Pool))
	}
	if wantsAssembly {
		u.printAssembly(&out, code)
	}
	fmt.Fprint(o.Log, out.String())
}

// printAssembly follows each instruction that has a state with the frames of that.
func (u *unit) printAssembly(out io.Writer, code []byte) {
	states := u.states
	printStates := func(end int) {
		for ; len(states) > 0 && int(states[0].Offset) <= end; states = states[1:] {
			fmt.Fprintf(out, "%18s; %s\n", "", describe(&states[0]))
		}
	}
	for offset, text := range amd64.Disassemble(code, u.address) {
		printStates(offset)
		fmt.Fprintf(out, "  %#x  %s\n", u.address+uintptr(offset), text)
	}
	printStates(len(code))
}

func describe(s *frame.State) string {
	actions := [...]string{frame.Call: "call", frame.Deoptimize: "deoptimise", frame.Step: "step", frame.Poll: "poll", frame.Fault: "may fault"}
	reasons := [...]string{frame.Unresolved: " (unresolved)", frame.UnexpectedReceiver: " (unexpected receiver)"}
	text := actions[s.Action] + reasons[s.Reason]
	for scope, i := s.Scope, s.Index; scope != nil; scope, i = scope.Caller, scope.Call {
		m := scope.Code.Method
		text += fmt.Sprintf(" in %s::%s %s", m.Class, classfile.ToUTF8(m.Name), scope.Code.Info[i].BCI)
	}
	return text
}

func (c *Compiler) printInvalidation(u *unit, reason string) {
	if c.options.PrintUnits {
		fmt.Fprintf(c.options.Log, "%s made not entrant: %s\n", c.heading(u, time.Now()), reason)
	}
}
