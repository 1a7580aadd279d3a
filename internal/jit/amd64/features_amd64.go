package amd64

// AskFeatures asks the processor. That is slow under a hypervisor, which is why this does not use
// golang.org/x/sys/cpu: that asks a dozen times in every process as it starts.
func AskFeatures() Features
