package check

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"

	"gojava/internal/classfile"
	"gojava/internal/explain/advice"
	"gojava/internal/loader/fault"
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
	InitializerCycle Kind = "initializer-cycle"
)

// kinds returns every kind, in the order of printing.
func kinds() []Kind {
	return []Kind{
		DeadEntry, TooNew, InvalidClass, Misplaced, MissingClass, MissingMethod, MissingField, IllegalAccess,
		Incompatible, Unimplemented, VerifyError, NoNativeCode, SealedPackage, Duplicate,
		MissingModule, InvalidModule, SplitPackage, BadDescriptor, BrokenSignature, BrokenService, UnlistedProvider, HiddenResource, InitializerCycle,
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

	// Sources has the JAR or folder of each class in Users and Chain.
	Sources map[string]string `json:"sources,omitempty"`
	Doubt   Doubt             `json:"doubt,omitempty"`

	fault *trace.Fault
	err   *throw.Exception
	uses  map[string]*use // By class, or under "" if the subject fails by itself.
}

// A use is the place in one class where a failure is surest.
type use struct {
	cause trace.Cause
	doubt Doubt
	chain []trace.Site
	rank  int    // Uses that are found earlier have shorter chains.
	units []unit // All that fail without a doubt.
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
	c.found.note(f).Doubt = Certain
}

// warn is like report, for a suspicion.
func (c *checker) warn(f *Finding) {
	c.found.mu.Lock()
	defer c.found.mu.Unlock()
	f.Doubt = Suspected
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
	root := e.rememberFailure(named)
	if known := fault.Of(err); root != nil && (known == nil || known.Problem == trace.Circular) {
		err = root // Otherwise the error would depend on where in a hierarchy the check began.
	}
	e.settled.note()
	f, user := e.describe(err, named, at)
	if e.isOfStandIn(f) {
		return true
	}
	u := &use{cause: user, doubt: e.doubtAt(at, f.err.Class)}
	if user.Reason == trace.Superclass {
		u.cause.Reason, _ = e.role(user.Class, f.Subject)
	}
	u.cause.Method = strings.Clone(user.Method)
	if e.following != nil || at.skipped {
		u.chain = at.chain()
	} else if u.doubt == Certain && at.method != nil && user.Method != "" {
		u.units = []unit{unitOf(at.method)}
	} else if u.doubt == Certain {
		u.units = []unit{{class: slashed(cmp.Or(user.Class, f.Subject))}}
	}
	e.found.add(f, u, e.reach == nil)
	return true
}

// add records a use. If unordered, threads race to call it, and the outcome must not depend on who wins.
func (fs *findings) add(f *Finding, u *use, unordered bool) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	known := fs.note(f)
	if known.uses == nil {
		known.uses = map[string]*use{}
	}
	if unordered && f.fault != nil && f.fault.User.Name < known.fault.User.Name {
		known.fault, known.err = f.fault, f.err
	}
	old := known.uses[u.cause.Class]
	if old == nil {
		u.rank = len(known.uses)
		known.uses[u.cause.Class] = u
		return
	}
	if len(u.units) > 0 && !slices.Contains(old.units, u.units[0]) && len(old.units) <= mostUnits {
		old.units = append(old.units, u.units[0])
	}
	switch order := cmp.Compare(slices.Index(doubts(), u.doubt), slices.Index(doubts(), old.doubt)); {
	case order < 0:
		old.cause, old.doubt, old.chain = u.cause, u.doubt, u.chain
	case order == 0 && old.cause.Reason == trace.Verification && u.cause.Method != "":
		old.cause, old.chain = u.cause, u.chain // A method and line locate the use better than the class alone.
	}
}

// describe traces an error to its root. A class that cannot be used because of its own supertype
// is the one to mend, not all those that refer to it.
func (e examiner) describe(err error, named string, at point) (f *Finding, user trace.Cause) {
	thrown, ok := errors.AsType[*throw.Exception](err)
	if !ok {
		thrown = throw.New(throw.InternalError, err.Error())
	}
	// The finding outlasts the world, so it must refer to no class, nor point into a class's file.
	f = &Finding{Error: thrown.Class.String(), fault: tracker.FaultOf(err), err: throw.New(thrown.Class, strings.Clone(thrown.Message))}
	user = trace.Cause{Reason: at.reason, Site: at.site()}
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
	fault.Name, fault.Descriptor = strings.Clone(fault.Name), strings.Clone(fault.Descriptor)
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
			} else if e.following == nil {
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
