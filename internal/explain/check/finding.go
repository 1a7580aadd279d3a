package check

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"gojava/internal/classfile"
	"gojava/internal/explain/advice"
	"gojava/internal/explain/search"
	"gojava/internal/jdk"
	"gojava/internal/throw"
	"gojava/internal/trace"
	"gojava/internal/tracker"
)

// A Kind is a sort of finding. Baselines store these words.
type Kind string

// The kinds.
const (
	DeadEntry     Kind = "dead-entry"
	TooNew        Kind = "too-new"
	InvalidClass  Kind = "invalid-class"
	Misplaced     Kind = "misplaced-class"
	MissingClass  Kind = "missing-class"
	MissingMethod Kind = "missing-method"
	MissingField  Kind = "missing-field"
	IllegalAccess Kind = "illegal-access"
	Incompatible  Kind = "incompatible-change"
	Unimplemented Kind = "unimplemented-method"
	VerifyError   Kind = "verify-error"
	NoNativeCode  Kind = "no-native-code"
	SealedPackage Kind = "sealed-package"
	Duplicate     Kind = "duplicate-class"

	MissingModule    Kind = "missing-module"
	InvalidModule    Kind = "invalid-module"
	SplitPackage     Kind = "split-package"
	BadDescriptor    Kind = "invalid-descriptor"
	BrokenSignature  Kind = "broken-signature"
	BrokenService    Kind = "broken-service"
	UnlistedProvider Kind = "unlisted-provider"
	HiddenResource   Kind = "hidden-resource"
)

// kinds returns every kind, in the order of printing.
func kinds() []Kind {
	return []Kind{
		DeadEntry, TooNew, InvalidClass, Misplaced, MissingClass, MissingMethod, MissingField, IllegalAccess,
		Incompatible, Unimplemented, VerifyError, NoNativeCode, SealedPackage, Duplicate,
		MissingModule, InvalidModule, SplitPackage, BadDescriptor, BrokenSignature, BrokenService, UnlistedProvider, HiddenResource,
	}
}

func kindOf(f *trace.Fault) Kind {
	switch f.Problem {
	case trace.NotFound:
		return MissingClass
	case trace.WrongName:
		return Misplaced
	case trace.TooNew:
		return TooNew
	case trace.Malformed:
		return InvalidClass
	case trace.Unverifiable:
		return VerifyError
	case trace.Inaccessible, trace.Encapsulated:
		return IllegalAccess
	case trace.Unimplemented:
		return Unimplemented
	case trace.NoNativeCode:
		return NoNativeCode
	case trace.NoMember:
		if strings.HasPrefix(f.Descriptor, "(") {
			return MissingMethod
		}
		return MissingField
	}
	return Incompatible
}

// A Finding is one thing that is wrong, with all the classes of one JAR or folder that it breaks.
type Finding struct {
	Kind    Kind   `json:"kind"`
	Source  string `json:"source"`           // The JAR or folder that has the users or, without any, the subject.
	Subject string `json:"subject"`          // A class, a package or a path.
	Member  string `json:"member,omitempty"` // Its name and descriptor.
	Winner  string `json:"winner,omitempty"` // The source of the copy that hides a duplicate.
	Error   string `json:"error,omitempty"`  // The class of what a program would get.
	advice.Advice
	// Users has one place in each class that refers to the subject. Chain leads from main to the first.
	Users []trace.Cause `json:"users,omitempty"`
	Chain []trace.Site  `json:"chain,omitempty"`

	fault  *trace.Fault
	err    *throw.Exception
	users  map[string]int          // Indexes of Users, by class.
	chains map[string][]trace.Site // To each of them.

	suspicion bool // It is a warning.
}

// findings gathers what the threads of a check find.
type findings struct {
	mu     sync.Mutex
	byKey  map[findingKey]*Finding
	unread []Unread
}

type findingKey struct {
	kind                    Kind
	problem                 trace.Problem
	source, subject, member string
}

// note adds a finding unless an equal one is known, and returns the one that is kept.
func (fs *findings) note(f *Finding) *Finding {
	key := findingKey{kind: f.Kind, source: f.Source, subject: f.Subject, member: f.Member}
	if f.fault != nil {
		key.problem = f.fault.Problem
	}
	if fs.byKey == nil {
		fs.byKey = map[findingKey]*Finding{}
	}
	if fs.byKey[key] == nil {
		fs.byKey[key] = f
	}
	return fs.byKey[key]
}

// report records a certain failure that is no error of the loader. It needs Kind, Source, Subject and Advice.
func (c *checker) report(f *Finding) {
	c.found.mu.Lock()
	defer c.found.mu.Unlock()
	c.found.note(f).suspicion = false
}

