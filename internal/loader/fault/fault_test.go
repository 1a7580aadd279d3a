package fault_test

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"strings"
	"testing"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/jdk"
	"gojava/internal/loader/fault"
	"gojava/internal/loader/loadertest"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// An example is an error, and the problem and class that its fault must name. Some errors have no fault.
type example struct {
	err     error
	problem trace.Problem
	culprit string
}

// examples calls every constructor, and returns the errors by its name and any detail.
func examples(t *testing.T, release jdk.Release) map[string]example {
	vm := loadertest.New(t, release)
	parent := vm.NewLoader(nil, "public class p/B | f LT; | static s I | m (LT;)V | static n ()V | <init> ()V", "class T",
		"public interface I | public d ()V | public static n ()V", "public interface J | public d ()V", "public interface K | public abstract m (LT;)V")
	l := vm.NewLoader(parent, "class A extends p/B implements I J K | m (LT;)V", "class T")
	a, b, i, k, own, theirs := l.Class("A"), l.Class("p/B"), l.Class("I"), l.Class("K"), l.Class("T"), parent.Class("T")
	f, m, override := &b.Fields[0], &b.Methods[0], &a.Methods[0]
	ref, cause := classfile.MemberRef{Name: "m", Descriptor: "()V"}, throw.New(throw.ClassNotFoundException, "X")
	conflict := fault.Selection{Receiver: a, Named: a, Resolved: &i.Methods[0], Conflicting: a.DefaultMethods("d", "()V")}
	abstract := fault.Selection{Receiver: own, Named: k, Resolved: &k.Methods[0]}
	all := map[string]example{
		"NotFound":              {fault.NotFound(l.Loader, "[Lp/X;", a, cause), trace.NotFound, "p.X"},
		"Circular":              {fault.Circular(a.Subject()), trace.Circular, "A"},
		"Malformed":             {fault.Malformed(class.Subject{Loader: l.Loader}, nil, throw.New(throw.ClassFormatError, "bad")), trace.Malformed, "<Unknown>"},
		"Malformed version":     {fault.Malformed(a.Subject(), l.Files["A"], throw.New(throw.UnsupportedClassVersionError, "new")), trace.TooNew, "A"},
		"WrongName":             {fault.WrongName(a.Subject(), "p/X"), trace.WrongName, "A"},
		"ProhibitedPackage":     {err: fault.ProhibitedPackage(b)},
		"ProhibitedModule":      {err: fault.ProhibitedModule(a.Module, "java/x")},
		"Duplicate":             {fault.Duplicate(l.Loader, own, theirs), trace.Duplicate, "T"},
		"NotAnInterface":        {fault.NotAnInterface(a, b), trace.NotAnInterface, "p.B"},
		"SuperclassIsInterface": {fault.SuperclassIsInterface(a), trace.NotAClass, "p.B"},
		"FinalSuperclass":       {fault.FinalSuperclass(a), trace.Final, "p.B"},
		"FinalMethod":           {fault.FinalMethod(a, m), trace.Final, "p.B"},
		"SealedInOtherModule":   {fault.SealedInOtherModule(a, b), trace.Sealed, "p.B"},
		"SealedInOtherPackage":  {fault.SealedInOtherPackage(a, i), trace.Sealed, "I"},
		"SealedUnlisted":        {fault.SealedUnlisted(k, i), trace.Sealed, "I"},
		"Unverifiable":          {fault.Unverifiable(a, throw.New(throw.VerifyError, "bad")), trace.Unverifiable, "A"},
		"Unverifiable for want": {fault.Unverifiable(a, fault.NotFound(l.Loader, "X", a, nil)), trace.NotFound, "X"},
		"NotRedefined":          {fault.NotRedefined(a, nil, "why", throw.New(throw.UnsupportedOperationException, "no")), trace.NotRedefined, "A"},
		"ErroneousSupertype":    {fault.ErroneousSupertype(b), trace.InitFailedEarlier, "p.B"},
		"Erroneous":             {fault.Erroneous(b, nil), trace.InitFailedEarlier, "p.B"},

		"InaccessibleClass":              {fault.InaccessibleClass(a, b, fault.NotPublic), trace.Inaccessible, "p.B"},
		"InaccessibleClass unread":       {fault.InaccessibleClass(a, b, fault.NotRead), trace.Encapsulated, "p.B"},
		"InaccessibleSupertype":          {fault.InaccessibleSupertype(a, b, fault.NotPublic), trace.Inaccessible, "p.B"},
		"InaccessibleSupertype withheld": {fault.InaccessibleSupertype(a, i, fault.NotExported), trace.Encapsulated, "I"},
		"InaccessibleField":              {fault.InaccessibleField(a, f), trace.Inaccessible, "p.B"},
		"InaccessibleMethod":             {fault.InaccessibleMethod(a, m), trace.Inaccessible, "p.B"},
		"NotANestMember":                 {err: fault.NotANestMember(a, b, "why")},

		"FieldConstraint":          {fault.FieldConstraint(a, f, "T"), trace.Constraint, "T"},
		"FieldConstraint unloaded": {err: fault.FieldConstraint(a, f, "X")},
		"CallConstraint":           {fault.CallConstraint(a, b, m, "[LT;"), trace.Constraint, "T"},
		"OverrideConstraint":       {fault.OverrideConstraint(a, override, m, "T"), trace.Constraint, "T"},
		"ImplementationConstraint": {fault.ImplementationConstraint(a, override, &k.Methods[0], "T"), trace.Constraint, "T"},
		"LoadConstraint":           {fault.LoadConstraint(l.Loader, own, theirs), trace.Constraint, "T"},

		"NotConcrete":                 {fault.NotConcrete(a, i), trace.NotConcrete, "I"},
		"NoSuchField":                 {fault.NoSuchField(a, b, "x", "[I"), trace.NoMember, "p.B"},
		"NoSuchMethod":                {fault.NoSuchMethod(nil, b, "x", "(J)I"), trace.NoMember, "p.B"},
		"NoSuchConstructor":           {fault.NoSuchConstructor(a, a, &b.Methods[2]), trace.NoMember, "A"},
		"WrongSortOfField":            {fault.WrongSortOfField(a, a, f), trace.NotStatic, "p.B"},
		"WrongSortOfField static":     {fault.WrongSortOfField(a, a, &b.Fields[1]), trace.NotInstance, "p.B"},
		"WrongSortOfMethod":           {fault.WrongSortOfMethod(a, m), trace.NotStatic, "p.B"},
		"WrongSortOfMethod static":    {fault.WrongSortOfMethod(a, &b.Methods[1]), trace.NotInstance, "p.B"},
		"WrongSortOfMethod interface": {fault.WrongSortOfMethod(i, &i.Methods[1]), trace.NotInstance, "I"},
		"FinalWrite":                  {fault.FinalWrite(override, b, f), trace.Final, "p.B"},
		"FinalWrite at home":          {fault.FinalWrite(m, b, f), trace.Final, "p.B"},
		"WrongKindOfReceiver":         {fault.WrongKindOfReceiver(a, i), trace.NotAClass, "I"},
		"WrongKindOfReference":        {fault.WrongKindOfReference(a, b, ref), trace.NotAnInterface, "p.B"},
		"WrongKindOfHandle":           {fault.WrongKindOfHandle(a, i, 7, ref), trace.NotAClass, "I"},
		"PrivateInterfaceMethod":      {err: fault.PrivateInterfaceMethod(i, &i.Methods[0])},
		"IndirectSuperinterface":      {err: fault.IndirectSuperinterface(a, i, &i.Methods[0])},
		"NoNativeCode":                {fault.NoNativeCode(m), trace.NoNativeCode, "p.B"},

		"Unimplemented":           {fault.Unimplemented(abstract), trace.Unimplemented, "T"},
		"Unimplemented conflict":  {fault.Unimplemented(conflict), trace.DefaultsConflict, "A"},
		"UnimplementedSpecial":    {fault.UnimplementedSpecial(a, abstract), trace.Unimplemented, "T"},
		"NotPublicImplementation": {fault.NotPublicImplementation(a, k, override), trace.Inaccessible, "A"},
		"NotImplemented":          {fault.NotImplemented(b, i), trace.NotASubtype, "p.B"},
		"WrongReceiver":           {err: fault.WrongReceiver(b, i)},
		"BadCast":                 {err: fault.BadCast(b, a)},
		"BadCast to a namesake":   {fault.BadCast(own, theirs), trace.SameName, "T"},
	}
	if release >= 11 {
		member := vm.NewLoader(nil, "class M host H").Class("M")
		all["NestHostNotFound"] = example{err: fault.NestHostNotFound(member, cause)}
		all["UnresolvedNest"] = example{err: throw.New(throw.IllegalAccessError, fault.UnresolvedNest(member, cause).Trouble)}
		all["DisownedNest"] = example{err: throw.New(throw.IllegalAccessError, fault.DisownedNest(member, b, "why").Trouble)}
	}
	return all
}

