package baseline

import (
	"gojava/internal/ir"
	"gojava/internal/jit/abi"
	x "gojava/internal/jit/amd64"
	"gojava/internal/thread"
)

// monitor enters or exits a monitor that no other thread wants. See package thread for the lock word.
func (c *compilation) monitor() {
	c.want(c.in.B)
	c.checkNull(c.in.B)
	slow, done := c.slow()
	word, id := within(c.use(c.in.B, x.DX), abi.ObjectLock), x.InContext(abi.ContextLockID)
	unlocked, locked, change, inGo := x.AX, x.CX, int32(1), abi.TryLock
	if c.in.Op == ir.MonitorExit {
		unlocked, locked, change, inGo = x.CX, x.AX, -1, abi.TryUnlock
	}
	c.Const(unlocked, 0)
	c.Do(x.Load, x.W32, locked, id)
	c.Do(x.LockCmpxchg, x.W32, x.CX, word)
	nested, other := c.NewLabel(), c.NewLabel()
	c.JumpIf(x.NotEqual, nested)
	c.Aside(nested, func() { // The lower of the old and new counts must leave room for the higher.
		c.Do(x.Lea, x.W32, x.CX, x.At(x.AX, min(change, 0)))
		c.Do(x.Sub, x.W32, x.CX, id)
		c.Imm(x.Cmp, x.W32, x.R(x.CX), thread.MostNested)
		c.JumpIf(x.AboveOrEqual, other)
		c.Do(x.Lea, x.W32, x.CX, x.At(x.AX, change))
		c.Do(x.LockCmpxchg, x.W32, x.CX, word)
		c.JumpIf(x.Equal, done)
		c.Bind(other)
		c.fetch(x.AX, c.at(c.in.B))
		c.help(inGo)
		c.JumpIf(x.Equal, done)
		c.Jump(slow)
	})
	c.Bind(done)
}
