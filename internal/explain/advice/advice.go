// Package advice says why a class failed to load or link, and what to do about it.
//
// The VM's [trace.Fault] names the classes involved. The rest comes from the files: where else a
// class is, and whether another copy would have done. Package survey finds that out, and this one words it.
//
// [Adviser.Explain] takes the VM's own errors, and [Adviser.Exception] those that only the program's
// look-ups can explain. Each file has one family of failures:
//
//	an absent class      notfound deadentries deployments otherloaders releases jakarta maven
//	an unusable class    files mismatch twins signatures agents deadlock
//	modules              modules bootlayer
//	services             services providers defaults drivers
//	other exceptions     run resources casts reflection serialization libraries
//	shared wording       loaders changes
package advice

import (
	"fmt"
	"io"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/explain/history"
	"gojava/internal/explain/search"
	"gojava/internal/explain/survey"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// Advice is an explanation, in whole sentences.
type Advice struct {
	Reason string   `json:"reason"`
	Notes  []string `json:"notes,omitempty"`
	Fix    string   `json:"fix,omitempty"`
}

func (a *Advice) note(format string, args ...any) {
	a.Notes = append(a.Notes, fmt.Sprintf(format, args...))
}

// suggest sets the fix unless there is one, so callers try the likeliest cause first.
func (a *Advice) suggest(format string, args ...any) {
	if a.Fix == "" {
		a.Fix = fmt.Sprintf(format, args...)
	}
}

// Print writes the advice, a sentence a line.
func (a Advice) Print(w io.Writer, style trace.Style, indent string) {
	for _, line := range append([]string{a.Reason}, a.Notes...) {
		if line != "" {
			fmt.Fprintln(w, indent+style.Paint(trace.Plain, line))
		}
	}
	if a.Fix != "" {
		fmt.Fprintln(w, indent+style.Paint(trace.Green, "Fix:"), style.Paint(trace.Plain, a.Fix))
	}
}

// An Adviser explains the faults of one class path. It is for one goroutine at a time.
type Adviser struct {
	Path *search.Path
	// Brief leaves out what holds for every fault on the path, and guesses at spelling. It is for
	// long lists of faults that came from class files.
	Brief bool
	// Within is a source that the advice does not name, because it is printed under that heading.
	Within string
	// Breaks, if set, tries a change of a path before a fix proposes it. It returns "" if the change is
	// safe, and else a clause such as "a.User needs b.Gone". A check.Trial has such a method.
	Breaks func(*search.Path, search.Change) string
	// Run is the program whose faults these are. It is nil if none is running.
	Run Run
	// LibraryPath is the folders of java.library.path.
	LibraryPath []string

	// What has been read from the files. Each is nil until needed.
	surveyed *survey.Survey
	packed   *search.Index                   // The places inside the applications on the path.
	subtypes map[string]map[string][]subtype // By the real path of a place, and then by direct supertype.
	views    map[*trace.Loader]view
	releases *history.History
}

func (a *Adviser) files() *survey.Survey {
	if a.surveyed == nil {
		a.surveyed = survey.New(a.Path)
	}
	return a.surveyed
}

// ClassCount returns how many classes a place has, or -1 if it is too large to list.
func (a *Adviser) ClassCount(place *search.Place) int { return a.files().ClassesOf(place).Count }

// Explain returns the advice for a fault. Err is the error that it came with.
func (a *Adviser) Explain(f *trace.Fault, err *throw.Exception) Advice {
	if f.Transformed != nil {
		return a.transformed(f, err)
	}
	switch f.Problem {
	case trace.NotFound:
		return a.notFound(f)
	case trace.WrongName:
		return a.wrongName(f)
	case trace.TooNew:
		return a.tooNew(f, err)
	case trace.Malformed, trace.Unverifiable:
		return a.damaged(f, err)
	case trace.Duplicate, trace.SameName, trace.Constraint:
		return a.twins(f)
	case trace.Encapsulated:
		return a.encapsulated(f, err)
	case trace.NoNativeCode:
		return a.noNativeCode(f)
	case trace.InitThrew:
		advice := Advice{
			Reason: fmt.Sprintf("The static initialiser of %s threw%s: %s", a.from(f.Class), at(f.ThrownAt), trace.FirstLine(err.Error())),
			Fix:    "remove the cause of that exception. An initialiser runs only once, so every later use of the class fails too.",
		}
		if err.Cause != nil {
			advice.note("Its root cause: %s", trace.FirstLine(err.Cause.Error()))
		}
		return advice
	case trace.FoundTooLate:
		return Advice{
			Reason: fmt.Sprintf("%s has been loaded since, but was missing when %s first needed it.", f.Class.Name, f.User.Name),
			Notes:  []string{"A reference that has failed once fails for good (JVMS §5.4.3)."},
			Fix:    fmt.Sprintf("have the class in place before its first use, or load %s again with a new loader.", f.User.Name),
		}
	case trace.InitFailedEarlier:
		return Advice{Reason: fmt.Sprintf("%s is unusable, because its initialisation failed earlier.", a.from(f.Class))}
	}
	return a.mismatch(f)
}

func at(site trace.Site) string {
	if site.Class == "" {
		return ""
	}
	return " at " + site.String()
}

// from names a class with its source and, unless that is the usual one, its loader.
func (a *Adviser) from(p trace.Party) string {
	switch source := a.Source(p); {
	case source != "" && source == a.Within:
		return p.Name
	case strings.HasPrefix(source, "jrt:/"):
		return fmt.Sprintf("%s (from JDK %d)", p.Name, a.Path.JDK.Release)
	case source != "" && p.Loader != nil && (p.Loader.Name == trace.AppLoader || a.homeOf(p.Loader).layout != customPath && p.Loader.IsCustom()):
		return p.Name + " (from " + source + ")"
	}
	return p.Name + " (" + a.origin(p) + ")"
}

// origin names a class's source, if it has one, and its loader.
func (a *Adviser) origin(p trace.Party) string {
	if source := a.Source(p); source != "" {
		return "from " + source + ", by " + a.identify(p.Loader)
	}
	return "defined by " + a.identify(p.Loader)
}

// Source returns where a class came from, as the user would write it, or "" if its loader did not say.
func (a *Adviser) Source(p trace.Party) string {
	if _, isFile := search.FileOf(p.Source); isFile || strings.Contains(p.Source, ":") || a.Path.PlaceOf(p.Source) != nil {
		return a.Path.Describe(p.Source)
	}
	return ""
}

// Member returns a phrase such as "method int size(java.lang.String)" for the fault's member.
func Member(f *trace.Fault) string { return member(f.Class.Name, f.Name, f.Descriptor) }

func member(class, name, descriptor string) string {
	if !strings.HasPrefix(descriptor, "(") {
		return "field " + classfile.TypeName(descriptor) + " " + name
	}
	var parameters []string
	for parameter := range classfile.Parameters(descriptor) {
		parameters = append(parameters, classfile.TypeName(parameter))
	}
	list := "(" + strings.Join(parameters, ", ") + ")"
	if name == classfile.InstanceInit {
		return "constructor " + survey.SimpleName(class) + list
	}
	return "method " + classfile.TypeName(classfile.ReturnType(descriptor)) + " " + name + list
}

// Some joins the first few of a list, and counts the rest: "a, b and 5 more".
func Some(items []string, most int) string {
	if len(items) > most+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}

// Counted returns a number with the noun that suits it.
func Counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}
