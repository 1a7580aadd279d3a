package zip

import (
	"errors"
	"io"
	"io/fs"
	"sync"

	"gojava/internal/classpath"
	"gojava/internal/sys"
)

// sharedJars lets all ZipFiles of one unchanged file share a descriptor and an index, as JDK 8 does.
// Programs that open a JAR for each resource, and leave closing to the finaliser, rely on that.
type sharedJars struct {
	mu   sync.Mutex
	open map[sys.FileVersion]*sharedJar
}

type sharedJar struct {
	*classpath.Jar
	version sys.FileVersion
	users   int
}

func (s *sharedJars) acquire(path string) (*sharedJar, error) {
	version, err := sys.VersionOf(path)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	shared := s.open[version]
	if shared == nil {
		jar, err := openChecked(path)
		if err != nil {
			return nil, err
		}
		if s.open == nil {
			s.open = map[sys.FileVersion]*sharedJar{}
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
