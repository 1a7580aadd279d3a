package sys

import (
	"errors"
	"io/fs"
	"os"
	"strconv"
	"strings"
)

// An AccountFile lists users or groups, as passwd(5) does. Accounts that only a name service such as
// LDAP knows are out of reach without the C library, and package os/user would bring that in.
type AccountFile string

// The system's accounts.
const (
	Users  AccountFile = "/etc/passwd"
	Groups AccountFile = "/etc/group"
)

// An Account is a user or a group. One that was not found has no name and an ID of -1.
type Account struct {
	Name string
	ID   int    // Signed, as Java holds it.
	Home string // Empty for a group.
}

// ByID returns the first account with a number.
func (f AccountFile) ByID(id int) (Account, error) {
	return f.find(func(a Account) bool { return a.ID == int(int32(id)) })
}

// ByName returns the first account with a name.
func (f AccountFile) ByName(name string) (Account, error) {
	return f.find(func(a Account) bool { return a.Name == name })
}

func (f AccountFile) find(matches func(Account) bool) (Account, error) {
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
