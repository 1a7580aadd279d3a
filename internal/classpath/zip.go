package classpath

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
)

// The ZIP records that gojava reads, by their sections in PKWARE's APPNOTE.TXT.
const (
	localSignature, localSize     = "PK\x03\x04", 30 // §4.3.7
	centralSignature, centralSize = "PK\x01\x02", 46 // §4.3.12
	end64Signature, end64Size     = "PK\x06\x06", 56 // §4.3.14
	locatorSignature, locatorSize = "PK\x06\x07", 20 // §4.3.15
	endSignature, endSize         = "PK\x05\x06", 22 // §4.3.16

	zip64Extra = 1              // §4.5.3
	inZip64    = math.MaxUint32 // Stands for a value that is in a zip64 record.

	stored, deflated = 0, 8
	encryptedFlag    = 1
)

// Faults in an archive that the JDK tells apart.
var (
	ErrEmpty           = errors.New("the file is empty")
	ErrDirectorySize   = errors.New("the central directory's size is wrong")
	ErrDirectoryOffset = errors.New("the central directory's offset is wrong")
	ErrHeaderSignature = errors.New("the central directory is damaged")
	ErrHeaderSize      = errors.New("the central directory is damaged: a record runs past its end")
	ErrLocalSignature  = errors.New("the local header is damaged")
)

var (
	errShrunk         = errors.New("the file has been cut short since it was opened")
	errLocalPastEnd   = errors.New("the local header lies past the end of the archive")
	errDataPastEnd    = errors.New("the data runs past the end of the archive")
	errNoEndRecord    = errors.New("not a JAR or ZIP file")
	errEndRecordIsCut = errors.New("the archive is cut short or damaged: it has no central directory")
)

func u16(data []byte, at int) int    { return int(binary.LittleEndian.Uint16(data[at:])) }
func u32(data []byte, at int) uint32 { return binary.LittleEndian.Uint32(data[at:]) }
func u64(data []byte, at int) uint64 { return binary.LittleEndian.Uint64(data[at:]) }

// hasRecord reports whether data starts with a record of this signature and fixed size.
func hasRecord(data []byte, signature string, size int) bool {
	return len(data) >= size && string(data[:4]) == signature
}

// An archive is a ZIP file whose central directory has been located.
type archive struct {
	file io.ReaderAt
	size int64 // When it was opened.

	base     int64 // What offsets count from: the end of any script in front of the archive.
	prefixed bool  // The file does not start with a local header.

	directoryAt, directorySize int64
	count                      int // As the end record has it, which may be wrong.
	comment                    []byte
}

// ReadAt fills data from a range that lay within the file when it was opened.
func (a *archive) ReadAt(data []byte, at int64) (int, error) {
	n, err := a.file.ReadAt(data, at)
	switch {
	case n == len(data):
		return n, nil
	case errors.Is(err, io.EOF):
		return n, errShrunk
	}
	return n, err
}

func (a *archive) bytesAt(at, size int64) ([]byte, error) {
	data := make([]byte, size)
	if _, err := a.ReadAt(data, at); err != nil {
		return nil, err
	}
	return data, nil
}

// recordAt returns the record of this signature and fixed size at a position, or nil if there is none.
func (a *archive) recordAt(at int64, signature string, size int) ([]byte, error) {
	if at < 0 || at > a.size-int64(size) {
		return nil, nil
	}
	record, err := a.bytesAt(at, int64(size))
	if !hasRecord(record, signature, size) {
		return nil, err
	}
	return record, nil
}

// locate finds the central directory through the last end record that makes sense.
func locate(file io.ReaderAt, size int64) (*archive, error) {
	if size == 0 {
		return nil, ErrEmpty
	}
	a := &archive{file: file, size: size}
	first, err := a.recordAt(0, localSignature, len(localSignature))
	if err != nil {
		return nil, err
	}
	a.prefixed = first == nil
	if err = a.findEnd(endSize); err != nil { // Few archives have a comment.
		err = a.findEnd(endSize + math.MaxUint16)
	}
	if errors.Is(err, errNoEndRecord) && !a.prefixed {
		err = errEndRecordIsCut
	}
	if err != nil {
		return nil, err
	}
	return a, nil
}

// findEnd looks for the end record within reach of the file's end.
func (a *archive) findEnd(reach int64) error {
	tailAt := max(a.size-reach, 0)
	tail, err := a.bytesAt(tailAt, a.size-tailAt)
	if err != nil {
		return err
	}
	fault := errNoEndRecord
	for at := len(tail) - endSize; at >= 0; at-- {
		end := tail[at:]
		if !hasRecord(end, endSignature, endSize) {
			continue
		}
		// The signature may be part of a comment. Bytes after the comment are tolerated if
		// the record leads to a directory.
		commentSize := u16(end, 20)
		exact := endSize+commentSize == len(end)
		err := a.readEnd(end, tailAt+int64(at))
		if err == nil && (exact || a.directorySize > 0) {
			a.comment, _ = span(end, endSize, uint64(commentSize))
			return nil
		}
		if exact {
			fault = err
		}
	}
	return fault
}

