//go:build !amd64

package amd64

// AskFeatures finds none on this processor.
func AskFeatures() Features { return 0 }
