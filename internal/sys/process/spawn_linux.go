// Package process starts, awaits, signals and describes other processes.
package process

import (
	"errors"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// Piped asks for a pipe in place of one of a Command's streams.
const Piped = -1

// A Command is a program to start.
type Command struct {
	Argv, Env   []string
	Dir         string   // Empty for our own.
	Path        []string // Where to look for the program: our PATH, whatever Env says.
	Streams     [3]int   // Descriptors for standard input, output and error, or Piped.
	MergeErrors bool
}

// SearchPath returns the folders of our PATH.
func SearchPath() []string {
	path, set := os.LookupEnv("PATH")
	if !set {
		path = ":/bin:/usr/bin"
	}
	return strings.Split(path, ":")
}

// Start returns the new process and our end of each pipe.
func (c Command) Start() (pid int, ends [3]int, err error) {
	ends = [3]int{-1, -1, -1}
	var files []uintptr
	var childEnds []int
	defer func() {
		closeAll(childEnds)
		if err != nil {
			closeAll(ends[:])
		}
	}()
	for i, fd := range c.Streams {
		if fd == Piped {
			var pipe [2]int
			if err := unix.Pipe2(pipe[:], unix.O_CLOEXEC); err != nil {
				return 0, ends, err
			}
			ends[i], fd = pipe[0], pipe[1]
			if i == unix.Stdin {
				ends[i], fd = fd, ends[i]
			}
			childEnds = append(childEnds, fd)
		}
		files = append(files, uintptr(fd))
	}
	if c.MergeErrors {
		files[unix.Stderr] = files[unix.Stdout]
	}
	// Java passes on the three streams alone. Descriptors that we open are marked already;
	// this covers those that we inherited, and those of native code.
	if unix.CloseRange(3, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC) != nil {
		markEachCloseOnExec()
	}
	pid, err = c.search(&syscall.ProcAttr{Dir: c.Dir, Env: c.Env, Files: files})
	return pid, ends, err
}

// markEachCloseOnExec does without close_range's flag, which came with Linux 5.11.
func markEachCloseOnExec() {
	open, _ := os.ReadDir("/proc/self/fd") // Without the list, the child is still worth starting.
	for _, entry := range open {
		if fd, err := strconv.Atoi(entry.Name()); err == nil && fd > unix.Stderr {
			unix.CloseOnExec(fd)
		}
	}
}

func closeAll(fds []int) {
	for _, fd := range fds {
		if fd != -1 {
			_ = unix.Close(fd)
		}
	}
}

// search looks for the program as execvp(3) does in the child, so relative to the child's directory.
func (c Command) search(attributes *syscall.ProcAttr) (int, error) {
	name := c.Argv[0]
	if name == "" || strings.Contains(name, "/") {
		return c.exec(name, attributes)
	}
	failure := unix.ENOENT
	for _, dir := range c.Path {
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
func (c Command) exec(file string, attributes *syscall.ProcAttr) (int, error) {
	pid, err := syscall.ForkExec(file, c.Argv, attributes)
	if errors.Is(err, unix.ENOEXEC) {
		return syscall.ForkExec("/bin/sh", slices.Concat([]string{"/bin/sh", file}, c.Argv[1:]), attributes)
	}
	return pid, err
}
