package internal

import (
	"errors"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

// Outside package jdk, code asks a release for a trait. So all that a new release may change is in one place.
func TestReleasesAreNotComparedWithNumbers(t *testing.T) {
	tree := newSourceTree()
	for _, root := range []string{"internal", "cmd"} {
		err := filepath.WalkDir(filepath.Join("..", root), func(dir string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() {
				return err
			}
			top, _, _ := strings.Cut(strings.TrimPrefix(dir, "../internal/"), "/")
			if top == "jdk" || top == "testdata" {
				return filepath.SkipDir
			}
			path := "gojava" + strings.TrimPrefix(dir, "..")
			var noGo *build.NoGoError
			if _, err := tree.Import(path); err != nil && !errors.As(err, &noGo) {
				return err
			}
			for _, at := range tree.comparisons(tree.files[path]) {
				t.Errorf("%v compares a release with a number; give jdk.Release a trait for the difference", at)
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestComparisonsAreFound(t *testing.T) {
	tree := newSourceTree()
	for code, want := range map[string]int{
		"_ = j.Release >= 9":            1,
		"const n = 15; _ = n < r":       1,
		"_ = int(r) == 8":               1,
		"switch r { case 8, 11: }":      2,
		"_ = r.Modular() || r != 0":     0,
		"_ = r < j.Release":             0,
		"_ = len(r.String()) > 1":       0,
		"release := 8; _ = release > 9": 0,
	} {
		source := `package p; import "gojava/internal/jdk"; func f(j jdk.JDK, r jdk.Release) {` + code + "}"
		file, err := parser.ParseFile(tree.positions, "p.go", source, 0)
		if err != nil {
			t.Fatal(err)
		}
		files := []*ast.File{file}
		tree.check("p", files)
		if got := len(tree.comparisons(files)); got != want {
			t.Errorf("%s: %d comparisons, want %d", code, got, want)
		}
	}
}

// A sourceTree type-checks gojava's packages from source. For speed it reads no other package, so
// expressions that involve those have no type.
type sourceTree struct {
	positions *token.FileSet
	info      types.Info
	packages  map[string]*types.Package
	files     map[string][]*ast.File
}

func newSourceTree() *sourceTree {
	return &sourceTree{
		positions: token.NewFileSet(),
		info:      types.Info{Types: map[ast.Expr]types.TypeAndValue{}},
		packages:  map[string]*types.Package{},
		files:     map[string][]*ast.File{},
	}
}

// Import implements [types.Importer].
func (s *sourceTree) Import(path string) (*types.Package, error) {
	dir, ours := strings.CutPrefix(path, "gojava/")
	if !ours {
		return nil, errors.New("not part of gojava")
	}
	if known := s.packages[path]; known != nil {
		return known, nil
	}
	found, err := build.ImportDir(filepath.Join("..", dir), 0)
	if err != nil {
		return nil, err
	}
	for _, name := range found.GoFiles {
		file, err := parser.ParseFile(s.positions, filepath.Join(found.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		s.files[path] = append(s.files[path], file)
	}
	s.packages[path] = s.check(path, s.files[path])
	return s.packages[path], nil
}

func (s *sourceTree) check(path string, files []*ast.File) *types.Package {
	config := types.Config{Importer: s, Error: func(error) {}}
	checked, _ := config.Check(path, s.positions, files, &s.info) // The errors are about the packages that are not read.
	return checked
}

// comparisons returns where some checked files compare a release with a number.
func (s *sourceTree) comparisons(files []*ast.File) (found []token.Position) {
	compare := func(x, y ast.Expr) {
		if s.isRelease(x) && s.isNumber(y) || s.isNumber(x) && s.isRelease(y) {
			found = append(found, s.positions.Position(y.Pos()))
		}
	}
	for _, file := range files {
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.BinaryExpr:
				if node.Op.Precedence() == token.EQL.Precedence() {
					compare(node.X, node.Y)
				}
			case *ast.SwitchStmt:
				for _, clause := range node.Body.List {
					for _, value := range clause.(*ast.CaseClause).List {
						compare(node.Tag, value)
					}
				}
			}
		}
	}
	return found
}

// isRelease reports whether x is a jdk.Release, or one converted to another type.
func (s *sourceTree) isRelease(x ast.Expr) bool {
	if call, ok := x.(*ast.CallExpr); ok && s.info.Types[call.Fun].IsType() && s.isRelease(call.Args[0]) {
		return true
	}
	typ := s.info.Types[x].Type
	return typ != nil && typ.String() == "gojava/internal/jdk.Release"
}

// isNumber reports whether x is a constant other than zero, which stands for no release.
func (s *sourceTree) isNumber(x ast.Expr) bool {
	value := s.info.Types[x].Value
	return value != nil && value.String() != "0"
}
