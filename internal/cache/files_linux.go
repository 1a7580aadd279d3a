package cache

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

// ownExecutable is the file that is running, even after it has been replaced.
const ownExecutable = "/proc/self/exe"

// Stamp identifies the content of a file that is too large to digest. No program can set the time of the last
// change of status, so the stamp changes even if a file is overwritten with its size and date kept.
func Stamp(path string) (string, error) {
	var s unix.Stat_t
	if err := unix.Stat(path, &s); err != nil {
		return "", &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	return fmt.Sprint(s.Ino, s.Size, s.Mtim.Nano(), s.Ctim.Nano()), nil
}

const othersWrite, groupWrites fs.FileMode = 0o002, 0o020

func isOwn(info fs.FileInfo) bool { return int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid() }

func isPrivate(info fs.FileInfo) bool {
	return isOwn(info) && info.Mode()&(othersWrite|groupWrites) == 0
}

// Check returns the reason not to use the store's folder, if there is one.
func (s *Store) Check() error {
	outer := filepath.Dir(s.Folder)
	info, err := os.Stat(outer)
	if err != nil {
		return err
	}
	// Where each user has a group of their own, folders are usually made writable for it.
	isSharedWithGroup := info.Mode()&groupWrites != 0 && int(info.Sys().(*syscall.Stat_t).Gid) != os.Getegid()
	if info.Mode()&othersWrite != 0 || isSharedWithGroup {
		return fmt.Errorf("others can write to %q", outer)
	}
	switch info, err = os.Lstat(s.Folder); {
	case err != nil:
		return err
	case !info.IsDir():
		return fmt.Errorf("%q is not a folder", s.Folder)
	case !isPrivate(info):
		return fmt.Errorf("others can write to %q", s.Folder)
	case unix.Access(s.Folder, unix.R_OK|unix.W_OK|unix.X_OK) != nil:
		return fmt.Errorf("%q is not writable", s.Folder)
	}
	return nil
}

// makeFolder makes a private folder and its parents. It makes none in another user's, as root would under sudo.
func makeFolder(path string) error {
	parent := filepath.Dir(path)
	info, err := os.Stat(parent)
	switch {
	case errors.Is(err, fs.ErrNotExist) && parent != path:
		err = makeFolder(parent)
	case err == nil && !isOwn(info) && info.Mode()&fs.ModeSticky == 0:
		err = fmt.Errorf("%q belongs to another user", parent)
	}
	if err != nil {
		return err
	}
	if err := os.Mkdir(path, 0o700); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// openPrivate opens a regular file that only the user can have written. It neither follows a link nor waits for a pipe.
func openPrivate(path string) (*os.File, fs.FileInfo, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err == nil && (!info.Mode().IsRegular() || !isPrivate(info)) {
		err = fs.ErrPermission
	}
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return file, info, nil
}

// removeIfFolder removes an empty folder, and nothing else.
func removeIfFolder(path string) error { return unix.Rmdir(path) }
