// Package symbolfile writes shared libraries that hold only symbols, whose values are addresses in the
// running process. Loading one gives other libraries functions to link against that are in no file.
//
// Each symbol is absolute (SHN_ABS), so the file needs no code and no relocations. One writable segment
// maps all of it, as the dynamic linker may adjust the dynamic section in place:
//
//	ELF header | program headers | symbols | hash table | versions | names | dynamic section
package symbolfile

import (
	"debug/elf"
	"encoding/binary"
	"runtime"
	"unsafe"
)

// A Library describes the file to write.
type Library struct {
	Soname  string
	Version string // Of every symbol. A reference that names no version finds them too.
	Symbols []Symbol
}

// A Symbol is a function that the library exports.
type Symbol struct {
	Name    string
	Address uintptr
}

// A versionDefinition is an Elf64_Verdef with its one Elf64_Verdaux.
type versionDefinition struct {
	Revision, Flags, Index, NameCount uint16
	Hash, ToName, ToNext              uint32
	Name, ToNextName                  uint32
}

const (
	headerSize        = uint16(unsafe.Sizeof(elf.Header64{}))
	programHeaderSize = uint16(unsafe.Sizeof(elf.Prog64{}))
	programHeaders    = 3
	largestPage       = 64 << 10

	fileVersion, symbolVersion = 1, 2 // Indices of version definitions.
)

// An image is a file being written.
type image struct{ data, names []byte }

// add appends a table of fixed-size values, and returns its offset, which is also its address.
func (m *image) add(table any) uint64 {
	m.data = append(m.data, make([]byte, -len(m.data)&7)...)
	offset := len(m.data)
	data, err := binary.Append(m.data, binary.LittleEndian, table)
	if err != nil {
		panic(err)
	}
	m.data = data
	return uint64(offset)
}

func (m *image) name(text string) uint32 {
	offset := len(m.names)
	m.names = append(append(m.names, text...), 0)
	return uint32(offset)
}

// Bytes returns the ELF file, for the processor that runs this program.
func (l Library) Bytes() []byte {
	m := &image{data: make([]byte, headerSize+programHeaders*programHeaderSize), names: []byte{0}}
	symbols, versions := []elf.Sym64{{}}, []uint16{0}
	for _, s := range l.Symbols {
		symbols = append(symbols, elf.Sym64{
			Name: m.name(s.Name), Info: elf.ST_INFO(elf.STB_GLOBAL, elf.STT_FUNC), Shndx: uint16(elf.SHN_ABS), Value: uint64(s.Address),
		})
		versions = append(versions, symbolVersion)
	}
	soname := m.name(l.Soname)
	const toName, toNext = uint32(unsafe.Offsetof(versionDefinition{}.Name)), uint32(unsafe.Sizeof(versionDefinition{}))
	definitions := []versionDefinition{
		{Revision: 1, Flags: uint16(elf.VER_FLG_BASE), Index: fileVersion, NameCount: 1, Hash: hash(l.Soname), ToName: toName, ToNext: toNext, Name: soname},
		{Revision: 1, Index: symbolVersion, NameCount: 1, Hash: hash(l.Version), ToName: toName, Name: m.name(l.Version)},
	}
	entry := func(tag elf.DynTag, value uint64) elf.Dyn64 { return elf.Dyn64{Tag: int64(tag), Val: value} }
	dynamic := m.add([]elf.Dyn64{
		entry(elf.DT_SONAME, uint64(soname)),
		entry(elf.DT_SYMTAB, m.add(symbols)),
		entry(elf.DT_SYMENT, elf.Sym64Size),
		entry(elf.DT_HASH, m.add(hashTable(l.Symbols))),
		entry(elf.DT_VERSYM, m.add(versions)),
		entry(elf.DT_VERDEF, m.add(definitions)),
		entry(elf.DT_VERDEFNUM, uint64(len(definitions))),
		entry(elf.DT_STRTAB, m.add(m.names)),
		entry(elf.DT_STRSZ, uint64(len(m.names))),
		entry(elf.DT_NULL, 0),
	})
	copy(m.data, headers(dynamic, uint64(len(m.data))))
	return m.data
}

// headers returns the start of a file of some size, which ends with its dynamic section.
func headers(dynamic, size uint64) []byte {
	machine := elf.EM_X86_64
	if runtime.GOARCH == "arm64" {
		machine = elf.EM_AARCH64
	}
	const flags = uint32(elf.PF_R | elf.PF_W)
	var m image
	m.add(elf.Header64{
		Ident: [elf.EI_NIDENT]byte{0x7f, 'E', 'L', 'F', byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT)},
		Type:  uint16(elf.ET_DYN), Machine: uint16(machine), Version: uint32(elf.EV_CURRENT),
		Phoff: uint64(headerSize), Ehsize: headerSize, Phentsize: programHeaderSize, Phnum: programHeaders,
	})
	m.add([programHeaders]elf.Prog64{
		{Type: uint32(elf.PT_LOAD), Flags: flags, Filesz: size, Memsz: size, Align: largestPage},
		{Type: uint32(elf.PT_DYNAMIC), Flags: flags, Off: dynamic, Vaddr: dynamic, Filesz: size - dynamic, Memsz: size - dynamic, Align: 8},
		{Type: uint32(elf.PT_GNU_STACK), Flags: flags}, // Without it, loading makes every stack executable.
	})
	return m.data
}

// hashTable returns the two counts, the buckets and the chains of DT_HASH. Symbols count from 1.
func hashTable(symbols []Symbol) []uint32 {
	count := uint32(len(symbols) + 1)
	table := make([]uint32, 2+2*count)
	table[0], table[1] = count, count
	buckets, chains := table[2:][:count], table[2+count:]
	for i, s := range symbols {
		bucket := &buckets[hash(s.Name)%count]
		chains[i+1] = *bucket
		*bucket = uint32(i + 1)
	}
	return table
}

// hash is the System V ABI's hash function for names.
func hash(name string) uint32 {
	var h uint32
	for _, c := range []byte(name) {
		h = h<<4 + uint32(c)
		h = (h ^ h>>24&0xf0) & 0x0fffffff
	}
	return h
}
