package check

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

// A Baseline is the findings that a project has accepted.
type Baseline map[entry]bool

// An entry is one finding in one class. It names no JAR, method or line, so that it outlasts a new
// version of a library and an edit of the code.
type entry struct {
	Kind    Kind   `json:"kind"`
	Subject string `json:"subject"`
	Member  string `json:"member,omitempty"`
	User    string `json:"user,omitempty"`
}

func (f *Finding) entryFor(user string) entry { return entry{f.Kind, f.Subject, f.Member, user} }

// Baseline returns one that accepts all of the result.
func (r *Result) Baseline() Baseline {
	b := Baseline{}
	for _, f := range r.Findings {
		for _, user := range f.Users {
			b[f.entryFor(user.Class)] = true
		}
		if len(f.Users) == 0 {
			b[f.entryFor("")] = true
		}
	}
	return b
}

// Accept takes out of the result what the baseline has. A known finding in another class is new.
func (r *Result) Accept(b Baseline) {
	matched := Baseline{}
	accepts := func(e entry) bool {
		if b[e] {
			matched[e] = true
		}
		return b[e]
	}
	r.Findings = slices.DeleteFunc(r.Findings, func(f *Finding) bool {
		accepted := len(f.Users) == 0 && accepts(f.entryFor(""))
		if len(f.Users) > 0 {
			first := f.Users[0]
			f.Users = slices.DeleteFunc(f.Users, func(user trace.Cause) bool { return accepts(f.entryFor(user.Class)) })
			if accepted = len(f.Users) == 0; !accepted && f.Users[0] != first {
				f.Chain = f.chains[f.Users[0].Class]
			}
		}
		if accepted {
			r.Accepted++
		}
		return accepted
	})
	r.Stale = len(b) - len(matched)
}

// Bytes returns the baseline as JSON with one entry a line, in order, so that it diffs and merges well.
func (b Baseline) Bytes() []byte {
	entries := slices.SortedFunc(maps.Keys(b), func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), strings.Compare(a.Subject, b.Subject), strings.Compare(a.Member, b.Member), strings.Compare(a.User, b.User))
	})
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
	return text.Bytes()
}

// ReadBaseline reads what [Baseline.Bytes] wrote, also after an editor or a formatter has saved it.
func ReadBaseline(r io.Reader) (Baseline, error) {
	data, err := io.ReadAll(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	}
	var header struct {
		Version  int             `json:"v"`
		Accepted json.RawMessage `json:"accepted"`
	}
	var entries []entry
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
	decoder := json.NewDecoder(bytes.NewReader(header.Accepted))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&entries); err != nil {
		return nil, fmt.Errorf("in the list of accepted findings: %w", err)
	}
	b := Baseline{}
	for i, e := range entries {
		if b[e] = true; !slices.Contains(kinds(), e.Kind) || e.Subject == "" {
			return nil, fmt.Errorf("entry %d needs a subject and one of the kinds %v, and has %q and %q", i+1, kinds(), e.Subject, e.Kind)
		}
	}
	return b, nil
}
