package advice

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"gojava/internal/explain/search"
	"gojava/internal/trace"
)

// This file explains the entries of a path that searches skip.

// deadEntries notes the unusable entries, and reports whether there are any. Those of a container are not
// its application's concern, unless one was meant to have the file.
func (a *Adviser) deadEntries(advice *Advice, path *search.Path, file string, asked *trace.Loader) bool {
	before := len(advice.Notes)
	listed := before + mostListed
	isApplication := a.homeOf(asked).root != ""
	for _, place := range path.Places {
		if place.Dead == "" {
			continue
		}
		var own Advice
		a.deadEntry(&own, place, file)
		if own.Fix != "" || !isApplication || place.Loader == asked.Name && !a.isApplications(place) {
			advice.Notes, advice.Fix = append(advice.Notes, own.Notes...), cmp.Or(advice.Fix, own.Fix)
		}
	}
	if more := len(advice.Notes) - listed; more > 1 {
		advice.Notes = append(advice.Notes[:listed], fmt.Sprintf("%d more entries are unusable; gojava check lists them.", more))
	}
	return len(advice.Notes) > before
}

// DeadEntry explains an entry that searches skip.
func (a *Adviser) DeadEntry(place *search.Place) Advice {
	var advice Advice
	a.deadEntry(&advice, place, "")
	if place.Via != nil {
		advice.suggest("put the file there, or take it out of the Class-Path of %s.", place.Via.Name)
	}
	advice.suggest("correct the entry, or take it off the path.")
	advice.Reason, advice.Notes = advice.Notes[0], advice.Notes[1:]
	return advice
}

// deadEntry notes an entry that searches skip, and suggests what was meant, such as lib-2.jar for a
// missing lib-1.jar. Unless file is empty, only an entry that has that file is suggested.
func (a *Adviser) deadEntry(advice *Advice, place *search.Place, file string) {
	advice.note("%s %s.", place, place.Dead)
	if place.IsFolder() && (file == "" || a.Path.Open(place.Real).Has(file)) {
		advice.suggest("end the URL of %s with a slash.", place.Name)
	}
	switch folder, name := filepath.Split(place.Name); {
	case strings.Contains(name, "*") && place.Via != nil:
		advice.suggest("name each JAR in the Class-Path of %s.", place.Via.Name)
	case strings.Contains(place.Name, ";"):
		advice.suggest("write %s instead.", strings.ReplaceAll(place.Name, ";", ":"))
	case name == "*.jar" && (file == "" || jarIn(search.RealPath(folder+"."), a.files().Holding(file)) != nil):
		advice.suggest("write %s* instead of %s.", folder, place.Name)
	}
	if place.Via != nil {
		if a.files().IsCutAtSpace(place) {
			advice.suggest("write each space in a name as %%20 in the manifest of %s, where spaces separate the entries.", place.Via.Name)
		}
		escaped := strings.ReplaceAll(place.Real, ":", "%3a")
		for _, candidate := range a.files().Holding(file) {
			if strings.EqualFold(candidate.Real, escaped) {
				advice.suggest("write each %% as %%25 in the manifest of %s, whose entries are URLs.", place.Via.Name)
			}
		}
	}
	if meant := a.files().Likeliest(place); meant != "" && (file == "" || a.Path.Open(meant).Has(file)) {
		advice.suggest("write %s instead of %s.", meant, place.Name)
	}
}
