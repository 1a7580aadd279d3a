package diagnostic

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	parameters := []Parameter{
		{Name: "file", Type: Text, Mandatory: true}, {Name: "note", Type: Text},
		switchOption("-all", ""), {Name: "-gz", Type: Integer, IsOption: true},
	}
	for _, tt := range []struct{ rule, line, want string }{
		{"an option has its default", "a", "map[-all:false file:a]"},
		{"options stand anywhere", "-gz=2 a -all b", "map[-all:true -gz:2 file:a note:b]"},
		{"a boolean has any case", "a -all=FALSE", "map[-all:false file:a]"},
		{"quotes keep spaces", `"a b" note='c  d'`, "map[-all:false file:a b note:c  d]"},
		{"an apostrophe in a word is text", "Zoë's", "map[-all:false file:Zoë's]"},
		{"CRLF is white space", "a\r\n", "map[-all:false file:a]"},
		{"an argument may have an equals sign", "a b=c", "map[-all:false file:a note:b=c]"},
		{"a later argument may be negative", "a -1", "map[-all:false file:a note:-1]"},
		{"a quote must end", `"a`, "Format error"},
		{"a mandatory argument must be there", "-all", "The argument 'file' is mandatory."},
		{"a mistyped option is no argument", "-al", "Unknown argument '-al'"},
		{"there is no room for a third argument", "a b c", "Unknown argument 'c'"},
		{"an option is given once", "a -all -all", "Duplicates"},
		{"a boolean is checked", "a -all=3", "Boolean parsing error in command argument '-all'"},
		{"an integer is checked", "a -gz=x", "Integer parsing error in command argument '-gz'"},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			var args arguments
			words, err := split(tt.line)
			if err == nil {
				args, err = parse(parameters, words)
			}
			if got := fmt.Sprint(args, err); !strings.Contains(got, tt.want) {
				t.Errorf("%q gives %s, want %s", tt.line, got, tt.want)
			}
		})
	}
}

func TestWriteNewFile(t *testing.T) {
	folder := t.TempDir()
	link, target, partial := filepath.Join(folder, "link"), filepath.Join(folder, "target"), filepath.Join(folder, "partial")
	if err := os.Symlink(target, link); err != nil {
		t.Fatal(err)
	}
	if err := writeNewFile(link, func(*os.File) error { return nil }); !errors.Is(err, fs.ErrExist) {
		t.Errorf("writing through a link gives %v, want that it exists", err)
	}
	full := errors.New("the disk is full")
	if err := writeNewFile(partial, func(*os.File) error { return full }); !errors.Is(err, full) {
		t.Errorf("a failed write gives %v, want %v", err, full)
	}
	for _, path := range []string{target, partial} {
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s is left behind", path)
		}
	}
}
