package finding

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"gojava/internal/explain/advice"
	"gojava/internal/explain/survey"
	"gojava/internal/trace"
)

const (
	mostUsers  = 3  // Named under one finding.
	mostAlike  = 3  // Shown of the findings that one mistake gives for each class or method.
	mostFrames = 8  // Of a chain.
	mostFolded = 10 // Lines that sum up the warnings about missing libraries.
	indent     = "      "
)

// A printer writes a Result for people.
type printer struct {
	out         io.Writer
	paint       func(trace.Color, string) string
	style       trace.Style
	application map[string]bool
	heading     string // The source that is being printed.
	color       trace.Color
}

// Print writes the findings and warnings under their JARs, the application's first, and a last line that
// sums them up. Unless all is set, it folds what is likely to be harmless.
func (r *Result) Print(w io.Writer, style trace.Style, all bool) {
	p := printer{out: w, paint: style.Paint, style: style, application: r.Own, color: trace.Red}
	p.bySource(r.Findings, "finding")
	p.color = trace.Yellow
	var shown, folded []*Finding
	for _, f := range r.Warnings {
		if !all && p.isFolded(f) {
			folded = append(folded, f)
		} else {
			shown = append(shown, f)
		}
	}
	p.bySource(shown, "warning")
	p.fold(folded)
	if all {
		p.bySource(r.Optional, "optional reference")
	}
	for _, unread := range r.Unread {
		fmt.Fprintf(w, "%s %s\n", p.paint(trace.Bold, "Left unread:"), p.paint(trace.Plain, unread.What+". "+unread.Why))
	}
	fmt.Fprintln(w, r.summary(style))
}

// isFolded reports whether a warning is of the sort that working libraries have by the hundred.
func (p printer) isFolded(f *Finding) bool {
	return f.Doubt != Suspected && !p.application[f.Source] && (f.Kind == MissingClass || f.Doubt == Unreached && f.Kind != MissingMethod && f.Kind != MissingField)
}

// fold writes a line for each source of some warnings.
func (p printer) fold(warnings []*Finding) {
	if len(warnings) == 0 {
		return
	}
	fmt.Fprintf(p.out, "%s %s\n", p.paint(trace.Bold, "In library code that may never run"),
		p.paint(trace.Dim, "("+advice.Counted(len(warnings), "warning", "warnings")+", which --all lists)"))
	groups := runs(warnings, func(a, b *Finding) bool { return a.Source == b.Source })
	for i, group := range groups {
		if i == mostFolded && len(groups) > mostFolded+1 {
			fmt.Fprintln(p.out, "  "+p.paint(trace.Dim, fmt.Sprintf("and %d more JARs", len(groups)-i)))
			break
		}
		causes := distinct(group, func(f *Finding) string {
			if f.Kind == MissingClass {
				return "no " + survey.LibraryOf(f.Subject)
			}
			return f.Kind.words()
		})
		fmt.Fprintln(p.out, "  "+p.paint(trace.Plain, group[0].Source+": "+advice.Some(causes, mostAlike)))
	}
	fmt.Fprintln(p.out)
}

// bySource prints each cause once, under the first source that it breaks.
func (p printer) bySource(list []*Finding, noun string) {
	var own, others []*Finding
	for _, f := range list {
		if p.application[f.Source] {
			own = append(own, f)
		} else {
			others = append(others, f)
		}
	}
	causes := byCause(slices.Concat(own, others))
	for len(causes) > 0 {
		p.heading = causes[0][0].Source
		n, count := 0, 0
		for ; n < len(causes) && causes[n][0].Source == p.heading; n++ {
			count += len(causes[n])
		}
		fmt.Fprintf(p.out, "%s %s\n", p.paint(trace.Bold, p.heading), p.paint(trace.Dim, "("+advice.Counted(count, noun, noun+"s")+")"))
		for _, alike := range runs(slices.Concat(causes[:n]...), shareAdvice) {
			p.findings(alike)
		}
		fmt.Fprintln(p.out)
		causes = causes[n:]
	}
}

