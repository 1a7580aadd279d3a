package config

import (
	"slices"

	"gojava/internal/classfile"
)

// Assertions holds the -ea, -da, -esa and -dsa options, in the shape of
// java.lang.AssertionStatusDirectives.
type Assertions struct {
	User, System bool // The defaults outside and inside the bootstrap loader.
	// The rules are in command-line order.
	Classes, Packages []AssertionRule
}

// An AssertionRule turns assertions on or off for a class, or for a package and those below it.
type AssertionRule struct {
	Name    string // With dots. The unnamed package is "".
	Enabled bool
}

// Enabled reports whether a class, named with dots, has assertions on: by the last rule for it,
// else by the last rule for its nearest package, else by the default.
func (a *Assertions) Enabled(class string, system bool) bool {
	if enabled, ok := lastRule(a.Classes, class); ok {
		return enabled
	}
	for pkg := classfile.PackageOfBinary(class); ; {
		if enabled, ok := lastRule(a.Packages, pkg); ok {
			return enabled
		}
		pkg = classfile.PackageOfBinary(pkg)
		if pkg == "" {
			break
		}
	}
	if system {
		return a.System
	}
	return a.User
}

func lastRule(rules []AssertionRule, name string) (enabled, ok bool) {
	for _, rule := range slices.Backward(rules) {
		if rule.Name == name {
			return rule.Enabled, true
		}
	}
	return false, false
}
