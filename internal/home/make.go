package home

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gojava/internal/jdk"
)

// scratchName is where a thing is prepared before it is renamed into place. The lock guards it.
const scratchName = ".gojava-home.new"

// A Home is the outcome of Make.
type Home struct {
	Folder string   // Absolute, without links, as java.home will have it.
	Kept   []string // The paths at which something that gojava did not make stands in place of its own.
}

// Make makes or updates a home with a copy of the given executable. The JDK may itself be a home. With an
// empty folder, each JDK has one of its own in the user's cache.
func Make(folder string, j jdk.JDK, executable string) (Home, error) {
	root, j, err := original(j)
	if err != nil {
		return Home{}, err
	}
	program, err := os.ReadFile(executable)
	if err != nil {
		return Home{}, err
	}
	wanted, err := layout(root, j, fileOf(program))
	if err != nil {
		return Home{}, err
	}
	if folder == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return Home{}, fmt.Errorf("name a folder, as there is no cache to put one in: %w", err)
		}
		folder = filepath.Join(cache, "gojava", "homes", fmt.Sprintf("jdk-%v-%.4x", j.Release, sha256.Sum256([]byte(root))))
	}
	if folder, err = create(folder, root); err != nil {
		return Home{}, err
	}
	held, err := lock(folder)
	if err != nil {
		return Home{}, err
	}
	u := update{Home: Home{Folder: folder}, wanted: wanted, program: program}
	err = u.run(root)
	return u.Home, errors.Join(err, held.Close())
}

// original returns the installed JDK that j is or was made from, and the real path of its folder.
func original(j jdk.JDK) (string, jdk.JDK, error) {
	root, err := realPath(j.Home)
	if err != nil {
		return "", j, err
	}
	base, err := JDKOf(root)
	if err != nil || base == "" {
		return root, j, err
	}
	if j, err = jdk.Open(base); err != nil {
		return "", j, fmt.Errorf("%s was made from %s: %w", root, base, err)
	}
	root, err = realPath(base)
	return root, j, err
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// create makes sure of a folder outside the JDK, and returns its real path.
func create(folder, root string) (string, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return "", err
	}
	if strings.Contains(folder, ":") {
		return "", fmt.Errorf("%s has a colon in it, so it cannot be part of PATH or a class path", folder)
	}
	for existing := folder; ; existing = filepath.Dir(existing) {
		resolved, err := filepath.EvalSymlinks(existing)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if strings.HasPrefix(resolved+"/", root+"/") {
			return "", fmt.Errorf("%s is part of the JDK itself; name a new or empty folder elsewhere", folder)
		}
		break
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(folder)
}

// An update brings a locked folder to the wanted layout.
type update struct {
	Home
	wanted  map[string]content
	found   map[string]content // At the paths that are gojava's to change.
	program []byte
	copied  string // The path of a copy of the program, once there is one.
}

func (u *update) run(root string) error {
	record, err := readMarker(u.Folder)
	if errors.Is(err, fs.ErrNotExist) {
		record, err = marker{Version: markerVersion, Made: map[string][]content{}}, requireEmpty(u.Folder)
	}
	if err != nil {
		return err
	}
	if err := u.compare(record); err != nil {
		return err
	}
	record.JDK = root
	for name, want := range u.wanted {
		if !slices.Contains(record.Made[name], want) {
			record.Made[name] = append(record.Made[name], want)
		}
	}
	if err := record.write(u.Folder); err != nil {
		return err
	}
	if err := u.apply(); err != nil {
		return err
	}
	clear(record.Made)
	for name, want := range u.wanted {
		record.Made[name] = []content{want}
	}
	return record.write(u.Folder)
}

func requireEmpty(folder string) error {
	children, err := os.ReadDir(folder)
	if slices.ContainsFunc(children, func(child fs.DirEntry) bool { return child.Name() != scratchName }) {
		return fmt.Errorf("%s is not empty, and gojava did not make it; name a new or empty folder", folder)
	}
	return err
}

// compare sorts the paths of the old and the new layout into gojava's and the user's.
func (u *update) compare(record marker) error {
	names := slices.AppendSeq(slices.Collect(maps.Keys(u.wanted)), maps.Keys(record.Made))
	slices.Sort(names) // A folder comes before what it holds.
	u.found = map[string]content{".": aFolder}
	var disk survey
	for _, name := range slices.Compact(names) {
		parent, ours := u.found[filepath.Dir(name)]
		if !ours {
			continue
		}
		if parent != aFolder { // Looking further would follow a link, into the JDK.
			u.found[name] = nothing
			continue
		}
		found, err := disk.look(filepath.Join(u.Folder, name))
		switch {
		case err != nil:
			return err
		case found == nothing || found == u.wanted[name] || slices.Contains(record.Made[name], found):
			u.found[name] = found
		case u.wanted[name] != nothing:
			u.Kept = append(u.Kept, name)
		}
	}
	delete(u.found, ".")
	return nil
}

// apply first removes what has no successor that could be renamed over it, and then makes the rest.
func (u *update) apply() error {
	names := slices.Sorted(maps.Keys(u.found))
	for _, name := range slices.Backward(names) {
		found, want := u.found[name], u.wanted[name]
		if found == nothing || found == want || want != nothing && want != aFolder && found != aFolder {
			continue
		}
		err := os.Remove(filepath.Join(u.Folder, name))
		if errors.Is(err, fs.ErrExist) { // A folder that the user has put something in.
			u.found[name] = want
		} else if err != nil {
			return err
		}
	}
	for _, name := range names {
		if err := u.put(name); err != nil {
			return err
		}
	}
	return nil
}

func (u *update) put(name string) error {
	want, path := u.wanted[name], filepath.Join(u.Folder, name)
	target, isLink := want.target()
	isProgram := want != nothing && want != aFolder && !isLink
	var err error
	switch {
	case want == nothing || want == u.found[name]:
	case want == aFolder:
		err = os.Mkdir(path, 0o777)
	case isLink:
		err = replace(u.Folder, name, func(scratch string) error { return os.Symlink(target, scratch) })
	case u.copied != "":
		err = replace(u.Folder, name, func(scratch string) error { return os.Link(u.copied, scratch) })
	default:
		err = replace(u.Folder, name, func(scratch string) error { return writeFile(scratch, u.program, 0o777) })
	}
	if isProgram {
		u.copied = path
	}
	return err
}

// replace has prepare make a thing under another name, and renames it into place.
func replace(folder, name string, prepare func(path string) error) error {
	scratch := filepath.Join(folder, scratchName)
	if err := os.Remove(scratch); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := prepare(scratch); err != nil {
		return err
	}
	return os.Rename(scratch, filepath.Join(folder, name))
}

// writeFile waits for the disk, as a file that a power cut had left empty would pass for the user's.
func writeFile(path string, data []byte, mode fs.FileMode) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Sync(), file.Close())
}