// byCause gathers the findings that one missing library gives, and those of one member.
func byCause(list []*Finding) (causes [][]*Finding) {
	type cause struct {
		kind            Kind
		doubt           Doubt
		subject, member string
		fix             string
	}
	positions := map[cause]int{}
	for _, f := range list {
		key := cause{f.Kind, f.Doubt, f.Subject, f.Member, f.Fix}
		if f.Kind == MissingClass {
			key.subject = survey.LibraryOf(f.Subject)
		}
		if i, known := positions[key]; known && (f.Kind == MissingClass || f.Kind == MissingMethod || f.Kind == MissingField) {
			causes[i] = append(causes[i], f)
		} else {
			positions[key] = len(causes)
			causes = append(causes, []*Finding{f})
		}
	}
	return causes
}

// runs cuts a list wherever two neighbours do not belong together.
func runs(list []*Finding, together func(a, b *Finding) bool) (all [][]*Finding) {
	for start, i := 0, 1; i <= len(list); i++ {
		if i == len(list) || !together(list[i-1], list[i]) {
			all, start = append(all, list[start:i]), i
		}
	}
	return all
}

// distinct returns the values that some findings have, each once.
func distinct(list []*Finding, value func(*Finding) string) (values []string) {
	seen := map[string]bool{}
	for _, f := range list {
		if v := value(f); !seen[v] {
			seen[v] = true
			values = append(values, v)
		}
	}
	return values
}

func shareAdvice(a, b *Finding) bool {
	return a.Kind == b.Kind && a.Doubt == b.Doubt && a.Fix == b.Fix && slices.Equal(a.Notes, b.Notes) &&
		(!a.isBulk() || b.isBulk() && a.Reason == b.Reason)
}

// isBulk reports whether the finding's reason leaves out its subject, as in "The copy in a.jar differs",
// so that it can be printed once for many findings.
func (f *Finding) isBulk() bool { return f.Kind == Duplicate || f.Kind == Misplaced && f.Fault == nil }

// sourceOf returns the JAR or folder of a class that the finding names.
func (f *Finding) sourceOf(class string) string { return cmp.Or(f.Sources[class], f.Source) }

func (k Kind) words() string { return strings.ReplaceAll(string(k), "-", " ") }

// note says why a failure is not certain.
func (d Doubt) note() string {
	switch d {
	case Caught:
		return "A handler takes the error, and the program goes on."
	case Guessed:
		return "This code runs only if the program makes an instance of a class that it names in a string or in a try block."
	case Probed:
		return "Its JAR tests whether that library is present, and may never run this code without it."
	case Unreached:
		return "No entry point is known to reach this code, but reflection may."
	default:
		return ""
	}
}

// findings prints some that have the same advice, and then that advice.
func (p printer) findings(alike []*Finding) {
	first := alike[0]
	for _, series := range runs(alike, inSeries) {
		p.series(series)
	}
	common := advice.Advice{Notes: first.Notes, Fix: first.Fix}
	if note := first.Doubt.note(); note != "" {
		common.Notes = append([]string{note}, first.Notes...)
	}
	if first.isBulk() {
		common.Reason = first.Reason
	}
	if len(alike) > 1 && (common.Fix != "" || len(common.Notes) > 0) {
		fmt.Fprintln(p.out, "    "+p.paint(trace.Dim, fmt.Sprintf("For each of these %d:", len(alike))))
	}
	common.Print(p.out, p.style, indent)
}

// inSeries reports whether two findings with the same advice are likely to come of one mistake.
func inSeries(a, b *Finding) bool {
	if a.Kind == MissingClass {
		return survey.LibraryOf(a.Subject) == survey.LibraryOf(b.Subject)
	}
	circular := a.Fault != nil && a.Fault.Problem == trace.Circular
	return circular || slices.Contains([]Kind{DeadEntry, Duplicate, Misplaced, TooNew, Unimplemented}, a.Kind) || a.Subject == b.Subject && a.Member == b.Member
}

