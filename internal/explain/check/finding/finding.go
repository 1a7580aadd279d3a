// Package finding is what a check says: its findings, what a baseline or a pattern takes out of them,
// and their forms as text, JSON and SARIF. It loads no class.
package finding

import (
	"gojava/internal/explain/advice"
	"gojava/internal/jdk"
	"gojava/internal/trace"
)

// A Kind is a sort of finding. Baselines store these words.
type Kind string

// The kinds.
const (
	DeadEntry     Kind = "dead-entry"
	TooNew        Kind = "too-new"
	InvalidClass  Kind = "invalid-class"
	Misplaced     Kind = "misplaced-class"
	MissingClass  Kind = "missing-class"
	MissingMethod Kind = "missing-method"
	MissingField  Kind = "missing-field"
	IllegalAccess Kind = "illegal-access"
	Incompatible  Kind = "incompatible-change"
	Unimplemented Kind = "unimplemented-method"
	VerifyError   Kind = "verify-error"
	NoNativeCode  Kind = "no-native-code"
	SealedPackage Kind = "sealed-package"
	Duplicate     Kind = "duplicate-class"

	MissingModule    Kind = "missing-module"
	InvalidModule    Kind = "invalid-module"
	SplitPackage     Kind = "split-package"
	BadDescriptor    Kind = "invalid-descriptor"
	BrokenSignature  Kind = "broken-signature"
	BrokenService    Kind = "broken-service"
	UnlistedProvider Kind = "unlisted-provider"
	HiddenResource   Kind = "hidden-resource"
	InitializerCycle Kind = "initializer-cycle"
	RefusedPath      Kind = "refused-path"
)

// Kinds returns every kind, in the order of printing.
func Kinds() []Kind {
	return []Kind{
		DeadEntry, TooNew, InvalidClass, Misplaced, MissingClass, MissingMethod, MissingField, IllegalAccess,
		Incompatible, Unimplemented, VerifyError, NoNativeCode, SealedPackage, Duplicate,
		MissingModule, InvalidModule, SplitPackage, BadDescriptor, BrokenSignature, BrokenService, UnlistedProvider, HiddenResource,
		InitializerCycle, RefusedPath,
	}
}

// A Doubt is why a failure is not certain. The JSON has these words.
type Doubt string

// The doubts.
const (
	Certain   Doubt = ""
	Suspected Doubt = "suspected" // It is no error of linkage.
	Caught    Doubt = "caught"    // A handler that is far off, or that takes anything, lets the program go on.
	Guessed   Doubt = "guessed"   // It is reached only through an object that may never be made.
	Probed    Doubt = "probed"    // The library that misses a class tests elsewhere whether that one's library is present.
	Guarded   Doubt = "guarded"   // The program expects it: the reference is optional.
	Unreached Doubt = "unreached" // No entry point is known to lead there.
)

// A Finding is one thing that is wrong, with all the classes of one JAR or folder that it breaks.
type Finding struct {
	Kind    Kind   `json:"kind"`
	Source  string `json:"source"`           // The JAR or folder that has the users or, without any, the subject.
	Subject string `json:"subject"`          // A class, a package or a path.
	Member  string `json:"member,omitempty"` // Its name and descriptor.
	Winner  string `json:"winner,omitempty"` // The source of the copy that hides a duplicate.
	Error   string `json:"error,omitempty"`  // The class of what a program would get.
	advice.Advice
	// Users has one place in each class that refers to the subject. Chain leads from main to the first.
	Users []trace.Cause `json:"users,omitempty"`
	Chain []trace.Site  `json:"chain,omitempty"`

	// Sources has the JAR or folder of each class in Users and Chain.
	Sources map[string]string `json:"sources,omitempty"`
	Doubt   Doubt             `json:"doubt,omitempty"`

	Fault  *trace.Fault            `json:"-"` // Nil unless the loader gave the error.
	Chains map[string][]trace.Site `json:"-"` // By the class of each user, for when the first is taken out.
}

// An Unread is a part of the input that the check did not look into, and so does not vouch for.
type Unread struct {
	What string `json:"what"` // An archive, a folder or a file.
	Why  string `json:"why"`  // A sentence.
}

// A Result is the outcome of a check.
type Result struct {
	Version     int         `json:"v"`
	JDK         jdk.Release `json:"jdk"`
	Main        string      `json:"main,omitempty"`
	Classes     int         `json:"classes"`
	Skipped     int         `json:"skipped"` // Classes that an archive keeps for a loader of its own.
	Findings    []*Finding  `json:"findings"`
	Application string      `json:"application,omitempty"` // The WAR or launched JAR.
	Packed      int         `json:"-"`                     // The classes in archives that the main class's JAR holds, and that were left unread.
	// Warnings are suspicions, and Optional the failures that the program guards against. Neither
	// changes the exit status, and a new baseline does not list them.
	Warnings []*Finding `json:"warnings"`
	Optional []*Finding `json:"optional"`
	Unread   []Unread   `json:"unread"`
	// Accepted counts the findings that a baseline has taken out, and Stale its entries that matched none.
	Accepted int `json:"accepted"`
	Stale    int `json:"stale"`
	Ignored  int `json:"ignored"` // The findings and warnings that [Result.Ignore] has taken out.

	Own   map[string]bool `json:"-"` // The sources that the user builds, as far as can be told.
	Whole bool            `json:"-"` // Every class was checked, also if there is a main class.

	ignored Baseline
}

// FormatVersion is the version of the JSON form of a Result.
const FormatVersion = 1
