package finding

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gojava/internal/trace"
)

// baselineVersion is the version of the baseline's format.
const baselineVersion = 1

// maxBaselineBytes leaves room for about half a million entries.
const maxBaselineBytes = 64 << 20

var errBaselineTooLarge = errors.New("it is larger than gojava's limit of 64 MiB for a baseline")

// A Baseline is the findings that a project has accepted.
type Baseline map[Entry]bool

// An Entry is one finding in one class. It names no JAR, method or line, so that it outlasts a new
// version of a library and an edit of the code.
type Entry struct {
	Kind    Kind   `json:"kind"`
	Subject string `json:"subject"`
	Member  string `json:"member,omitempty"`
	User    string `json:"user,omitempty"`
}

// Sorted returns the entries in order.
func (b Baseline) Sorted() []Entry { return slices.SortedFunc(maps.Keys(b), compareEntries) }

func compareEntries(a, b Entry) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), strings.Compare(a.Subject, b.Subject), strings.Compare(a.Member, b.Member), strings.Compare(a.User, b.User))
}

func (f *Finding) entryFor(user string) Entry { return Entry{f.Kind, f.Subject, f.Member, user} }

// Baseline returns one that accepts all of the result.
func (r *Result) Baseline() Baseline {
	b := Baseline{}
	for _, f := range r.Findings {
		b.Add(f)
	}
	return b
}

// Add accepts a finding, in each class that it breaks.
func (b Baseline) Add(f *Finding) {
	for _, user := range f.Users {
		b[f.entryFor(user.Class)] = true
	}
	if len(f.Users) == 0 {
		b[f.entryFor("")] = true
	}
}

// Accept takes out of the result what the baseline has. A known finding in another class is new.
// An entry for what is only a warning, optional or ignored is not stale.
func (r *Result) Accept(b Baseline) {
	matched := Baseline{}
	accepts := func(f *Finding, user string) bool {
		e := f.entryFor(user)
		if b[e] {
			matched[e] = true
		}
		return b[e]
	}
	for _, list := range []*[]*Finding{&r.Findings, &r.Warnings, &r.Optional} {
		r.Accepted += takeOut(list, accepts)
	}
	for e := range r.ignored {
		if b[e] {
			matched[e] = true
		}
	}
	r.Stale = len(b) - len(matched)
}

// takeOut removes the users that match, and the findings that have none left. It counts the latter.
// A finding without users is asked about with "".
func takeOut(list *[]*Finding, matches func(f *Finding, user string) bool) int {
	before := len(*list)
	*list = slices.DeleteFunc(*list, func(f *Finding) bool {
		if len(f.Users) == 0 {
			return matches(f, "")
		}
		first := f.Users[0]
		f.Users = slices.DeleteFunc(f.Users, func(user trace.Cause) bool { return matches(f, user.Class) })
		if len(f.Users) > 0 && f.Users[0] != first {
			f.Chain = f.Chains[f.Users[0].Class]
		}
		return len(f.Users) == 0
	})
	return before - len(*list)
}

// Bytes returns the baseline as JSON with one entry a line, in order, so that it diffs and merges well.
func (b Baseline) Bytes() ([]byte, error) {
	entries := b.Sorted()
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	fmt.Fprintf(&text, `{"v": %d, "accepted": [`, baselineVersion)
	for i, e := range entries {
		text.WriteString([...]string{"\n  ", ",\n  "}[min(i, 1)])
		_ = encoder.Encode(e) // Strings always encode.
		text.Truncate(text.Len() - 1)
	}
	text.WriteString("\n]}\n")
	if text.Len() > maxBaselineBytes {
		return nil, errBaselineTooLarge
	}
	return text.Bytes(), nil
}

// ReadBaseline reads what [Baseline.Bytes] wrote, also after an editor or a formatter has saved it.
func ReadBaseline(r io.Reader) (Baseline, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxBaselineBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxBaselineBytes {
		return nil, errBaselineTooLarge
	}
	var header struct {
		Version  int             `json:"v"`
		Accepted json.RawMessage `json:"accepted"`
	}
	err = json.Unmarshal(data, &header)
	switch syntax, _ := errors.AsType[*json.SyntaxError](err); {
	case len(bytes.TrimSpace(data)) == 0:
		return nil, errors.New("it is empty; --write-baseline makes one")
	case syntax != nil:
		return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n")), err)
	case header.Version > baselineVersion:
		return nil, fmt.Errorf("it has version %d, and this gojava reads only version %d", header.Version, baselineVersion)
	case err != nil || header.Version < 1 || !bytes.HasPrefix(header.Accepted, []byte("[")):
		return nil, errors.New(`it is no baseline, which has "v": 1 and a list named "accepted"; --write-baseline makes one`)
	}
	return readEntries(header.Accepted)
}

// readEntries decodes a JSON list one entry at a time, so that the first bad one ends the work.
func readEntries(list []byte) (Baseline, error) {
	decoder := json.NewDecoder(bytes.NewReader(list))
	decoder.DisallowUnknownFields()
	if _, err := decoder.Token(); err != nil { // The opening bracket.
		return nil, err
	}
	b := Baseline{}
	for n := 1; decoder.More(); n++ {
		var e Entry
		if err := decoder.Decode(&e); err != nil {
			return nil, fmt.Errorf("in the list of accepted findings, entry %d: %w", n, err)
		}
		if !slices.Contains(Kinds(), e.Kind) || e.Subject == "" {
			return nil, fmt.Errorf("entry %d needs a subject and one of the kinds %v, and has %.200q and %.200q", n, Kinds(), e.Subject, e.Kind)
		}
		b[e] = true
	}
	return b, nil
}
