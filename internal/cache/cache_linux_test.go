package cache

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newStore(t *testing.T) *Store {
	t.Helper()
	s := At(filepath.Join(t.TempDir(), "not", "made yet"))
	must(t, s.Prepare())
	return s
}

func TestAnEntryIsFoundOnlyByItsKeyKindAndBuild(t *testing.T) {
	s, key := newStore(t), KeyOf("a", "b")
	must(t, s.Write(Boot, key, []byte("content")))
	if got := s.Read(Boot, key); string(got) != "content" {
		t.Errorf("read %q", got)
	}
	other := &Store{Folder: s.Folder, build: "another"}
	if s.Read(Program, key) != nil || s.Read(Boot, KeyOf("ab")) != nil || other.Read(Boot, key) != nil {
		t.Error("the entry was found by another name")
	}
}

func TestAnUnsoundFileIsIgnoredAndReplaced(t *testing.T) {
	s, key := newStore(t), KeyOf("key")
	path, _ := s.locate(Boot, key)
	foreignPath, _ := s.locate(Boot, KeyOf("foreign"))
	must(t, s.Write(Boot, key, []byte("content")))
	must(t, s.Write(Boot, KeyOf("foreign"), []byte("content")))
	sound, err := os.ReadFile(path)
	must(t, err)
	holding := func(data []byte) func() error { return func() error { return os.WriteFile(path, data, 0o600) } }
	harms := map[string]func() error{
		"longer":  holding(append(slices.Clone(sound), 0)),
		"foreign": func() error { return os.Link(foreignPath, path) },
		"link":    func() error { return os.Symlink(foreignPath, path) },
		"pipe":    func() error { return syscall.Mkfifo(path, 0o600) },
		"folder":  func() error { return os.Mkdir(path, 0o700) },
		"open to others": func() error {
			must(t, holding(sound)())
			return os.Chmod(path, 0o622)
		},
	}
	for i := range sound {
		flipped := slices.Clone(sound)
		flipped[i] ^= 4
		harms[fmt.Sprint("flipped at ", i)] = holding(flipped)
		harms[fmt.Sprint("cut at ", i)] = holding(sound[:i])
	}
	for name, harm := range harms {
		must(t, os.Remove(path))
		must(t, harm())
		if got := s.Read(Boot, key); got != nil {
			t.Errorf("%s: read %q", name, got)
		}
		if err := s.Write(Boot, key, []byte("new")); err != nil || string(s.Read(Boot, key)) != "new" {
			t.Errorf("%s: not replaced: %v", name, err)
		}
	}
}

func TestOnlyAPrivateFolderIsUsed(t *testing.T) {
	for name, harm := range map[string]func(folder string) error{
		"the group can write":        func(folder string) error { return os.Chmod(folder, 0o770) },
		"all can write":              func(folder string) error { return os.Chmod(folder, 0o707) },
		"all can write to the outer": func(folder string) error { return os.Chmod(filepath.Dir(folder), 0o777) },
		"it is a file": func(folder string) error {
			must(t, os.Remove(folder))
			return os.WriteFile(folder, nil, 0o600)
		},
	} {
		s := newStore(t)
		must(t, harm(s.Folder))
		if s.Prepare() == nil {
			t.Errorf("the folder is used though %s", name)
		}
	}
}

func TestTheOldestEntriesMakeRoom(t *testing.T) {
	for _, tt := range []struct{ count, size, want int }{{MaxEntries + 3, 1, MaxEntries}, {MaxBytes/MaxEntryBytes + 1, MaxEntryBytes, MaxBytes / MaxEntryBytes}} {
		s := newStore(t)
		for i := range tt.count {
			path, _ := s.locate(Program, KeyOf(fmt.Sprint(i)))
			used := time.Unix(int64(i), 0)
			must(t, os.WriteFile(path, nil, 0o600))
			must(t, os.Truncate(path, int64(tt.size)))
			must(t, os.Chtimes(path, used, used))
		}
		must(t, s.Write(Boot, KeyOf("new"), nil))
		entries, err := s.Entries()
		must(t, err)
		if len(entries) != tt.want || entries[0].Used.Unix() != int64(tt.count-tt.want+1) {
			t.Errorf("of %d entries of %d bytes, %d are left, from number %d", tt.count, tt.size, len(entries), entries[0].Used.Unix())
		}
		if s.Write(Boot, KeyOf("huge"), make([]byte, MaxEntryBytes)) == nil {
			t.Error("an entry above the limit was written")
		}
	}
}

func TestClearRemovesOnlyEntries(t *testing.T) {
	s := newStore(t)
	must(t, s.Write(Boot, KeyOf(), nil))
	must(t, os.WriteFile(filepath.Join(s.Folder, "my.program"), nil, 0o600))
	must(t, s.Clear())
	if files, err := os.ReadDir(s.Folder); err != nil || len(files) != 1 || files[0].Name() != "my.program" {
		t.Errorf("left %v, %v", files, err)
	}
}

func TestAReaderSeesAWholeEntryWhileOthersWrite(t *testing.T) {
	s, key := newStore(t), KeyOf("key")
	contentOf := func(b byte) []byte { return bytes.Repeat([]byte{b}, 5000+int(b)) }
	must(t, s.Write(Boot, key, contentOf(0)))
	var all sync.WaitGroup
	for i := range byte(16) {
		all.Go(func() {
			for range 10 {
				err := s.Write(Boot, key, contentOf(i))
				if got := s.Read(Boot, key); err != nil || got == nil || !bytes.Equal(got, contentOf(got[0])) {
					t.Errorf("read %d bytes, after %v", len(got), err)
				}
			}
		})
	}
	all.Wait()
}

func TestAReplacedFileHasAnotherStamp(t *testing.T) {
	path, date := filepath.Join(t.TempDir(), "modules"), time.Unix(1e9, 0)
	stampOf := func(content string) string {
		must(t, os.WriteFile(path+".new", []byte(content), 0o600))
		must(t, os.Chtimes(path+".new", date, date))
		must(t, os.Rename(path+".new", path))
		stamp, err := Stamp(path)
		must(t, err)
		return stamp
	}
	if stampOf("one") == stampOf("two") {
		t.Error("the stamp goes by size and date alone")
	}
}
