// Package cache keeps what one run has learned for the next, in a private folder of bounded size.
//
// An entry is one file, named for its key and kind. It is written under another name and then renamed, so any number
// of processes share the folder without a lock. Nothing is synced: an entry has its key, its length and a checksum
// inside, and one that fails any of them is as good as absent. A key covers the build of gojava, so no build ever
// reads what another wrote, and the contents are no stored format.
package cache

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// The bounds of the folder. The entries that were used longest ago make room for a new one.
const (
	MaxBytes   = 256 << 20
	MaxEntries = 256
	// MaxEntryBytes is the size of the largest entry.
	MaxEntryBytes = 16 << 20
)

// A Kind says what an entry holds, and ends its file's name.
type Kind string

// The kinds of entry.
const (
	Boot    Kind = "boot"    // The module system of a JDK.
	Program Kind = "program" // What a program loaded and ran.
	Classes Kind = "classes" // The class files that a program inflated.
	Partial Kind = "partial" // An entry that is being written, or whose writer has ended too soon.
)

// A Key is a digest of all that an entry depends on.
type Key [16]byte

// KeyOf returns the key of a list of texts.
func KeyOf(parts ...string) Key {
	var e Encoder
	for _, part := range parts {
		e.Text(part)
	}
	return Digest(e.Data)
}

// Digest returns the key of some content.
func Digest(content []byte) Key {
	sum := sha256.Sum256(content)
	return Key(sum[:])
}

// A Store is the folder of entries.
type Store struct {
	Folder string
	build  string
}

// DefaultFolder returns gojava's part of the user's cache folder, or "" if there is none.
func DefaultFolder() string {
	folder, err := os.UserCacheDir()
	if err != nil || !filepath.IsAbs(folder) {
		return ""
	}
	return filepath.Join(folder, "gojava")
}

// At returns the store in a folder, which may hold other things too. It must pass [Store.Prepare] before it is read or written.
func At(folder string) *Store { return &Store{Folder: filepath.Join(folder, "startup")} }

// Prepare makes the store's folder if need be. It fails unless the user, and nobody else, can write there.
func (s *Store) Prepare() (err error) {
	if s.build, err = Stamp(ownExecutable); err != nil {
		return err
	}
	if err = s.Check(); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := makeFolder(s.Folder); err != nil {
		return err
	}
	return s.Check()
}

// headerSize is that of the key, the length and the checksum, which precede the content.
const headerSize = len(Key{}) + 4 + 4

// locate returns the file of an entry, and the key that this build gives it.
func (s *Store) locate(kind Kind, key Key) (string, Key) {
	key = KeyOf(s.build, string(kind), string(key[:]))
	return filepath.Join(s.Folder, hex.EncodeToString(key[:])+"."+string(kind)), key
}

func header(key Key, content ...[]byte) []byte {
	var length, sum uint32
	for _, part := range content {
		length += uint32(len(part))
		sum = crc32.Update(sum, crc32.IEEETable, part)
	}
	return binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(key[:], length), sum)
}

// Read returns the content of an entry, or nil if there is no sound one.
func (s *Store) Read(kind Kind, key Key) []byte {
	path, key := s.locate(kind, key)
	file, info, err := openPrivate(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	if info.Size() < int64(headerSize) || info.Size() > MaxEntryBytes {
		return nil
	}
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(file, data); err != nil || !bytes.Equal(data[:headerSize], header(key, data[headerSize:])) {
		return nil
	}
	if now := time.Now(); now.Sub(info.ModTime()) > time.Minute {
		_ = os.Chtimes(path, now, now) // Without that, it is only dropped sooner.
	}
	return data[headerSize:]
}

// Write adds or replaces an entry, whose content may come in parts.
func (s *Store) Write(kind Kind, key Key, content ...[]byte) error {
	size := headerSize
	for _, part := range content {
		size += len(part)
	}
	if size > MaxEntryBytes {
		return fmt.Errorf("an entry of %d bytes is too large for the cache", size)
	}
	path, key := s.locate(kind, key)
	if err := s.makeRoom(int64(size)); err != nil {
		return err
	}
	file, err := os.CreateTemp(s.Folder, hex.EncodeToString(key[:])+".*."+string(Partial))
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, min(size, 256<<10))
	for _, part := range slices.Concat([][]byte{header(key, content...)}, content) {
		_, _ = buffered.Write(part) // Flush returns the first error.
	}
	if err = errors.Join(buffered.Flush(), file.Close()); err == nil {
		_ = removeIfFolder(path) // If it stays, the next step fails.
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}

// An Entry describes one of the store's files.
type Entry struct {
	Name string
	Kind Kind
	Size int64
	Used time.Time
}

// Entries lists the files that any build has written, from the one used longest ago.
func (s *Store) Entries() ([]Entry, error) {
	files, err := os.ReadDir(s.Folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var entries []Entry
	for _, file := range files {
		kind, ok := kindOf(file.Name())
		if !ok || file.IsDir() {
			continue
		}
		if info, err := file.Info(); err == nil { // Or another process has just removed it.
			entries = append(entries, Entry{file.Name(), kind, info.Size(), info.ModTime()})
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return a.Used.Compare(b.Used) })
	return entries, err
}

// kindOf tells the store's own files from any others.
func kindOf(name string) (Kind, bool) {
	digits, _, _ := strings.Cut(name, ".")
	key, err := hex.DecodeString(digits)
	kind := Kind(name[strings.LastIndexByte(name, '.')+1:])
	return kind, err == nil && len(key) == len(Key{}) && slices.Contains([]Kind{Boot, Program, Classes, Partial}, kind)
}

func (s *Store) makeRoom(size int64) error {
	entries, err := s.Entries()
	if err != nil {
		return err
	}
	for _, e := range entries {
		size += e.Size
	}
	for i, e := range entries {
		isAbandoned := e.Kind == Partial && time.Since(e.Used) > time.Minute
		if size <= MaxBytes && len(entries)-i < MaxEntries && !isAbandoned {
			continue
		}
		if err := s.remove(e); err != nil {
			return err
		}
		size -= e.Size
	}
	return nil
}

func (s *Store) remove(e Entry) error {
	if err := os.Remove(filepath.Join(s.Folder, e.Name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Clear removes every entry, and nothing else. Programs may be running meanwhile.
func (s *Store) Clear() error {
	entries, err := s.Entries()
	for _, e := range entries {
		err = errors.Join(err, s.remove(e))
	}
	return err
}
