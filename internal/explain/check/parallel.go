package check

import (
	"cmp"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"

	"gojava/internal/explain/check/world"
)

// This file shares work among the processors, within a bound on memory.

// inParallel shares some jobs out among as many threads as there are processors. When the world is
// full, it stops them and goes on in a new one, so a job must keep no class.
func (c *checker) inParallel(jobs int, job func(e examiner, i int)) error {
	shares := make([]share, runtime.GOMAXPROCS(0))
	queue := &jobQueue{jobs: int64(jobs)}
	for {
		var workers sync.WaitGroup
		start := queue.taken.Load()
		errs := make([]error, len(shares))
		for i := range errs {
			workers.Go(func() {
				errs[i] = c.onThread(func(e examiner) error {
					for !c.isFull(queue.taken.Load() - start) {
						n, ok := queue.take(&shares[i])
						if !ok {
							break
						}
						mark := e.Mark()
						job(e, n)
						e.ReleaseTo(mark)
						e.Poll()
					}
					return nil
				})
			})
		}
		workers.Wait()
		if err := errors.Join(errs...); err != nil || queue.taken.Load() == queue.jobs {
			return err
		}
		if err := c.renew(); err != nil {
			return err
		}
		runtime.GC() // Little is alive now. Left to itself, the collector would mark each world when it is full.
	}
}

// sideBySide is [checker.inParallel] for jobs that load no class.
func sideBySide(jobs int, job func(i int)) {
	queue := &jobQueue{jobs: int64(jobs)}
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			var s share
			for n, ok := queue.take(&s); ok; n, ok = queue.take(&s) {
				job(n)
			}
		})
	}
	workers.Wait()
}

// A jobQueue hands out jobs in runs. Neighbours need the same classes, and threads that race for one each parse it.
type jobQueue struct {
	jobs          int64
	shared, taken atomic.Int64
}

// A share is the jobs that one thread has yet to take of its run.
type share struct{ next, end int64 }

func (q *jobQueue) take(s *share) (job int, ok bool) {
	if s.next >= s.end {
		const longestRun, fewestRuns = 64, 256
		run := min(longestRun, 1+q.jobs/fewestRuns)
		s.next = q.shared.Add(run) - run
		s.end = min(s.next+run, q.jobs)
	}
	if s.next >= s.end {
		return 0, false
	}
	q.taken.Add(1)
	s.next++
	return int(s.next - 1), true
}

// defaultWorldBytes is how much a world may load. It then takes about three times that. A smaller
// one reads the classes that many others need more often.
const defaultWorldBytes = 64 << 20

// isFull reports whether to give up a world that has served some jobs. If a few jobs have filled it, as
// in a very deep hierarchy, the next few would do so again, and the time would grow with the square.
func (c *checker) isFull(jobs int64) bool {
	const classesPerJob = 16
	return c.BytesRead.Load() > c.room() && jobs*classesPerJob > c.FilesRead.Load()
}

func (c *checker) room() int64 { return cmp.Or(c.worldBytes, defaultWorldBytes) }

func (c *checker) renew() error {
	w, err := world.New(c.Catalog, c.cfg)
	if err != nil {
		return err
	}
	old := c.World
	w.Inherit(old, c.room())
	c.World = w
	if c.reach != nil {
		c.reach = &reach{} // What it has met is of the old world.
	}
	return old.Close()
}