// A wording that lacks a part panics, and may do so in one release only.
func TestEveryErrorIsWordedAndBlamedInEveryRelease(t *testing.T) {
	for release := jdk.Release(jdk.Oldest); release <= jdk.Newest; release++ {
		for name, want := range examples(t, release) {
			e, ok := errors.AsType[*throw.Exception](want.err)
			if !ok || strings.Contains(e.Message, "%!") || strings.ContainsAny(e.Message, "${}") {
				t.Errorf("%s on %d: %v", name, release, want.err)
			}
			var got example
			if f := fault.Of(want.err); f != nil {
				got.problem, got.culprit = f.Problem, f.Subject()
			}
			if got.problem != want.problem || got.culprit != want.culprit {
				t.Errorf("%s on %d blames %q for problem %d, want %q for %d", name, release, got.culprit, got.problem, want.culprit, want.problem)
			}
		}
	}
}

func TestEveryConstructorHasAnExample(t *testing.T) {
	all := examples(t, jdk.Newest)
	files, err := filepath.Glob("*.go")
	loadertest.Must(t, err)
	for _, name := range files {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		loadertest.Must(t, err)
		for _, declaration := range file.Decls {
			if f, ok := declaration.(*ast.FuncDecl); ok && f.Recv == nil && f.Name.IsExported() && f.Name.Name != "Of" && all[f.Name.Name].err == nil {
				t.Errorf("%s has no example", f.Name)
			}
		}
	}
}

