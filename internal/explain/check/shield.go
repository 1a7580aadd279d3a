package check

import (
	"slices"
	"strings"
	"sync"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/explain/check/finding"
	"gojava/internal/explain/check/guard"
	"gojava/internal/explain/check/world"
	"gojava/internal/loader"
	"gojava/internal/throw"
)

// This file finds guards without entry points. Libraries keep what needs an optional one in a class or
// method of its own, and guard the uses of that:
//
//	if (JSON) new JsonWriter();    // Only JsonWriter names json.Mapper.
//
// So the search goes backwards from a failure, over the uses that are not guarded. If it comes to code
// that nothing on the path uses, anybody may call that, and the failure stands. If every way ends at a
// guard, the failure is shielded.

// The limits of one search. Code that is used so widely is not optional.
const (
	mostUnits       = 24
	mostShieldUsers = 16
)

// A unit is a static or private method, or else a whole class, whose other methods anybody with an instance can call.
type unit struct {
	class            string // With slashes, in UTF-8.
	name, descriptor string
}

func unitOf(m *class.Method) unit {
	u := unit{class: strings.Clone(classfile.ToUTF8(m.Class.Name))}
	if m.Flags.Has(classfile.Static|classfile.Private) && !strings.HasPrefix(m.Name, "<") {
		u.name, u.descriptor = strings.Clone(m.Name), strings.Clone(m.Descriptor)
	}
	return u
}

// excuseShielded makes the failures optional that only guarded code leads to.
func (c *checker) excuseShielded() error {
	type job struct {
		*use
		thrown throw.Class
	}
	var jobs []job
	for _, f := range c.found.byKey {
		for _, u := range f.uses {
			if u.doubt == finding.Certain && f.Fault != nil && len(u.units) > 0 {
				jobs = append(jobs, job{u, f.err.Class})
			}
		}
	}
	// Neighbours need the same classes.
	slices.SortFunc(jobs, func(a, b job) int { return strings.Compare(a.units[0].class, b.units[0].class) })
	var verdicts sync.Map
	return c.inParallel(len(jobs), func(e examiner, i int) {
		s := shieldSearch{e, jobs[i].thrown, &verdicts}
		if !slices.ContainsFunc(jobs[i].units, s.isExposed) {
			jobs[i].doubt = finding.Guarded
		}
	})
}

type shieldSearch struct {
	examiner
	thrown  throw.Class
	entered *sync.Map // From a unit and an error to its *entrances.
}

// entrances are the uses of a unit.
type entrances struct {
	open     bool     // Anybody may use it, or one of its unguarded users. The rest may then be incomplete.
	plain    []unit   // That use it without a guard.
	guarders []string // The classes that use it with one. An annotation counts as "".
}

func (s shieldSearch) isExposed(start unit) bool {
	units := []unit{start}
	var guarders []string
	for i := 0; i < len(units); i++ {
		in := s.entrancesOf(units[i])
		if in.open {
			return true
		}
		guarders = append(guarders, in.guarders...)
		for _, u := range in.plain {
			if !slices.Contains(units, u) {
				units = append(units, u)
			}
		}
		if len(units) > mostUnits {
			return true
		}
	}
	// A guard within the classes that were met shields nothing: they only use each other.
	return !slices.ContainsFunc(guarders, func(name string) bool { return !slices.Contains(units, unit{class: name}) })
}

// isPlainlyOpen reports whether the graph alone shows a unit to be open, which spares loading any user.
func (s shieldSearch) isPlainlyOpen(u unit) bool {
	return u.name == "" && s.hasOpenUse(u.class) && !s.isSwitchedOff(classfile.FromUTF8(u.class))
}

func (s shieldSearch) hasOpenUse(class string) bool {
	users, _ := s.Graph.UsersOf(class)
	return len(users) == 0 || len(users) > mostShieldUsers
}

func (s shieldSearch) entrancesOf(u unit) *entrances {
	type key struct {
		unit
		throw.Class
	}
	known, ok := s.entered.Load(key{u, s.thrown})
	if !ok {
		known, _ = s.entered.LoadOrStore(key{u, s.thrown}, s.findEntrances(u))
	}
	return known.(*entrances)
}

