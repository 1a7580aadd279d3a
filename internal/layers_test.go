package internal

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Imports point down this list only. A package's sub-packages are on its level.
const layers = "explain home launch vm jdwp natives diagnostic attach jni callsite exec interp jit frame intrinsic tracker inspect java loader object class ir verify thread heap trace config output cache classfile jdk classpath zlib throw sys"

// These areas of natives are mostly system calls, so a port to another system writes them anew, with
// package sys. The other areas reach the system through sys alone.
const systemAreas = "natives/io natives/management natives/net natives/net/inet natives/nio/ch natives/nio/fs"

// checkSystemCalls checks the place of a file that calls the operating system.
func checkSystemCalls(t *testing.T, path string) {
	t.Helper()
	if !strings.Contains(filepath.Base(path), "_linux") {
		t.Errorf("%s calls the operating system, and is not named for it", path)
	}
	if strings.HasPrefix(path, "natives/") && !slices.Contains(strings.Fields(systemAreas), filepath.Dir(path)) {
		t.Errorf("%s calls the operating system, which its area leaves to package sys", path)
	}
}

// usesSyscall reports whether a file needs more of package syscall than the names of signals and errors.
func usesSyscall(file *ast.File) bool {
	portable := regexp.MustCompile(`^(SIG[A-Z0-9]+|E[A-Z0-9]+|Errno|Signal)$`)
	for node := range ast.Preorder(file) {
		if use, ok := node.(*ast.SelectorExpr); ok {
			if from, ok := use.X.(*ast.Ident); ok && from.Name == "syscall" && !portable.MatchString(use.Sel.Name) {
				return true
			}
		}
	}
	return false
}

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
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		if usesSyscall(file) {
			checkSystemCalls(t, path)
		}
		for _, spec := range file.Imports {
			imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "gojava/internal/")
			if ours && level(imported) < level(path) {
				t.Errorf("%s imports %s, which is above it", path, imported)
			}
			if strings.HasPrefix(path, "natives/") && ours && slices.Contains([]string{"interp", "jit", "frame"}, strings.Split(imported, "/")[0]) {
				t.Errorf("%s imports %s, but natives see only java.Env", path, imported)
			}
			if imported == "golang.org/x/sys/unix" {
				checkSystemCalls(t, path)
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
