package trace

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// DefaultKinds are the kinds that a trace shows unless told otherwise.
const DefaultKinds = "load,link,init,miss,fail,unload,redefine,library"

// A Filter picks the events that a trace shows.
type Filter struct {
	Kinds    Kinds
	Patterns Patterns // If there are any, the class must match one.
	// Hide, if set, rules out more events.
	Hide func(*Event) bool
}

// shownAs returns the kind that an event counts as: a step that ends in an error is a Fail.
func (e *Event) shownAs() Kind {
	if e.Err != nil && e.Kind.Ends() {
		return Fail
	}
	return e.Kind
}

// Shows reports whether the event passes. A parent that declines is part of delegation, and shows only with that.
func (f *Filter) Shows(e *Event) bool {
	return f.Kinds.Has(e.shownAs()) && (!e.Declined() || f.Kinds.Has(Delegate)) &&
		(len(f.Patterns) == 0 || f.Patterns.Match(e.Class+e.Resource+e.Library)) && (f.Hide == nil || !f.Hide(e))
}

// Patterns are class names in which * stands for any text.
type Patterns []string

// ParsePatterns reads a list separated by commas. Slashes may stand for dots.
func ParsePatterns(list string) (patterns Patterns, err error) {
	for _, pattern := range strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' }) {
		if _, err := path.Match(pattern, ""); err != nil {
			return nil, fmt.Errorf("%q: %w", pattern, err)
		}
		patterns = append(patterns, strings.ReplaceAll(pattern, "/", "."))
	}
	return patterns, nil
}

// Match reports whether some pattern matches the class, or names its package or a class around it.
func (p Patterns) Match(class string) bool {
	class = strings.ReplaceAll(class, "/", ".") // A hidden class has one, which * would not match.
	return slices.ContainsFunc(p, func(pattern string) bool {
		if rest, ok := strings.CutPrefix(class, pattern); ok && rest != "" && (rest[0] == '.' || rest[0] == '$') {
			return true
		}
		matched, _ := path.Match(pattern, class) // ParsePatterns has checked it.
		return matched
	})
}
