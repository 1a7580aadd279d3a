package vm

import "gojava/internal/inspect"

// StoppedHeap returns the heap for inspection. The world must be stopped for as long as it is used.
func (vm *VM) StoppedHeap() *inspect.Heap {
	h := &inspect.Heap{Classes: vm.machine.Classes}
	for _, t := range vm.threads.All() {
		h.Threads = append(h.Threads, &inspect.Thread{Object: t.Self, Name: t.Name(), Frames: t.FramesAndReferences(), Kept: t.Kept()})
	}
	return h
}
