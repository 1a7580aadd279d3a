package check

import (
	"cmp"
	"strings"
	"sync"

	"gojava/internal/classfile"
	"gojava/internal/trace"
)

// lookups are the services and resources that the checked code asks for by a constant.
type lookups struct {
	mu        sync.Mutex
	services  map[string]trace.Cause // By the service's binary name.
	resources map[string]trace.Cause // By the file of which only the first copy is wanted.
}

// add keeps a call of ServiceLoader rather than a mere class literal, and then the asker whose name comes first,
// so that the result does not depend on the threads' order.
func (l *lookups) add(table *map[string]trace.Cause, name string, asker trace.Cause) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if *table == nil {
		*table = map[string]trace.Cause{}
	}
	if known, ok := (*table)[name]; !ok || cmp.Or(cmp.Compare(known.Reason, asker.Reason), strings.Compare(asker.Class, known.Class)) < 0 {
		(*table)[strings.Clone(name)] = asker
	}
}

const driverService = "java.sql.Driver"

// isLookup reports whether [examiner.noteLookup] knows a method of some name.
func isLookup(method string) bool {
	switch method {
	case "load", "getConnection", "getDriver", "getBundle", "getResource", "getResourceAsStream", "getSystemResource", "getSystemResourceAsStream":
		return true
	}
	return false
}

// noteLookup looks at a call. Previous is the last instruction before it that names a constant.
func (e examiner) noteLookup(at point, call, previous classfile.Use) {
	pool := &at.class.File.Pool
	if name, _ := pool.NameAndType(pool.NameAndTypeOf(call.Index)); !isLookup(name) {
		return
	}
	e.settled.note(true)
	callee := pool.Member(call.Index)
	resource := func(reason trace.Reason, name string) {
		if pool.Tag(previous.Index) == classfile.TagString {
			e.lookups.add(&e.lookups.resources, classfile.ToUTF8(name), trace.Cause{Reason: reason, Site: at.site()})
		}
	}
	switch callee.Name {
	case "load":
		if callee.Class == "java/util/ServiceLoader" {
			e.noteService(at, call)
		}
	case "getConnection", "getDriver":
		if callee.Class == "java/sql/DriverManager" {
			e.lookups.add(&e.lookups.services, driverService, trace.Cause{Reason: trace.Service, Site: at.site()})
		}
	case "getResource", "getResourceAsStream", "getSystemResource", "getSystemResourceAsStream":
		name, absolute := strings.CutPrefix(pool.String(previous.Index), "/")
		if pkg := classfile.PackageOf(at.class.Name); callee.Class == "java/lang/Class" && !absolute && pkg != "" {
			name = pkg + "/" + name
		}
		resource(trace.GetResource, name)
	case "getBundle":
		if callee.Class == "java/util/ResourceBundle" {
			resource(trace.Bundle, strings.ReplaceAll(pool.String(previous.Index), ".", "/")+".properties")
		}
	}
}

// noteService finds the class literal that a call of ServiceLoader.load is given. In
// load(A.class, B.class.getClassLoader()) that is A: the last one whose loader is not asked for.
func (e examiner) noteService(at point, call classfile.Use) {
	const reach, adjacent = 16, 3 // In bytes of code.
	pool := &at.class.File.Pool
	code, _ := at.method.Code()
	var literals []classfile.Use
	for use := range code.Uses() {
		switch {
		case use.BCI >= call.BCI || use.BCI < call.BCI-reach:
		case (use.Op == classfile.OpLdc || use.Op == classfile.OpLdcW) && pool.Tag(use.Index) == classfile.TagClass:
			literals = append(literals, use)
		case len(literals) > 0 && pool.Member(use.Index).Name == "getClassLoader" && use.BCI-literals[len(literals)-1].BCI <= adjacent:
			literals = literals[:len(literals)-1]
		}
	}
	if len(literals) == 0 {
		return
	}
	literal := literals[len(literals)-1]
	service := classfile.ToUTF8(pool.ClassName(literal.Index))
	asker := trace.Cause{Reason: trace.Service, Site: at.site()}
	e.lookups.add(&e.lookups.services, classfile.BinaryName(service), asker)
	e.checkUses(at.class.Source, service, asker, call.BCI-literal.BCI <= adjacent)
}
