package process

import (
	"gojava/internal/object"
	"gojava/internal/sys/process"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/sys/accounts"
	"gojava/internal/throw"
)

func (p processes) startMillis(s process.Status) int64 {
	return p.bootTime() + s.Started.Milliseconds()
}

// statusIfStarted is process.StatusOf, but false for a later process with the same number. A start of 0 matches any.
func (p processes) statusIfStarted(pid, start int64) (process.Status, bool) {
	s, alive := process.StatusOf(pid)
	return s, alive && (start == 0 || start == p.startMillis(s))
}

func (p processes) startTime(_ *java.Env, a java.Args) (heap.Value, error) {
	pid := a[0].Long()
	if s, alive := process.StatusOf(pid); alive {
		return heap.Long(p.startMillis(s)), nil
	}
	return heap.Long(-1), nil
}

func (p processes) parent(_ *java.Env, a java.Args) (heap.Value, error) {
	pid, startTime := a[0].Long(), a[1].Long()
	if s, same := p.statusIfStarted(pid, startTime); same {
		return heap.Long(s.Parent), nil
	}
	return heap.Long(-1), nil
}

// children stores the numbers, parents and start times of a process's children, or of all processes
// for 0, in those arrays that are not null. The count that it returns may exceed their length.
func (p processes) children(t *java.Env, a java.Args) (heap.Value, error) {
	wanted, pids, parents, startTimes := a[0].Long(), a[1].Ref(), a[2].Ref(), a[3].Ref()
	all, err := process.All()
	if err != nil {
		return heap.Void, throw.New("java/lang/RuntimeException", "Unable to open /proc")
	}
	var columns [3][]int64
	t.Blocking(func() {
		for _, pid := range all {
			if s, alive := process.StatusOf(pid); alive && (wanted == 0 || s.Parent == wanted) {
				for i, value := range [...]int64{pid, s.Parent, p.startMillis(s)} {
					columns[i] = append(columns[i], value)
				}
			}
		}
	})
	for i, array := range [...]heap.Ref{pids, parents, startTimes} {
		if array != heap.Null {
			copy(heap.Elements[int64](t.Heap, array), columns[i])
		}
	}
	return heap.Int(int32(len(columns[0]))), nil
}

// describe fills in a ProcessHandleImpl.Info, and leaves out what it cannot learn.
func (p processes) describe(t *java.Env, a java.Args) (heap.Value, error) {
	info, pid := t.Fields(a[0].Ref(), "java/lang/ProcessHandleImpl$Info"), a[1].Long()
	if s, alive := process.StatusOf(pid); alive {
		info.SetLong("totalTime", s.CPU.Nanoseconds())
		info.SetLong("startTime", p.startMillis(s))
	}
	if owner, alive := process.Owner(pid); alive {
		var user accounts.Account
		t.Blocking(func() { user, _ = accounts.Users.ByID(owner) })
		if err := p.setText(t, info, "user", user.Name); err != nil {
			return heap.Void, err
		}
	}
	program, words := process.CommandLine(pid)
	if len(words) > 0 {
		if program == "" {
			program = words[0]
		}
		if err := p.setArguments(t, info, words[1:]); err != nil {
			return heap.Void, err
		}
	}
	return heap.Void, p.setText(t, info, "command", program)
}

func (p processes) setText(t *java.Env, info object.Fields, field, text string) error {
	if text == "" {
		return nil
	}
	s, err := p.host.PathString(t, text)
	info.SetRef(field, s)
	return err
}

func (p processes) setArguments(t *java.Env, info object.Fields, arguments []string) error {
	array, err := t.NewArray("[Ljava/lang/String;", len(arguments))
	if err != nil {
		return err
	}
	for i, argument := range arguments {
		s, err := p.host.PathString(t, argument)
		if err != nil {
			return err
		}
		t.Heap.SetElement(array, i, s)
	}
	info.SetRef("arguments", array)
	return nil
}
