package vm

import "gojava/internal/heap"

// collectorHooks are the VM as the collector sees it.
type collectorHooks struct{ vm *VM }

func (h collectorHooks) Roots(visit func(heap.Ref)) {
	h.vm.loading.Classes.Roots(visit)
	h.vm.threads.Roots(visit)
	h.vm.host.Pending.Roots(visit)
	h.vm.host.JNI.Roots(visit)
	if h.vm.debugger != nil {
		h.vm.debugger.Roots(visit)
	}
}

func (h collectorHooks) Sweep(live func(heap.Ref) bool, full bool) {
	h.vm.host.JNI.Sweep(live)
	unloaded := h.vm.loading.Sweep(live, full)
	if h.vm.compiler != nil {
		h.vm.compiler.Sweep(live, full, unloaded)
	}
	if h.vm.debugger != nil {
		h.vm.debugger.Sweep(live, unloaded)
	}
	for _, c := range unloaded {
		h.vm.tracker.Unloaded(c)
	}
}

func (h collectorHooks) Pending(references []heap.Ref) { h.vm.host.Pending.Add(references) }
