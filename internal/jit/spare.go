package jit

// maxSpareRunners closed runners are kept, as a virtual thread needs a new one each time that it is mounted.
const maxSpareRunners = 64

// spareRunner returns a runner to overwrite. The compiler's mutex is locked.
func (c *Compiler) spareRunner() *runner {
	last := len(c.spare) - 1
	if last < 0 {
		return new(runner)
	}
	r := c.spare[last]
	c.spare = c.spare[:last]
	return r
}

// keepSpare takes a runner that has been closed. The compiler's mutex is locked.
func (c *Compiler) keepSpare(r *runner) {
	if len(c.spare) < maxSpareRunners {
		c.spare = append(c.spare, r)
	}
}
