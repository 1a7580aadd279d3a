// Package libc asks the C library what java asks it: for the locale, for accounts and for host names.
// Only the C library knows every source that nsswitch.conf(5) can name, such as LDAP.
//
// The structures are those of Linux on 64-bit processors. In the static build everything fails.
package libc

import (
	"unsafe"

	"gojava/internal/sys/c"
)

// function returns a function of the C library, or one that was preloaded in its place.
func function(t *c.Thread, name string) c.Pointer { return t.Symbol(c.Process, name) }

// A Locale is what setlocale(3) made of the environment.
type Locale struct {
	Messages, Characters string // The names of LC_MESSAGES and LC_CTYPE.
	Codeset              string
}

// AdoptLocale gives the process the locale of its environment, as java does at its start. C libraries
// that are loaded later see it too. No other thread may be in C.
func AdoptLocale() (l Locale, err error) {
	const lcCtype, lcMessages, lcAll, codeset = 0, 5, 6, 14
	err = c.With(func(t *c.Thread) {
		setLocale := function(t, "setlocale")
		t.Call(setLocale, lcAll, uintptr(unsafe.Pointer(c.String(""))))
		l.Messages = c.Pointer(t.Call(setLocale, lcMessages, 0)).Text()
		l.Characters = c.Pointer(t.Call(setLocale, lcCtype, 0)).Text()
		l.Codeset = c.Pointer(t.Call(function(t, "nl_langinfo"), codeset)).Text()
	})
	return l, err
}
