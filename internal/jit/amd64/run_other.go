//go:build !amd64

package amd64

import "gojava/internal/jit/abi"

// Run has no use on this processor, where nothing is compiled.
func Run(*abi.Context, abi.Server) { panic("no compiled code can run here") }

// RunAsSystemCall is never called either.
func RunAsSystemCall(cx *abi.Context) { Run(cx, nil) }
