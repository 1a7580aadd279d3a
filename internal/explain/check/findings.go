package check

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"

	"gojava/internal/classfile"
	"gojava/internal/explain/check/finding"
	"gojava/internal/loader/fault"
	"gojava/internal/throw"
	"gojava/internal/trace"
	"gojava/internal/tracker"
)

func kindOf(f *trace.Fault) finding.Kind {
	switch f.Problem {
	case trace.NotFound:
		return finding.MissingClass
	case trace.WrongName:
		return finding.Misplaced
	case trace.TooNew:
		return finding.TooNew
	case trace.Malformed:
		return finding.InvalidClass
	case trace.Unverifiable:
		return finding.VerifyError
	case trace.Inaccessible, trace.Encapsulated:
		return finding.IllegalAccess
	case trace.Unimplemented:
		return finding.Unimplemented
	case trace.NoNativeCode:
		return finding.NoNativeCode
	case trace.NoMember:
		if strings.HasPrefix(f.Descriptor, "(") {
			return finding.MissingMethod
		}
		return finding.MissingField
	}
	return finding.Incompatible
}

// A record is a finding as it is gathered.
type record struct {
	finding.Finding
	err  *throw.Exception
	uses map[string]*use // By class, or under "" if the subject fails by itself.
}

// A use is the place in one class where a failure is surest.
type use struct {
	cause trace.Cause
	doubt finding.Doubt
	chain []trace.Site
	rank  int    // Uses that are found earlier have shorter chains.
	units []unit // All that fail without a doubt.
}

// findings gathers what the threads of a check find.
type findings struct {
	mu     sync.Mutex
	byKey  map[findingKey]*record
	unread []finding.Unread
}

type findingKey struct {
	kind                    finding.Kind
	problem                 trace.Problem
	source, subject, member string
}

// note adds a finding unless an equal one is known, and returns the one that is kept.
func (fs *findings) note(f *record) *record {
	key := findingKey{kind: f.Kind, source: f.Source, subject: f.Subject, member: f.Member}
	if f.Fault != nil {
		key.problem = f.Fault.Problem
	}
	if fs.byKey == nil {
		fs.byKey = map[findingKey]*record{}
	}
	if fs.byKey[key] == nil {
		fs.byKey[key] = f
	}
	return fs.byKey[key]
}

// report records a certain failure that is no error of the loader. It needs Kind, Source, Subject and Advice.
func (c *checker) report(f *finding.Finding) {
	c.found.mu.Lock()
	defer c.found.mu.Unlock()
	c.found.note(&record{Finding: *f}).Doubt = finding.Certain
}

// warn is like report, for a suspicion.
func (c *checker) warn(f *finding.Finding) {
	c.found.mu.Lock()
	defer c.found.mu.Unlock()
	f.Doubt = finding.Suspected
	c.found.note(&record{Finding: *f})
}

// leftUnread records an [finding.Unread].
func (c *checker) leftUnread(what, why string) {
	c.found.mu.Lock()
	defer c.found.mu.Unlock()
	c.found.unread = append(c.found.unread, finding.Unread{What: what, Why: why})
}

// failed records an error, if there is one, that came of a reference to the named class.
func (e examiner) failed(err error, named string, at point) bool {
	if err == nil {
		return false
	}
	root := e.RememberFailure(e.Context, named)
	if known := fault.Of(err); root != nil && (known == nil || known.Problem == trace.Circular) {
		err = root // Otherwise the error would depend on where in a hierarchy the check began.
	}
	e.settled.note(true)
	f, user := e.describe(err, named, at)
	if e.isOfStandIn(&f.Finding) {
		return true
	}
	u := &use{cause: user, doubt: e.doubtAt(at, f.err.Class)}
	if user.Reason == trace.Superclass {
		u.cause.Reason, _ = e.role(user.Class, f.Subject)
	}
	u.cause.Method = strings.Clone(user.Method)
	if e.following != nil || at.skipped {
		u.chain = at.chain()
	} else if u.doubt == finding.Certain && at.method != nil && user.Method != "" {
		u.units = []unit{unitOf(at.method)}
	} else if u.doubt == finding.Certain {
		u.units = []unit{{class: slashed(cmp.Or(user.Class, f.Subject))}}
	}
	e.found.add(f, u, e.reach == nil)
	return true
}

// add records a use. If unordered, threads race to call it, and the outcome must not depend on who wins.
func (fs *findings) add(f *record, u *use, unordered bool) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	known := fs.note(f)
	if known.uses == nil {
		known.uses = map[string]*use{}
	}
	if unordered && f.Fault != nil && f.Fault.User.Name < known.Fault.User.Name {
		known.Fault, known.err = f.Fault, f.err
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
func (e examiner) describe(err error, named string, at point) (f *record, user trace.Cause) {
	thrown, ok := errors.AsType[*throw.Exception](err)
	if !ok {
		thrown = throw.New(throw.InternalError, err.Error())
	}
	// The finding outlasts the world, so it must refer to no class, nor point into a class's file.
	f = &record{Finding: finding.Finding{Error: thrown.Class.String(), Fault: tracker.FaultOf(err)}, err: throw.New(thrown.Class, strings.Clone(thrown.Message))}
	user = trace.Cause{Reason: at.reason, Site: at.site()}
	if at.class != nil {
		f.Source = at.class.Source
	}
	if f.Fault == nil {
		named = classfile.ToUTF8(named)
		f.Kind, f.Subject, f.Reason = finding.Incompatible, classfile.BinaryName(named), trace.FirstLine(thrown.Error())
		if places := e.Holders[named]; len(places) > 0 && e.App.Loaded(classfile.FromUTF8(named)) == nil {
			f.Kind, f.Source = finding.InvalidClass, places[0].Name
		}
		return f, user
	}
	fault := f.Fault
	fault.Name, fault.Descriptor = strings.Clone(fault.Name), strings.Clone(fault.Descriptor)
	f.Kind, f.Subject = kindOf(fault), fault.Class.Name
	if fault.Descriptor != "" {
		f.Member = fault.Name + ":" + fault.Descriptor
	}
	switch fault.Problem {
	case trace.WrongName, trace.TooNew, trace.Malformed, trace.Circular, trace.Unverifiable, trace.Unimplemented, trace.DefaultsConflict:
		if e.Own[fault.Class.Source] {
			f.Source = fault.Class.Source
		}
		if user.Class == f.Subject && user.Method == "" {
			user = trace.Cause{}
		} else if sub := classfile.BinaryName(classfile.ToUTF8(named)); sub != f.Subject && e.App.Loaded(named) == nil {
			// The class that was named fails only for its supertype.
			if role, direct := e.role(sub, f.Subject); direct {
				user = trace.Cause{Reason: role, Site: trace.Site{Class: sub}}
			} else if e.following == nil {
				user = trace.Cause{}
			}
		}
	default:
		if other := fault.User; other.Name != "" && other.Name != user.Class && e.App.Loaded(internalName(other.Name)) == nil && e.Own[other.Source] {
			f.Source, user = other.Source, trace.Cause{Reason: trace.Superclass, Site: trace.Site{Class: other.Name}}
		}
		f.Source = cmp.Or(f.Source, fault.Class.Source)
	}
	return f, user
}

// role returns whether a class that did not load has another as its superclass or as an interface.
func (e examiner) role(sub, super string) (role trace.Reason, direct bool) {
	named := e.SupertypesOf(internalName(sub))
	if slices.Contains(named.Interfaces, internalName(super)) {
		return trace.Interface, true
	}
	return trace.Superclass, named.Super == internalName(super)
}
