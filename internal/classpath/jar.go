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
	"os"
	"slices"
	"sync"
	"unsafe"

	"gojava/internal/zlib"
)

// A Jar is a JAR or ZIP file. As in java, the last of several files with one name wins, and
// checksums are not looked at.
//
// General ZIP readers allocate for every file, which for rt.jar takes longer than the rest of
// start-up. A Jar only builds a hash table of offsets into its copy of the central directory.
// Like java, it keeps the file open.
type Jar struct {
	*archive
	path      string
	opened    *os.File
	directory []byte
	memory    *slab // For the directory and stored files. Nil unless the archive is large.

	seed    maphash.Seed
	buckets []uint32 // Each chain's first slot. Its length is a power of two.
	slots   []slot   // In directory order. Slot 0 is unused and ends a chain.

	inflaters sync.Pool

	listVersions sync.Once
	versions     []int // Of a multi-release JAR.
}

// A slot is one file in the hash table. Chains run from later files to earlier ones.
type slot struct{ hash, offset, next uint32 }

// OpenJar opens and indexes an archive.
func OpenJar(path string) (*Jar, error) {
	file, size, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	jar, err := newJar(path, file, size)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.Close())
	}
	jar.opened = file
	return jar, nil
}

func newJar(path string, file io.ReaderAt, size int64) (*Jar, error) {
	found, err := locate(file, size)
	if err != nil {
		return nil, err
	}
	j := &Jar{archive: found, path: path, seed: maphash.MakeSeed(), slots: make([]slot, 1, found.count+1)}
	if j.directorySize >= hugePage/2 {
		j.memory = new(slab)
	}
	j.directory = j.memory.take(j.directorySize)
	if _, err := j.ReadAt(j.directory, j.directoryAt); err != nil {
		return nil, err
	}
	for offset := 0; offset < len(j.directory); {
		h, err := firstHeader(j.directory[offset:])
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
	return j.findHashed(name, uint32(maphash.String(j.seed, name)))
}

func (j *Jar) findHashed(name string, hash uint32) uint32 {
	i := *j.bucket(hash)
	for i != 0 && (j.slots[i].hash != hash || string(j.header(i).name()) != name) {
		i = j.slots[i].next
	}
	return i
}

func (j *Jar) String() string { return j.path }

// Close closes the file. What has been read stays valid.
func (j *Jar) Close() error { return j.opened.Close() }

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

// Names implements Entry, in the archive's order and without its directories. The names are views of the
// central directory, which never changes.
func (j *Jar) Names() iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := uint32(1); int(i) < len(j.slots); i++ {
			raw := j.header(i).name()
			if bytes.HasSuffix(raw, []byte("/")) {
				continue
			}
			if name := unsafe.String(unsafe.SliceData(raw), len(raw)); j.findHashed(name, j.slots[i].hash) == i && !yield(name) {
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
	if h.method() == stored {
		return j.readStored(h, offset, int64(size))
	}
	return j.readDeflated(h, offset, packed, size)
}

// readDeflated takes the local header and the packed bytes in one read, as readStored does.
func (j *Jar) readDeflated(h header, offset, packed, size uint64) ([]byte, error) {
	at, err := j.localAt(offset)
	if err != nil {
		return nil, err
	}
	z, ok := j.inflaters.Get().(*inflater)
	if !ok {
		z = &inflater{stream: zlib.NewInflater(true)}
	}
	defer j.inflaters.Put(z)
	const slack = 64 // A local header's extra fields may be longer than the central ones.
	wanted := min(packed, 2*max(size, MaxFileSize))
	head := int64(localSize + len(h.name()) + len(h.extra()) + slack)
	both, err := z.read(j.archive, at, min(head+int64(wanted), j.size-at))
	if err != nil {
		return nil, err
	}
	dataAt, err := j.dataAfter(both, at, packed)
	if err != nil {
		return nil, err
	}
	input, ok := span(both, uint64(dataAt-at), wanted)
	if !ok {
		if input, err = z.read(j.archive, dataAt, int64(wanted)); err != nil {
			return nil, err
		}
	}
	return inflate(z.stream, input, size)
}

// An inflater is what one file after another is inflated with.
type inflater struct {
	buffer []byte
	stream *zlib.Inflater
}

// read returns some bytes of a file, which are valid until the next call.
func (z *inflater) read(file io.ReaderAt, at, size int64) ([]byte, error) {
	z.buffer = slices.Grow(z.buffer[:0], int(size))[:size]
	_, err := file.ReadAt(z.buffer, at)
	return z.buffer, err
}

// readStored takes the local header and the content in one read, if that header is no longer than
// the central one suggests. System calls are much of what loading a class from rt.jar costs.
func (j *Jar) readStored(h header, offset uint64, size int64) ([]byte, error) {
	at, err := j.localAt(offset)
	if err != nil {
		return nil, err
	}
	both := j.memory.take(min(int64(localSize+len(h.name())+len(h.extra()))+size, j.size-at))
	if _, err := j.ReadAt(both, at); err != nil {
		return nil, err
	}
	dataAt, err := j.dataAfter(both, at, uint64(size))
	if err != nil {
		return nil, err
	}
	if content, ok := span(both, uint64(dataAt-at), uint64(size)); ok {
		return content, nil
	}
	return j.bytesAt(dataAt, size)
}

// peek reads the first file of this name in an archive, without indexing that.
func peek(path, name string) ([]byte, error) {
	file, size, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	found, err := locate(file, size)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	h, err := found.search(name, 1<<10) // A manifest is nearly always among the first files.
	if h == nil {
		h, err = found.search(name, found.directorySize)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return (&Jar{archive: found, path: path}).read(h)
}

// search returns the first record with this name within reach of the directory's start.
func (a *archive) search(name string, reach int64) (header, error) {
	rest, err := a.bytesAt(a.directoryAt, min(reach, a.directorySize))
	if err != nil {
		return nil, err
	}
	for len(rest) > 0 {
		h, err := firstHeader(rest)
		if err != nil || string(h.name()) == name {
			return h, err
		}
		rest = rest[len(h):]
	}
	return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
}
