// Package accounts finds users and groups.
package accounts

import (
	"errors"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"gojava/internal/sys/c"
	"gojava/internal/sys/libc"
)

// A Database has the users or the groups. The C library finds them, which may block on a name service such
// as LDAP. The static build reads the file that the value names, in the form of passwd(5).
type Database string

// The system's accounts.
const (
	Users  Database = "/etc/passwd"
	Groups Database = "/etc/group"
)

// An Account is a user or a group. One that was not found has no name and an ID of -1.
type Account struct {
	Name string
	ID   int    // Signed, as Java holds it.
	Home string // Empty for a group.
}

// ByID returns the first account with a number.
func (f Database) ByID(id int) (Account, error) {
	if c.Available {
		return fromC(f.inC().ByID(uint32(id)))
	}
	return f.find(func(a Account) bool { return a.ID == int(int32(id)) })
}

// ByName returns the first account with a name.
func (f Database) ByName(name string) (Account, error) {
	if c.Available {
		return fromC(f.inC().ByName(name))
	}
	return f.find(func(a Account) bool { return a.Name == name })
}

func (f Database) inC() libc.Database {
	if f == Groups {
		return libc.Groups()
	}
	return libc.Users()
}

func fromC(a libc.Account, err error) (Account, error) {
	if a.Name == "" {
		return Account{ID: -1}, err
	}
	return Account{a.Name, int(int32(a.ID)), a.Home}, nil
}

func (f Database) find(matches func(Account) bool) (Account, error) {
	content, err := os.ReadFile(string(f))
	for line := range strings.Lines(string(content)) {
		var fields [6]string
		if copy(fields[:], strings.Split(line, ":")) < 4 || strings.HasPrefix(line, "#") {
			continue
		}
		id, err := strconv.ParseUint(fields[2], 10, 32)
		if account := (Account{fields[0], int(int32(id)), fields[5]}); err == nil && matches(account) {
			return account, nil
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return Account{ID: -1}, err
}
