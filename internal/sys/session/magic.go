package session

import (
	"unsafe"

	"gojava/internal/sys/c"
)

const magicName = "libmagic.so.1"

// HasMagic reports whether the machine has libmagic.
func HasMagic() bool { return with(magicName, func(library) {}) }

// MagicType returns the MIME type that file(1) gives a file, or "".
func MagicType(path string) (contentType string) {
	const mimeType = 0x10 // MAGIC_MIME_TYPE
	with(magicName, func(magic library) {
		cookie := magic.call("magic_open", mimeType)
		if cookie == 0 {
			return
		}
		defer magic.call("magic_close", cookie)
		if int32(magic.call("magic_load", cookie, 0)) == 0 {
			contentType = c.Pointer(magic.call("magic_file", cookie, uintptr(unsafe.Pointer(c.String(path))))).Text()
		}
	})
	return contentType
}
