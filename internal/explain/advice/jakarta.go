package advice

import (
	"cmp"
	"slices"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/explain/search"
	"gojava/internal/trace"
)

// This file explains code that was built for the other of javax and jakarta.

// twinOf returns a name as the other side of Jakarta EE 9's renaming has it, or "" if it is on neither.
func twinOf(name string) string {
	if rest, ok := strings.CutPrefix(name, "javax."); ok {
		return "jakarta." + rest
	}
	if rest, ok := strings.CutPrefix(name, "jakarta."); ok {
		return "javax." + rest
	}
	return ""
}

// namespace returns "javax.*" or "jakarta.*".
func namespace(name string) string { return name[:strings.IndexByte(name, '.')] + ".*" }

// twin explains a missing class that the path has under its other name.
func (a *Adviser) twin(advice *Advice, path *search.Path, f *trace.Fault) {
	class, twin := f.Class.Name, twinOf(f.Class.Name)
	if twin == "" {
		return
	}
	copies := path.Copies(search.ClassFile(twin))
	if len(copies) == 0 {
		return
	}
	found, port := copies[0], a.port(f.User, namespace(twin))
	advice.note("%s has %s. Jakarta EE 9 renamed javax.* to jakarta.*, and neither stands in for the other.", found.Source, twin)
	wanted := "the " + namespace(class) + " version of that API"
	if _, library := removedPart(class); library != "" {
		wanted = library
	}
	switch h := homeOf(path, found.Loader); {
	case h.layout == tomcatCommon: // A second API in the application would be one that the container does not implement.
		advice.suggest("%s, or run it in a container for %s: Tomcat has javax.* up to 9, and jakarta.* from 10.", port, namespace(class))
	case strings.Contains(class, ".servlet."):
		advice.suggest("%s, or run it in a container for %s.", port, namespace(class))
	default:
		advice.suggest("%s, or add %s to %s.", port, wanted, h.library())
	}
}

// twinMember explains a missing member whose class has it with the types of the other namespace.
func (a *Adviser) twinMember(advice *Advice, f *trace.Fault, file *classfile.File) {
	twin := strings.NewReplacer("Ljavax/", "Ljakarta/", "Ljakarta/", "Ljavax/").Replace(f.Descriptor)
	if twin != f.Descriptor && slices.ContainsFunc(declarations(file, f.Name), func(d declaration) bool { return d.descriptor == twin }) {
		advice.note("The two differ only in javax.* and jakarta.*, which Jakarta EE 9 renamed.")
		advice.suggest("use versions of %s and %s that are both for javax.*, or both for jakarta.*.", cmp.Or(a.Source(f.User), "the caller"), a.Source(f.Class))
	}
}
