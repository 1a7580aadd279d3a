package jdk

import (
	"os"

	"gojava/internal/throw"
)

// A Wording is one error as the releases of HotSpot throw it, newest first. Programs match on the
// messages, so each is kept to the letter.
type Wording []Variant

// A Variant is an error's class and message from some release on. The last of a Wording is since [Oldest].
type Variant struct {
	Since Release
	Class throw.Class
	Text  string // With ${name} for each part.
}

// Parts are what the variants of a Wording can mention, by name, in UTF-8.
type Parts map[string]string

// New returns the exception as a release words it.
func (w Wording) New(release Release, parts Parts) *throw.Exception {
	for len(w) > 1 && release < w[0].Since {
		w = w[1:]
	}
	return throw.New(w[0].Class, os.Expand(w[0].Text, func(name string) string {
		part, ok := parts[name]
		if !ok {
			panic("no part " + name + " for: " + w[0].Text)
		}
		return part
	}))
}