// The programs in test compare messages with java's. These rows show only that the release chooses one.
func TestWordingFollowsTheRelease(t *testing.T) {
	for _, tt := range []struct {
		example string
		release jdk.Release
		want    string
	}{
		{"WrongName", 8, "NoClassDefFoundError: A (wrong name: p/X)"},
		{"WrongName", 11, "NoClassDefFoundError: p/X (wrong name: A)"},
		{"WrongName", 17, "NoClassDefFoundError: A (wrong name: p/X)"},
		{"FinalSuperclass", 11, "VerifyError: Cannot inherit from final class"},
		{"FinalSuperclass", 17, "IncompatibleClassChangeError: class A cannot inherit from final class p.B"},
		{"NoSuchField", 17, "NoSuchFieldError: x"},
		{"NoSuchField", 21, "NoSuchFieldError: Class p.B does not have member field 'int[] x'"},
		{"NoSuchMethod", 8, "NoSuchMethodError: p.B.x(J)I"},
		{"NoSuchMethod", 17, "NoSuchMethodError: 'int p.B.x(long)'"},
		{"BadCast", 8, "ClassCastException: p.B cannot be cast to A"},
	} {
		if got := examples(t, tt.release)[tt.example].err.Error(); got != "java.lang."+tt.want {
			t.Errorf("%s on %d = %s, want %s", tt.example, tt.release, got, tt.want)
		}
	}
}
