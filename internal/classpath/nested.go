package classpath

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
)

// OpenNested opens a member that is itself an archive, as the libraries of a WAR are. A stored one
// is read in place. A deflated one is inflated into memory, so the caller should look at its size
// first. The result has no file of its own to close.
func (j *Jar) OpenNested(name string) (*Jar, error) {
	path := j.path + "!/" + name
	content, size, err := j.nestedContent(name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	nested, err := newJar(path, content, size)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return nested, nil
}

func (j *Jar) nestedContent(name string) (io.ReaderAt, int64, error) {
	i := j.Index(name)
	if i < 0 {
		return nil, 0, fs.ErrNotExist
	}
	member := j.Member(i)
	method, known := member.Method()
	if !known || member.Encrypted() {
		return nil, 0, errors.New("it is encrypted, or packed in a way that JARs may not use")
	}
	if method == stored {
		packed, err := member.Packed()
		if err != nil {
			return nil, 0, err
		}
		return packed, packed.Size(), nil
	}
	size, packed, offset := member.h.extent()
	content, err := j.readDeflated(member.h, offset, packed, size)
	return bytes.NewReader(content), int64(len(content)), err
}
