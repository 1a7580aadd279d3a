// Package check finds what would fail to load or link on a class path, without running any of it.
//
// It has no rules of its own. It gives the VM's loader the three tiers of a [search.Path], asks it
// to do what each instruction would, and keeps the errors. Then it weighs them: an error that the
// program guards against, or that nothing is known to reach, is no finding.
package check

import (
	"errors"
	"io"
	"strings"
	"sync/atomic"

	"gojava/internal/config"
	"gojava/internal/explain/check/finding"
	"gojava/internal/explain/check/guard"
	"gojava/internal/explain/check/world"
	"gojava/internal/explain/search"
)

// Options say what to check.
type Options struct {
	// Main is a binary name. If it is set, only what that class's main method can reach is checked.
	Main string
	// Progress, if set, is a terminal.
	Progress io.Writer

	worldBytes int64 // Replaces defaultWorldBytes, if it is set.
}

// ErrNoMain is the error for a main class that is on no path.
var ErrNoMain = errors.New("the main class is on no path")

// A checker is one check.
type checker struct {
	Options
	*world.World
	cfg   *config.Config
	found findings
	reach *reach // Nil if there are no entry points.

	prefetcher *prefetcher // Nil in a trial, whose credit must not depend on a race.

	whole bool // Every class was checked.
	large bool // The entry points reach too much for each trial to start there.

	lookups lookups
	probes  probes         // Only of an application.
	entries []search.Entry // The classes that descriptors name, and that exist.

	done         atomic.Int64
	loadsLibrary atomic.Bool // Some code that was checked may load a JNI library.
}

// Run checks a path, which must be that of the configuration.
func Run(path *search.Path, cfg *config.Config, options Options) (_ *finding.Result, err error) {
	defer options.show("")
	options.show("Listing the classes")
	path.ListFolders()
	c, err := newChecker(world.NewCatalog(path), cfg, options)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, c.Close()) }()
	if !c.checkBootLayer() {
		return c.result(0), nil
	}
	c.readDescriptors()
	names, err := c.checkCode()
	if err != nil {
		return nil, err
	}
	c.show("Comparing the copies of classes")
	c.checkLayout(names)
	packed := c.noteUnread()
	c.show("Looking for causes")
	if err := c.makeRoomForTrials(names); err != nil {
		return nil, err
	}
	r := c.result(int(c.done.Load()))
	r.Packed = packed
	return r, nil
}

func newChecker(classes *world.Catalog, cfg *config.Config, options Options) (*checker, error) {
	w, err := world.New(classes, cfg)
	return &checker{Options: options, World: w, cfg: cfg}, err
}

// checkCode returns the names of the classes that the program may use.
//
// A framework calls much of an application's libraries by reflection. So those are checked whole after
// what the entry points reach, although a failure there is only a suspicion.
func (c *checker) checkCode() ([]string, error) {
	if !c.hasRoots() {
		if err := c.checkAll(); err != nil {
			return nil, err
		}
		c.show("Looking for guards")
		return c.Names, c.excuseShielded()
	}
	prefetcher, stop := c.startPrefetcher()
	c.prefetcher = prefetcher
	names, err := c.checkReachable(nil, nil)
	err = errors.Join(err, stop())
	c.prefetcher = nil
	if err != nil || c.Path.Application == nil {
		return names, err
	}
	c.done.Store(0)
	return names, c.checkAll()
}

func (c *checker) checkAll() error {
	c.whole = true
	c.Graph = world.NewGraph(c.Names)
	return c.inParallel(len(c.Names), func(e examiner, i int) { e.wholeClass(world.ClassNumber(i)) })
}

func (c *checker) onThread(work func(examiner) error) error {
	t, err := c.NewThread()
	if err != nil {
		return err
	}
	defer t.Exit()
	return work(examiner{checker: c, Context: t, guards: guard.New(t, c.IsOwn), recorder: &world.Recorder{Graph: c.Graph}})
}

// slashed turns a binary name into the catalog's.
func slashed(binary string) string { return strings.ReplaceAll(binary, ".", "/") }
