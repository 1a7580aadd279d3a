package classpath

import (
	"bytes"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"io/fs"
	"iter"
	"math/bits"
	"sync"

	"github.com/klauspost/compress/flate"
)

// A Jar is a JAR or ZIP file. As in java, the last of several files with one name wins, and
// checksums are not looked at.
//
// General ZIP readers allocate for every file, which for rt.jar takes longer than the rest of
// start-up. A Jar only builds a hash table of offsets into the mapped central directory.
type Jar struct {
	archive
	path string
	file mapping

	seed    maphash.Seed
	buckets []uint32 // Each chain's first slot. Its length is a power of two.
	slots   []slot   // In directory order. Slot 0 is unused and ends a chain.

	inflaters sync.Pool
}

// A slot is one file in the hash table. Chains run from later files to earlier ones.
type slot struct{ hash, offset, next uint32 }

// OpenJar maps and indexes an archive.
func OpenJar(path string) (*Jar, error) {
	file, err := mapFile(path)
	if err != nil {
		return nil, err
	}
	jar, err := newJar(path, file)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.close())
	}
	jar.file = file
	return jar, nil
}

func newJar(path string, data []byte) (*Jar, error) {
	found, err := locate(data)
	if err != nil {
		return nil, err
	}
	j := &Jar{archive: found, path: path, seed: maphash.MakeSeed(), slots: make([]slot, 1, found.count+1)}
	for offset := 0; offset < len(j.directory); {
		h, err := j.headerAt(offset)
		if err != nil {
			return nil, err
		}
		j.slots = append(j.slots, slot{hash: uint32(maphash.Bytes(j.seed, h.name())), offset: uint32(offset)})
		offset += len(h)
	}
	j.buckets = make([]uint32, 1<<bits.Len(uint(len(j.slots)/2)))
	for i := 1; i < len(j.slots); i++ {
		first := j.bucket(j.slots[i].hash)
		j.slots[i].next, *first = *first, uint32(i)
	}
	return j, nil
}

func (j *Jar) bucket(hash uint32) *uint32 { return &j.buckets[hash&uint32(len(j.buckets)-1)] }

// header returns the record of a slot, which newJar has checked.
func (j *Jar) header(i uint32) header { return header(j.directory[j.slots[i].offset:]) }

// find returns the slot of the last file with this name, or 0.
func (j *Jar) find(name string) uint32 {
	hash := uint32(maphash.String(j.seed, name))
	i := *j.bucket(hash)
	for i != 0 && (j.slots[i].hash != hash || string(j.header(i).name()) != name) {
		i = j.slots[i].next
	}
	return i
}

func (j *Jar) String() string { return j.path }

// Close unmaps the archive.
func (j *Jar) Close() error { return j.file.close() }

// Has reports whether the archive holds a file of this name.
func (j *Jar) Has(name string) bool { return j.find(name) != 0 }

// Read implements Entry.
func (j *Jar) Read(name string) ([]byte, error) {
	i := j.find(name)
	if i == 0 {
		return nil, fs.ErrNotExist
	}
	return j.read(j.header(i))
}

// Names implements Entry, in the archive's order and without its directories.
func (j *Jar) Names() iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := uint32(1); int(i) < len(j.slots); i++ {
			raw := j.header(i).name()
			if bytes.HasSuffix(raw, []byte("/")) {
				continue
			}
			if name := string(raw); j.find(name) == i && !yield(name) {
				return
			}
		}
	}
}

func (j *Jar) read(h header) ([]byte, error) {
	content, err := j.unpack(h)
	if err != nil {
		return nil, fmt.Errorf("%s: %s: %w", j.path, h.name(), err)
	}
	return content, nil
}

func (j *Jar) unpack(h header) ([]byte, error) {
	size, packed, offset := h.extent()
	switch {
	case h.encrypted():
		return nil, errors.New("the file is encrypted")
	case h.method() == stored:
		packed = size
	case h.method() != deflated:
		return nil, fmt.Errorf("compression method %d is not one that JARs may use", h.method())
	}
	if size > MaxFileSize {
		return nil, ErrTooLarge
	}
	data, err := j.packedData(offset, packed)
	if err != nil || h.method() == stored {
		return data, err
	}
	stream, ok := j.inflaters.Get().(inflater)
	if !ok {
		stream = flate.NewReader(nil).(inflater)
	}
	defer j.inflaters.Put(stream)
	if err := stream.Reset(bytes.NewReader(data), nil); err != nil {
		return nil, err
	}
	return inflate(stream, len(data), size)
}

type inflater interface {
	io.Reader
	flate.Resetter
}
