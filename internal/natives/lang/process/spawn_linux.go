package process

import (
	"errors"
	"math"
	"os"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/sys"
	"gojava/internal/throw"
)

// piped asks for a pipe in place of one of a command's streams.
const piped = -1

// A command is a program to start.
type command struct {
	argv, env   []string
	dir         string   // Empty for our own.
	path        []string // Where to look for the program: our PATH, whatever env says.
	streams     [3]int   // Descriptors for standard input, output and error, or piped.
	mergeErrors bool
}

// forkAndExec ignores the launch mechanism and its helper: Go's runtime has its own way to fork.
// It replaces the descriptors with our ends of the pipes, and with -1 where there is no pipe.
func (p processes) forkAndExec(t *java.Env, a java.Args) (heap.Value, error) {
	program, arguments, env, dir, descriptors := a[3].Ref(), a[4].Ref(), a[6].Ref(), a[8].Ref(), heap.Elements[int32](t.Heap, a[9].Ref())
	c := command{
		argv:        append(cStrings(t, program, 1), cStrings(t, arguments, a[5].Int())...),
		env:         sys.Environ(),
		path:        searchPath(),
		streams:     [3]int{int(descriptors[0]), int(descriptors[1]), int(descriptors[2])},
		mergeErrors: a[10].Bool(),
	}
	if env != heap.Null {
		c.env = cStrings(t, env, a[7].Int())
	}
	if dir != heap.Null {
		if c.dir = cStrings(t, dir, 1)[0]; c.dir == "" {
			return heap.Void, p.startFailure(unix.ENOENT) // As chdir would say.
		}
	}
	var pid int
	var ends [3]int
	var err error
	if t.Blocking(func() { pid, ends, err = c.start() }); err != nil {
		return heap.Void, p.startFailure(err)
	}
	for i, end := range ends {
		descriptors[i] = int32(end)
	}
	return heap.Int(int32(pid)), nil
}

func (p processes) startFailure(err error) error {
	errno, _ := errors.AsType[unix.Errno](err)
	if p.host.Release >= 21 {
		return throw.Newf(throw.IOException, "Exec failed, error: %d (%s) ", int(errno), native.Strerror(err))
	}
	return throw.Newf(throw.IOException, "error=%d, %s", int(errno), native.Strerror(err))
}

// cStrings returns the first count strings of a block in which each ends with a zero byte.
func cStrings(t *java.Env, block heap.Ref, count int32) []string {
	return strings.Split(string(t.Heap.Bytes(block)), "\x00")[:count]
}

func searchPath() []string {
	path, set := os.LookupEnv("PATH")
	if !set {
		path = ":/bin:/usr/bin"
	}
	return strings.Split(path, ":")
}

// start returns the new process and our end of each pipe.
func (c command) start() (pid int, ends [3]int, err error) {
	ends = [3]int{-1, -1, -1}
	var files []uintptr
	var childEnds []int
	defer func() {
		closeAll(childEnds)
		if err != nil {
			closeAll(ends[:])
		}
	}()
	for i, fd := range c.streams {
		if fd == piped {
			var pipe [2]int
			if err := unix.Pipe2(pipe[:], unix.O_CLOEXEC); err != nil {
				return 0, ends, err
			}
			if ends[i], fd = pipe[0], pipe[1]; i == unix.Stdin {
				ends[i], fd = fd, ends[i]
			}
			childEnds = append(childEnds, fd)
		}
		files = append(files, uintptr(fd))
	}
	if c.mergeErrors {
		files[unix.Stderr] = files[unix.Stdout]
	}
	// Java passes on the three streams alone. Descriptors that we open are marked already;
	// this covers those that we inherited, on Linux 5.11 and later.
	_ = unix.CloseRange(3, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC)
	pid, err = c.search(&syscall.ProcAttr{Dir: c.dir, Env: c.env, Files: files})
	return pid, ends, err
}

func closeAll(fds []int) {
	for _, fd := range fds {
		if fd != -1 {
			_ = unix.Close(fd)
		}
	}
}

// search looks for the program as execvp(3) does in the child, so relative to the child's directory.
func (c command) search(attributes *syscall.ProcAttr) (int, error) {
	name := c.argv[0]
	if name == "" || strings.Contains(name, "/") {
		return c.exec(name, attributes)
	}
	failure := unix.ENOENT
	for _, dir := range c.path {
		file := name
		if dir != "" {
			file = strings.TrimSuffix(dir, "/") + "/" + name
		}
		if strings.HasPrefix(file, "/") && errors.Is(unix.Access(file, unix.F_OK), unix.ENOENT) {
			continue // Not worth a fork.
		}
		pid, err := c.exec(file, attributes)
		switch errno, _ := errors.AsType[unix.Errno](err); errno {
		case unix.EACCES:
			failure = unix.EACCES
		case unix.ENOENT, unix.ENOTDIR, unix.ELOOP, unix.ESTALE, unix.ENODEV, unix.ETIMEDOUT:
		default:
			return pid, err
		}
	}
	return 0, failure
}

// exec takes a file that the kernel does not recognise for a shell script without a first line.
func (c command) exec(file string, attributes *syscall.ProcAttr) (int, error) {
	pid, err := syscall.ForkExec(file, c.argv, attributes)
	if errors.Is(err, unix.ENOEXEC) {
		return syscall.ForkExec("/bin/sh", slices.Concat([]string{"/bin/sh", file}, c.argv[1:]), attributes)
	}
	return pid, err
}
