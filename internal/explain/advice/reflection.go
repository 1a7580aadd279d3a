package advice

import (
	"fmt"
	"slices"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/explain/survey"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// This file explains what reflection and proxies throw when they get the wrong copy of a class, or the wrong loader.

// reflectedMember explains a member that was asked for by name, if a hidden copy of its class would do.
func (a *Adviser) reflectedMember(e *throw.Exception) (Advice, bool) {
	constant, isConstant := strings.CutPrefix(e.Message, "No enum constant ")
	switch {
	case e.Class == "java/lang/NoSuchMethodException":
		return a.hiddenMethod(e.Message)
	case e.Class == throw.IllegalArgumentException && isConstant:
		class, name := classfile.PackageOfBinary(constant), survey.SimpleName(constant)
		return a.hiddenCopy(class, "has no constant "+name, "has the constant", func(file *classfile.File) bool { return len(declarations(file, name)) > 0 })
	}
	return Advice{}, false
}

// hiddenMethod takes a message such as "a.B.total(int, [Ljava.lang.String;)".
func (a *Adviser) hiddenMethod(message string) (Advice, bool) {
	method, list, _ := strings.Cut(strings.TrimSuffix(message, ")"), "(")
	wanted := strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
	isWanted := func(d declaration) bool {
		return strings.HasPrefix(d.descriptor, "(") && slices.EqualFunc(slices.Collect(classfile.Parameters(d.descriptor)), wanted, func(parameter, name string) bool {
			return classfile.TypeName(parameter) == name || classfile.BinaryName(parameter) == name
		})
	}
	name := survey.SimpleName(method)
	return a.hiddenCopy(classfile.PackageOfBinary(method), fmt.Sprintf("has no method %s(%s)", name, list), "has the method", func(file *classfile.File) bool {
		return slices.ContainsFunc(declarations(file, name), isWanted)
	})
}

// hiddenCopy explains a loaded class that fails a test which another copy passes. A nested class may be written with a dot.
func (a *Adviser) hiddenCopy(class, lack, merit string, fits test) (Advice, bool) {
	for _, c := range slices.Backward(a.Run.Loaded()) {
		if c.Name != class && strings.ReplaceAll(c.Name, "$", ".") != class {
			continue
		}
		if file := a.used(c); file == nil || fits(file) {
			continue
		}
		advice := Advice{Reason: fmt.Sprintf("%s %s.", a.from(c), lack)}
		a.findBetterCopy(&advice, &trace.Fault{Class: c}, merit, fits)
		return advice, advice.Fix != ""
	}
	return Advice{}, false
}

// invisibleToProxy explains a proxy that is asked of a loader which does not see one of its types.
func (a *Adviser) invisibleToProxy(e *throw.Exception) (Advice, bool) {
	if e.Class != throw.IllegalArgumentException || !strings.Contains(e.Message, " is not visible from class loader") {
		return Advice{}, false
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(e.Message, "interface "), " ")
	c, ok := a.loaded(name)
	if !ok {
		return Advice{}, false
	}
	return Advice{
		Reason: fmt.Sprintf("A proxy needs %s (%s), and the loader that was given for it sees no such class, or another one.", name, a.origin(c)),
		Fix:    fmt.Sprintf("pass Proxy.newProxyInstance a loader that sees all its types, such as %s.class.getClassLoader().", strings.ReplaceAll(survey.SimpleName(name), "$", ".")),
	}, true
}
