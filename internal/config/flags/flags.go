// Package flags knows the -XX flags that HotSpot has in each release, since command lines and
// libraries written for java name them. What a flag does in gojava is up to the launcher.
//
// The table is flags.txt, sorted by name, with a row for each form that a flag has had:
//
//	MaxRAMFraction|8|uintx|product|4
//	MaxRAMFraction|11 17 21|uintx|product|4|10.0
//
// It is searched as text, so a run without flags does not pay for it. TestTableHasJavasFlags prints
// the rows that a new JDK needs.
package flags

import (
	_ "embed"
	"iter"
	"slices"
	"strings"

	"gojava/internal/jdk"
)

//go:embed flags.txt
var table string

// A Flag is one -XX flag, as a release has it.
type Flag struct {
	Name    string
	Type    Type
	Kind    Kind
	Default string // HotSpot's, before it has looked at the machine.
	// Since is the version that made the flag deprecated or obsolete, if one has.
	Since       string
	Replacement string // The flag that a deprecated one is another name for, if any.

	releases string
}

// A Kind is what -XX:+PrintFlagsFinal shows in braces, such as "C2 diagnostic".
type Kind string

// The kinds that -XX:+PrintFlagsFinal leaves out.
const (
	Obsolete Kind = "obsolete" // Ignored with a warning, whatever its value.
	Unlisted Kind = "unlisted" // An old name that still works.
)

// Lock returns "diagnostic" or "experimental", and the flag that must be turned on before f can be
// used. For any other flag both are empty.
func (f Flag) Lock() (lock, key string) {
	switch {
	case strings.HasPrefix(f.Name, "Unlock"):
	case strings.HasSuffix(string(f.Kind), "diagnostic"):
		return "diagnostic", "UnlockDiagnosticVMOptions"
	case strings.HasSuffix(string(f.Kind), "experimental"):
		return "experimental", "UnlockExperimentalVMOptions"
	}
	return "", ""
}

// Lookup finds a flag of a release. One that lies between the tested releases has the flags of
// both its neighbours.
func Lookup(release jdk.Release, name string) (Flag, bool) {
	forms := Forms(name)
	for _, neighbour := range neighbours(release) {
		if i := slices.IndexFunc(forms, func(f Flag) bool { return f.isIn(neighbour) }); i >= 0 {
			return forms[i], true
		}
	}
	return Flag{}, false
}

// Forms returns the forms that a flag has had in any release, oldest first.
func Forms(name string) (forms []Flag) {
	start := strings.Index(table, "\n"+name+"|")
	if start < 0 {
		return nil
	}
	for row := range strings.Lines(table[start+1:]) {
		f := parseRow(row)
		if f.Name != name {
			break
		}
		forms = append(forms, f)
	}
	return forms
}

// All yields the flags of a release, or of the tested one before it, by name.
func All(release jdk.Release) iter.Seq[Flag] {
	release = neighbours(release)[0]
	return func(yield func(Flag) bool) {
		_, rows, _ := strings.Cut(table, "\n")
		for row := range strings.Lines(rows) {
			if f := parseRow(row); f.isIn(release) && !yield(f) {
				return
			}
		}
	}
}

// Nearest returns the flag that a misspelt name most likely means. It scores names by the pairs of
// adjacent letters that they share (Dice's coefficient).
func Nearest(release jdk.Release, name string) (nearest Flag, found bool) {
	const longest = 100 // No flag is near a longer name.
	if len(name) > longest {
		return Flag{}, false
	}
	best := 0.7
	for f := range All(release) {
		shared := 0
		for i := range len(name) - 1 {
			if strings.Contains(f.Name, name[i:i+2]) {
				shared++
			}
		}
		score := 2 * float64(shared) / float64(len(name)+len(f.Name))
		if f.isListed() && (score > best || score == best && !found) {
			best, nearest, found = score, f, true
		}
	}
	return nearest, found
}

// neighbours returns a tested release itself, and for any other the tested ones around it.
func neighbours(release jdk.Release) []jdk.Release {
	tested := jdk.Releases()
	i, found := slices.BinarySearch(tested, release)
	if found {
		return tested[i : i+1]
	}
	return tested[max(i-1, 0):min(i+1, len(tested))]
}

func parseRow(row string) Flag {
	var columns [7]string
	copy(columns[:], strings.Split(strings.TrimSuffix(row, "\n"), "|"))
	return Flag{
		Name: columns[0], releases: columns[1], Type: Type(columns[2]), Kind: Kind(columns[3]),
		Default: columns[4], Since: columns[5], Replacement: columns[6],
	}
}

func (f Flag) isIn(release jdk.Release) bool {
	return slices.Contains(strings.Fields(f.releases), release.String())
}

func (f Flag) isListed() bool { return f.Kind != Obsolete && f.Kind != Unlisted }
