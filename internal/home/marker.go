package home

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

const (
	markerName    = "gojava-home.json"
	markerVersion = 1
)

// A marker is the record in a home.
type marker struct {
	Version int    `json:"version"`
	JDK     string `json:"jdk"` // Absolute, without links.

	// Made has what gojava put at each path. While a run is under way that is the old and the new.
	Made map[string][]content `json:"made"`
}

// readMarker returns an error that is [fs.ErrNotExist] for a folder that is no home.
func readMarker(folder string) (marker, error) {
	path := filepath.Join(folder, markerName)
	text, err := os.ReadFile(path)
	if err != nil {
		return marker{}, err
	}
	var m marker
	err = json.Unmarshal(text, &m)
	if m.Version > markerVersion {
		return marker{}, fmt.Errorf("%s has version %d, and this gojava knows only version %d", path, m.Version, markerVersion)
	}
	if err == nil && (m.Version != markerVersion || m.JDK == "" || m.Made == nil) {
		err = errors.New("it lacks the version, the JDK or the list of files")
	}
	for name := range m.Made {
		if !slices.Contains(layoutFolders(), filepath.Dir(name)) || !fs.ValidPath(name) || name == "." {
			err = fmt.Errorf("%q is no path in a home", name)
		}
	}
	if err != nil {
		return marker{}, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return m, nil
}

// write leaves a marker that is up to date alone, so that a home may be read-only.
func (m marker) write(folder string) error {
	text, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	text = append(text, '\n')
	if old, err := os.ReadFile(filepath.Join(folder, markerName)); err == nil && slices.Equal(old, text) {
		return nil
	}
	return replace(folder, markerName, func(path string) error { return writeFile(path, text, 0o666) })
}

// JDKOf returns the folder of the JDK that a home was made from, or "" for a folder that is no home.
func JDKOf(folder string) (string, error) {
	root, ok := rootOf(folder)
	if !ok {
		return "", nil
	}
	m, err := readMarker(root)
	return m.JDK, err
}

// rootOf returns the home that a folder is, or whose jre it is.
func rootOf(folder string) (string, bool) {
	if _, err := os.Stat(filepath.Join(folder, markerName)); err == nil {
		return folder, true
	}
	folder = filepath.Clean(folder)
	if filepath.Base(folder) == "jre" {
		return rootOf(filepath.Dir(folder))
	}
	return "", false
}

// A Program is an executable in a home.
type Program struct {
	Home   string // Empty for an executable that lies in none.
	Parent string // The folder that holds its bin: Home, or Home/jre.
	Name   string // Such as "java" or "javac".
}

// Running describes the executable of this process.
func Running() Program {
	path, err := os.Executable()
	if err != nil || filepath.Base(filepath.Dir(path)) != "bin" {
		return Program{}
	}
	parent := filepath.Dir(filepath.Dir(path))
	root, ok := rootOf(parent)
	if !ok {
		return Program{}
	}
	return Program{Home: root, Parent: parent, Name: filepath.Base(path)}
}
