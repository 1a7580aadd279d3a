// Package output writes the files that gojava's options name, so that no failure costs the user a file.
//
// It works in two steps. [Set.Claim] checks a name before the work starts, and changes nothing.
// When the content is complete, [File.Replace] writes it beside the file and renames it into place,
// so that the name always holds the old content or the new. Only [File.Stream] writes in place.
package output

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gojava/internal/classpath"
)

// A Set is the outputs of one command.
type Set struct {
	// Inputs are the files that the command reads. No output may be one of them, under any name.
	Inputs []string

	claimed []*File
}

// A File is one output. It is written once, with Replace or Stream.
type File struct {
	option, name string

	// Exactly one of these is set.
	path   string   // Of a regular file, present or not, with all links resolved.
	device *os.File // A terminal, pipe, device or inherited descriptor, which cannot be replaced.
}

// Claim checks that the file which an option names may and can be written. It returns nil for an
// empty name. All errors of the file begin with the option.
func (s *Set) Claim(option, name string) (*File, error) {
	if name == "" {
		return nil, nil
	}
	f := &File{option: option, name: name}
	if err := f.locate(); err != nil {
		return nil, f.failure("open", err)
	}
	if f.device != nil {
		return f, nil
	}
	for _, other := range s.claimed {
		if other.path == f.path {
			return nil, fmt.Errorf("%s and %s both name %s", other.option, option, name)
		}
	}
	if what := s.mistakenFor(f); what != "" {
		return nil, fmt.Errorf("%s: %s is %s, so gojava will not write to it", option, name, what)
	}
	if err := checkWritable(f.path); err != nil {
		return nil, f.failure("open", err)
	}
	s.claimed = append(s.claimed, f)
	return f, nil
}

// IsRegular reports whether writing the file takes the place of what it holds.
func (f *File) IsRegular() bool { return f.device == nil }

// failure words an error with the name that the user gave, and not that of a link's target or a
// temporary file.
func (f *File) failure(operation string, err error) error {
	if err == nil {
		return nil
	}
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = onPath.Err
	}
	return fmt.Errorf("%s: %s %s: %w", f.option, operation, f.name, err)
}

// locate sets the file's path, or opens its device.
func (f *File) locate() error {
	info, err := os.Stat(f.name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	path, err := resolve(f.name)
	if err != nil {
		return err
	}
	switch fd, inherited := descriptorOf(path, info); {
	case inherited:
		f.device, err = duplicate(fd, f.name)
	case info != nil && !info.Mode().IsRegular():
		f.device, err = os.OpenFile(f.name, os.O_WRONLY, 0)
	default:
		f.path = path
	}
	return err
}

// resolve returns the absolute path that a name leads to. Unlike [filepath.EvalSymlinks] it follows
// a link to a file that does not exist yet, and stops at a link that stands for a descriptor.
func resolve(name string) (string, error) {
	if !filepath.IsAbs(name) {
		current, err := os.Getwd()
		if err != nil {
			return "", err
		}
		name = current + "/" + name // Join would drop "link/..", which the kernel does not.
	}
	for { // The caller has seen that the links have an end.
		folder, base := filepath.Split(name)
		folder, err := filepath.EvalSymlinks(folder)
		if err != nil {
			return "", err
		}
		path := filepath.Join(folder, base)
		target, err := os.Readlink(path)
		if err != nil || folder == descriptorFolder() {
			return path, nil
		}
		name = target
		if !filepath.IsAbs(target) {
			name = folder + "/" + target
		}
	}
}

// mistakenFor says what a file is, if it is no output. That happens when the output's name is left
// out, as in "--report app.jar".
func (s *Set) mistakenFor(f *File) string {
	for _, name := range []string{f.name, f.path} {
		if slices.Contains([]string{".jar", ".class", ".java"}, strings.ToLower(filepath.Ext(name))) {
			return "named like a part of a program"
		}
	}
	info, err := os.Stat(f.path)
	if err != nil {
		return ""
	}
	for _, input := range s.Inputs {
		if other, err := os.Stat(input); err == nil && os.SameFile(info, other) {
			return "an input of this command"
		}
	}
	return codeIn(f.path)
}

// codeIn says what kind of program a file holds, if any.
func codeIn(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	var magic [4]byte
	if _, err := io.ReadFull(file, magic[:]); err != nil {
		return ""
	}
	switch string(magic[:]) {
	case "\xCA\xFE\xBA\xBE":
		return "a class file"
	case "PK\x03\x04":
		return "an archive"
	case "\xDA\xDA\xFE\xCA":
		return "a module image"
	case "\x7FELF":
		return "a program or library"
	}
	// An executable JAR begins with a script, and a JMOD file with a header.
	if _, err := classpath.PeekManifest(path); err == nil || errors.Is(err, fs.ErrNotExist) || errors.Is(err, classpath.ErrBadManifest) {
		return "an archive"
	}
	return ""
}

// checkWritable returns the error that writing a regular file would meet first.
func checkWritable(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err == nil {
		return file.Close()
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	probe, err := createBeside(path, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}
