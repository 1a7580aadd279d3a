package io

import (
	"errors"
	"path"
	"strings"

	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/sys"
)

type fileSystem struct{ host *native.Host }

func fileSystemTable(host *native.Host) native.Table {
	f := fileSystem{host}
	return native.Table{Class: "java/io/UnixFileSystem", Methods: []native.Method{
		{Method: "canonicalize0(Ljava/lang/String;)Ljava/lang/String;", Func: f.canonicalize},
		{Method: "getBooleanAttributes0(Ljava/io/File;)I", Func: f.query(attributes)},
		{Method: "checkAccess(Ljava/io/File;I)Z", Func: f.try(checkAccess), Until: 17},
		{Method: "checkAccess0(Ljava/io/File;I)Z", Func: f.try(checkAccess), Since: 21},
		{Method: "getLastModifiedTime(Ljava/io/File;)J", Func: f.query(lastModified), Until: 17},
		{Method: "getLastModifiedTime0(Ljava/io/File;)J", Func: f.query(lastModified), Since: 21},
		{Method: "setLastModifiedTime(Ljava/io/File;J)Z", Func: f.try(setLastModified), Until: 17},
		{Method: "setLastModifiedTime0(Ljava/io/File;J)Z", Func: f.try(setLastModified), Since: 21},
		{Method: "getLength(Ljava/io/File;)J", Func: f.query(fileLength), Until: 17},
		{Method: "getLength0(Ljava/io/File;)J", Func: f.query(fileLength), Since: 21},
		{Method: "setPermission(Ljava/io/File;IZZ)Z", Func: f.try(setPermission), Until: 17},
		{Method: "setPermission0(Ljava/io/File;IZZ)Z", Func: f.try(setPermission), Since: 21},
		{Method: "setReadOnly(Ljava/io/File;)Z", Func: f.try(setReadOnly), Until: 17},
		{Method: "setReadOnly0(Ljava/io/File;)Z", Func: f.try(setReadOnly), Since: 21},
		{Method: "createFileExclusively(Ljava/lang/String;)Z", Func: f.createFile, Until: 17},
		{Method: "createFileExclusively0(Ljava/lang/String;)Z", Func: f.createFile, Since: 21},
		{Method: "createDirectory(Ljava/io/File;)Z", Func: f.try(createDirectory), Until: 17},
		{Method: "createDirectory0(Ljava/io/File;)Z", Func: f.try(createDirectory), Since: 21},
		{Method: "delete0(Ljava/io/File;)Z", Func: f.try(remove)},
		{Method: "rename0(Ljava/io/File;Ljava/io/File;)Z", Func: f.rename},
		{Method: "list(Ljava/io/File;)[Ljava/lang/String;", Func: f.list, Until: 17},
		{Method: "list0(Ljava/io/File;)[Ljava/lang/String;", Func: f.list, Since: 21},
		{Method: "getSpace(Ljava/io/File;I)J", Func: f.query(space), Until: 17},
		{Method: "getSpace0(Ljava/io/File;I)J", Func: f.query(space), Since: 21},
		{Method: "getNameMax0(Ljava/lang/String;)J", Func: f.nameMax, Since: 11},
	}}
}

// path returns the name of a java.io.File.
func (f fileSystem) path(t *java.Env, file heap.Ref) (string, error) {
	if file == heap.Null {
		return "", native.NullPointer()
	}
	return f.host.PathBytes(t, t.Fields(file, "java/io/File").Ref("path"))
}

// query makes a native that asks about a File, and answers zero or false if the system call fails.
func (f fileSystem) query(ask func(path string, a java.Args) (heap.Value, error)) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) {
		file := a[1].Ref()
		name, err := f.path(t, file)
		if err != nil {
			return heap.Void, err
		}
		var answer heap.Value
		if blocking(t, func() (err error) { answer, err = ask(name, a); return err }) != nil {
			answer = heap.Long(0)
		}
		return answer, nil
	}
}

// try makes a native that reports whether an action on a File succeeds.
func (f fileSystem) try(action func(path string, a java.Args) error) java.Native {
	return f.query(func(path string, a java.Args) (heap.Value, error) { return heap.Bool(true), action(path, a) })
}

func stat(path string) (s unix.Stat_t, err error) {
	err = unix.Stat(path, &s)
	return s, err
}

func attributes(path string, _ java.Args) (heap.Value, error) {
	const exists, regular, directory = 1, 2, 4
	s, err := stat(path)
	switch s.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		return heap.Int(exists | regular), err
	case unix.S_IFDIR:
		return heap.Int(exists | directory), err
	}
	return heap.Int(exists), err
}

func lastModified(path string, _ java.Args) (heap.Value, error) {
	s, err := stat(path)
	return heap.Long(s.Mtim.Sec*1e3 + s.Mtim.Nsec/1e6), err
}

func setLastModified(path string, a java.Args) error {
	millis := a[2].Long()
	return unix.UtimesNano(path, []unix.Timespec{{Nsec: unix.UTIME_OMIT}, {Sec: millis / 1e3, Nsec: millis % 1e3 * 1e6}})
}

