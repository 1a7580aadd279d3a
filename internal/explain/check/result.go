package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gojava/internal/explain/advice"
	"gojava/internal/explain/check/finding"
	"gojava/internal/explain/search"
	"gojava/internal/trace"
)

func (c *checker) adviser() *advice.Adviser { return &advice.Adviser{Path: c.Path, Brief: true} }

func (c *checker) result(classes int) *finding.Result {
	r := &finding.Result{
		Version: finding.FormatVersion, JDK: c.Path.JDK.Release, Main: c.Main, Classes: classes, Own: c.application(), Whole: c.whole,
		Findings: []*finding.Finding{}, Warnings: []*finding.Finding{}, Optional: []*finding.Finding{}, Unread: append([]finding.Unread{}, c.found.unread...),
	}
	if app := c.Path.Application; app != nil {
		r.Application = app.Root.Name
	}
	var all []*record
	for _, f := range c.weighed() {
		if r.Whole && isPacked(f) {
			r.Classes, r.Skipped = r.Classes-1, r.Skipped+1
		} else {
			all = append(all, f)
		}
	}
	c.doubtProbed(all, r.Own)
	c.sort(all)
	c.advise(all)
	c.sort(all) // The reason breaks ties.
	for _, f := range all {
		switch f.Doubt {
		case finding.Certain:
			r.Findings = append(r.Findings, &f.Finding)
		case finding.Guarded:
			r.Optional = append(r.Optional, &f.Finding)
		default:
			r.Warnings = append(r.Warnings, &f.Finding)
		}
	}
	return r
}

// weighed returns a finding for each fault and each doubt that its users have.
func (c *checker) weighed() (all []*record) {
	for f := range maps.Values(c.found.byKey) {
		switch {
		case f.Kind == finding.NoNativeCode && c.loadsLibrary.Load():
		case f.uses == nil:
			all = append(all, f)
		default:
			all = append(all, c.split(f)...)
		}
	}
	return all
}

func (c *checker) split(f *record) (parts []*record) {
	uses := slices.SortedFunc(maps.Values(f.uses), func(a, b *use) int { return strings.Compare(a.cause.Class, b.cause.Class) })
	for _, doubt := range doubts() {
		alike := slices.DeleteFunc(slices.Clone(uses), func(u *use) bool { return u.doubt != doubt })
		if len(alike) == 0 {
			continue
		}
		part := *f
		part.Doubt = doubt
		part.Sources, part.Chains = map[string]string{}, map[string][]trace.Site{}
		if len(alike) > 1 && alike[0].cause.Class == "" {
			alike = alike[1:]
		}
		first := alike[0]
		if first.chain != nil {
			first = slices.MinFunc(alike, func(a, b *use) int { return cmp.Compare(a.rank, b.rank) })
		}
		part.Chain = first.chain
		for _, u := range slices.Concat([]*use{first}, slices.DeleteFunc(alike, func(u *use) bool { return u == first })) {
			if u.cause.Class != "" {
				part.Users = append(part.Users, u.cause)
				part.Chains[u.cause.Class] = u.chain
			}
			for _, site := range append(slices.Clip(u.chain), u.cause.Site) {
				if source := c.SourceOf(slashed(site.Class)); source != "" {
					part.Sources[site.Class] = source
				}
			}
		}
		parts = append(parts, &part)
	}
	return parts
}

func (c *checker) sort(all []*record) {
	position := map[string]int{}
	for i, place := range slices.Backward(c.Path.Places) {
		position[place.Name] = i
	}
	order := finding.Kinds()
	slices.SortFunc(all, func(a, b *record) int {
		if a.Source != b.Source {
			return cmp.Or(cmp.Compare(position[a.Source], position[b.Source]), strings.Compare(a.Source, b.Source))
		}
		return cmp.Or(cmp.Compare(slices.Index(order, a.Kind), slices.Index(order, b.Kind)), strings.Compare(a.Winner, b.Winner),
			strings.Compare(a.Subject, b.Subject), strings.Compare(a.Member, b.Member), strings.Compare(string(a.Doubt), string(b.Doubt)),
			strings.Compare(a.Reason, b.Reason))
	})
}

// application returns the places that the user builds: that of the main class, and the folders.
func (c *checker) application() map[string]bool {
	sources, home := map[string]bool{}, c.home()
	for _, place := range c.Path.Places {
		sources[place.Name] = place == home || place.IsFolder() || place.Outer != nil && !strings.HasSuffix(place.Member, ".jar")
	}
	return sources
}

