package exec

import (
	"errors"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/thread"
)

// startVirtual is Start for a virtual thread. It reserves no kernel thread, as under java a limit on
// processes does not count those.
func (ts *Threads) startVirtual(caller *java.Env, ref heap.Ref) error {
	interpreter, err := ts.machine.NewVirtualInterpreter(ts.stackSize)
	if err != nil {
		return cannotStart.New(caller.Classes.Release, nil)
	}
	t := &JavaThread{Interpreter: interpreter, threads: ts}
	t.adopt(ref)
	t.StartVirtual(virtualBody{t})
	return nil
}

// A virtualBody implements [thread.Body].
type virtualBody struct{ t *JavaThread }

func (b virtualBody) PrepareToUnmount() bool { return b.t.PrepareToUnmount() }

func (b virtualBody) Run() {
	t := b.t
	t.Guard(func() {
		if err := t.runMounted(); errors.Is(err, thread.ErrUnmounting) {
			t.Unmount()
		} else {
			t.finish(err)
		}
	})
}

// runMounted mounts a virtual thread, and begins or goes on with its run method.
func (t *JavaThread) runMounted() error {
	if t.begun {
		return t.Remount()
	}
	t.begun = true
	t.Mount()
	t.announce()
	return t.RunUnmountable(t.Classes.ClassOf(t.Self).DeclaredMethod("run", "()V"), t.Self.Value())
}
