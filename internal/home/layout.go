package home

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gojava/internal/jdk"
)

// A content tells one thing at a path from another: "folder", "link:TARGET" or "sha256:DIGEST".
type content string

const (
	nothing    content = ""
	aFolder    content = "folder"
	aDevice    content = "special"
	linkPrefix         = "link:"
)

func linkTo(target string) content { return content(linkPrefix + target) }

func fileOf(data []byte) content { return content(fmt.Sprintf("sha256:%x", sha256.Sum256(data))) }

func (c content) target() (string, bool) { return strings.CutPrefix(string(c), linkPrefix) }

// layoutFolders returns the folders that a home has of its own, because they lead to programs.
func layoutFolders() []string { return []string{".", "bin", "jre", "jre/bin"} }

// layout returns what a home of the JDK in root holds, by relative path.
func layout(root string, j jdk.JDK, gojava content) (map[string]content, error) {
	folders := []string{".", "bin"}
	if j.JavaHome != root {
		folders = layoutFolders()
	}
	wanted := map[string]content{}
	for _, folder := range folders {
		isBin := filepath.Base(folder) == "bin"
		children, err := os.ReadDir(filepath.Join(root, folder))
		if err != nil && (!isBin || !errors.Is(err, fs.ErrNotExist)) { // A jlink image may have no programs.
			return nil, err
		}
		for _, child := range children {
			name := filepath.Join(folder, child.Name())
			wanted[name] = linkTo(filepath.Join(root, name))
			if _, ok := j.Release.Launcher(child.Name()); ok && isBin {
				wanted[name] = gojava
			}
		}
		if folder != "." {
			wanted[folder] = aFolder
		}
		if isBin {
			wanted[folder+"/java"] = gojava
		}
	}
	return wanted, nil
}

// A survey tells what is at a path. It reads a file once, however many hard links it has.
type survey struct {
	files    []fs.FileInfo
	contents []content
}

func (s *survey) look(path string) (content, error) {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nothing, nil
	case err != nil:
		return nothing, err
	case info.IsDir():
		return aFolder, nil
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(path)
		return linkTo(target), err
	case !info.Mode().IsRegular():
		return aDevice, nil
	}
	if i := slices.IndexFunc(s.files, func(seen fs.FileInfo) bool { return os.SameFile(seen, info) }); i >= 0 {
		return s.contents[i], nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nothing, err
	}
	found := fileOf(data)
	s.files, s.contents = append(s.files, info), append(s.contents, found)
	return found, nil
}
