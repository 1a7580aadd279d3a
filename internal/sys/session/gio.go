package session

import (
	"unsafe"

	"gojava/internal/sys/c"
)

const gioName = "libgio-2.0.so.0"

// HasGIO reports whether the machine has GIO.
func HasGIO() bool { return with(gioName, func(library) {}) }

// ContentType returns the MIME type that GIO gives a file, by its name and its bytes, or "".
func ContentType(path string) (contentType string) {
	with(gioName, func(gio library) {
		file := gio.call("g_file_new_for_path", uintptr(unsafe.Pointer(c.String(path))))
		defer gio.call("g_object_unref", file)
		info := gio.call("g_file_query_info", file, uintptr(unsafe.Pointer(c.String("standard::content-type"))), 0, 0, 0)
		if info == 0 {
			return
		}
		defer gio.call("g_object_unref", info)
		contentType = c.Pointer(gio.call("g_file_info_get_content_type", info)).Text()
	})
	return contentType
}

// Proxies returns the ways to reach a URI, the best first. Each is a proxy's URI, or "direct://".
func Proxies(uri string) (proxies []string) {
	with(gioName, func(gio library) {
		resolver := gio.call("g_proxy_resolver_get_default")
		list := gio.call("g_proxy_resolver_lookup", resolver, uintptr(unsafe.Pointer(c.String(uri))), 0, 0)
		if list == 0 {
			return
		}
		defer gio.call("g_strfreev", list)
		for next := c.Pointer(list); *c.At[c.Pointer](next) != 0; next += c.Pointer(unsafe.Sizeof(next)) {
			proxies = append(proxies, c.At[c.Pointer](next).Text())
		}
	})
	return proxies
}
