package intrinsic

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding"
	stdhash "hash"
	"slices"

	"gojava/internal/heap"
	"gojava/internal/object"
)

const provider = "sun/security/provider/"

// A digest is a class of the JDK whose field "state" has the words that Go's hash has, in order.
type digest struct {
	class    string
	new      func() stdhash.Hash
	wordSize int
	routine  ID
}

type digests []digest

func digestRows() []group {
	all := digests{
		{provider + "MD5", md5.New, 4, MD5}, {provider + "SHA", sha1.New, 4, SHA1},
		{provider + "SHA2", sha256.New, 4, SHA256}, {provider + "SHA5", sha512.New, 8, SHA512},
	}
	groups := []group{
		{provider + "DigestBase", []Row{{Method: "implCompressMultiBlock0([BII)I", ID: DigestBlocks, Body: all.compressBlocks}}},
	}
	for _, d := range all {
		groups = append(groups, group{d.class, []Row{{Method: "implCompress([BI)V", ID: d.routine, Body: d.compressBlock}}})
	}
	return groups
}

func (d digest) compressBlock(t *object.Mutator, a Args) (heap.Value, bool, error) {
	_, done, err := d.compress(t, a[0].Ref(), a[1], a[2].Int(), a[2].Int())
	return heap.Void, done, err
}

func (all digests) compressBlocks(t *object.Mutator, a Args) (heap.Value, bool, error) {
	receiver := t.Classes.ClassOf(a[0].Ref())
	for _, d := range all {
		if receiver.Ancestor(d.class) != nil {
			return d.compress(t, a[0].Ref(), a[1], a[2].Int(), a[3].Int())
		}
	}
	return heap.Void, false, nil
}

// compress takes in the blocks that start from first to last, and returns where they end. Go's
// hashes show their state only in their saved form, which has it big-endian after four bytes.
func (d digest) compress(t *object.Mutator, self heap.Ref, input heap.Value, first, last int32) (heap.Value, bool, error) {
	const stateAt = 4
	h := d.new()
	size := int32(h.BlockSize())
	blocks, ok := part[byte](t, input, first, ((last-first)/size+1)*size)
	if !ok || last < first {
		return heap.Void, false, nil
	}
	state := t.Heap.Bytes(t.Fields(self, d.class).Ref("state"))
	saved, err := h.(encoding.BinaryMarshaler).MarshalBinary()
	if err != nil {
		return heap.Void, false, err
	}
	d.copySwapped(saved[stateAt:], state, len(state))
	if err := h.(encoding.BinaryUnmarshaler).UnmarshalBinary(saved); err != nil {
		return heap.Void, false, err
	}
	work(t, len(blocks), func() { _, err = h.Write(blocks) })
	if err != nil {
		return heap.Void, false, nil // Go refuses some digests in FIPS mode, and the Java code does not.
	}
	if saved, err = h.(encoding.BinaryAppender).AppendBinary(saved[:0]); err == nil {
		d.copySwapped(state, saved[stateAt:], len(state))
	}
	return heap.Int(first + int32(len(blocks))), true, err
}

func (d digest) copySwapped(to, from []byte, n int) {
	copy(to[:n], from)
	for word := range slices.Chunk(to[:n], d.wordSize) {
		slices.Reverse(word)
	}
}
