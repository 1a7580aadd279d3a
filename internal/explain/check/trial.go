package check

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/config"
	"gojava/internal/explain/advice"
	"gojava/internal/explain/check/finding"
	"gojava/internal/explain/check/world"
	"gojava/internal/explain/search"
	"gojava/internal/explain/survey"
)

// A Trial tries a change of a path before a fix proposes it. It is for one goroutine at a time.
//
// A change affects the classes for which another copy wins, or none, and their subtypes. The trial starts
// from every other class that names one of those, follows its calls into them, and compares the
// failures before and after. If a check has entry points, it starts from those instead.
type Trial struct {
	cfg      *config.Config
	entered  *checker // The check whose entry points count, if it has any.
	credit   int      // How many more classes may be examined.
	catalogs map[*search.Path]*world.Catalog
	reached  finding.Baseline // The failures that those reach.
	verdicts map[trialKey]verdict
}

// trialCredit bounds the work of a trial, as a path may have hundreds of conflicts.
const trialCredit = 10_000

type trialKey struct {
	path *search.Path
	search.Change
}

type verdict struct {
	breaks string
	cures  bool
}

// NewTrial returns a trial for the paths of a configuration, and those of loaders below them.
func NewTrial(cfg *config.Config) *Trial {
	return &Trial{
		cfg: cfg, credit: trialCredit,
		catalogs: map[*search.Path]*world.Catalog{}, verdicts: map[trialKey]verdict{},
	}
}

// mostReached is how many classes a program may use for a trial to start from its entry points.
const mostReached = 4000

// makeRoomForTrials gives up the world of a large program, and keeps only which of its classes name which.
func (c *checker) makeRoomForTrials(used []string) error {
	used = slices.DeleteFunc(slices.Clone(used), func(name string) bool { return c.SourceOf(name) == "" })
	c.large = len(used) > mostReached
	if !c.large {
		return nil
	}
	if c.Graph == nil {
		g := world.NewGraph(c.Names)
		for _, name := range used {
			g.Add(name, c.FileOf(classfile.FromUTF8(name)))
		}
		c.Graph = g
	}
	return c.renew()
}

func (c *checker) newTrial() *Trial {
	t := NewTrial(c.cfg)
	t.catalogs[c.Path] = c.Catalog
	if c.reach != nil {
		t.entered, t.reached = c, c.unguarded()
	}
	return t
}

// Breaks returns "" if a change makes nothing fail that links now. Otherwise it returns a clause that
// names one such thing, as in "shop.Cart needs money.Rates". Any path of [search.Path.Through] will do.
func (t *Trial) Breaks(path *search.Path, change search.Change) string {
	return t.verdictOn(path, change).breaks
}

const notTried = advice.Untried + ", as the path has too many conflicts"

func (t *Trial) verdictOn(path *search.Path, change search.Change) verdict {
	key := trialKey{path, change}
	v, known := t.verdicts[key]
	if !known {
		var err error
		if v, err = t.try(path, change); err != nil {
			v.breaks = advice.Untried + ": " + err.Error()
		}
		t.verdicts[key] = v
	}
	return v
}

func (t *Trial) try(path *search.Path, change search.Change) (verdict, error) {
	if t.credit <= 0 {
		return verdict{breaks: notTried}, nil
	}
	if t.catalogs[path] == nil {
		t.catalogs[path] = world.NewCatalog(path)
	}
	before := t.catalogs[path]
	after, affected := before.Changed(change)
	const costOfWorlds = 100
	t.credit -= costOfWorlds
	if lost := t.lostWith(change.Remove, after, affected); lost != "" || len(affected) == 0 {
		return verdict{breaks: lost}, nil
	}
	if t.entered != nil && t.entered.Path == path && !t.entered.large {
		fresh := t.link(after, nil, nil)
		t.credit -= fresh.filesRead
		return compare(t.reached, fresh.failures), fresh.err
	}
	if err := t.readGraph(before); err != nil {
		return verdict{}, err
	}
	roots, within := before.Graph.Around(affected)
	// The two paths share nothing that changes, so they are linked side by side.
	var old outcome
	var other sync.WaitGroup
	other.Go(func() { old = t.link(before, roots, within) })
	fresh := t.link(after, roots, within)
	other.Wait()
	t.credit -= old.filesRead + fresh.filesRead
	return compare(old.failures, fresh.failures), errors.Join(old.err, fresh.err)
}

// lostWith names what goes with a place, although no code on the path need name it: the main class, or
// a library that nothing else has, which reflection may use.
func (t *Trial) lostWith(removed *search.Place, after *world.Catalog, affected []string) string {
	if removed == nil {
		return ""
	}
	if removed.Name == after.Path.Jar {
		return "it is the JAR that is run"
	}
	kept := map[string]bool{}
	var lost []string
	for _, name := range world.ClassesIn(removed) {
		if after.SourceOf(name) != "" {
			kept[survey.LibraryOf(classfile.BinaryName(name))] = true
		}
	}
	for _, name := range affected {
		if after.SourceOf(name) == "" {
			lost = append(lost, classfile.BinaryName(name))
		}
	}
	for _, name := range lost {
		if t.entered != nil && name == t.entered.Main || name == after.Path.Main || !kept[survey.LibraryOf(name)] {
			return fmt.Sprintf("only %s has %s", removed.Name, name)
		}
	}
	return ""
}

