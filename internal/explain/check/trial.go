package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/config"
	"gojava/internal/explain/search"
)

// A Trial tries a change of a path before a fix proposes it. It is for one goroutine at a time.
type Trial struct {
	cfg      *config.Config
	verdicts map[trialKey]string
}

type trialKey struct {
	path *search.Path
	search.Change
}

// NewTrial returns a trial for the paths of a configuration, and those of loaders below them.
func NewTrial(cfg *config.Config) *Trial { return &Trial{cfg: cfg, verdicts: map[trialKey]string{}} }

// Breaks returns "" if a change makes nothing fail that links now. Otherwise it returns a clause that
// names one such thing, as in "shop.Cart needs money.Rates". Any path of [search.Path.Through] will do.
func (t *Trial) Breaks(path *search.Path, change search.Change) string {
	key := trialKey{path, change}
	verdict, known := t.verdicts[key]
	if !known {
		var err error
		if verdict, err = t.try(path, change); err != nil {
			verdict = "it could not be tried: " + err.Error()
		}
		t.verdicts[key] = verdict
	}
	return verdict
}

func (t *Trial) try(path *search.Path, change search.Change) (string, error) {
	before, err := t.failures(path)
	if err != nil {
		return "", err
	}
	after, err := t.failures(path.Changed(change))
	if err != nil {
		return "", err
	}
	for _, e := range slices.SortedFunc(maps.Keys(after), compareEntries) {
		if !before[e] {
			return e.clause(), nil
		}
	}
	return "", nil
}

func (t *Trial) failures(path *search.Path) (Baseline, error) {
	w, err := newWorld(path, t.cfg)
	if err != nil {
		return nil, err
	}
	c := &checker{world: w}
	if err := c.checkAll(); err != nil {
		return nil, err
	}
	return (&Result{Findings: slices.Collect(maps.Values(c.found.byKey))}).Baseline(), nil
}

// clause says in a few words what fails.
func (e entry) clause() string {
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