// series prints the first few of a series, and counts the rest. Only the first has its chain.
func (p printer) series(series []*Finding) {
	first, shown := series[0], series
	if len(series) > mostAlike+1 {
		shown = series[:mostAlike]
	}
	label := p.paint(p.color, first.Kind.words()+":")
	for _, f := range shown {
		headline := f.Reason
		if f.isBulk() {
			headline = f.Subject
		}
		fmt.Fprintf(p.out, "  %s %s\n", label, p.paint(trace.Plain, headline))
		p.users(f, f == first)
	}
	rest := series[len(shown):]
	if len(rest) == 0 {
		return
	}
	likeness := "like these"
	if first.Kind == MissingClass {
		likeness = "of " + survey.LibraryOf(first.Subject)
	}
	if sources := distinct(rest, func(f *Finding) string { return f.Source }); len(sources) > 1 || sources[0] != p.heading {
		likeness += " for " + advice.Some(sources, mostAlike)
	}
	fmt.Fprintf(p.out, "  %s %s\n", label, p.paint(trace.Dim, fmt.Sprintf("%d more %s, which --json lists", len(rest), likeness)))
}

// from names the source of a class, unless that is the one given.
func (f *Finding) from(class, known string) string {
	if source := f.sourceOf(class); source != known {
		return " (from " + source + ")"
	}
	return ""
}

func (p printer) users(f *Finding, withChain bool) {
	for i, user := range f.Users {
		if i == mostUsers && len(f.Users) > mostUsers+1 {
			fmt.Fprintln(p.out, indent+p.paint(trace.Dim, fmt.Sprintf("<- and %d more classes", len(f.Users)-i)))
			break
		}
		fmt.Fprintln(p.out, indent+p.paint(trace.Cyan, "<- "+user.String()+f.from(user.Class, p.heading)))
		if i == 0 && withChain {
			p.chain(f, user.Site)
		}
	}
	if len(f.Users) == 0 && withChain {
		p.chain(f, trace.Site{})
	}
}

// chain prints the callers of a user, as a stack trace would: main is last. It names each source where it begins.
func (p printer) chain(f *Finding, user trace.Site) {
	callers := slices.Clone(f.Chain)
	slices.Reverse(callers)
	if len(callers) > 0 && callers[0] == user {
		callers = callers[1:]
	}
	source := f.sourceOf(user.Class)
	for i, site := range callers {
		switch left := len(callers) - i; {
		case len(callers) <= mostFrames || i < mostFrames-3 || left <= 2:
			line := "   from " + site.String()
			if f.sourceOf(site.Class) != source {
				source = f.sourceOf(site.Class)
				line += " in " + source
			}
			fmt.Fprintln(p.out, indent+p.paint(trace.Dim, line))
		case i == mostFrames-3:
			fmt.Fprintln(p.out, indent+p.paint(trace.Dim, fmt.Sprintf("   ... %d more calls", left-2)))
		}
	}
}

func (r *Result) summary(style trace.Style) string {
	verdict, color, adjective := "No", trace.Green, " "
	if len(r.Findings) > 0 {
		verdict, color = fmt.Sprint(len(r.Findings)), trace.Red
	}
	if r.Accepted > 0 {
		adjective = " new "
	}
	verdict += adjective + "finding"
	if len(r.Findings) != 1 {
		verdict += "s"
	}
	scope := " in " + advice.Counted(r.Classes, "class", "classes")
	if r.Main != "" && !r.Whole {
		scope += " reachable from " + r.Main
	} else if r.Application != "" {
		scope += " of " + r.Application
	}
	scope += fmt.Sprintf(", on JDK %d.", r.JDK)
	if len(r.Warnings) > 0 {
		scope += " " + advice.Counted(len(r.Warnings), "warning", "warnings") + "."
	}
	if len(r.Optional) > 0 {
		scope += fmt.Sprintf(" The program guards %s, which --all lists.", advice.Counted(len(r.Optional), "optional reference", "optional references"))
	}
	if r.Skipped > 0 {
		scope += fmt.Sprintf(" It skipped %d in folders such as WEB-INF, which no built-in loader searches.", r.Skipped)
	}
	if r.Ignored > 0 {
		scope += fmt.Sprintf(" It ignores %d, as asked.", r.Ignored)
	}
	if r.Accepted > 0 {
		scope += fmt.Sprintf(" The baseline accepts %d.", r.Accepted)
	}
	if r.Stale > 0 {
		scope += fmt.Sprintf(" The baseline has %s that nothing matches now; --write-baseline renews it.", advice.Counted(r.Stale, "entry", "entries"))
	}
	return style.Paint(color, verdict) + style.Paint(trace.Plain, scope)
}
