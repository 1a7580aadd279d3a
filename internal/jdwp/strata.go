package jdwp

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/ir"
)

// This file reads source maps (JSR 45), by which a class compiled from generated Java is stepped through
// in the lines of its real source.

const sourceMapAttribute = "SourceDebugExtension"

// A sourceLine is a line in one of a stratum's files. Its zero value is no line.
type sourceLine struct{ file, number int }

// A lineRange is an entry of a line section. "10#1,2:30,3" says that lines 10 and 11 of file 1 have
// become three lines of Java each, from line 30 on.
type lineRange struct {
	from                    sourceLine
	repeat, java, increment int
}

type sourceMap struct {
	defaultStratum string
	strata         map[string][]lineRange
	files          []string // Of all strata.
}

func sourceMapOf(file *classfile.File) sourceMap {
	text, _ := file.Attributes.Find(sourceMapAttribute)
	return parseSourceMap(classfile.ToUTF8(string(text)))
}

// parseSourceMap skips what it does not understand.
func parseSourceMap(text string) sourceMap {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	if len(lines) < 3 || lines[0] != "SMAP" {
		return sourceMap{}
	}
	m := sourceMap{defaultStratum: strings.TrimSpace(lines[2]), strata: map[string][]lineRange{}}
	entry := regexp.MustCompile(`^(\d+)(?:#(\d+))?(?:,(\d+))?:(\d+)(?:,(\d+))?$`)
	var section, stratum string
	file, isPath := 0, false
	for _, line := range lines[3:] {
		line = strings.TrimSpace(line)
		switch {
		case isPath:
			isPath = false
		case strings.HasPrefix(line, "*"):
			section = line
			if name, ok := strings.CutPrefix(line, "*S"); ok {
				stratum, file = strings.TrimSpace(name), 0
			}
		case section == "*F":
			line, isPath = strings.CutPrefix(line, "+")
			_, name, _ := strings.Cut(strings.TrimSpace(line), " ")
			m.files = append(m.files, strings.TrimSpace(name))
		case section == "*L":
			if parts := entry.FindStringSubmatch(line); parts != nil {
				file = numberOr(parts[2], file)
				r := lineRange{sourceLine{file, numberOr(parts[1], 0)}, numberOr(parts[3], 1), numberOr(parts[4], 0), numberOr(parts[5], 1)}
				m.strata[stratum] = append(m.strata[stratum], r)
			}
		}
	}
	return m
}

func numberOr(digits string, otherwise int) int {
	if n, err := strconv.Atoi(digits); err == nil {
		return n
	}
	return otherwise
}

// translate returns the line in a stratum that a line of Java has come from, if any has. A stratum
// that the map lacks stands for its default.
func (m sourceMap) translate(stratum string, java int) (sourceLine, bool) {
	if m.strata[stratum] == nil && stratum != "Java" {
		stratum = m.defaultStratum
	}
	if m.strata[stratum] == nil {
		return sourceLine{number: java}, true
	}
	for _, r := range m.strata[stratum] {
		if r.increment > 0 && java >= r.java && (java-r.java)/r.increment < r.repeat {
			return sourceLine{r.from.file, r.from.number + (java-r.java)/r.increment}, true
		}
	}
	return sourceLine{}, false
}

// sourceNames returns the names of a class's source files in all strata.
func sourceNames(file *classfile.File) []string {
	if file == nil {
		return nil
	}
	return append(sourceMapOf(file).files, file.SourceFile())
}

// A lineMap says where the lines of a stratum start in a method, in the order of its bytecode.
type lineMap []lineStart

type lineStart struct {
	bci  ir.BCI
	line sourceLine
}

func lineMapOf(m *class.Method, stratum string) (starts lineMap) {
	code, _ := m.Code()
	sources := sourceMapOf(m.Version.File)
	for _, java := range code.Lines() {
		if line, ok := sources.translate(stratum, java.Number); ok {
			starts = append(starts, lineStart{ir.BCI(java.Start), line})
		}
	}
	slices.SortStableFunc(starts, func(a, b lineStart) int { return cmp.Compare(a.bci, b.bci) })
	return starts
}

func (starts lineMap) at(bci ir.BCI) (line sourceLine) {
	for i, start := range starts {
		if start.bci <= bci || i == 0 {
			line = start.line
		}
	}
	return line
}
