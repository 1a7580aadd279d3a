package vm

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"sync"

	"gojava/internal/classfile"
	"gojava/internal/trace"
)

// A classFolder is --dump-transformed. The first file for a/B is a/B.class, and later ones are a/B.2.class
// and so on. None is overwritten, as the folder may be shared with other VMs or be one of classes.
type classFolder struct {
	root *os.Root // Which no class's name can lead out of.

	mu         sync.Mutex
	written    map[string]int // The number of each class's latest file.
	complained bool
}

// openClassFolder returns nil if no folder is named.
func openClassFolder(name string) (*classFolder, error) {
	if name == "" {
		return nil, nil
	}
	f := &classFolder{written: map[string]int{}}
	err := os.MkdirAll(name, 0o777)
	if err == nil {
		f.root, err = os.OpenRoot(name)
	}
	if err != nil {
		return nil, fmt.Errorf("gojava: --dump-transformed: %w", err)
	}
	return f, nil
}

// add saves a class file. The program goes on if that fails, and the user is told once.
func (f *classFolder) add(name string, data []byte) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if err := f.write(classfile.ToUTF8(name), data); err != nil && !f.complained {
		f.complained = true
		fmt.Fprintln(os.Stderr, "gojava: --dump-transformed:", trace.Printable(err.Error()))
	}
}

func (f *classFolder) write(name string, data []byte) error {
	if err := f.root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	for n := max(f.written[name], 1); ; n++ {
		f.written[name] = n
		numbered := name + ".class"
		if n > 1 {
			numbered = fmt.Sprintf("%s.%d.class", name, n)
		}
		file, err := f.root.OpenFile(numbered, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err == nil {
			_, err = file.Write(data)
			return errors.Join(err, file.Close())
		}
		if !errors.Is(err, fs.ErrExist) {
			return err
		}
		if there, err := f.root.ReadFile(numbered); err == nil && bytes.Equal(there, data) {
			return nil
		}
	}
}