// warn is like report, for a suspicion.
func (c *checker) warn(f *Finding) {
	c.found.mu.Lock()
	defer c.found.mu.Unlock()
	f.suspicion = true
	c.found.note(f)
}

// An Unread is a part of the input that the check did not look into, and so does not vouch for.
type Unread struct {
	What string `json:"what"` // An archive, a folder or a file.
	Why  string `json:"why"`  // A sentence.
}

// leftUnread records an [Unread].
func (c *checker) leftUnread(what, why string) {
	c.found.mu.Lock()
	defer c.found.mu.Unlock()
	c.found.unread = append(c.found.unread, Unread{what, why})
}

// failed records an error, if there is one, that came of a reference to the named class.
func (e examiner) failed(err error, named string, at point) bool {
	if err == nil {
		return false
	}
	if root := e.rememberFailure(named, map[string]bool{}); root != nil && tracker.FaultOf(err) == nil {
		err = root // Otherwise the error would depend on where in a deep hierarchy the check began.
	}
	f, user := e.describe(err, named, at)
	e.found.mu.Lock()
	defer e.found.mu.Unlock()
	known := e.found.note(f)
	if known == f {
		f.users, f.chains = map[string]int{}, map[string][]trace.Site{}
	} else if e.reach == nil && f.fault != nil && f.fault.User.Name < known.fault.User.Name {
		known.fault, known.err = f.fault, f.err // The first name wins, so that the advice does not depend on the threads' order.
	}
	switch i, listed := known.users[user.Class]; {
	case user.Class == "" && known == f:
	case user.Class != "" && !listed:
		if user.Reason == trace.Superclass {
			user.Reason, _ = e.role(user.Class, f.Subject)
		}
		known.users[user.Class] = len(known.Users)
		known.Users = append(known.Users, user)
	case listed && known.Users[i].Reason == trace.Verification && user.Method != "":
		known.Users[i] = user // A method and line locate the use better than the class alone.
	default:
		return true
	}
	if e.reach != nil {
		known.chains[user.Class] = at.chain()
		if len(known.Users) == 0 || known.Users[0] == user {
			known.Chain = known.chains[user.Class]
		}
	}
	return true
}

// describe traces an error to its root. A class that cannot be used because of its own supertype
// is the one to mend, not all those that refer to it.
func (e examiner) describe(err error, named string, at point) (f *Finding, user trace.Cause) {
	thrown, ok := errors.AsType[*throw.Exception](err)
	if !ok {
		thrown = throw.New(throw.InternalError, err.Error())
	}
	f, user = &Finding{Error: thrown.Class.String(), fault: tracker.FaultOf(err), err: thrown}, trace.Cause{Reason: at.reason, Site: at.site()}
	if at.class != nil {
		f.Source = at.class.Source
	}
	if f.fault == nil {
		named = classfile.ToUTF8(named)
		f.Kind, f.Subject, f.Reason = Incompatible, classfile.BinaryName(named), trace.FirstLine(thrown.Error())
		if places := e.holders[named]; len(places) > 0 && e.app.Loaded(classfile.FromUTF8(named)) == nil {
			f.Kind, f.Source = InvalidClass, places[0].Name
		}
		return f, user
	}
	fault := f.fault
	f.Kind, f.Subject = kindOf(fault), fault.Class.Name
	if fault.Descriptor != "" {
		f.Member = fault.Name + ":" + fault.Descriptor
	}
	switch fault.Problem {
	case trace.WrongName, trace.TooNew, trace.Malformed, trace.Circular, trace.Unverifiable, trace.Unimplemented, trace.DefaultsConflict:
		if e.own[fault.Class.Source] {
			f.Source = fault.Class.Source
		}
		if user.Class == f.Subject && user.Method == "" {
			user = trace.Cause{}
		} else if sub := classfile.BinaryName(classfile.ToUTF8(named)); sub != f.Subject && e.app.Loaded(named) == nil {
			// The class that was named fails only for its supertype.
			if role, direct := e.role(sub, f.Subject); direct {
				user = trace.Cause{Reason: role, Site: trace.Site{Class: sub}}
			} else if e.reach == nil {
				user = trace.Cause{}
			}
		}
	default:
		if other := fault.User; other.Name != "" && other.Name != user.Class && e.app.Loaded(internalName(other.Name)) == nil && e.own[other.Source] {
			f.Source, user = other.Source, trace.Cause{Reason: trace.Superclass, Site: trace.Site{Class: other.Name}}
		}
		f.Source = cmp.Or(f.Source, fault.Class.Source)
	}
	return f, user
}

