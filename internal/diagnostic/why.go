package diagnostic

import (
	"slices"
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/trace"
	"gojava/internal/tracker"
)

// ClassFacts are what a running VM knows of a class's name, though no option had it record anything.
// They are plain data, which outlives the stop of the world.
type ClassFacts struct {
	Name        string
	Definitions []Definition
	// Mentions are the classes that name it in their constant pool, and have not yet needed it.
	Mentions []string
	// Failures are the classes that needed it and got an error.
	Failures []Failure
	Loaded   []trace.Party // Every class.
}

// A Definition is one loader's class of that name.
type Definition struct {
	trace.Party
	Module string
	State  class.State
	Agents []string // Those that have changed it.
	// Causes has why it was loaded, then why the class that asked for it was, and so on, as far as is known.
	Causes          []trace.Cause
	Subtypes, Users []string
}

// A Failure is a reference that could not be resolved.
type Failure struct{ User, Error string }

func (c *call) why() error {
	var facts *ClassFacts
	c.t.StopTheWorld(func() { facts = factsOf(c.t.Classes, c.args["class"]) })
	c.t.Blocking(func() { c.Explainer.Why(c, facts) })
	return nil
}

func factsOf(u *class.Universe, typed string) *ClassFacts {
	classes := slices.DeleteFunc(u.Classes(), func(c *class.Class) bool { return !c.IsDefined() })
	byName := map[string][]*class.Class{}
	name := strings.ReplaceAll(strings.TrimSuffix(typed, ".class"), "/", ".")
	for _, c := range classes {
		byName[c.String()] = append(byName[c.String()], c)
	}
	for _, c := range classes { // The user may have written a.B.C for a.B$C.
		if byName[name] == nil && strings.ReplaceAll(c.String(), "$", ".") == name {
			name = c.String()
		}
	}
	facts := &ClassFacts{Name: name, Loaded: (&tracker.Roster{Universe: u}).Loaded()}
	own := slices.DeleteFunc(slices.Clone(classes), (*class.Class).IsPrivileged) // These go first, as long lists are cut.
	classes = append(own, slices.DeleteFunc(classes, func(c *class.Class) bool { return !c.IsPrivileged() })...)
	users := facts.readPools(classes)
	for _, c := range byName[name] {
		d := Definition{Party: tracker.PartyOf(c), Module: moduleOf(c), State: c.State(), Causes: causesOf(c, byName), Users: users[c]}
		d.Agents = c.Current.Agents
		for _, other := range classes {
			if other.Super == c || slices.Contains(other.Interfaces, c) {
				d.Subtypes = append(d.Subtypes, other.String())
			}
		}
		facts.Definitions = append(facts.Definitions, d)
	}
	return facts
}

// readPools sorts the classes that name the class by how far they got with it. It returns the users of each definition.
func (f *ClassFacts) readPools(classes []*class.Class) map[*class.Class][]string {
	users := map[*class.Class][]string{}
	internal := strings.ReplaceAll(f.Name, ".", "/")
	for _, c := range classes {
		if c.Hidden || c.String() == f.Name {
			continue
		}
		pool := &c.File.Pool
		for i := classfile.Index(1); int(i) < pool.Len(); i++ {
			if pool.Tag(i) != classfile.TagClass || classfile.ToUTF8(pool.ClassName(i)) != internal {
				continue
			}
			switch r := c.Current.Resolved(i); {
			case r == nil:
				f.Mentions = append(f.Mentions, c.String())
			case r.Err != nil:
				f.Failures = append(f.Failures, Failure{c.String(), r.Err.Error()})
			default:
				users[r.Class] = append(users[r.Class], c.String())
			}
			break
		}
	}
	return users
}

// causesOf follows the requests back. A cause has only the name of the class that asked, so it stops
// where several loaders have that name and c's is not among them.
func causesOf(c *class.Class, byName map[string][]*class.Class) (causes []trace.Cause) {
	for seen := map[*class.Class]bool{}; c != nil && c.Cause != nil && !seen[c]; {
		seen[c] = true
		causes = append(causes, *c.Cause)
		askers := byName[c.Cause.Class]
		loader := c.Loader
		c = nil
		for _, asker := range askers {
			if len(askers) == 1 || asker.Loader == loader {
				c = asker
			}
		}
	}
	return causes
}
