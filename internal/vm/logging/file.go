package logging

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// fileName fills in %p, %t and %hn.
func fileName(pattern string, started time.Time, modular bool) string {
	pid := strconv.Itoa(os.Getpid())
	if !modular {
		pid = "pid" + pid
	}
	return strings.NewReplacer("%p", pid, "%t", started.Format("2006-01-02_15-04-05"), "%hn", hostName()).Replace(pattern)
}

// A rotatingFile is a log with older ones beside it. With a count of 3, gc.log is renamed to gc.log.0,
// then to gc.log.1, gc.log.2 and gc.log.0 again. That happens when it is full, and at the start of a run.
type rotatingFile struct {
	file        *os.File
	name        string
	count, next int   // The number of older files, and the one to replace next.
	size, limit int64 // No limit is zero.
}

// openFile starts an empty log. A device, a pipe or a link such as /dev/stdout is only appended to.
func openFile(name string, count int, limit int64) (*rotatingFile, error) {
	f := &rotatingFile{name: name, count: count, limit: limit}
	info, err := os.Lstat(name)
	exists := err == nil
	switch {
	case exists && !info.Mode().IsRegular():
		f.count = 0
		return f, f.open(0)
	case exists && count > 0:
		f.next = f.oldest()
		return f, f.rotate()
	}
	return f, f.open(os.O_TRUNC)
}

func (f *rotatingFile) open(flag int) error {
	file, err := os.OpenFile(f.name, os.O_WRONLY|os.O_CREATE|os.O_APPEND|flag, 0o666)
	if err == nil {
		f.file, f.size = file, 0
	}
	return err
}

// archive returns the name of an older file. The numbers all have the same width.
func (f *rotatingFile) archive(i int) string {
	return fmt.Sprintf("%s.%0*d", f.name, len(strconv.Itoa(f.count-1)), i)
}

// oldest returns the first number that is free, or else that of the oldest file.
func (f *rotatingFile) oldest() (oldest int) {
	var earliest time.Time
	for i := range f.count {
		info, err := os.Stat(f.archive(i))
		if err != nil {
			return i
		}
		if i == 0 || info.ModTime().Before(earliest) {
			oldest, earliest = i, info.ModTime()
		}
	}
	return oldest
}

// rotate leaves the old file open if it fails, so that the log goes on there.
func (f *rotatingFile) rotate() error {
	if err := os.Rename(f.name, f.archive(f.next)); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	f.next = (f.next + 1) % f.count
	full := f.file
	if err := f.open(os.O_TRUNC); err != nil || full == nil {
		return err
	}
	return full.Close()
}

func (f *rotatingFile) Write(line []byte) (int, error) {
	n, err := f.file.Write(line)
	f.size += int64(n)
	if err == nil && f.count > 0 && f.limit > 0 && f.size >= f.limit {
		err = f.rotate()
	}
	return n, err
}
