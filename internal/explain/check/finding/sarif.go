package finding

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gojava/internal/trace"
)

// A SARIF is a log in the Static Analysis Results Interchange Format 2.1.0, for encoding/json.
type SARIF struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver sarifDriver `json:"driver"`
	} `json:"tool"`
	Invocations []sarifInvocation `json:"invocations"`
	Results     []sarifResult     `json:"results"`
}

type sarifDriver struct {
	Name    string      `json:"name"`
	Version string      `json:"version"`
	Rules   []sarifRule `json:"rules"`
}

type sarifRule struct {
	ID          Kind      `json:"id"`
	Description sarifText `json:"shortDescription"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifInvocation struct {
	Successful    bool                `json:"executionSuccessful"`
	Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
}

type sarifNotification struct {
	Level   string    `json:"level"`
	Message sarifText `json:"message"`
}

type sarifResult struct {
	Rule         Kind              `json:"ruleId"`
	Level        string            `json:"level"`
	Message      sarifText         `json:"message"`
	Locations    []sarifLocation   `json:"locations"`
	Stacks       []sarifStack      `json:"stacks,omitempty"`
	Fingerprints map[string]string `json:"partialFingerprints"`
}

type sarifStack struct {
	Frames []sarifFrame `json:"frames"`
}

type sarifFrame struct {
	Location sarifLocation `json:"location"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region *sarifRegion `json:"region,omitempty"`
	} `json:"physicalLocation"`
	Logical []sarifName `json:"logicalLocations,omitempty"`
}

type sarifRegion struct {
	Line int `json:"startLine"`
}

type sarifName struct {
	Name string `json:"fullyQualifiedName"`
	Kind string `json:"kind"`
}

// SARIF returns a result for each user of each finding and warning. Version is gojava's.
func (r *Result) SARIF(version string) SARIF {
	run := sarifRun{Results: []sarifResult{}, Invocations: []sarifInvocation{{Successful: true}}}
	run.Tool.Driver = sarifDriver{Name: "gojava", Version: version}
	for _, kind := range Kinds() {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{kind, sarifText{kind.words()}})
	}
	for _, unread := range r.Unread {
		note := sarifNotification{"warning", sarifMessage("Left unread: " + unread.What + ". " + unread.Why)}
		run.Invocations[0].Notifications = append(run.Invocations[0].Notifications, note)
	}
	for _, f := range slices.Concat(r.Findings, r.Warnings) {
		for _, user := range f.Users {
			run.Results = append(run.Results, f.sarifResult(user))
		}
		if len(f.Users) == 0 {
			run.Results = append(run.Results, f.sarifResult(trace.Cause{}))
		}
	}
	return SARIF{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}}
}

func (f *Finding) sarifResult(user trace.Cause) sarifResult {
	lines := []string{f.Kind.words() + ": " + f.Subject}
	if f.Reason != f.Subject {
		lines = append(lines, f.Reason)
	}
	if user.Class != "" {
		lines = append(lines, fmt.Sprintf("Used by: %s (from %s)", user, f.sourceOf(user.Class)))
	}
	lines = append(lines, f.Notes...)
	if note := f.Doubt.note(); note != "" {
		lines = append(lines, note)
	}
	if f.Fix != "" {
		lines = append(lines, "Fix: "+f.Fix)
	}
	result := sarifResult{
		Rule: f.Kind, Level: "warning", Message: sarifMessage(strings.Join(lines, "\n")), Locations: []sarifLocation{f.sarifLocation(user.Site)},
		Fingerprints: map[string]string{"baselineEntry/v1": fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", f.entryFor(user.Class))))},
	}
	switch f.Doubt {
	case Certain:
		result.Level = "error"
	case Unreached:
		result.Level = "note"
	}
	chain := f.Chain
	if own, ok := f.Chains[user.Class]; ok {
		chain = own
	}
	var stack sarifStack
	for _, site := range slices.Backward(chain) {
		stack.Frames = append(stack.Frames, sarifFrame{f.sarifLocation(site)})
	}
	if len(chain) > 0 {
		result.Stacks = []sarifStack{stack}
	}
	return result
}

// sarifMessage doubles braces, which would be placeholders (SARIF §3.11.5).
func sarifMessage(text string) sarifText {
	return sarifText{strings.NewReplacer("{", "{{", "}", "}}").Replace(text)}
}

// sarifLocation points to a class's source file, if that is where Maven and Gradle keep it, and else to its JAR or folder.
func (f *Finding) sarifLocation(site trace.Site) (l sarifLocation) {
	file, _, _ := strings.Cut(f.sourceOf(site.Class), "!/")
	if site.Class != "" {
		l.Logical = []sarifName{{site.Class, "type"}}
		outermost, _, _ := strings.Cut(site.Class, "$")
		source := filepath.Join("src/main/java", strings.ReplaceAll(outermost, ".", "/")+".java")
		if _, err := os.Stat(source); err == nil {
			file = source
			l.Physical.Region = &sarifRegion{max(site.Line, 1)}
		}
	}
	if site.Method != "" {
		l.Logical = []sarifName{{site.Class + "." + site.Method, "member"}}
	}
	uri := url.URL{Path: filepath.Clean(file)}
	if filepath.IsAbs(file) {
		uri.Scheme = "file"
	}
	l.Physical.Artifact.URI = uri.String()
	return l
}
