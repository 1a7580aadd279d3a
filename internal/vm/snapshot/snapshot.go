package snapshot

import (
	"gojava/internal/cache"
	"gojava/internal/class"
	"gojava/internal/java"
	"gojava/internal/loader"
	"gojava/internal/trace"
)

// mostAttempts is how often to try saving a difference. One attempt may fail by chance, as other threads are starting.
const mostAttempts = 4

// A Snapshot is what earlier runs have learned of the phase. The zero Snapshot knows nothing.
type Snapshot struct {
	attempts   int
	prelude    []step
	difference []byte
}

// A step takes a class of the bootstrap loader to a state.
type step struct {
	name  string
	state class.State
}

// Decode returns the snapshot that [Snapshot.Encode] wrote, or the zero one for nil.
func Decode(data []byte) *Snapshot {
	if data == nil {
		return &Snapshot{}
	}
	d := cache.NewDecoder(data)
	s := &Snapshot{attempts: d.Int(), prelude: make([]step, d.Int())}
	for i := range s.prelude {
		s.prelude[i] = step{d.Text(), class.State(d.Int())}
	}
	s.difference = d.Bytes()
	return s
}

// Encode returns the snapshot as an entry of the cache.
func (s *Snapshot) Encode() []byte {
	var e cache.Encoder
	e.Int(s.attempts)
	e.Int(len(s.prelude))
	for _, step := range s.prelude {
		e.Text(step.name)
		e.Int(int(step.state))
	}
	e.Bytes(s.difference)
	return e.Data
}

// An Outcome says how a run went through the phase.
type Outcome struct {
	Restored bool  // The phase did not have to run.
	Changed  bool  // The snapshot is worth storing.
	Obstacle error // Why no difference was saved, though it was time to.
}

// Run has the effect of phase, which it calls unless the snapshot serves. The heap is issuing serials.
func (s *Snapshot) Run(t *java.Env, phase func() error) (Outcome, error) {
	if s.attempts >= mostAttempts {
		return Outcome{}, phase()
	}
	for _, step := range s.prelude {
		if err := step.take(t); err != nil {
			return Outcome{}, err
		}
	}
	if len(s.difference) > 0 {
		if restored, err := restore(t, s.difference); restored || err != nil {
			return Outcome{Restored: restored}, err
		}
	}
	var before *survey
	if len(s.prelude) > 0 {
		before = surveyHeap(t)
	}
	j := &journal{Observer: t.Observer()}
	t.SetObserver(j)
	err := phase()
	t.SetObserver(j.Observer)
	if err != nil {
		return Outcome{}, err
	}
	outcome := Outcome{Changed: true}
	s.prelude = append(s.prelude, j.steps...)
	s.difference = nil
	switch {
	case j.obstacle != nil:
		s.attempts, outcome.Obstacle = mostAttempts, j.obstacle
	case len(j.steps) == 0 && before != nil:
		s.difference, outcome.Obstacle = record(t, before)
	}
	s.attempts++
	if s.difference != nil {
		s.attempts = 0
	}
	return outcome, nil
}

func (s step) take(t *java.Env) error {
	why := loader.Why{Reason: trace.VM}
	c, err := t.BootClass(s.name)
	switch {
	case err != nil || s.state == class.Loaded:
		return err
	case s.state == class.Linked:
		return t.Link(c, why)
	}
	return t.Initialize(c, why)
}

// A journal notes the steps that a thread takes outside any initialiser. Those inside may depend on the run, and follow by themselves.
type journal struct {
	loader.Observer
	steps    []step
	obstacle error
	open     []trace.Kind // The steps that have begun and not ended.
	depth    int          // How many of them are initialisations.
}

func (j *journal) Begin(e loader.Event) {
	j.Observer.Begin(e)
	j.open = append(j.open, e.Kind)
	if e.Kind == trace.Init {
		j.note(e, class.Initialized)
		j.depth++
	}
}

func (j *journal) Report(e loader.Event) {
	j.Observer.Report(e)
	switch e.Kind {
	case trace.Load:
		j.note(e, class.Loaded)
	case trace.Link:
		j.note(e, class.Linked)
	}
}

func (j *journal) End() {
	j.Observer.End()
	last := len(j.open) - 1
	if j.open[last] == trace.Init {
		j.depth--
	}
	j.open = j.open[:last]
}

func (j *journal) note(e loader.Event, state class.State) {
	switch c := e.About.Class; {
	case j.depth > 0:
	case e.Err != nil || c == nil || !isNameable(c):
		j.obstacle = obstacle("the phase needs %v, which is no plain class of java.base", e.About)
	default:
		j.steps = append(j.steps, step{c.Name, state})
	}
}

// isNameable reports whether the bootstrap loader finds a class by its name before there are modules.
func isNameable(c *class.Class) bool {
	return c.Loader.IsBoot() && c.Module == c.Universe().JavaBase && !c.Element().Hidden && !c.IsPrimitive()
}
