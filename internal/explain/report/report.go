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
	Failures []Failure `json:"failures"`
}

// A Loader is a class loader.
type Loader struct {
	Name   string `json:"name"`
	Parent int    `json:"parent"` // An index of Page.Loaders, or -1.
}

// A Source is a JAR, folder or module that classes came from, or could have.
type Source struct {
	Name  string `json:"name"`
	InJDK bool   `json:"jdk,omitempty"`
	Total int    `json:"total"`          // How many classes it has, or -1 if that is not known.
	Dead  string `json:"dead,omitempty"` // Why searches skip it.
}

// A Class is a class that was loaded.
type Class struct {
	Name     string `json:"name"`
	Loader   int    `json:"loader"` // An index of Page.Loaders.
	Source   int    `json:"source"` // An index of Page.Sources.
	InJDK    bool   `json:"jdk,omitempty"`
	At       Micros `json:"at"`
	Thread   string `json:"thread"`
	Cause    string `json:"cause"`
	Init     *Init  `json:"init,omitempty"`
	Unloaded bool   `json:"unloaded,omitempty"`
}

// Init is the run of a class's initialiser.
type Init struct {
	At    Micros `json:"at"`
	Total Micros `json:"total"`
	Own   Micros `json:"own"` // Without the initialisers that it set off.
	Cause string `json:"cause"`
}

// Hidden is a loaded class that has other copies.
type Hidden struct {
	Class  string          `json:"class"`
	Copies []search.Listed `json:"copies"`
}

// A Failure is an error of class loading.
type Failure struct {
	Class    string `json:"class"`
	Title    string `json:"title"`
	At       Micros `json:"at"`
	Count    int    `json:"count"`
	InJDK    bool   `json:"jdk,omitempty"`
	Uncaught bool   `json:"uncaught,omitempty"`
	advice.Advice
}

// Write writes the page.
func (p *Page) Write(w io.Writer) error {
	data, err := json.Marshal(p) // It escapes <, so the data cannot end its script element.
	if err == nil {
		_, err = strings.NewReplacer("/*STYLE*/", pageCSS, "/*SCRIPT*/", pageJS, "/*DATA*/", string(data)).WriteString(w, pageHTML)
	}
	return err
}
