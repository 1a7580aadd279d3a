package libc

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"

	"gojava/internal/sys/c"
)

// An Account is a user or a group. One that was not found has no name.
type Account struct {
	Name string
	ID   uint32
	Home string // Empty for a group.
}

// An entry is a struct passwd. A struct group starts alike, and ends before home.
type entry struct {
	name, password       c.Pointer
	id, group            uint32
	comment, home, shell c.Pointer
}

// A Database is that of users or of groups: the functions that search it by number and by name.
type Database struct{ byID, byName string }

// Users returns the database of users.
func Users() Database { return Database{"getpwuid_r", "getpwnam_r"} }

// Groups returns the database of groups.
func Groups() Database { return Database{"getgrgid_r", "getgrnam_r"} }

// ByID returns the account with a number.
func (d Database) ByID(id uint32) (Account, error) { return search(d.byID, uintptr(id)) }

// ByName returns the account with a name.
func (d Database) ByName(name string) (Account, error) {
	return search(d.byName, uintptr(unsafe.Pointer(c.String(name))))
}

// search grows the buffer until the entry fits, as a group's holds the names of all its members.
//
//go:uintptrescapes
func search(name string, key uintptr) (Account, error) {
	for size := 1024; ; {
		var found entry
		var result c.Pointer
		var errno unix.Errno
		buffer := make([]byte, size)
		err := c.With(func(t *c.Thread) {
			status := int32(t.Call(function(t, name), key,
				uintptr(unsafe.Pointer(&found)), uintptr(unsafe.Pointer(&buffer[0])), uintptr(size), uintptr(unsafe.Pointer(&result))))
			errno = unix.Errno(status)
			if status < 0 { // Some name services fail as a system call does.
				errno = t.Errno()
			}
		})
		if err != nil {
			return Account{}, err
		}
		if result != 0 {
			account := Account{Name: found.name.Text(), ID: found.id, Home: found.home.Text()}
			runtime.KeepAlive(buffer)
			return account, nil
		}
		switch errno {
		case unix.ERANGE:
			size *= 2
		case unix.EINTR:
		case 0, unix.ENOENT, unix.ESRCH, unix.EBADF, unix.EPERM: // Each can mean "not found", says getpwnam(3).
			return Account{}, nil
		default:
			return Account{}, errno
		}
	}
}
