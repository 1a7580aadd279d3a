// Package zip holds the natives of java.util.zip.
//
// The Java side checks every offset and length, and holds a lock on a stream or an archive while
// it uses or closes it.
package zip

import (
	"hash/crc32"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/natives/zip/transcript"
	"gojava/internal/zlib"
)

// Tables returns the package's natives.
func Tables(host *native.Host) []native.Table {
	s, z := new(streams), &archives{host: host}
	s.transcribed = transcript.Pool{Memory: host.Inflated, Streams: &s.pool}
	crc, adler := checksum(updateCRC32), checksum(zlib.Adler32)
	return []native.Table{
		s.inflaterTable(), s.deflaterTable(), z.zipFileTable(), z.jarFileTable(),
		{Class: "java/util/zip/CRC32", Methods: []native.Method{
			{Method: "update(II)I", Func: crc.ofByte},
			{Method: "updateBytes(I[BII)I", Func: crc.ofArray, Until: 8},
			{Method: "updateBytes0(I[BII)I", Func: crc.ofArray, Since: 11},
			{Method: "updateByteBuffer(IJII)I", Func: crc.ofBuffer, Until: 8},
			{Method: "updateByteBuffer0(IJII)I", Func: crc.ofBuffer, Since: 11},
		}},
		{Class: "java/util/zip/Adler32", Methods: []native.Method{
			{Method: "update(II)I", Func: adler.ofByte},
			{Method: "updateBytes(I[BII)I", Func: adler.ofArray},
			{Method: "updateByteBuffer(IJII)I", Func: adler.ofBuffer},
		}},
	}
}

// A source takes a range of bytes from the front of a native's arguments.
type source func(t *java.Env, a java.Args) (data []byte, rest java.Args)

// array takes an array, an offset and a length.
func array(t *java.Env, a java.Args) ([]byte, java.Args) {
	bytes, offset, length := a[0].Ref(), a[1].Int(), a[2].Int()
	return t.Heap.Bytes(bytes)[offset:][:length], a[3:]
}

// buffer takes an address and a length.
func buffer(_ *java.Env, a java.Args) ([]byte, java.Args) {
	address, length := a[0].Long(), int(a[1].Int())
	return native.Memory(address, length), a[2:]
}

// work runs a computation over size bytes. A long one leaves Java state, so that collections need not wait for it.
func work(t *java.Env, size int, compute func()) {
	if size < 256<<10 {
		compute()
	} else {
		t.Blocking(compute)
	}
}

// A checksum extends a sum over more data.
type checksum func(sum uint32, data []byte) uint32

func updateCRC32(sum uint32, data []byte) uint32 { return crc32.Update(sum, crc32.IEEETable, data) }

func (update checksum) of(t *java.Env, start int32, data []byte) (heap.Value, error) {
	sum := uint32(start)
	work(t, len(data), func() { sum = update(sum, data) })
	return heap.Int(int32(sum)), nil
}

func (update checksum) ofByte(t *java.Env, a java.Args) (heap.Value, error) {
	sum, b := a[0].Int(), byte(a[1].Int())
	return update.of(t, sum, []byte{b})
}

func (update checksum) ofArray(t *java.Env, a java.Args) (heap.Value, error) {
	sum := a[0].Int()
	data, _ := array(t, a[1:])
	return update.of(t, sum, data)
}

func (update checksum) ofBuffer(t *java.Env, a java.Args) (heap.Value, error) {
	sum, address, offset, length := a[0].Int(), a[1].Long(), int64(a[2].Int()), int(a[3].Int())
	return update.of(t, sum, native.Memory(address+offset, length))
}
