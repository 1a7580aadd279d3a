package attach

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"

	"gojava/internal/sys"
)

// A VM holds a lock on its file of counters for as long as it lives, as HotSpot does. So VMs in
// containers that share /tmp, whose process IDs mean nothing to each other, leave each other's files alone.

const countersPrefix = "hsperfdata_"

// Publish makes the file by which jps finds the process, and removes those of the user's killed VMs.
func (e *Endpoint) Publish(user string, counters []Counter) error {
	folder := filepath.Join(e.folder, countersPrefix+user)
	if err := e.writeCounters(folder, encodeCounters(counters, os.Getpagesize())); err != nil {
		return err
	}
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if pid, notNumber := strconv.Atoi(entry.Name()); notNumber == nil && isGone(pid) {
			err = errors.Join(err, removeUnlocked(filepath.Join(folder, entry.Name())))
		}
	}
	return err
}

func isGone(pid int) bool { return pid <= 0 || errors.Is(unix.Kill(pid, 0), unix.ESRCH) }

func (e *Endpoint) writeCounters(folder string, contents []byte) (err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed {
		return nil
	}
	if err := makeOwnFolder(folder); err != nil {
		return err
	}
	path := filepath.Join(folder, e.pid)
	if err := removeUnlocked(path); err != nil {
		return err
	}
	fd, err := unix.Open(path, unix.O_RDWR|unix.O_CREAT|unix.O_EXCL|unix.O_CLOEXEC, 0o600)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, sys.Close(fd)) }()
	e.counters = path
	if err := errors.Join(unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB), sys.WriteAll(fd, contents)); err != nil {
		return err
	}
	_, err = unix.Mmap(fd, 0, len(contents), unix.PROT_NONE, unix.MAP_SHARED) // It keeps the lock, and takes no descriptor from the program.
	return err
}

// makeOwnFolder refuses a link, and a folder that another user could put files in.
func makeOwnFolder(folder string) error {
	if err := unix.Mkdir(folder, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	var status unix.Stat_t
	if err := unix.Lstat(folder, &status); err != nil {
		return err
	}
	if status.Mode&unix.S_IFMT != unix.S_IFDIR || status.Mode&0o022 != 0 || int(status.Uid) != os.Geteuid() {
		return fmt.Errorf("%s is not a folder of this user alone", folder)
	}
	return nil
}

// removeUnlocked removes a file of counters, unless a live VM holds it.
func removeUnlocked(path string) error {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB) == nil {
		err = remove(path)
	}
	return errors.Join(err, sys.Close(fd))
}

// ErrNoCounters says that a process is gone, or has published no counters.
var ErrNoCounters = errors.New("no counters")

// MapCounters maps the counters of another VM for reading. The mapping follows that VM's updates.
func MapCounters(folder string, pid int) (mapping []byte, err error) {
	paths, err := filepath.Glob(filepath.Join(folder, countersPrefix+"*", strconv.Itoa(pid)))
	if err != nil || len(paths) == 0 || isGone(pid) {
		return nil, errors.Join(ErrNoCounters, err)
	}
	// Other users may have left files of that name behind, so take the newest.
	var newest string
	var status unix.Stat_t
	for _, path := range paths {
		var s unix.Stat_t
		if unix.Lstat(path, &s) == nil && s.Mode&unix.S_IFMT == unix.S_IFREG && s.Size > 0 && s.Ctim.Nano() >= status.Ctim.Nano() {
			newest, status = path, s
		}
	}
	if newest == "" {
		return nil, ErrNoCounters
	}
	fd, err := unix.Open(newest, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, sys.Close(fd)) }()
	return unix.Mmap(fd, 0, int(status.Size), unix.PROT_READ, unix.MAP_SHARED)
}

// UnmapCounters undoes MapCounters. It refuses any other memory.
func UnmapCounters(mapping []byte) error { return unix.Munmap(mapping) }
