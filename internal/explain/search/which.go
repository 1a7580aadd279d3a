package search

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"gojava/internal/trace"
)

// An Answer lists the copies of a class or resource.
type Answer struct {
	Version int      `json:"v"`
	Name    string   `json:"name"`
	File    string   `json:"file"`
	Copies  []Listed `json:"copies"`
}

// Listed is one copy in an Answer.
type Listed struct {
	Loader     string `json:"loader"`
	Source     string `json:"source"`
	File       string `json:"file"`
	Manifest   string `json:"manifest,omitempty"` // The JAR whose Class-Path names Source.
	Wins       bool   `json:"wins"`
	Differs    bool   `json:"differs"` // From the winner.
	HiddenBy   string `json:"hiddenByModule,omitempty"`
	Unresolved string `json:"unresolvedModule,omitempty"` // The module that has it, and is not in the boot layer.
	Size       int    `json:"size"`
	SHA256     string `json:"sha256,omitempty"`
	Error      string `json:"error,omitempty"`
}

// Which finds a class or resource under any of the ways that people write one.
func (p *Path) Which(name string) Answer {
	files := readings(name)
	answer := Answer{Version: 1, Name: name, File: files[0], Copies: []Listed{}}
	for _, file := range files {
		if copies := append(p.Copies(file), p.LeftOut(file)...); len(copies) > 0 {
			answer.File, answer.Copies = file, List(copies, Winner(copies))
			break
		}
	}
	return answer
}

// readings returns the files that a name may mean, the likeliest first.
func readings(name string) []string {
	name = strings.TrimLeft(name, "/")
	class := strings.TrimSuffix(name, ".class")
	files := []string{ClassFile(class), name}
	if class == name && isResourceName(name) {
		files = []string{name, ClassFile(class)}
	}
	for strings.Contains(class, ".") { // A nested class as source code names it.
		dot := strings.LastIndexByte(class, '.')
		class = class[:dot] + "$" + class[dot+1:]
		files = append(files, ClassFile(class))
	}
	return files
}

// isResourceName reports whether a name without ".class" is more like a resource's than a class's.
func isResourceName(name string) bool {
	last := name[strings.LastIndexAny(name, "./")+1:]
	switch {
	case strings.HasSuffix(name, "package-info") || name == "module-info":
		return false
	case !isQualifiedName(strings.NewReplacer("/", "_.", ".", "_.").Replace(name) + "_"): // As with META-INF, or a space.
		return true
	case strings.Contains(name, "/") && strings.Contains(name, "."):
		return true
	}
	// A class begins with a capital, and the extension of a file does not. Files such as LICENSE have only capitals.
	return last == strings.ToLower(last) || len(last) > 3 && last == strings.ToUpper(last) && !strings.Contains(name, ".")
}

// List compares some copies with the one that wins, if any does.
func List(copies []Copy, winner int) []Listed {
	listed := make([]Listed, len(copies))
	for i, c := range copies {
		l := Listed{Loader: c.Loader, Source: c.Source, File: c.File, Wins: i == winner, HiddenBy: c.HiddenBy, Size: len(c.Data)}
		if c.Unresolved != nil {
			l.Unresolved = c.Unresolved.Name
		}
		if c.Place.Via != nil {
			l.Manifest = c.Place.Via.Name
		}
		if c.Err != nil {
			l.Error = c.Err.Error()
		} else {
			sum := sha256.Sum256(c.Data)
			l.SHA256, l.Differs = hex.EncodeToString(sum[:]), winner >= 0 && !bytes.Equal(c.Data, copies[winner].Data)
		}
		listed[i] = l
	}
	return listed
}

// Found reports whether a loader would get one of the copies.
func (a Answer) Found() bool {
	return slices.ContainsFunc(a.Copies, func(l Listed) bool { return l.Wins })
}

// Print writes a line for each copy, in columns.
func (a Answer) Print(w io.Writer, style trace.Style) {
	loaders, sources := 0, 0
	for _, l := range a.Copies {
		loaders, sources = max(loaders, len(l.Loader)), max(sources, utf8.RuneCountInString(l.Source))
	}
	fmt.Fprintln(w, style.Paint(trace.Bold, a.File))
	for _, l := range a.Copies {
		verdict, color, remark := "hidden", trace.Yellow, trace.Dim
		if l.Wins {
			verdict, color = "wins  ", trace.Green
		} else if isMerged(a.File) && l.Unresolved == "" {
			verdict, color = "also  ", trace.Green
		} else if l.Differs {
			remark = trace.Red
		}
		where := fmt.Sprintf("%-*s  %-*s", loaders, l.Loader, sources, l.Source)
		fmt.Fprintf(w, "  %s  %s  %s\n", style.Paint(color, verdict), style.Paint(trace.Plain, where), style.Paint(remark, l.Remarks()))
	}
}

// isMerged reports whether every copy of a file is read, and not only the first.
func isMerged(file string) bool {
	return strings.HasPrefix(file, ServicesFolder) || strings.HasPrefix(file, "META-INF/spring") || file == "reference.conf"
}

// Bytes words the size of a file.
func Bytes(size int) string {
	if size == 1 {
		return "1 byte"
	}
	return fmt.Sprint(size, " bytes")
}

// Remarks says how the copy compares with the winner, and whatever else is unusual about it.
func (l Listed) Remarks() string {
	var remarks []string
	switch {
	case l.Error != "":
		remarks = append(remarks, "unreadable: "+l.Error)
	case l.Wins:
		remarks = append(remarks, Bytes(l.Size))
	case l.Differs:
		remarks = append(remarks, Bytes(l.Size)+", differs")
	case l.HiddenBy == "" && l.Unresolved == "":
		remarks = append(remarks, "identical")
	}
	if l.HiddenBy != "" {
		remarks = append(remarks, "never searched, as the package is in module "+l.HiddenBy)
	}
	if l.Unresolved != "" {
		remarks = append(remarks, "never searched, as this copy of module "+l.Unresolved+" is not resolved")
	}
	if release, _ := splitVersion(l.File); release != 0 {
		remarks = append(remarks, fmt.Sprint("the version for Java ", release))
	}
	if l.Manifest != "" {
		remarks = append(remarks, "from the manifest of "+l.Manifest)
	}
	return strings.Join(remarks, ", ")
}
