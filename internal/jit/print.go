package jit

import (
	"fmt"
	"io"
	"strings"
	"time"

	"gojava/internal/classfile"
	"gojava/internal/frame"
)

func (u *unit) String() string {
	name := u.code.Method.Class.String() + "::" + classfile.ToUTF8(u.code.Method.Name)
	if u.isOSR() {
		name += fmt.Sprintf(" @ %d", u.code.Info[u.index].BCI)
	}
	if u.optimized {
		name += " optimised"
	}
	return name
}

func (c *Compiler) heading(u *unit, at time.Time) string {
	return fmt.Sprintf("%7d %5d  %s", at.Sub(c.started).Milliseconds(), u.number, u)
}

// printUnit prints in one write, so that a program's output does not come between the lines.
func (c *Compiler) printUnit(u *unit, code []byte, passes string, start time.Time) {
	m, o := u.code.Method, &c.options
	wantsIR, wantsAssembly := o.PrintIR.picks(m), o.PrintAssembly.picks(m)
	if !o.PrintUnits && !wantsIR && !wantsAssembly && passes == "" {
		return
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%s (%d bytes at %#x, %d us)\n", c.heading(u, start), u.size, u.address, time.Since(start).Microseconds())
	out.WriteString(passes)
	if wantsIR && !u.optimized {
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
	for offset, text := range thisProcessor().disassemble(code, u.address) {
		printStates(offset)
		fmt.Fprintf(out, "  %#x  %s\n", u.address+uintptr(offset), text)
	}
	printStates(len(code))
}

func describe(s *frame.State) string {
	text := [...]string{
		frame.Call: "call", frame.Deoptimize: "deoptimise", frame.Step: "step", frame.Poll: "poll", frame.Fault: "may fault",
		frame.NewInstance: "allocate", frame.NewArray: "allocate", frame.NewArrays: "allocate", frame.Lock: "lock", frame.Throw: "throw",
	}[s.Action]
	if s.Reason != frame.NoTrap {
		text += " (" + s.Reason.String() + ")"
	}
	return text + describeFrames(s)
}

func describeFrames(s *frame.State) (text string) {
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

func (c *Compiler) printTrap(u *unit, s *frame.State, reason frame.TrapReason) {
	c.printInvalidation(u, reason.String()+describeFrames(s))
}

func (c *Compiler) printRefusal(r request, why error) {
	if c.options.PrintUnits {
		fmt.Fprintf(c.options.Log, "%s is not optimised: %v\n", c.heading(&unit{request: r}, time.Now()), why)
	}
}
