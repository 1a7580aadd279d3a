package zip

import (
	"errors"
	"io"
	"io/fs"
	"sync"
	"syscall"

	"gojava/internal/classpath"
)

// sharedJars lets all ZipFiles of one unchanged file share a descriptor and an index, as JDK 8 does.
// Programs that open a JAR for each resource, and leave closing to the finaliser, rely on that.
type sharedJars struct {
	mu   sync.Mutex
	open map[fileVersion]*sharedJar
}

type fileVersion struct {
	device, inode uint64
	size          int64
	modified      syscall.Timespec
}

type sharedJar struct {
	*classpath.Jar
	version fileVersion
	users   int
}

func (s *sharedJars) acquire(path string) (*sharedJar, error) {
	var info syscall.Stat_t
	err := syscall.Stat(path, &info)
	if err == nil && info.Mode&syscall.S_IFMT == syscall.S_IFDIR {
		err = syscall.EISDIR
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	version := fileVersion{info.Dev, info.Ino, info.Size, info.Mtim}

	s.mu.Lock()
	defer s.mu.Unlock()
	shared := s.open[version]
	if shared == nil {
		jar, err := openChecked(path)
		if err != nil {
			return nil, err
		}
		if s.open == nil {
			s.open = map[fileVersion]*sharedJar{}
		}
		shared = &sharedJar{Jar: jar, version: version}
		s.open[version] = shared
	}
	shared.users++
	return shared, nil
}

func (s *sharedJars) release(shared *sharedJar) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	shared.users--
	if shared.users > 0 {
		return nil
	}
	delete(s.open, shared.version)
	return shared.Close()
}

// A zipFile is the native half of one ZipFile.
type zipFile struct {
	*sharedJar
	// The member that was read last, so that reading it in pieces looks at its local header once.
	position int
	packed   *io.SectionReader
}

var errPackedData = errors.New("a member's data cannot be read")

// readPacked fills out from an offset in the packed form of the member at a position.
func (f *zipFile) readPacked(position int, offset int64, out []byte) (err error) {
	if f.packed == nil || f.position != position {
		f.position = position
		if f.packed, err = f.Member(position).Packed(); err != nil {
			return err
		}
	}
	if n, err := f.packed.ReadAt(out, offset); n < len(out) {
		return errors.Join(errPackedData, err)
	}
	return nil
}
