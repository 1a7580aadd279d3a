package classpath

import "io"

// The archive as it is stored, for JDK 8's java.util.zip.ZipFile, which leaves the format to the VM.
// Every slice is a view of the Jar's own memory, which callers must not write to.

// Len returns the number of members, counting directories and duplicates.
func (j *Jar) Len() int { return len(j.slots) - 1 }

// Index returns the position of the last member with this name, or -1.
func (j *Jar) Index(name string) int { return int(j.find(name)) - 1 }

// Member returns the member at a position in the central directory.
func (j *Jar) Member(index int) Member { return Member{j, j.header(uint32(index + 1))} }

// Comment returns the archive's comment.
func (j *Jar) Comment() []byte { return j.comment }

// Directory returns the central directory.
func (j *Jar) Directory() []byte { return j.directory }

// Prefixed reports whether the file starts with anything but a member.
func (j *Jar) Prefixed() bool { return j.prefixed }

// A Member is a record of the central directory (APPNOTE.TXT §4.3.12).
type Member struct {
	jar *Jar
	h   header
}

// Name returns the name, in whatever encoding the archive has.
func (m Member) Name() []byte { return m.h.name() }

// Extra returns the extra fields.
func (m Member) Extra() []byte { return m.h.extra() }

// Comment returns the member's comment.
func (m Member) Comment() []byte {
	return m.h[centralSize+len(m.Name())+len(m.Extra()):][:u16(m.h, 32)]
}

// Flags returns the general purpose bits.
func (m Member) Flags() int { return u16(m.h, 8) }

// Encrypted reports whether the data needs a password.
func (m Member) Encrypted() bool { return m.h.encrypted() }

// Method returns the compression method, and whether it is one that JARs may use.
func (m Member) Method() (method int, known bool) {
	return m.h.method(), m.h.method() == stored || m.h.method() == deflated
}

// Time returns the date and time of the last change, as MS-DOS packs them.
func (m Member) Time() uint32 { return u32(m.h, 12) }

// CRC returns the stated checksum of the content.
func (m Member) CRC() uint32 { return u32(m.h, 16) }

// Sizes returns the length of the content and of its packed form.
func (m Member) Sizes() (size, packed uint64) {
	size, packed, _ = m.h.extent()
	if m.h.method() == stored {
		packed = size
	}
	return size, packed
}

// Packed returns a reader of the packed form. It reads the file as it is at the time.
func (m Member) Packed() (*io.SectionReader, error) {
	_, _, offset := m.h.extent()
	_, packed := m.Sizes()
	at, err := m.jar.packedData(offset, 0)
	if err != nil {
		return nil, err
	}
	return io.NewSectionReader(m.jar.archive, at, int64(packed)), nil
}