// readGraph reads every class, unless a check has done so.
func (t *Trial) readGraph(classes *world.Catalog) error {
	if classes.Graph != nil {
		return nil
	}
	c, err := newChecker(classes, t.cfg, Options{})
	if err != nil {
		return err
	}
	classes.Graph = world.NewGraph(classes.Names)
	err = c.inParallel(len(classes.Names), func(e examiner, i int) {
		classes.Graph.Add(classes.Names[i], e.FileOf(classfile.FromUTF8(classes.Names[i])))
	})
	return errors.Join(err, c.Close())
}

// An outcome is what came of linking one path.
type outcome struct {
	failures  finding.Baseline
	filesRead int
	err       error
}

func (t *Trial) link(classes *world.Catalog, roots []string, within func(*class.Class) bool) outcome {
	c, err := newChecker(classes, t.cfg, Options{})
	if err != nil {
		return outcome{err: err}
	}
	if within == nil {
		c.Main = t.entered.Main
		c.readDescriptors()
	}
	_, err = c.checkReachable(roots, within)
	return outcome{c.unguarded(), int(c.FilesRead.Load()), errors.Join(err, c.Close())}
}

// unguarded returns the errors of linkage that the program does not guard against, and the refusals.
func (c *checker) unguarded() finding.Baseline {
	b := finding.Baseline{}
	for _, f := range c.weighed() {
		if f.Kind == finding.RefusedPath || f.err != nil && f.Doubt != finding.Guarded && f.Doubt != finding.Unreached {
			b.Add(&f.Finding)
		}
	}
	return b
}

func compare(before, after finding.Baseline) (v verdict) {
	for _, e := range after.Sorted() {
		if !before[e] {
			return verdict{breaks: clause(e)}
		}
	}
	return verdict{cures: len(after) < len(before)}
}

// clause says in a few words what fails.
func clause(e finding.Entry) string {
	if e.Kind == finding.RefusedPath {
		return e.Subject + " tests which classes are present, and would refuse to start"
	}
	subject := e.Subject
	if name, _, ok := strings.Cut(e.Member, ":"); ok && name == classfile.InstanceInit {
		subject = "a constructor of " + subject
	} else if ok {
		subject += "." + name
	}
	if e.User == "" {
		return fmt.Sprintf("%s would be unusable (%s)", subject, e.Kind)
	}
	return fmt.Sprintf("%s needs %s", e.User, subject)
}

// isRefused reports whether the entry points reach an initialiser that rejects the path as it is.
func (t *Trial) isRefused() bool {
	for e := range t.reached {
		if e.Kind == finding.RefusedPath {
			return true
		}
	}
	return false
}

// vetDuplicate offers to remove only a JAR that the program can do without.
func (t *Trial) vetDuplicate(f *finding.Finding, path *search.Path) {
	loser, winner := path.PlaceOf(f.Source), path.PlaceOf(f.Winner)
	if loser == nil || winner == nil {
		return
	}
	withoutLoser := t.verdictOn(path, search.Change{Remove: loser})
	if winner.InJDK {
		if withoutLoser.breaks != "" {
			f.Fix = fmt.Sprintf("use a version of %s without these classes. Do not remove it: %s.", f.Source, withoutLoser.breaks)
		}
		return
	}
	switch withoutWinner := t.verdictOn(path, search.Change{Remove: winner}); {
	case withoutWinner.cures, withoutWinner.breaks == "" && withoutLoser.breaks != "":
		f.Fix = fmt.Sprintf("keep one version: remove %s.", f.Winner)
	case t.isRefused() && t.verdictOn(path, search.Change{Insert: loser, Before: winner}).cures:
		f.Fix = fmt.Sprintf("put %s before %s, whose copy leads to a failure.", f.Source, f.Winner)
	case withoutWinner.breaks == "":
		// Only the loser's removal leaves the same code running.
		f.Notes = append(slices.Clip(f.Notes), fmt.Sprintf("Without %s the path links too, but this copy would run.", f.Winner))
		f.Fix = fmt.Sprintf("keep one version: remove %s.", f.Source)
	case withoutLoser.breaks == "":
		f.Fix = fmt.Sprintf("keep one version: remove %s.", f.Source)
	case withoutLoser.breaks == notTried || withoutWinner.breaks == notTried:
		f.Fix = "use versions of the two that have no class in common."
	default:
		f.Fix = fmt.Sprintf("use versions of the two that have no class in common. Neither is safe to remove: %s, and %s.", withoutLoser.breaks, withoutWinner.breaks)
	}
}
