package advice

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/explain/search"
	"gojava/internal/jdk"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// This file explains class files that were found, but could not be used.

func (a *Adviser) wrongName(f *trace.Fault) Advice {
	actual, source := classfile.BinaryName(f.Name), a.Source(f.Class)
	if source == "" {
		return Advice{
			Reason: fmt.Sprintf("The bytes that %s gave for %s are those of %s.", a.LoaderName(f.Class.Loader), f.Class.Name, actual),
			Fix:    "pass defineClass the class's own name, or null.",
		}
	}
	file, proper := search.ClassFile(f.Class.Name), search.ClassFile(actual)
	advice := Advice{Reason: fmt.Sprintf("%s in %s holds the class %s, which belongs at %s.", file, source, actual, proper)}
	naming := ", and name the class " + actual
	if a.Brief {
		naming = "" // check took the name from the file, and prints one fix for many classes.
	}
	if prefix, ok := strings.CutSuffix(file, "/"+proper); ok && strings.HasSuffix(source, ".jar") {
		advice.suggest("build the JAR from inside %s%s.", prefix, naming)
	} else if ok {
		advice.suggest("put %s on the class path%s.", filepath.Join(source, prefix), naming)
	}
	if prefix, ok := strings.CutSuffix(proper, "/"+file); ok {
		folder, _ := filepath.Abs(source)
		if root, ok := strings.CutSuffix(folder, "/"+prefix); ok {
			advice.suggest("put %s on the class path instead of %s%s.", a.Path.Describe(root), source, naming)
		}
	}
	advice.suggest("move the file to where it belongs%s.", naming)
	return advice
}

// Release returns the release of Java that introduced a version of the class file format.
func Release(major uint16) jdk.Release { return jdk.Release(major) - classfile.Java1 + 1 }

func (a *Adviser) tooNew(f *trace.Fault, err *throw.Exception) Advice {
	needed, current := Release(f.Version), a.Path.JDK.Release
	switch preview := strings.Contains(strings.ToLower(err.Message), "preview"); {
	case preview && needed == current:
		return Advice{Reason: a.from(f.Class) + " was compiled with preview features.", Fix: "pass --enable-preview."}
	case preview:
		return Advice{
			Reason: fmt.Sprintf("%s was compiled with the preview features of Java %d, which no other release has.", a.from(f.Class), needed),
			Fix:    fmt.Sprintf("compile it again with JDK %d, or run on JDK %d with --enable-preview.", current, needed),
		}
	case needed <= current:
		return a.damaged(f, err)
	}
	advice := Advice{Reason: fmt.Sprintf("%s needs Java %d (class file version %d), and this is JDK %d.", a.from(f.Class), needed, f.Version, current)}
	a.findBetterCopy(&advice, f, "is old enough", func(file *classfile.File) bool { return Release(file.Major) <= current })
	installed := slices.DeleteFunc(jdk.Installed(), func(j jdk.JDK) bool { return j.Release < needed })
	if len(installed) > 0 {
		oldest := slices.MinFunc(installed, func(a, b jdk.JDK) int { return cmp.Compare(a.Release, b.Release) })
		advice.suggest("run on the installed JDK %d with --java-home %s, or use a build for Java %d.", oldest.Release, oldest.Home, current)
	}
	advice.suggest("install JDK %d or later, or use a build for Java %d.", needed, current)
	return advice
}

func (a *Adviser) damaged(f *trace.Fault, err *throw.Exception) Advice {
	problem := strings.TrimSuffix(trace.FirstLine(err.Message), ".")
	if err.Class != throw.VerifyError {
		advice := Advice{Reason: fmt.Sprintf("%s is no valid class file: %s.", a.from(f.Class), problem)}
		a.findBetterCopy(&advice, f, "is valid", func(*classfile.File) bool { return true })
		advice.suggest("build or download it again, and see that no step treats class files as text.")
		return advice
	}
	advice := Advice{Reason: fmt.Sprintf("%s fails verification: %s.", a.from(f.Class), problem)}
	if f.Descriptor != "" {
		advice.note("%s.", strings.TrimSuffix(fmt.Sprintf("In the %s, at offset %d: %s", Member(f), f.Offset, strings.TrimSuffix(f.Reason, ".")), ": "))
	}
	// The verifier's reason names its types in single quotes. If the path has two versions of one,
	// the code was probably compiled against the hidden version.
	path, _ := a.through(f.Class.Loader)
	for i, quoted := range strings.Split(f.Reason, "'") {
		if i%2 == 1 && advice.Fix == "" {
			copies := path.Copies(quoted + ".class")
			if n := slices.IndexFunc(copies, func(c search.Copy) bool { return !bytes.Equal(c.Data, copies[0].Data) }); n > 0 {
				a.hidden(&advice, path, classfile.BinaryName(quoted), "differs", copies[0], copies[n])
			}
		}
	}
	advice.suggest("compile it against the classes that it runs with, or update the tool that rewrote its bytecode.")
	return advice
}
