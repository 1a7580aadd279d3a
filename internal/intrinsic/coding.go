package intrinsic

import (
	"hash/crc32"

	"gojava/internal/heap"
	"gojava/internal/object"
)

// codingRows has the checksums and Base64.
func codingRows() []group {
	return []group{
		{"java/util/zip/CRC32", []Row{
			{Method: "update(II)I", ID: CRC32},
			{Method: "updateBytes(I[BII)I", ID: CRC32, Leaf: updateCRC32, OnlyNative: true},
			{Method: "updateBytes0(I[BII)I", ID: CRC32, Leaf: updateCRC32},
		}},
		{"java/util/zip/CRC32C", []Row{
			{Method: "updateBytes(I[BII)I", ID: CRC32C, Body: updateCRC32C},
			{Method: "updateDirectByteBuffer(IJII)I", ID: CRC32C},
		}},
		{"java/util/zip/Adler32", []Row{{Method: "update(II)I", ID: Adler32}, {Method: "updateBytes(I[BII)I", ID: Adler32}}},
		{"java/util/Base64$Encoder", []Row{{Method: "encodeBlock([BII[BIZ)V", ID: EncodeBase64}}},
		{"java/util/Base64$Decoder", []Row{{Method: "decodeBlock([BII[BIZZ)I", ID: DecodeBase64}}},
	}
}

func updateCRC32(t *object.Mutator, a Args) (heap.Value, bool) {
	sum, array, offset, length := uint32(a[0].Int()), a[1], a[2].Int(), a[3].Int()
	input, ok := part[byte](t, array, offset, length)
	if !ok || length >= longWork {
		return heap.Void, false
	}
	return heap.Int(int32(crc32.Update(sum, crc32.IEEETable, input))), true
}

// updateCRC32C works on the register itself, which Go's function takes and returns inverted.
func updateCRC32C(t *object.Mutator, a Args) (heap.Value, bool, error) {
	sum, array, offset, end := uint32(a[0].Int()), a[1], a[2].Int(), a[3].Int()
	input, ok := part[byte](t, array, offset, end-offset)
	work(t, len(input), func() { sum = ^crc32.Update(^sum, crc32.MakeTable(crc32.Castagnoli), input) })
	return heap.Int(int32(sum)), ok, nil
}
