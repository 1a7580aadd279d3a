// Package natives binds the JDK's native methods to the Go code in its sub-packages.
//
// Each sub-package is an area, named as the JDK names it, and gives tables of rows: a method's name
// and descriptor, the releases that declare it, and a function. Package native is what they are
// written with. The tests hold every row against the installed JDKs, and every read of an argument
// against the row's descriptor.
package natives

import (
	"slices"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/jdk"
	"gojava/internal/natives/desktop"
	"gojava/internal/natives/foreign"
	"gojava/internal/natives/io"
	"gojava/internal/natives/jfr"
	"gojava/internal/natives/lang"
	"gojava/internal/natives/lang/invoke"
	"gojava/internal/natives/lang/nullmessage"
	"gojava/internal/natives/lang/process"
	"gojava/internal/natives/lang/reflect"
	"gojava/internal/natives/lang/stackwalk"
	"gojava/internal/natives/lang/strictmath"
	"gojava/internal/natives/management"
	"gojava/internal/natives/misc"
	"gojava/internal/natives/native"
	"gojava/internal/natives/net"
	"gojava/internal/natives/net/inet"
	"gojava/internal/natives/nio/ch"
	"gojava/internal/natives/nio/fs"
	"gojava/internal/natives/security/auth"
	"gojava/internal/natives/security/ec"
	"gojava/internal/natives/zip"
	"gojava/internal/sys/c"
)

// Tables returns the tables of every area.
func Tables(host *native.Host) []native.Table {
	stack := new(inet.Stack) // Both APIs must make sockets of the same family.
	tables := slices.Concat(ch.Tables(host, stack), net.Tables(host, stack))
	for _, area := range []func(*native.Host) []native.Table{
		// One line an area, in alphabetical order.
		auth.Tables,
		desktop.Tables,
		ec.Tables,
		foreign.Tables,
		fs.Tables,
		invoke.Tables,
		io.Tables,
		jfr.Tables,
		lang.Tables,
		management.Tables,
		misc.Tables,
		nullmessage.Tables,
		process.Tables,
		reflect.Tables,
		stackwalk.Tables,
		strictmath.Tables,
		zip.Tables,
	} {
		tables = append(tables, area(host)...)
	}
	return tables
}

// A Binder finds the Go code behind a method by its class, name and descriptor.
type Binder struct {
	release jdk.Release
	byClass map[string]native.Table
}

// NewBinder returns a Binder over some tables, several of which may be for one class.
func NewBinder(release jdk.Release, tables []native.Table) *Binder {
	b := &Binder{release, make(map[string]native.Table, len(tables))}
	for _, table := range tables {
		if earlier, ok := b.byClass[table.Class]; ok {
			table.Methods = slices.Concat(earlier.Methods, table.Methods)
			table.Hooks = slices.Concat(earlier.Hooks, table.Hooks)
		}
		b.byClass[table.Class] = table
	}
	return b
}

func names(row string, m *class.Method) bool {
	return len(row) == len(m.Name)+len(m.Descriptor) && row[:len(m.Name)] == m.Name && row[len(m.Name):] == m.Descriptor
}

// IsSetUp reports whether a native method only prepares the JDK's C code, and so has no work where Go replaces that.
func IsSetUp(method string) bool {
	return method == "registerNatives()V" || method == "initIDs()V" || method == "initNative()V"
}

// Native implements [interp.Binder]. Only the JDK's own classes are bound.
func (b *Binder) Native(m *class.Method) java.Native {
	table, known := b.byClass[m.Class.Name]
	if !m.Class.IsPrivileged() && !table.AnyLoader {
		return nil
	}
	if row := b.row(table, m); row != nil {
		if row.NoReceiver && !m.IsStatic() {
			return func(t *java.Env, a java.Args) (heap.Value, error) { return row.Func(t, a[1:]) }
		}
		return row.Func
	}
	isDesktop := desktop.Has(m.Class)
	switch {
	case isDesktop && c.Available:
		return nil
	case (known || m.Class.Loader.IsBoot()) && IsSetUp(m.Name+m.Descriptor):
		return native.Nothing
	case isDesktop:
		return desktop.Refusal(m)
	}
	return nil
}

// row returns the row of a method, or nil. Ranges only choose among several rows: an update of
// a JDK may bring back a method of a later release, and releases between the tested ones must run too.
func (b *Binder) row(table native.Table, m *class.Method) *native.Method {
	var found *native.Method
	for i := range table.Methods {
		if row := &table.Methods[i]; names(row.Method, m) && (found == nil || row.Since <= b.release) {
			found = row
		}
	}
	return found
}

// Hook implements [interp.Binder].
func (b *Binder) Hook(m *class.Method) java.Hook {
	for _, row := range b.byClass[m.Class.Name].Hooks {
		if names(row.Method, m) && m.Class.Loader.IsBoot() {
			return row.Func
		}
	}
	return nil
}
