package baseline

import (
	"gojava/internal/ir"
	"gojava/internal/jit/abi"
	x "gojava/internal/jit/amd64"
)

// This file emits the code that fills an ir.Profile. It destroys CX and the flags.

// countCall jumps away once the method has been called often enough to be optimised.
func (c *compilation) countCall(due x.Label) {
	c.Const(x.CX, abi.Address(&c.Code.Profile().Countdown))
	c.Unary(x.Dec, x.W32, x.At(x.CX, 0))
	c.JumpIf(x.Sign, due)
}

func (c *compilation) count(p *uint32) {
	c.Const(x.CX, abi.Address(p))
	c.Unary(x.Inc, x.W32, x.At(x.CX, 0))
}

// countExecuted must come before the test of a conditional branch, or on the way to a switch's case.
func (c *compilation) countExecuted(index int) {
	if c.profiling {
		c.count(&c.Code.Profile().Sites[index].Executed)
	}
}

// countFallThrough must follow the current branch.
func (c *compilation) countFallThrough() {
	if c.profiling && c.reachable {
		c.count(&c.Code.Profile().Sites[c.index].FellThrough)
	}
}

// countType counts the class of an operand, if the current instruction has a row for that. It destroys AX and DX too.
func (c *compilation) countType(r ir.Reg) {
	if !c.profiling {
		return
	}
	if types := c.Code.Profile().Types(c.index); types != nil {
		c.fetch(x.AX, c.at(r))
		c.Const(x.CX, abi.Address(types))
		c.CallStub(abi.StubCountType)
	}
}
