//go:build !arm64

package arm64

import "gojava/internal/jit/abi"

// Run has no use on another processor.
func Run(*abi.Context, abi.Server) { panic("no code for arm64 can run here") }

func flushCaches(_, _ uintptr) { Run(nil, nil) }
