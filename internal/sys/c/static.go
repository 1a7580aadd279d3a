//go:build static

package c

// Available is whether this build can reach C.
const Available = false

func lookUpInProcess(string) (Pointer, error) { return 0, ErrStatic }

func switchToC(*Thread) { panic("c: a Thread in the static build") }

var callbackEntry, faultEntry, exitEntry, returnEntry Pointer

func callLeaf(Pointer, uintptr, uintptr) Pointer { panic("c: a call in the static build") }
