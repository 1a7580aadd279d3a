// Package report writes the page of --report: one HTML file that needs no other.
//
// The page is fixed, and draws itself from a block of JSON. Its script sets names only as text, so
// nothing that a program calls its classes or files can become markup.
package report

import (
	_ "embed"
	"encoding/json"
	"io"
	"strings"

	"gojava/internal/explain/advice"
	"gojava/internal/explain/search"
	"gojava/internal/inspect/leak"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed page.js
	pageJS string
)

// Micros is a time in microseconds, from the start of the run if it is a moment.
type Micros int64

// A Page is what is known of one run.
type Page struct {
	Program  string    `json:"program"`
	JDK      string    `json:"jdk"`
	Duration Micros    `json:"duration"`
	Loaders  []Loader  `json:"loaders"` // Parents come before their children.
	Sources  []Source  `json:"sources"`
	Classes  []Class   `json:"classes"` // In the order of loading.
	Omitted  int       `json:"omitted"` // How many more were loaded.
	Hidden   []Hidden  `json:"hidden"`
	Failures []Failure `json:"failures"` // Those that matter most come first.
	Status   int       `json:"status"`

	Leaks         *leak.Report `json:"leaks,omitempty"`
	MetaspaceFull bool         `json:"metaspaceFull,omitempty"` // Whether Leaks are from that moment, and not from the exit.
}

// A Loader is a class loader.
type Loader struct {
	Name   string `json:"name"`
	Parent int    `json:"parent"` // An index of Page.Loaders, or -1.
	Serves string `json:"serves"` // A phrase such as "the web application shop.war".
	Role   Role   `json:"role,omitempty"`
	Opaque bool   `json:"opaque,omitempty"` // Whether it may search places that are not known.
}

// A Role sets some loaders apart.
type Role string

// The roles.
const (
	Application Role = "application" // It serves what was deployed, and so comes first.
	Reflection  Role = "reflection"  // The JDK made it for reflective calls.
)

// A Source is a JAR, folder or module that classes came from, or could have.
type Source struct {
	Name   string `json:"name"`
	InJDK  bool   `json:"jdk,omitempty"`
	Loader int    `json:"loader"`         // The first that searches it, or -1.
	Total  int    `json:"total"`          // How many classes it has, or -1 if that is not known.
	Dead   string `json:"dead,omitempty"` // Why searches skip it.
}

// A Class is a class that was loaded.
type Class struct {
	Name     string   `json:"name"`
	Loader   int      `json:"loader"` // An index of Page.Loaders.
	Source   int      `json:"source"` // An index of Page.Sources.
	InJDK    bool     `json:"jdk,omitempty"`
	At       Micros   `json:"at"`
	Thread   string   `json:"thread"`
	Cause    string   `json:"cause"`
	Init     *Init    `json:"init,omitempty"`
	Unloaded bool     `json:"unloaded,omitempty"`
	Agents   []string `json:"agents,omitempty"` // All that changed it, at any time.
}

// Init is the run of a class's initialiser.
type Init struct {
	At      Micros  `json:"at"`
	Total   Micros  `json:"total"`
	Own     Micros  `json:"own"` // Without the initialisers that it set off.
	Cause   string  `json:"cause"`
	Outcome Outcome `json:"outcome,omitempty"`
}

// An Outcome is how an initialiser ended.
type Outcome string

// The outcomes.
const (
	Completed Outcome = ""
	Threw     Outcome = "threw"
	Running   Outcome = "running" // Still, when the program ended.
)

// Hidden is a loaded class that has other copies.
type Hidden struct {
	Class  string          `json:"class"`
	Copies []search.Listed `json:"copies"`
}

// A Failure is an error of class loading.
type Failure struct {
	Class   string `json:"class"`
	Title   string `json:"title"`
	At      Micros `json:"at"`
	Count   int    `json:"count"`
	InJDK   bool   `json:"jdk,omitempty"`
	Loader  int    `json:"loader"` // An index of Page.Loaders, or -1.
	Asker   string `json:"asker,omitempty"`
	Fate    Fate   `json:"fate"`
	Purpose string `json:"purpose,omitempty"` // Of a Probe.
	advice.Advice
}

// A Fate is what became of a failure.
type Fate string

// The fates.
const (
	Uncaught  Fate = "uncaught"
	Exhausted Fate = "out of memory"
	Stuck     Fate = "stuck" // Threads wait for an initialiser.
	Logged    Fate = "logged"
	Rethrown  Fate = "rethrown"
	Suspected Fate = "suspected" // It is no failure, but may have led to one.
	Caught    Fate = "caught"
	ByName    Fate = "by name" // It was caught, and was only a look-up by name, which is most often optional.
	Probe     Fate = "probe"   // The program expected it, so it has no advice.
)

// Fates returns them all, from the one that matters most.
func Fates() []Fate {
	return []Fate{Exhausted, Uncaught, Stuck, Logged, Rethrown, Suspected, Caught, ByName, Probe}
}

// Write writes the page.
func (p *Page) Write(w io.Writer) error {
	data, err := json.Marshal(p) // It escapes <, so the data cannot end its script element.
	if err == nil {
		_, err = strings.NewReplacer("/*STYLE*/", pageCSS, "/*SCRIPT*/", pageJS, "/*DATA*/", string(data)).WriteString(w, pageHTML)
	}
	return err
}
