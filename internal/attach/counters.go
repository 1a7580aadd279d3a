package attach

import "encoding/binary"

// A Counter is a constant that tools can read without attaching, such as sun.rt.javaCommand.
type Counter struct{ Name, Text string }

// The layout of version 2.0 of the file: a prologue, then an entry for each counter.
const (
	countersMagic  = 0xcafec0c0
	prologueSize   = 32
	entryHeadSize  = 20
	entryAlignment = 8

	littleEndian, majorVersion, minorVersion, accessible = 1, 2, 0, 1
	byteVector, supported, stringUnits, constant         = 'B', 1, 5, 1
)

// encodeCounters returns the file's contents. HotSpot maps only a whole number of pages.
func encodeCounters(counters []Counter, pageSize int) []byte {
	order := binary.LittleEndian
	var entries []byte
	for _, c := range counters {
		dataOffset, dataSize := entryHeadSize+len(c.Name)+1, len(c.Text)+1
		size := roundUp(dataOffset+dataSize, entryAlignment)
		entry := make([]byte, size)
		order.PutUint32(entry, uint32(size))
		order.PutUint32(entry[4:], entryHeadSize) // Where the name is.
		order.PutUint32(entry[8:], uint32(dataSize))
		copy(entry[12:], []byte{byteVector, supported, stringUnits, constant})
		order.PutUint32(entry[16:], uint32(dataOffset))
		copy(entry[entryHeadSize:], c.Name)
		copy(entry[dataOffset:], c.Text)
		entries = append(entries, entry...)
	}
	used := prologueSize + len(entries)
	file := make([]byte, roundUp(used, pageSize))
	binary.BigEndian.PutUint32(file, countersMagic)
	copy(file[4:], []byte{littleEndian, majorVersion, minorVersion, accessible})
	order.PutUint32(file[8:], uint32(used))
	order.PutUint32(file[24:], prologueSize) // Where the first entry is.
	order.PutUint32(file[28:], uint32(len(counters)))
	copy(file[prologueSize:], entries)
	return file
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }
