package natives

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/constant"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gojava/internal/classfile"
)

// This file holds each use of an argument, such as a[2].Long(), against the descriptor of every row
// that leads to it. Most rows name an adapter, as in asInt(c.transfer(read, fail)), so the check
// runs the source abstractly. It knows three sorts of value: functions, integer constants, and
// slices of the arguments. It follows every call that is handed such a slice, and both sides of every branch.

// A source is the type-checked code of the areas.
type source struct {
	files     *token.FileSet
	info      *types.Info
	functions map[string]*ast.FuncDecl    // By full name.
	values    map[types.Object][]ast.Expr // What each local variable is ever set to.
	rows      []sourceRow
}

// A sourceRow is a literal of native.Method or native.Hook. Parts of its names that are not constant match anything.
type sourceRow struct {
	className, method *regexp.Regexp
	function          ast.Expr
}

func loadSource(t *testing.T) *source {
	t.Helper()
	listing, err := exec.Command("go", "list", "-export", "-deps", "-json=ImportPath,Export,Dir,GoFiles,DepOnly", "./...").Output()
	if err != nil {
		t.Fatalf("go list: %v", err)
	}
	s := &source{files: token.NewFileSet(), functions: map[string]*ast.FuncDecl{}, values: map[types.Object][]ast.Expr{}}
	s.info = &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	exports := map[string]string{}
	config := types.Config{Importer: importer.ForCompiler(s.files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })}
	for packages := json.NewDecoder(strings.NewReader(string(listing))); packages.More(); {
		var p struct {
			ImportPath, Export, Dir string
			GoFiles                 []string
			DepOnly                 bool
		}
		if err := packages.Decode(&p); err != nil {
			t.Fatal(err)
		}
		exports[p.ImportPath] = p.Export
		if p.DepOnly {
			continue
		}
		var files []*ast.File
		for _, name := range p.GoFiles {
			file, err := parser.ParseFile(s.files, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			files = append(files, file)
		}
		if _, err := config.Check(p.ImportPath, s.files, files, s.info); err != nil {
			t.Fatal(err)
		}
		for _, file := range files {
			ast.PreorderStack(file, nil, s.index)
		}
	}
	return s
}

// index notes a function, an assignment or a row.
func (s *source) index(node ast.Node, around []ast.Node) bool {
	switch node := node.(type) {
	case *ast.FuncDecl:
		s.functions[s.info.Defs[node.Name].(*types.Func).FullName()] = node
	case *ast.AssignStmt:
		for i, left := range node.Lhs {
			if name, ok := left.(*ast.Ident); ok && len(node.Lhs) == len(node.Rhs) {
				variable := s.info.ObjectOf(name)
				s.values[variable] = append(s.values[variable], node.Rhs[i])
			}
		}
	case *ast.CompositeLit:
		if method, function := keyed(node, "Method"), keyed(node, "Func"); method != nil && function != nil {
			className := ".*"
			for _, outer := range around {
				if table, ok := outer.(*ast.CompositeLit); ok && keyed(table, "Class") != nil {
					className = s.pattern(keyed(table, "Class"))
				}
			}
			s.rows = append(s.rows, sourceRow{regexp.MustCompile("^" + className + "$"), regexp.MustCompile("^" + s.pattern(method) + "$"), function})
		}
	}
	return true
}

// keyed returns the value of a field in a literal, or nil.
func keyed(literal *ast.CompositeLit, field string) ast.Expr {
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok && types.ExprString(pair.Key) == field {
			return pair.Value
		}
	}
	return nil
}

func (s *source) pattern(text ast.Expr) string {
	if value := s.info.Types[text].Value; value != nil {
		return regexp.QuoteMeta(constant.StringVal(value))
	}
	if sum, ok := text.(*ast.BinaryExpr); ok {
		return s.pattern(sum.X) + s.pattern(sum.Y)
	}
	return ".*"
}

// functionsOf returns the Func of each literal that may have made a row: of those that match, the most specific.
func (s *source) functionsOf(r row) []ast.Expr {
	var functions []ast.Expr
	longest := 0
	for _, candidate := range s.rows {
		if !candidate.className.MatchString(r.className) || !candidate.method.MatchString(r.method) {
			continue
		}
		length := len(strings.ReplaceAll(candidate.className.String()+candidate.method.String(), ".*", ""))
		if length > longest {
			longest = length
			functions = nil
		}
		if length == longest {
			functions = append(functions, candidate.function)
		}
	}
	return functions
}

// A value is what the check knows of an expression. It is often nothing.
type value struct {
	closures    []closure
	number      *int64
	isArguments bool
	kinds       string // Of those arguments, a descriptor's letter each. Arrays are L too.
}

// A scope has the values of parameters, and of the variables that hold arguments.
type scope map[types.Object]value

type closure struct {
	signature *ast.FuncType
	body      *ast.BlockStmt
	receiver  *ast.FieldList
	self      value
	scope     scope
}

// A reading is one run of the check.
type reading struct {
	*source
	faults []string
	reads  int
	depth  int
}

func (r *reading) fault(at ast.Node, format string, parts ...any) {
	r.faults = append(r.faults, fmt.Sprint(r.files.Position(at.Pos()), ": ", fmt.Sprintf(format, parts...)))
}

func (r *reading) evaluate(e ast.Expr, in scope) value {
	if known := r.info.Types[e].Value; known != nil && known.Kind() == constant.Int {
		n, _ := constant.Int64Val(known)
		return value{number: &n}
	}
	switch e := e.(type) {
	case *ast.Ident:
		return r.named(e, value{}, in)
	case *ast.SelectorExpr:
		return r.named(e.Sel, r.evaluate(e.X, in), in)
	case *ast.FuncLit:
		return value{closures: []closure{{signature: e.Type, body: e.Body, scope: in}}}
	case *ast.IndexExpr: // An instance of a generic function.
		return value{closures: r.evaluate(e.X, in).closures}
	case *ast.BinaryExpr:
		if x, y := r.evaluate(e.X, in).number, r.evaluate(e.Y, in).number; e.Op == token.ADD && x != nil && y != nil {
			return value{number: new(*x + *y)}
		}
	case *ast.SliceExpr:
		if sliced := r.evaluate(e.X, in); sliced.isArguments {
			return r.slice(e, sliced.kinds, in)
		}
	case *ast.CallExpr:
		if r.info.Types[e.Fun].IsType() {
			return r.evaluate(e.Args[0], in)
		}
		if _, isFunction := r.info.TypeOf(e).Underlying().(*types.Signature); isFunction {
			return r.call(e, 0, in)
		}
	}
	return value{}
}

func (r *reading) named(name *ast.Ident, self value, in scope) value {
	named := r.info.ObjectOf(name)
	if known, ok := in[named]; ok {
		return known
	}
	var result value
	if function, ok := named.(*types.Func); ok {
		if declared := r.functions[function.Origin().FullName()]; declared != nil {
			result.closures = []closure{{signature: declared.Type, body: declared.Body, receiver: declared.Recv, self: self}}
		}
	} else if named != nil {
		if _, isFunction := named.Type().Underlying().(*types.Signature); isFunction {
			for _, e := range r.values[named] {
				result.closures = append(result.closures, r.evaluate(e, in).closures...)
			}
		}
	}
	return result
}

func (r *reading) slice(e *ast.SliceExpr, kinds string, in scope) value {
	bound := func(e ast.Expr, otherwise int) int {
		if e == nil {
			return otherwise
		}
		if n := r.evaluate(e, in).number; n != nil {
			return int(*n)
		}
		return -1
	}
	low, high := bound(e.Low, 0), bound(e.High, len(kinds))
	if low < 0 || low > high || high > len(kinds) {
		r.fault(e, "%s is not a constant range within %d arguments", types.ExprString(e), len(kinds))
		return value{}
	}
	return value{isArguments: true, kinds: kinds[low:high]}
}

// call runs each function that a call may reach, and returns one of its results.
func (r *reading) call(e *ast.CallExpr, result int, in scope) value {
	var operands []value
	for _, operand := range e.Args {
		operands = append(operands, r.evaluate(operand, in))
	}
	var merged value
	for _, callee := range r.evaluate(e.Fun, in).closures {
		returned := r.run(callee, operands, result)
		returned.closures = slices.Concat(merged.closures, returned.closures)
		merged = returned
	}
	return merged
}

// run checks the body of a function, and returns one of its results.
func (r *reading) run(c closure, operands []value, result int) value {
	const deepest = 20 // Only recursion gets this far.
	if r.depth == deepest {
		return value{}
	}
	r.depth++
	defer func() { r.depth-- }()

	in := scope{}
	maps.Copy(in, c.scope)
	if c.receiver != nil && len(c.receiver.List[0].Names) > 0 {
		in[r.info.Defs[c.receiver.List[0].Names[0]]] = c.self
	}
	position := 0
	for _, parameters := range c.signature.Params.List {
		for i, name := range parameters.Names {
			if position+i < len(operands) {
				in[r.info.Defs[name]] = operands[position+i]
			}
		}
		position += max(len(parameters.Names), 1)
	}
	var returned value
	ast.PreorderStack(c.body, nil, func(node ast.Node, around []ast.Node) bool {
		switch node := node.(type) {
		case *ast.IndexExpr:
			r.checkRead(node, around[len(around)-1], in)
		case *ast.AssignStmt:
			return !r.assign(node, in)
		case *ast.CallExpr:
			r.follow(node, in)
		case *ast.ReturnStmt:
			inLiteral := slices.ContainsFunc(around, func(n ast.Node) bool { _, is := n.(*ast.FuncLit); return is })
			if !inLiteral && result < len(node.Results) {
				v := r.evaluate(node.Results[result], in)
				v.closures = slices.Concat(returned.closures, v.closures)
				returned = v
			}
		}
		return true
	})
	return returned
}