func fileLength(path string, _ java.Args) (heap.Value, error) {
	s, err := stat(path)
	return heap.Long(s.Size), err
}

func space(path string, a java.Args) (heap.Value, error) {
	which := a[2].Int()
	var s unix.Statfs_t
	err := unix.Statfs(path, &s)
	blocks := [...]uint64{s.Blocks, s.Bfree, s.Bavail} // SPACE_TOTAL, SPACE_FREE and SPACE_USABLE.
	return heap.Long(int64(blocks[which]) * s.Frsize), err
}

// Java numbers read, write and execute access as Unix does.

func checkAccess(path string, a java.Args) error {
	access := uint32(a[2].Int())
	return unix.Access(path, access)
}

func setPermission(path string, a java.Args) error {
	access, enable, ownerOnly := uint32(a[2].Int()), a[3].Bool(), a[4].Bool()
	bits := access * 0o111
	if ownerOnly {
		bits = access * 0o100
	}
	if enable {
		return changeMode(path, bits, 0)
	}
	return changeMode(path, 0, bits)
}

func setReadOnly(path string, _ java.Args) error { return changeMode(path, 0, 0o222) }

func changeMode(path string, grant, revoke uint32) error {
	s, err := stat(path)
	if err != nil {
		return err
	}
	return unix.Chmod(path, (s.Mode|grant)&^revoke)
}

func createDirectory(path string, _ java.Args) error { return unix.Mkdir(path, 0o777) }

func remove(path string, _ java.Args) error {
	if err := unix.Unlink(path); !errors.Is(err, unix.EISDIR) {
		return err
	}
	return unix.Rmdir(path)
}

func (f fileSystem) rename(t *java.Env, a java.Args) (heap.Value, error) {
	target := a[2].Ref()
	to, err := f.path(t, target)
	if err != nil {
		return heap.Void, err
	}
	return f.try(func(from string, _ java.Args) error { return unix.Rename(from, to) })(t, a)
}

func (f fileSystem) createFile(t *java.Env, a java.Args) (heap.Value, error) {
	pathName := a[1].Ref()
	name, err := f.host.PathBytes(t, pathName)
	if err != nil {
		return heap.Void, err
	}
	err = blocking(t, func() error {
		fd, err := openFile(name, unix.O_RDWR|unix.O_CREAT|unix.O_EXCL)
		if err != nil {
			return err
		}
		return sys.Close(fd)
	})
	if errors.Is(err, unix.EEXIST) || name == "/" {
		return heap.Bool(false), nil
	}
	return heap.Bool(true), ioException(err)
}

func (f fileSystem) list(t *java.Env, a java.Args) (heap.Value, error) {
	file := a[1].Ref()
	folder, err := f.path(t, file)
	if err != nil {
		return heap.Void, err
	}
	var names []string
	if blocking(t, func() (err error) { names, err = readNames(folder); return err }) != nil {
		return heap.Null.Value(), nil //nolint:nilerr // Null is how File.list fails.
	}
	array, err := t.NewArray("[Ljava/lang/String;", len(names))
	if err != nil {
		return heap.Void, err
	}
	for i, name := range names {
		element, err := f.host.PathString(t, name)
		if err != nil {
			return heap.Void, err
		}
		t.Heap.SetElement(array, i, element)
	}
	return array.Value(), nil
}

func readNames(folder string) (names []string, err error) {
	directory, err := sys.OpenDirectory(folder)
	if err != nil {
		return nil, err
	}
	defer func() { _ = directory.Close() }()
	for {
		name, err := directory.Next()
		if name == "" {
			return names, err
		}
		names = append(names, name)
	}
}

func (f fileSystem) nameMax(t *java.Env, a java.Args) (heap.Value, error) {
	parent := a[1].Ref()
	if parent != heap.Null {
		var s unix.Statfs_t
		folder, err := f.host.PathBytes(t, parent)
		if err != nil {
			return heap.Void, err
		}
		if blocking(t, func() error { return unix.Statfs(folder, &s) }) == nil {
			return heap.Long(s.Namelen), nil
		}
	}
	return heap.Long(unix.NAME_MAX), nil
}

func (f fileSystem) canonicalize(t *java.Env, a java.Args) (heap.Value, error) {
	pathName := a[1].Ref()
	name, err := f.host.PathBytes(t, pathName)
	if err != nil {
		return heap.Void, err
	}
	var canonical string
	if err := blocking(t, func() (err error) { canonical, err = canonicalPath(name); return err }); err != nil {
		return heap.Void, ioException(err)
	}
	return native.Object(f.host.PathString(t, canonical))
}

// canonicalPath resolves the links in as much of an absolute path as exists, and tidies the rest as text.
func canonicalPath(name string) (string, error) {
	if len(name) > unix.PathMax {
		return "", unix.ENAMETOOLONG
	}
	for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], '/') {
		resolved, err := sys.RealPath(name[:end])
		if err == nil {
			return path.Join(resolved, name[end:]), nil
		}
		absent := errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.EACCES)
		if !absent && end < len(name) {
			return "", err
		}
	}
	return path.Clean(name), nil
}
