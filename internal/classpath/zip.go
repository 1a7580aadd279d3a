package classpath

import (
	"bytes"
	"encoding/binary"
	"errors"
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

func u16(data []byte, at int) int    { return int(binary.LittleEndian.Uint16(data[at:])) }
func u32(data []byte, at int) uint32 { return binary.LittleEndian.Uint32(data[at:]) }
func u64(data []byte, at int) uint64 { return binary.LittleEndian.Uint64(data[at:]) }

// hasRecord reports whether data starts with a record of this signature and fixed size.
func hasRecord(data []byte, signature string, size int) bool {
	return len(data) >= size && string(data[:4]) == signature
}

// An archive is a ZIP file whose central directory has been located.
type archive struct {
	body      []byte // What offsets count from: the file, less any script in front of it.
	directory []byte
	comment   []byte
	count     int // As the end record has it, which may be wrong.
}

// locate finds the central directory through the last end record that makes sense.
func locate(file []byte) (archive, error) {
	if len(file) == 0 {
		return archive{}, ErrEmpty
	}
	first := max(0, len(file)-endSize-math.MaxUint16)
	var fault error
	for at := len(file) - endSize; at >= first; at-- {
		if !hasRecord(file[at:], endSignature, endSize) {
			continue
		}
		found, err := readEnd(file, at)
		// The signature may be part of a comment. Bytes after the comment are tolerated if
		// the record leads to a directory.
		exact := at+endSize+u16(file, at+20) == len(file)
		if err == nil && (exact || hasRecord(found.directory, centralSignature, centralSize)) {
			found.comment, _ = span(file, uint64(at+endSize), uint64(u16(file, at+20)))
			return found, nil
		}
		if exact {
			fault = err
		}
	}
	if fault != nil {
		return archive{}, fault
	}
	if bytes.HasPrefix(file, []byte(localSignature)) {
		return archive{}, errors.New("the archive is cut short or damaged: it has no central directory")
	}
	return archive{}, errors.New("not a JAR or ZIP file")
}

func readEnd(file []byte, at int) (archive, error) {
	count, size, offset := uint64(u16(file, at+10)), uint64(u32(file, at+12)), uint64(u32(file, at+16))
	if at64, ok := findEnd64(file, at); ok {
		at, count, size, offset = at64, u64(file, at64+32), u64(file, at64+40), u64(file, at64+48)
	}
	if size > uint64(at) || size > math.MaxUint32 {
		return archive{}, ErrDirectorySize
	}
	if offset > uint64(at)-size {
		return archive{}, ErrDirectoryOffset
	}
	start := uint64(at) - size
	return archive{body: file[start-offset:], directory: file[start:at], count: int(min(count, size/centralSize))}, nil
}

// findEnd64 returns the position of the zip64 end record that goes with an end record.
func findEnd64(file []byte, end int) (int, bool) {
	locator := end - locatorSize
	if locator < end64Size || !hasRecord(file[locator:], locatorSignature, locatorSize) {
		return 0, false
	}
	// The stated position is wrong behind a script, where the record still adjoins its locator.
	for _, at := range [...]uint64{u64(file, locator+8), uint64(locator - end64Size)} {
		if at < uint64(locator) && hasRecord(file[at:locator], end64Signature, end64Size) {
			return int(at), true
		}
	}
	return 0, false
}

// A header is one whole record of the central directory.
type header []byte

// headerAt returns the record at an offset in the directory.
func (a *archive) headerAt(offset int) (header, error) {
	rest := a.directory[offset:]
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

// packedData returns a file's bytes as stored. Sizes come from the directory alone, so data
// descriptors need no care.
func (a *archive) packedData(offset, packed uint64) ([]byte, error) {
	local, ok := span(a.body, offset, localSize)
	if !ok {
		return nil, errors.New("the local header lies past the end of the archive")
	}
	if !hasRecord(local, localSignature, localSize) {
		return nil, ErrLocalSignature
	}
	data, ok := span(a.body, offset+uint64(localSize+u16(local, 26)+u16(local, 28)), packed)
	if !ok {
		return nil, errors.New("the data runs past the end of the archive")
	}
	return data, nil
}