// role returns whether a class that did not load has another as its superclass or as an interface.
func (e examiner) role(sub, super string) (role trace.Reason, direct bool) {
	named := e.supertypesOf(internalName(sub))
	if slices.Contains(named.interfaces, internalName(super)) {
		return trace.Interface, true
	}
	return trace.Superclass, named.super == internalName(super)
}

func (c *checker) adviser() *advice.Adviser { return &advice.Adviser{Path: c.path, Brief: true} }

// A Result is the outcome of a check.
type Result struct {
	Version     int         `json:"v"`
	JDK         jdk.Release `json:"jdk"`
	Main        string      `json:"main,omitempty"`
	Classes     int         `json:"classes"`
	Skipped     int         `json:"skipped"` // Classes that an archive keeps for a loader of its own.
	Findings    []*Finding  `json:"findings"`
	Application string      `json:"application,omitempty"` // The WAR or launched JAR.
	Packed      int         `json:"-"`                     // The classes in archives that the main class's JAR holds, and that were left unread.
	// Warnings are suspicions. They never change the exit status, and a baseline does not list them.
	Warnings []*Finding `json:"warnings"`
	Unread   []Unread   `json:"unread"`
	// Accepted counts the findings that a baseline has taken out, and Stale its entries that matched none.
	Accepted int `json:"accepted"`
	Stale    int `json:"stale"`
}

// formatVersion is the version of the JSON form of a Result.
const formatVersion = 1

func (c *checker) result(classes int) *Result {
	r := &Result{Version: formatVersion, JDK: c.path.JDK.Release, Main: c.Main, Classes: classes, Findings: []*Finding{}}
	if app := c.path.Application; app != nil {
		r.Application = app.Root.Name
	}
	adviser := c.adviser()
	for f := range maps.Values(c.found.byKey) {
		if c.reach == nil && isPacked(f) {
			r.Classes, r.Skipped = r.Classes-1, r.Skipped+1
			continue
		}
		if f.Kind == NoNativeCode && c.loadsLibrary.Load() || c.isOfStandIn(f) {
			continue
		}
		if f.fault != nil {
			f.Advice = explain(adviser, f)
		}
		unordered := f.Users
		if c.reach != nil && len(unordered) > 0 {
			unordered = unordered[1:]
		}
		slices.SortFunc(unordered, func(a, b trace.Cause) int { return strings.Compare(a.Class, b.Class) })
		r.Findings = append(r.Findings, f)
	}
	position := map[string]int{}
	for i, place := range slices.Backward(c.path.Places) {
		position[place.Name] = i
	}
	order := kinds()
	slices.SortFunc(r.Findings, func(a, b *Finding) int {
		return cmp.Or(cmp.Compare(position[a.Source], position[b.Source]), strings.Compare(a.Source, b.Source),
			cmp.Compare(slices.Index(order, a.Kind), slices.Index(order, b.Kind)), strings.Compare(a.Winner, b.Winner),
			strings.Compare(a.Subject, b.Subject), strings.Compare(a.Member, b.Member), strings.Compare(a.Reason, b.Reason))
	})
	r.Warnings, r.Unread = []*Finding{}, append([]Unread{}, c.found.unread...)
	r.Findings = slices.DeleteFunc(r.Findings, func(f *Finding) bool {
		if f.suspicion {
			r.Warnings = append(r.Warnings, f)
		}
		return f.suspicion
	})
	return r
}

// isPacked reports whether a finding is only a class that an archive keeps for a loader of its own.
func isPacked(f *Finding) bool {
	if f.Kind != Misplaced || f.fault == nil || len(f.Users) > 0 {
		return false
	}
	prefix, below := strings.CutSuffix(search.ClassFile(f.Subject), "/"+f.fault.Name+".class")
	return below && strings.Contains(prefix, "-INF")
}

func explain(adviser *advice.Adviser, f *Finding) advice.Advice {
	if f.Kind == NoNativeCode {
		return advice.Advice{
			Reason: fmt.Sprintf("The %s of %s is native, and no code that was checked loads a library.", advice.Member(f.fault), f.Subject),
			Fix:    "call System.loadLibrary before it, or add the JAR that does.",
		}
	}
	// The users are listed, so the advice names one only if it is alone.
	fault := *f.fault
	if f.Kind != Unimplemented && fault.Problem != trace.Sealed && fault.Problem != trace.Constraint {
		fault.User.Name = ""
		if len(f.Users) == 1 {
			fault.User.Name = f.Users[0].Class
		}
	}
	adviser.Within = f.Source
	explained := adviser.Explain(&fault, f.err)
	explained.Reason = cmp.Or(explained.Reason, f.Subject)
	return explained
}
