package internal

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Imports point down this list only. A package's sub-packages are on its level.
const layers = "explain launch vm natives callsite exec interp jit frame intrinsic tracker inspect java loader object class ir verify thread heap trace config output classfile jdk classpath throw sys"

func TestImportsPointDown(t *testing.T) {
	level := func(path string) int {
		top, _, _ := strings.Cut(path, "/")
		return slices.Index(strings.Fields(layers), top)
	}
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		if level(path) < 0 {
			t.Errorf("%s is in no layer", path)
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "gojava/internal/")
			if ours && level(imported) < level(path) {
				t.Errorf("%s imports %s, which is above it", path, imported)
			}
			if imported == "golang.org/x/sys/unix" && !strings.Contains(filepath.Base(path), "_linux") {
				t.Errorf("%s calls the operating system, and is not named for it", path)
			}
			if imported == "C" {
				t.Errorf("%s uses cgo", path)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
