//go:build !amd64

package jit

// Run has no use on this processor, where New fails.
func Run(*Context) { panic("no compiled code can run here") }
