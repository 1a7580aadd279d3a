package output

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// Replace makes content the whole of the file. If that fails, a regular file stays as it was.
//
// It takes finished content so that the temporary file exists only for the moment of writing.
func (f *File) Replace(content []byte) error {
	if f.device != nil {
		_, err := f.device.Write(content)
		return f.failure("write", cmp.Or(err, f.device.Close()))
	}
	err := renameOver(f.path, content)
	if forbidsRenaming(err) {
		err = overwrite(f.path, content)
	}
	return f.failure("write", err)
}

func renameOver(path string, content []byte) error {
	mode := fs.FileMode(0o666)
	old, err := os.Stat(path)
	if err == nil {
		mode = 0o600 // Private, until it has the old file's owner and mode.
	}
	file, err := createBeside(path, mode)
	if err != nil {
		return err
	}
	if old != nil {
		err = inherit(file, old)
	}
	if err == nil {
		_, err = file.Write(content)
	}
	err = cmp.Or(err, file.Sync(), file.Close())
	if err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}

// createBeside creates a temporary file in the folder of a path, as renaming works only within one
// file system. [os.CreateTemp] would not let the umask decide the mode.
func createBeside(path string, mode fs.FileMode) (*os.File, error) {
	name := filepath.Join(filepath.Dir(path), fmt.Sprintf(".gojava-%x.tmp", rand.Uint64()))
	return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
}

// overwrite writes a file in place. What makes the file longer goes first, so that a full disk is
// met while the old content is still whole.
func overwrite(path string, content []byte) (err error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, file.Close()) }()
	old, err := file.Stat()
	if err != nil {
		return err
	}
	overlap := min(old.Size(), int64(len(content)))
	if _, err := file.WriteAt(content[overlap:], overlap); err != nil {
		return errors.Join(err, file.Truncate(old.Size()))
	}
	if _, err := file.WriteAt(content[:overlap], 0); err != nil {
		return err
	}
	return file.Truncate(int64(len(content)))
}

// A Stream writes a file in place, for output that has no bound. It leaves the file as it is until
// the first write or Close. After an error it writes no more, and Close returns that error.
type Stream struct {
	output *File
	file   *os.File
	buffer *bufio.Writer
	err    error // Of opening.
}

// Stream returns the stream that writes the file.
func (f *File) Stream() *Stream { return &Stream{output: f, file: f.device} }

// Device returns the terminal, pipe or the like that the stream writes to, or nil for a regular file.
func (s *Stream) Device() *os.File { return s.output.device }

func (s *Stream) open() error {
	if s.file == nil && s.err == nil {
		s.file, s.err = os.OpenFile(s.output.path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
	}
	if s.buffer == nil && s.err == nil {
		s.buffer = bufio.NewWriterSize(s.file, 64<<10)
	}
	return s.output.failure("open", s.err)
}

func (s *Stream) Write(data []byte) (int, error) {
	if err := s.open(); err != nil {
		return 0, err
	}
	n, err := s.buffer.Write(data)
	return n, s.output.failure("write", err)
}

// Close writes what is buffered.
func (s *Stream) Close() error {
	if err := s.open(); err != nil {
		return err
	}
	return s.output.failure("write", cmp.Or(s.buffer.Flush(), s.file.Close()))
}
