package advice

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/explain/search"
	"gojava/internal/explain/serial"
	"gojava/internal/trace"
)

// This file explains a serialised object that does not fit the class that was loaded for it.

// mostCompared is how many of the latest classes are compared with a stream's.
const mostCompared = 3000

// invalidClass explains an InvalidClassException, if another copy of the class would have done. The
// exception keeps the name of its class apart from its message, so the class is found by the mismatch.
func (a *Adviser) invalidClass(message string) (Advice, bool) {
	ids := regexp.MustCompile(`stream classdesc serialVersionUID = (-?\d+), local class serialVersionUID = (-?\d+)`).FindStringSubmatch(message)
	if ids != nil {
		has := func(file *classfile.File, id string) bool {
			actual, known := serial.VersionUID(file)
			return known && strconv.FormatInt(actual, 10) == id
		}
		return a.otherSerialForm(
			fmt.Sprintf("has the serialVersionUID %s, and the stream was written by a class with %s", ids[2], ids[1]), "has the stream's",
			func(used *classfile.File) bool { return has(used, ids[2]) },
			func(_, other *classfile.File) bool { return has(other, ids[1]) })
	}
	_, field, ok := strings.Cut(message, "incompatible types for field ")
	if !ok {
		return Advice{}, false
	}
	return a.otherSerialForm(
		fmt.Sprintf("gives the field %s another type than the stream does", field), "gives it another type too",
		func(used *classfile.File) bool { return serialKind(used, field) != classfile.Void },
		func(used, other *classfile.File) bool {
			usedID, _ := serial.VersionUID(used)
			otherID, known := serial.VersionUID(other)
			kind := serialKind(other, field)
			return known && usedID == otherID && kind != classfile.Void && kind != serialKind(used, field)
		})
}

// serialKind returns the kind of an instance field, or Void if a class has none of that name.
func serialKind(file *classfile.File, field string) classfile.Kind {
	for _, d := range declarations(file, field) {
		if !strings.HasPrefix(d.descriptor, "(") && !d.flags.Has(classfile.Static|classfile.Transient) {
			return classfile.KindOf(d.descriptor)
		}
	}
	return classfile.Void
}

// otherSerialForm looks for a loaded class that is at fault, and has a copy that fits, on the path or near it.
func (a *Adviser) otherSerialForm(complaint, merit string, atFault func(used *classfile.File) bool, fits func(used, other *classfile.File) bool) (Advice, bool) {
	loaded := slices.DeleteFunc(slices.Clone(a.Run.Loaded()), func(c trace.Party) bool { return a.placeOf(c) == nil || a.isInJDK(c) })
	for _, c := range slices.Backward(loaded[max(0, len(loaded)-mostCompared):]) {
		used := a.used(c)
		if used == nil || !atFault(used) {
			continue
		}
		isBetter := func(other search.Copy) bool {
			file := other.Parse()
			return file != nil && fits(used, file)
		}
		advice := Advice{Reason: fmt.Sprintf("%s %s.", a.from(c), complaint)}
		visible, _ := a.through(c.Loader)
		file := search.ClassFile(c.Name)
		copies := visible.Copies(file)
		winner := search.Used(copies, c.Loader.Name, a.placeOf(c))
		better := slices.IndexFunc(copies, isBetter)
		if winner >= 0 && better >= 0 {
			a.hidden(&advice, visible, c.Name, merit, copies[winner], copies[better])
			return advice, true
		}
		for _, place := range a.files().Holding(file) {
			if other, _ := a.Path.CopyIn(place, file); isBetter(other) {
				advice.note("Outside the path, %s has a copy that %s.", place.Name, merit)
				a.replace(&advice, visible, a.placeOf(c), place)
				advice.suggest("write the stream again, with the class that reads it.")
				return advice, true
			}
		}
	}
	return Advice{}, false
}
