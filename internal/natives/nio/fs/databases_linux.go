package fs

import (
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/sys/accounts"
)

// An accountDatabase answers the JDK's questions about users or groups. Java names an account that is
// not found by its number.
type accountDatabase accounts.Database

const users, groups = accountDatabase(accounts.Users), accountDatabase(accounts.Groups)

func (f accountDatabase) name(a args) (string, error) {
	id := a.int(0)
	account, err := accounts.Database(f).ByID(id)
	if account.Name == "" && err == nil {
		err = unix.ENOENT
	}
	return account.Name, err
}

func (f accountDatabase) id(a args) (int, error) {
	name := a.string(0)
	account, err := accounts.Database(f).ByName(name)
	return account.ID, err
}

// A text stands in for a C stream. The JDK opens those only to read tables of mounts by the line.
type text struct {
	lines []string
	next  int
}

// line returns the next line with its line feed, or "" at the end.
func (x *text) line() string {
	if x.next == len(x.lines) {
		return ""
	}
	x.next++
	return x.lines[x.next-1]
}

func (d *dispatcher) openText(a args) (heap.Value, error) {
	path := a.string(0)
	content, err := os.ReadFile(path)
	if err != nil {
		return heap.Void, err
	}
	return heap.Long(d.texts.Add(&text{lines: slices.Collect(strings.Lines(string(content)))})), nil
}

func (d *dispatcher) closeText(a args) error {
	handle := a[0].Long()
	d.texts.Remove(handle)
	return nil
}

func (d *dispatcher) rewind(a args) error {
	handle := a[0].Long()
	d.texts.Get(handle).next = 0
	return nil
}

// lineLength reads a line, and returns -1 at the end.
func (d *dispatcher) lineLength(a args) (int, error) {
	handle := a[0].Long()
	if line := d.texts.Get(handle).line(); line != "" {
		return len(line), nil
	}
	return -1, nil
}

// A mount is the device, directory, type and options of a line of fstab(5).
type mount [4]string

// nextMount is getmntent(3). It returns nil at the end.
func (d *dispatcher) nextMount(a args) (*mount, error) {
	handle := a[0].Long()
	table := d.texts.Get(handle)
	for line := table.line(); line != ""; line = table.line() {
		if m := parseMount(line); m != nil {
			return m, nil
		}
	}
	return nil, nil
}

// parseMount returns nil for a blank line or a comment.
func parseMount(line string) *mount {
	fields := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' || r == '\n' })
	if len(fields) == 0 || strings.HasPrefix(fields[0], "#") {
		return nil
	}
	var m mount
	for i := range copy(m[:], fields) {
		if strings.Contains(m[i], `\`) {
			m[i] = strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`, `\\`, `\`).Replace(m[i])
		}
	}
	return &m
}

func setMountEntry(t *java.Env, a java.Args, m *mount) (heap.Value, error) {
	entry := a[1].Ref()
	if m == nil {
		return heap.Int(-1), nil
	}
	for i, field := range [...]string{"name", "dir", "fstype", "opts"} {
		array, err := t.NewBytes([]byte(m[i]))
		if err != nil {
			return heap.Void, err
		}
		t.Fields(entry, "sun/nio/fs/UnixMountEntry").SetRef(field, array)
	}
	return heap.Int(0), nil
}
