package baseline

import (
	"gojava/internal/ir"
	x "gojava/internal/jit/amd64"
)

// monitor enters or exits a monitor that no other thread wants.
func (c *compilation) monitor() {
	c.want(c.in.B)
	c.checkNull(c.in.B)
	slow, done := c.slow()
	object := c.use(c.in.B, x.DX)
	if c.in.Op == ir.MonitorExit {
		c.MonitorExit(object, c.taken, slow)
	} else {
		c.MonitorEnter(object, c.taken, slow)
	}
	c.Bind(done)
}
