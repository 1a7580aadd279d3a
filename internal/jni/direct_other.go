//go:build !amd64

package jni

import "gojava/internal/sys/c"

// directRoutines returns none: on this processor, every function is served by Go.
func directRoutines() map[int]c.Pointer { return nil }
