package sys

import (
	"errors"
	"strings"
	"syscall"
)

// Strerror returns the C library's text for an error number, from which Go's differs by its first letter.
func Strerror(err error) string {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		err = errno
	}
	text := err.Error()
	return strings.ToUpper(text[:1]) + text[1:]
}

// Retry makes a system call again for as long as a signal interrupts it.
func Retry(call func() error) error {
	for {
		if err := call(); !errors.Is(err, syscall.EINTR) {
			return err
		}
	}
}
