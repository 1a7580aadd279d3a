// Package check finds what would fail to load or link on a class path, without running any of it.
//
// It has no rules of its own. It gives the VM's loader the three tiers of a [search.Path], asks it
// to do what each instruction would, and keeps the errors.
package check

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"
	"sync/atomic"

	"gojava/internal/config"
	"gojava/internal/explain/search"
	"gojava/internal/trace"
)

// Options say what to check.
type Options struct {
	// Main is a binary name. If it is set, only what that class's main method can reach is checked.
	Main string
	// Progress, if set, is a terminal.
	Progress io.Writer
}

// ErrNoMain is the error for a main class that is on no path.
var ErrNoMain = errors.New("the main class is on no path")

// A checker is one check.
type checker struct {
	Options
	*world
	found findings
	reach *reach // Nil when every class is checked.

	lookups lookups
	entries []search.Entry // The classes that descriptors name, and that exist.

	done         atomic.Int64
	loadsLibrary atomic.Bool // Some code that was checked may load a JNI library.
}

// Run checks a path, which must be that of the configuration.
func Run(path *search.Path, config *config.Config, options Options) (*Result, error) {
	w, err := newWorld(path, config)
	if err != nil {
		return nil, err
	}
	c := &checker{Options: options, world: w}
	if c.Progress != nil {
		defer fmt.Fprint(c.Progress, "\r\x1b[K")
	}
	if !c.checkBootLayer() {
		return c.result(0), nil
	}
	names := w.names
	c.readDescriptors()
	if !c.hasRoots() {
		err = c.checkAll()
	} else {
		names, err = c.checkReachable()
	}
	if err != nil {
		return nil, err
	}
	c.checkLayout(names)
	packed := c.noteUnread()
	r := c.result(int(c.done.Load()))
	r.Packed = packed
	return r, nil
}

// checkAll shares the classes out among as many threads as there are processors.
func (c *checker) checkAll() error {
	var next atomic.Int64
	var workers sync.WaitGroup
	errs := make([]error, runtime.GOMAXPROCS(0))
	for i := range errs {
		workers.Go(func() {
			errs[i] = c.onThread(func(e examiner) error {
				for n := int(next.Add(1)); n <= len(c.names); n = int(next.Add(1)) {
					mark := e.Mark()
					e.wholeClass(c.names[n-1])
					e.ReleaseTo(mark)
					e.Poll()
				}
				return nil
			})
		})
	}
	workers.Wait()
	return errors.Join(errs...)
}

func (c *checker) onThread(work func(examiner) error) error {
	t, err := c.newThread()
	if err != nil {
		return err
	}
	defer t.Exit()
	return work(examiner{c, t})
}

// count notes that one more class has been checked.
func (c *checker) count() {
	const every = 250
	if done := c.done.Add(1); c.Progress != nil && done%every == 0 {
		fmt.Fprintf(c.Progress, "\r%s", trace.StyleOf(c.Progress).Paint(trace.Dim, fmt.Sprintf("Checked %d of %d classes", done, len(c.names))))
	}
}