// readEnd notes where an end record says that the directory is, and checks that it starts there.
func (a *archive) readEnd(end []byte, at int64) error {
	count, size, offset := uint64(u16(end, 10)), uint64(u32(end, 12)), uint64(u32(end, 16))
	end64, at64, err := a.findEnd64(at)
	if err != nil {
		return err
	}
	if end64 != nil {
		at = at64
		count, size, offset = u64(end64, 32), u64(end64, 40), u64(end64, 48)
	}
	if size > uint64(at) || size > math.MaxUint32 {
		return ErrDirectorySize
	}
	if offset > uint64(at)-size {
		return ErrDirectoryOffset
	}
	a.directoryAt, a.directorySize = at-int64(size), int64(size)
	a.base = a.directoryAt - int64(offset)
	a.count = int(min(count, size/centralSize))
	if size == 0 {
		return nil
	}
	first, err := a.recordAt(a.directoryAt, centralSignature, centralSize)
	if first == nil && err == nil {
		return ErrHeaderSignature
	}
	return err
}

// findEnd64 returns the zip64 end record that goes with an end record, if any, and its position.
func (a *archive) findEnd64(endAt int64) ([]byte, int64, error) {
	locatorAt := endAt - locatorSize
	locator, err := a.recordAt(locatorAt, locatorSignature, locatorSize)
	if locator == nil {
		return nil, 0, err
	}
	// The stated position is wrong behind a script, where the record still adjoins its locator.
	adjoining := locatorAt - end64Size
	for _, at := range [...]int64{min(int64(u64(locator, 8)), adjoining), adjoining} {
		if record, err := a.recordAt(at, end64Signature, end64Size); record != nil || err != nil {
			return record, at, err
		}
	}
	return nil, 0, nil
}

// A header is one whole record of the central directory.
type header []byte

// firstHeader returns the record that the rest of a directory starts with.
func firstHeader(rest []byte) (header, error) {
	if !hasRecord(rest, centralSignature, centralSize) {
		return nil, ErrHeaderSignature
	}
	size := centralSize + u16(rest, 28) + u16(rest, 30) + u16(rest, 32)
	if size > len(rest) {
		return nil, ErrHeaderSize
	}
	return header(rest[:size]), nil
}

func (h header) name() []byte    { return h[centralSize : centralSize+u16(h, 28)] }
func (h header) extra() []byte   { return h[centralSize+u16(h, 28):][:u16(h, 30)] }
func (h header) method() int     { return u16(h, 10) }
func (h header) encrypted() bool { return u16(h, 8)&encryptedFlag != 0 }

// extent returns the file's inflated and packed sizes and the offset of its local header.
func (h header) extent() (size, packed, offset uint64) {
	values := [...]uint64{uint64(u32(h, 24)), uint64(u32(h, 20)), uint64(u32(h, 42))}
	wide := h.extraField(zip64Extra)
	for i, value := range values {
		if value == inZip64 && len(wide) >= 8 {
			values[i], wide = u64(wide, 0), wide[8:]
		}
	}
	return values[0], values[1], values[2]
}

func (h header) extraField(tag int) []byte {
	fields := h.extra()
	for len(fields) >= 4 {
		end := min(4+u16(fields, 2), len(fields))
		if u16(fields, 0) == tag {
			return fields[4:end]
		}
		fields = fields[end:]
	}
	return nil
}

// packedData returns the position of a file's bytes as stored, and checks that it has so many.
// Sizes come from the directory alone, so data descriptors need no care.
func (a *archive) packedData(offset, packed uint64) (int64, error) {
	at, err := a.localAt(offset)
	if err != nil {
		return 0, err
	}
	local, err := a.bytesAt(at, localSize)
	if err != nil {
		return 0, err
	}
	return a.dataAfter(local, at, packed)
}

// localAt returns the position of the local header at an offset, whose fixed part is within the file.
func (a *archive) localAt(offset uint64) (int64, error) {
	if a.size-a.base < localSize || offset > uint64(a.size-a.base-localSize) {
		return 0, errLocalPastEnd
	}
	return a.base + int64(offset), nil
}

// dataAfter returns the position of the packed bytes that follow a local header.
func (a *archive) dataAfter(local []byte, at int64, packed uint64) (int64, error) {
	if !hasRecord(local, localSignature, localSize) {
		return 0, ErrLocalSignature
	}
	at += int64(localSize + u16(local, 26) + u16(local, 28))
	if at > a.size || packed > uint64(a.size-at) {
		return 0, errDataPastEnd
	}
	return at, nil
}