// follow runs a call that is handed arguments.
func (r *reading) follow(call *ast.CallExpr, in scope) {
	operands := call.Args
	if method, ok := call.Fun.(*ast.SelectorExpr); ok {
		operands = append([]ast.Expr{method.X}, operands...)
	}
	if r.info.Types[call.Fun].IsType() || !slices.ContainsFunc(operands, func(e ast.Expr) bool { return r.evaluate(e, in).isArguments }) {
		return
	}
	if len(r.evaluate(call.Fun, in).closures) == 0 {
		r.fault(call, "the check cannot follow the arguments into %s", types.ExprString(call.Fun))
	}
	r.call(call, 0, in)
}

// assign runs a statement such as "data, rest := from(t, rest)", and reports whether it was one.
func (r *reading) assign(s *ast.AssignStmt, in scope) bool {
	call, ok := s.Rhs[0].(*ast.CallExpr)
	if !ok || len(s.Rhs) > 1 {
		return false
	}
	for i, left := range s.Lhs {
		if name, ok := left.(*ast.Ident); ok && name.Name != "_" && strings.HasSuffix(r.info.TypeOf(name).String(), "java.Args") {
			in[r.info.ObjectOf(name)] = r.call(call, i, in)
			return true
		}
	}
	return false
}

// readable lists the kinds that each method of heap.Value may be applied to.
var readable = map[string]string{"Int": "ZBCSI", "Bool": "Z", "Long": "J", "Float": "F", "Double": "D", "Ref": "L"}

func (r *reading) checkRead(e *ast.IndexExpr, parent ast.Node, in scope) {
	arguments := r.evaluate(e.X, in)
	if !arguments.isArguments {
		return
	}
	r.reads++
	i := r.evaluate(e.Index, in).number
	if i == nil || int(*i) >= len(arguments.kinds) {
		r.fault(e, "%s is not a constant index within %d arguments", types.ExprString(e), len(arguments.kinds))
		return
	}
	if method, ok := parent.(*ast.SelectorExpr); ok && !strings.Contains(readable[method.Sel.Name], arguments.kinds[*i:*i+1]) {
		r.fault(e, "%s() reads an argument of kind %c", types.ExprString(method), arguments.kinds[*i])
	}
}

// read checks the functions behind a row whose method has the given flags.
func (s *source) read(r row, flags classfile.Flags) *reading {
	arguments := value{isArguments: true}
	if !flags.Has(classfile.Static) && !r.noReceiver {
		arguments.kinds = "L"
	}
	for parameter := range classfile.Parameters(r.method[strings.IndexByte(r.method, '('):]) {
		arguments.kinds += string(rune(classfile.KindOf(parameter)))
	}
	run := &reading{source: s}
	functions := s.functionsOf(r)
	if len(functions) == 0 {
		run.faults = append(run.faults, "no literal with the keys Method and Func matches it")
	}
	for _, function := range functions {
		closures := run.evaluate(function, nil).closures
		if len(closures) == 0 {
			run.fault(function, "the check cannot tell which function %s is", types.ExprString(function))
		}
		for _, c := range closures {
			run.run(c, []value{{}, arguments}, 0)
		}
	}
	return run
}

func checkArguments(t *testing.T, s *source, rows []row, c census) {
	t.Helper()
	reads := 0
	for _, r := range rows {
		if flags, declared := c.methods[r.String()]; declared && r.covered {
			run := s.read(r, flags)
			reads += run.reads
			for _, fault := range slices.Compact(slices.Sorted(slices.Values(run.faults))) {
				t.Errorf("%s: %s", r, fault)
			}
		}
	}
	t.Logf("%d reads of arguments agree with their descriptors", reads)
}

func TestMisreadArgumentsAreFound(t *testing.T) {
	s := loadSource(t)
	for _, tt := range []struct {
		rule, className, method string
		flags                   classfile.Flags
		want                    string
	}{
		{"a receiver shifts the arguments", "java/lang/System", "arraycopy(Ljava/lang/Object;ILjava/lang/Object;II)V", 0, "a[1].Int() reads an argument of kind L"},
		{"a missing receiver leaves too few", "java/lang/Object", "hashCode()I", classfile.Static, "a[0] is not a constant index within 0 arguments"},
		{"adapters are followed", "sun/nio/ch/SocketDispatcher", "read0(Ljava/io/FileDescriptor;JI)I", 0, "a[1].Long() reads an argument of kind L"},
		{"the rest of the arguments is followed", "java/util/zip/Inflater", "inflateBytesBuffer(J[BIIJI)J", classfile.Static, "a[0].Long() reads an argument of kind I"},
		{"an index may be a parameter", "sun/nio/fs/UnixNativeDispatcher", "rmdir0(J)V", 0, "a[i].Long() reads an argument of kind L"},
	} {
		faults := s.read(row{className: tt.className, method: tt.method}, tt.flags).faults
		if !strings.Contains(strings.Join(faults, "\n"), tt.want) {
			t.Errorf("%s: found %q, want %q", tt.rule, faults, tt.want)
		}
	}
}