func (s shieldSearch) findEntrances(u unit) *entrances {
	if s.isSwitchedOff(classfile.FromUTF8(u.class)) {
		return &entrances{guarders: []string{""}}
	}
	users, subtypes := s.Graph.UsersOf(u.class)
	in := new(entrances)
	if u.name != "" {
		s.addEntrances(in, u, u.class)
		if c := s.App.Loaded(classfile.FromUTF8(u.class)); c != nil {
			m := c.DeclaredMethod(u.name, u.descriptor)
			in.open = in.open || m == nil || isMain(m)
			if !in.open && m.Flags.Has(classfile.Private) {
				users = slices.DeleteFunc(slices.Clone(users), func(n world.ClassNumber) bool { return outermost(s.Names[n]) != outermost(u.class) })
			}
		}
	}
	if in.open || len(users) > mostShieldUsers {
		return &entrances{open: true}
	}
	// Loading a user is the main cost, and one that is open decides. So the likeliest go first.
	var likely, others []string
	for _, n := range users {
		switch user := s.Names[n]; {
		case u.name == "" && slices.Contains(subtypes, n):
			s.addPlain(in, unit{class: user})
		case s.hasOpenUse(user):
			likely = append(likely, user)
		default:
			others = append(others, user)
		}
	}
	for _, user := range append(likely, others...) {
		if !in.open {
			s.addEntrances(in, u, user)
		}
	}
	in.open = in.open || len(in.plain) == 0 && len(in.guarders) == 0
	return in
}

func (s shieldSearch) addPlain(in *entrances, user unit) {
	if !in.open && !slices.Contains(in.plain, user) {
		in.plain = append(in.plain, user)
		in.open = len(in.plain) > mostUnits || s.isPlainlyOpen(user)
	}
}

func outermost(name string) string {
	outer, _, _ := strings.Cut(name, "$")
	return outer
}

// addEntrances adds the instructions of one class that use a unit.
func (s shieldSearch) addEntrances(in *entrances, u unit, user string) {
	c, _ := s.Load(s.App, classfile.FromUTF8(user), loader.Why{}) // The error has been reported.
	if c == nil {
		s.addPlain(in, unit{class: user})
		return
	}
	u.class = classfile.FromUTF8(u.class)
	names := u.constantsIn(c.File)
	if !slices.Contains(names, true) {
		return
	}
	for i := 0; i < len(c.Methods) && !in.open; i++ {
		m := &c.Methods[i]
		code, _ := m.Code()
		for use := range code.Uses() {
			switch {
			case int(use.Index) >= len(names) || !names[use.Index]:
			case s.isSkipped(point{class: c, method: m, bci: use.BCI}), s.guards.Catches(m, use.BCI, s.thrown) == guard.Deliberate:
				in.guarders = append(in.guarders, user)
			default:
				s.addPlain(in, unitOf(m))
			}
		}
	}
	in.guarders = slices.Compact(in.guarders)
}

// constantsIn returns, for each constant, whether it refers to the unit, also as the body of a lambda. The
// unit's class is in modified UTF-8 here.
func (u unit) constantsIn(file *classfile.File) []bool {
	pool := &file.Pool
	names := make([]bool, pool.Len())
	isOwner := make([]bool, pool.Len())
	for i := range classfile.Index(pool.Len()) {
		isOwner[i] = pool.Tag(i) == classfile.TagClass && pool.ClassName(i) == u.class
	}
	isMember := func(i classfile.Index) bool {
		owner := pool.ClassOf(i)
		return int(owner) < len(isOwner) && isOwner[owner] && u.has(pool.NameAndType(pool.NameAndTypeOf(i)))
	}
	var sites []classfile.Index
	isHandled := false
	for i := range classfile.Index(pool.Len()) {
		switch pool.Tag(i) {
		case classfile.TagClass:
			names[i] = u.name == "" && isOwner[i]
		case classfile.TagFieldref, classfile.TagMethodref, classfile.TagInterfaceMethodref:
			names[i] = isMember(i)
		case classfile.TagMethodHandle:
			_, member := pool.MethodHandle(i)
			names[i] = isMember(member)
			isHandled = isHandled || names[i]
		case classfile.TagInvokeDynamic:
			sites = append(sites, i)
		default:
		}
	}
	if !isHandled {
		return names
	}
	bootstraps := file.Bootstraps()
	for _, i := range sites {
		n, _, _ := pool.Dynamic(i)
		names[i] = n < len(bootstraps) && slices.ContainsFunc(bootstraps[n].Args, func(arg classfile.Index) bool {
			return pool.Tag(arg) == classfile.TagMethodHandle && names[arg]
		})
	}
	return names
}

// has reports whether a member of the unit's class belongs to the unit.
func (u unit) has(name, descriptor string) bool {
	return u.name == "" || name == u.name && descriptor == u.descriptor
}
