package classpath

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"strings"
)

// An Image is the lib/modules file of JDK 9 and later. It is safe for concurrent use.
//
// The file has a header, a perfect hash table over names like "/java.base/java/lang/Object.class",
// the attributes of each resource, a pool of strings, and then the resources. Numbers are in the
// machine's byte order, which is little-endian wherever gojava runs.
type Image struct {
	path      string
	file      mapping
	redirects []byte // An int32 for each hash: a slot, or the seed of a second hash.
	offsets   []byte // A uint32 for each slot, into locations.
	locations []byte
	strings   []byte
	resources []byte
}

const (
	imageMagic      = 0xCAFEDADA
	imageMajor      = 1
	imageHeaderSize = 28
	imageHashPrime  = 0x01000193
)

// A location holds the attributes of one resource. The parts of its name are string offsets.
type location [8]uint64

const (
	attrEnd = iota
	attrModule
	attrParent
	attrBase
	attrExtension
	attrOffset
	attrPackedSize // Zero if stored.
	attrSize
)

// OpenImage maps a module image. It reads only the header.
func OpenImage(path string) (*Image, error) {
	file, err := mapFile(path)
	if err != nil {
		return nil, err
	}
	image, err := newImage(path, file)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.close())
	}
	return image, nil
}

func newImage(path string, data []byte) (*Image, error) {
	if len(data) < imageHeaderSize || u32(data, 0) != imageMagic {
		return nil, errors.New("not a module image for this kind of machine")
	}
	if major := u32(data, 4) >> 16; major != imageMajor {
		return nil, fmt.Errorf("module image version %d is not supported", major)
	}
	i := &Image{path: path, file: data, resources: data[imageHeaderSize:]}
	table := 4 * uint64(u32(data, 16))
	sizes := [...]uint64{table, table, uint64(u32(data, 20)), uint64(u32(data, 24))}
	for n, part := range [...]*[]byte{&i.redirects, &i.offsets, &i.locations, &i.strings} {
		var ok bool
		if *part, ok = span(i.resources, 0, sizes[n]); !ok {
			return nil, errors.New("the module image is cut short")
		}
		i.resources = i.resources[sizes[n]:]
	}
	return i, nil
}

func (i *Image) String() string { return i.path }

// Bytes returns the whole file, which the JDK's own image reader asks the VM for.
func (i *Image) Bytes() []byte { return i.file }

// Close unmaps the image.
func (i *Image) Close() error { return i.file.close() }

// Read returns a resource such as "java/lang/Object.class" of "java.base", or fs.ErrNotExist.
func (i *Image) Read(module, name string) ([]byte, error) {
	at, ok := i.find(module, name)
	if !ok {
		return nil, fs.ErrNotExist
	}
	content, err := i.content(&at)
	if err != nil {
		return nil, fmt.Errorf("%s: /%s/%s: %w", i.path, module, name, err)
	}
	return content, nil
}

// ModuleOf returns the module that has files in a package such as "java/lang".
func (i *Image) ModuleOf(pkg string) (string, bool) {
	// The resource lists the modules with such a folder, each after a flag for an empty one.
	pairs, err := i.Read("packages", strings.ReplaceAll(pkg, "/", "."))
	if err != nil {
		return "", false
	}
	for ; len(pairs) >= 8; pairs = pairs[8:] {
		if u32(pairs, 0) == 0 {
			return string(i.stringAt(uint64(u32(pairs, 4)))), true
		}
	}
	return "", false
}

// All lists the module and name of every resource, in no useful order.
func (i *Image) All() iter.Seq2[string, string] {
	return func(yield func(module, name string) bool) {
		var name []byte
		for slot := range len(i.offsets) / 4 {
			at := i.locationAt(slot)
			module := string(i.stringAt(at[attrModule]))
			if module == "" || module == "modules" || module == "packages" {
				continue // The folders of the jrt file system.
			}
			name = i.appendName(name[:0], &at)
			if !yield(module, string(name)) {
				return
			}
		}
	}
}

func (i *Image) find(module, name string) (location, bool) {
	slots := uint32(len(i.offsets) / 4)
	if slots == 0 {
		return location{}, false
	}
	var slot uint32
	switch redirect := int32(u32(i.redirects, 4*int(imageHash(imageHashPrime, module, name)%slots))); {
	case redirect < 0:
		slot = uint32(-1 - redirect)
	case redirect > 0:
		slot = imageHash(uint32(redirect), module, name) % slots
	default:
		return location{}, false
	}
	if slot >= slots {
		return location{}, false
	}
	// A perfect hash sends an absent name to some other resource.
	at := i.locationAt(int(slot))
	var buffer [128]byte
	return at, string(i.stringAt(at[attrModule])) == module && string(i.appendName(buffer[:0], &at)) == name
}

// imageHash is the 32-bit FNV-1 hash of "/module/name" from a seed, without its sign bit.
func imageHash(seed uint32, module, name string) uint32 {
	for _, part := range [...]string{"/", module, "/", name} {
		for n := range len(part) {
			seed = seed*imageHashPrime ^ uint32(part[n])
		}
	}
	return seed & 0x7FFFFFFF
}

// locationAt decodes a slot's attributes. Each is a byte with its kind and length, then a
// big-endian value. Damage ends the list.
func (i *Image) locationAt(slot int) location {
	var at location
	data := i.locations[min(int(u32(i.offsets, 4*slot)), len(i.locations)):]
	for n := 0; n < len(at) && len(data) > 0; n++ {
		kind, size := int(data[0]>>3), int(data[0]&7)+1
		if kind == attrEnd || kind >= len(at) || size >= len(data) {
			break
		}
		at[kind] = bigEndian(data[1 : 1+size])
		data = data[1+size:]
	}
	return at
}

func bigEndian(data []byte) (value uint64) {
	for _, b := range data {
		value = value<<8 | uint64(b)
	}
	return value
}

// stringAt returns the modified UTF-8 string at an offset, which is empty if there is none.
func (i *Image) stringAt(offset uint64) []byte {
	text, _, _ := bytes.Cut(i.strings[min(offset, uint64(len(i.strings))):], []byte{0})
	return text
}

func (i *Image) appendName(name []byte, at *location) []byte {
	if parent := i.stringAt(at[attrParent]); len(parent) > 0 {
		name = append(append(name, parent...), '/')
	}
	name = append(name, i.stringAt(at[attrBase])...)
	if extension := i.stringAt(at[attrExtension]); len(extension) > 0 {
		name = append(append(name, '.'), extension...)
	}
	return name
}

func (i *Image) content(at *location) ([]byte, error) {
	size := at[attrSize]
	packed := at[attrPackedSize] != 0
	if packed {
		size = at[attrPackedSize]
	}
	data, ok := span(i.resources, at[attrOffset], size)
	switch {
	case !ok:
		return nil, errors.New("the resource runs past the end of the image")
	case packed:
		return i.decompress(data)
	}
	return data, nil
}
