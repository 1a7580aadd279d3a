package process

import (
	"errors"
	"strconv"
	"strings"
	"syscall"

	"gojava/internal/jdk"
	"gojava/internal/sys/process"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/sys"
	"gojava/internal/throw"
)

// forkAndExec ignores the launch mechanism and its helper: Go's runtime has its own way to fork.
// It replaces the descriptors with our ends of the pipes, and with -1 where there is no pipe.
func (p processes) forkAndExec(t *java.Env, a java.Args) (heap.Value, error) {
	program, arguments, argumentCount := a[3].Ref(), a[4].Ref(), a[5].Int()
	env, envCount, dir := a[6].Ref(), a[7].Int(), a[8].Ref()
	descriptors, mergeErrors := heap.Elements[int32](t.Heap, a[9].Ref()), a[10].Bool()
	c := process.Command{
		Argv:        append(cStrings(t, program, 1), cStrings(t, arguments, argumentCount)...),
		Env:         sys.Environ(),
		Path:        process.SearchPath(),
		Streams:     [3]int{int(descriptors[0]), int(descriptors[1]), int(descriptors[2])},
		MergeErrors: mergeErrors,
	}
	if env != heap.Null {
		c.Env = cStrings(t, env, envCount)
	}
	if dir != heap.Null {
		c.Dir = cStrings(t, dir, 1)[0]
		if c.Dir == "" {
			return heap.Void, p.startFailure(syscall.ENOENT) // As chdir would say.
		}
	}
	var pid int
	var ends [3]int
	var err error
	t.Blocking(func() { pid, ends, err = c.Start() })
	if err != nil {
		return heap.Void, p.startFailure(err)
	}
	for i, end := range ends {
		descriptors[i] = int32(end)
	}
	return heap.Int(int32(pid)), nil
}

var cannotStart = jdk.Wording{
	{Since: 21, Class: throw.IOException, Text: "Exec failed, error: ${number} (${error}) "},
	{Since: jdk.Oldest, Class: throw.IOException, Text: "error=${number}, ${error}"},
}

func (p processes) startFailure(err error) error {
	errno, _ := errors.AsType[syscall.Errno](err)
	return cannotStart.New(p.host.Release, jdk.Parts{"number": strconv.Itoa(int(errno)), "error": sys.Strerror(err)})
}

// cStrings returns the first count strings of a block in which each ends with a zero byte.
func cStrings(t *java.Env, block heap.Ref, count int32) []string {
	return strings.Split(string(t.Heap.Bytes(block)), "\x00")[:count]
}