// rivals are two sources that have some class in common.
type rivals struct{ winner, loser string }

// advise words the findings, and tries each change of the path that a fix proposes.
func (c *checker) advise(all []*record) {
	trial := c.newTrial()
	adviser := c.adviser()
	adviser.Breaks = trial.Breaks
	broken := map[rivals]bool{} // With a class in common whose winning copy is at fault for certain.
	needy := map[string]bool{}  // The sources that miss a class.
	for _, f := range all {
		if f.Fault != nil && f.Doubt == finding.Certain {
			for _, holder := range c.Holders[slashed(f.Fault.Class.Name)] {
				broken[rivals{f.Fault.Class.Source, holder.Name}] = true
			}
			needy[f.Source] = needy[f.Source] || f.Kind == finding.MissingClass
		}
	}
	explained := map[string]*record{} // The first of each circle.
	for _, f := range all {
		circle, circular := "", f.Fault != nil && f.Fault.Problem == trace.Circular
		if first, ok := c.Circles.Load(f.Subject); ok && circular {
			circle = first.(string)
		}
		switch first := explained[circle]; {
		case first != nil:
			f.Advice = advice.Advice{Reason: fmt.Sprintf("%s is its own supertype, in one circle with %s.", f.Subject, first.Subject), Fix: first.Fix}
		case f.Fault != nil:
			f.Advice = explain(adviser, f)
		case f.Kind == finding.Duplicate:
			trial.vetDuplicate(&f.Finding, c.Path)
		}
		if f.Doubt == finding.Certain && c.reach != nil && c.isHarmless(f, trial, broken, needy) {
			f.Doubt = finding.Suspected
		}
		if circle != "" && explained[circle] == nil {
			explained[circle] = f
		}
	}
}

// isHarmless reports whether a fault of layout is seen to break nothing that the entry points reach, and
// is not the user's own to mend.
func (c *checker) isHarmless(f *record, trial *Trial, broken map[rivals]bool, needy map[string]bool) bool {
	switch {
	case f.Kind == finding.DeadEntry: // In a library's manifest.
		return f.Source != f.Subject && f.Source != c.Path.Jar && !needy[f.Source]
	case f.Kind != finding.Duplicate || c.Path.Application == nil || broken[rivals{f.Winner, f.Source}]:
		return false
	case !c.Path.Application.IsWeb():
		return true
	}
	// The container may take the JARs in any order.
	loser, winner := c.Path.PlaceOf(f.Source), c.Path.PlaceOf(f.Winner)
	if loser == nil || winner == nil || !strings.HasSuffix(winner.Member, ".jar") {
		return true
	}
	breaks := trial.Breaks(c.Path, search.Change{Insert: loser, Before: winner})
	if breaks != "" && breaks != notTried {
		f.Notes = append(slices.Clip(f.Notes), fmt.Sprintf("If it does, the program fails: %s.", breaks))
		return false
	}
	return true
}

// isPacked reports whether a finding is only a class that an archive keeps for a loader of its own.
func isPacked(f *record) bool {
	if f.Kind != finding.Misplaced || f.Fault == nil || len(f.Users) > 0 {
		return false
	}
	prefix, below := strings.CutSuffix(search.ClassFile(f.Subject), "/"+f.Fault.Name+".class")
	return below && strings.Contains(prefix, "-INF")
}

func explain(adviser *advice.Adviser, f *record) advice.Advice {
	if f.Kind == finding.NoNativeCode {
		return advice.Advice{
			Reason: fmt.Sprintf("The %s of %s is native, and no code that was checked loads a library.", advice.Member(f.Fault), f.Subject),
			Fix:    "call System.loadLibrary before it, or add the JAR that does.",
		}
	}
	// The users are listed, so the advice names one only if it is alone.
	fault := *f.Fault
	if f.Kind != finding.Unimplemented && fault.Problem != trace.Sealed && fault.Problem != trace.Constraint {
		fault.User.Name = ""
		if len(f.Users) == 1 {
			fault.User.Name = f.Users[0].Class
		}
	}
	adviser.Within = f.Source
	explained := adviser.Explain(&fault, f.err)
	explained.Reason = cmp.Or(explained.Reason, f.Subject)
	return explained
}
