package classpath

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"gojava/internal/zlib"
)

// Each compressor of jlink puts a header in front of its output: a magic number, the packed and
// the original size, and the offset of the compressor's name.
const (
	compressedMagic      = 0xCAFEFAFA
	compressedHeaderSize = 29
	maxCompressors       = 4 // jlink has two.
)

func (i *Image) decompress(data []byte) ([]byte, error) {
	for range maxCompressors {
		if len(data) < compressedHeaderSize || u32(data, 0) != compressedMagic {
			return data, nil
		}
		size := u64(data, 12)
		compressor := i.stringAt(uint64(u32(data, 20)))
		packed := data[compressedHeaderSize:]
		if size > MaxFileSize {
			return nil, ErrTooLarge
		}
		var err error
		switch string(compressor) {
		case "zip":
			data, err = inflate(zlib.NewInflater(false), packed, size)
		case "compact-cp":
			data, err = (&unsharer{image: i, in: packed}).class(int(size))
		default:
			err = fmt.Errorf("unknown compressor %.40q", compressor)
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, errors.New("the resource is compressed too many times over")
}

// An unsharer undoes jlink's string sharing, which moves the Utf8 constants of a class file to
// the image's strings. After damage, it reads zeros.
type unsharer struct {
	image   *Image
	in, out []byte
	damaged bool
}

// Constant pool tags (JVMS §4.4), and the two that string sharing adds.
const (
	tagUtf8             = 1
	tagLong             = 5
	tagDouble           = 6
	tagSharedString     = 23
	tagSharedDescriptor = 25
)

// constantSize returns how many bytes follow the tag of a constant other than a Utf8.
func constantSize(tag byte) int {
	switch tag {
	case 7, 8, 16, 19, 20: // Class, String, MethodType, Module, Package
		return 2
	case 15: // MethodHandle
		return 3
	case tagLong, tagDouble:
		return 8
	}
	return 4
}

// class rebuilds a class file of the given size.
func (u *unsharer) class(size int) ([]byte, error) {
	u.out = append(make([]byte, 0, min(size, 8*len(u.in))), u.take(8)...)
	count := u.take(2)
	u.out = append(u.out, count...)
	for index := uint64(1); index < bigEndian(count) && !u.damaged && len(u.out) <= size; index++ {
		switch tag := byte(bigEndian(u.take(1))); tag {
		case tagUtf8:
			u.utf8(u.take(int(bigEndian(u.take(2)))))
		case tagSharedString:
			u.utf8(u.sharedString())
		case tagSharedDescriptor:
			u.utf8(u.sharedDescriptor())
		case tagLong, tagDouble:
			index++
			fallthrough
		default:
			u.out = append(append(u.out, tag), u.take(constantSize(tag))...)
		}
	}
	if u.damaged || len(u.out)+len(u.in) != size {
		return nil, errors.New("the shared strings are damaged")
	}
	return append(u.out, u.in...), nil
}

func (u *unsharer) take(size int) []byte {
	if size > len(u.in) {
		u.damaged = true
		return nil
	}
	taken := u.in[:size]
	u.in = u.in[size:]
	return taken
}

// number reads a big-endian number. A first byte 1LLxxxxx says that it has L bytes, not four.
func (u *unsharer) number() uint64 {
	if len(u.in) == 0 || u.in[0] < 0x80 {
		return bigEndian(u.take(4))
	}
	size := max(1, int(u.in[0]>>5&3))
	return bigEndian(u.take(size)) & (1<<(8*size-3) - 1)
}

func (u *unsharer) sharedString() []byte { return u.image.stringAt(u.number()) }

// sharedDescriptor reads a descriptor without its class names, then a package and a simple name
// for each "L" in it.
func (u *unsharer) sharedDescriptor() []byte {
	skeleton := u.sharedString()
	names := unsharer{image: u.image, in: u.take(int(u.number()))}
	var text []byte
	for _, c := range skeleton {
		text = append(text, c)
		if len(text) > math.MaxUint16 {
			break
		}
		if c == 'L' {
			if pkg := names.sharedString(); len(pkg) > 0 {
				text = append(append(text, pkg...), '/')
			}
			text = append(text, names.sharedString()...)
		}
	}
	u.damaged = u.damaged || names.damaged
	return text
}

func (u *unsharer) utf8(text []byte) {
	u.damaged = u.damaged || len(text) > math.MaxUint16
	u.out = append(binary.BigEndian.AppendUint16(append(u.out, tagUtf8), uint16(len(text))), text...)
}
