package check

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/explain/advice"
	"gojava/internal/trace"
)

const (
	mostUsers = 3 // Named under one finding.
	mostAlike = 3 // Shown of the findings that one mistake gives for each class or method.
	indent    = "      "
)

// A printer writes a Result for people.
type printer struct {
	out   io.Writer
	paint func(trace.Color, string) string
	style trace.Style
}

// Print writes the findings under their JARs, and a last line that sums them up.
func (r *Result) Print(w io.Writer, style trace.Style) {
	p := printer{w, style.Paint, style}
	p.bySource(r.Findings, "finding")
	p.bySource(r.Warnings, "warning")
	for _, unread := range r.Unread {
		fmt.Fprintf(w, "%s %s\n", p.paint(trace.Bold, "Left unread:"), p.paint(trace.Plain, unread.What+". "+unread.Why))
	}
	fmt.Fprintln(w, r.summary(style))
}

func (p printer) bySource(list []*Finding, noun string) {
	for _, group := range runs(list, func(a, b *Finding) bool { return a.Source == b.Source }) {
		fmt.Fprintf(p.out, "%s %s\n", p.paint(trace.Bold, group[0].Source), p.paint(trace.Dim, "("+counted(len(group), noun, noun+"s")+")"))
		for _, alike := range runs(group, shareAdvice) {
			p.findings(alike)
		}
		fmt.Fprintln(p.out)
	}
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

func shareAdvice(a, b *Finding) bool {
	return a.Kind == b.Kind && a.Fix == b.Fix && slices.Equal(a.Notes, b.Notes) && (!a.isBulk() || b.isBulk() && a.Reason == b.Reason)
}

// isBulk reports whether the finding's reason leaves out its subject, as in "The copy in a.jar differs",
// so that it can be printed once for many findings.
func (f *Finding) isBulk() bool { return f.Kind == Duplicate || f.Kind == Misplaced && f.fault == nil }

// findings prints some that have the same advice, and then that advice.
func (p printer) findings(alike []*Finding) {
	first := alike[0]
	for _, series := range runs(alike, inSeries) {
		p.series(series)
	}
	common := advice.Advice{Notes: first.Notes, Fix: first.Fix}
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
		pkg := classfile.PackageOfBinary(a.Subject)
		return pkg != "" && pkg == classfile.PackageOfBinary(b.Subject)
	}
	return slices.Contains([]Kind{Duplicate, Misplaced, TooNew, Unimplemented}, a.Kind)
}

// series prints the first few of a series, and counts the rest.
func (p printer) series(series []*Finding) {
	first, shown := series[0], series
	if len(series) > mostAlike+1 {
		shown = series[:mostAlike]
	}
	label := p.paint(trace.Red, strings.ReplaceAll(string(first.Kind), "-", " ")+":")
	for _, f := range shown {
		headline := f.Reason
		if f.isBulk() {
			headline = f.Subject
		}
		fmt.Fprintf(p.out, "  %s %s\n", label, p.paint(trace.Plain, headline))
		p.users(f)
	}
	likeness := "like these"
	if first.Kind == MissingClass {
		likeness = "of " + classfile.PackageOfBinary(first.Subject)
	}
	if more := len(series) - len(shown); more > 0 {
		fmt.Fprintf(p.out, "  %s %s\n", label, p.paint(trace.Dim, fmt.Sprintf("%d more %s, which --json lists", more, likeness)))
	}
}

func (p printer) users(f *Finding) {
	for i, user := range f.Users {
		if i == mostUsers && len(f.Users) > mostUsers+1 {
			fmt.Fprintln(p.out, indent+p.paint(trace.Dim, fmt.Sprintf("<- and %d more classes", len(f.Users)-i)))
			break
		}
		fmt.Fprintln(p.out, indent+p.paint(trace.Cyan, "<- "+user.String()))
		if i == 0 {
			p.chain(f.Chain, user.Site)
		}
	}
	if len(f.Users) == 0 {
		p.chain(f.Chain, trace.Site{})
	}
}

// chain prints the callers of a user, as a stack trace would: main is last.
func (p printer) chain(chain []trace.Site, user trace.Site) {
	for i, site := range slices.Backward(chain) {
		if i < len(chain)-1 || site != user {
			fmt.Fprintln(p.out, indent+p.paint(trace.Dim, "   from "+site.String()))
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
	scope := " in " + counted(r.Classes, "class", "classes")
	if r.Main != "" {
		scope += " reachable from " + r.Main
	} else if r.Application != "" {
		scope += " that " + r.Application + " uses"
	}
	scope += fmt.Sprintf(", on JDK %d.", r.JDK)
	if len(r.Warnings) > 0 {
		scope += " " + counted(len(r.Warnings), "warning", "warnings") + "."
	}
	if r.Skipped > 0 {
		scope += fmt.Sprintf(" It skipped %d in folders such as WEB-INF, which no built-in loader searches.", r.Skipped)
	}
	if r.Accepted > 0 {
		scope += fmt.Sprintf(" The baseline accepts %d.", r.Accepted)
	}
	if r.Stale > 0 {
		scope += fmt.Sprintf(" The baseline has %s that nothing matches now; --write-baseline renews it.", counted(r.Stale, "entry", "entries"))
	}
	return style.Paint(color, verdict) + style.Paint(trace.Plain, scope)
}

func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}
