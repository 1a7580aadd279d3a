package world

import (
	"fmt"

	"gojava/internal/classpath"
	"gojava/internal/explain/search"
)

// A loaded class keeps its bytes, and a check loads every class, so a small JAR could fill the
// memory. Class files usually inflate to two or three times their packed size. Those that inflate
// more than maxInflation times may have MaxOverinflatedBytes together; past that, none of them is read.
const (
	maxInflation         = 50
	MaxOverinflatedBytes = 64 << 20
)

var errOverinflated = fmt.Errorf("it inflates to more than %d times its packed size, and such class files together pass gojava's limit of %d MiB",
	maxInflation, MaxOverinflatedBytes>>20)

// overinflatedSize returns the size that a file claims, if that is out of proportion, and else 0.
func overinflatedSize(place *search.Place, file string) uint64 {
	size, packed := place.PackedSize(file)
	if size/maxInflation <= packed || size > classpath.MaxFileSize { // The latter is never inflated.
		return 0
	}
	return size
}

// CopyIn is [search.Path.CopyIn] within the limit on inflation.
func (w *World) CopyIn(place *search.Place, file string) (search.Copy, bool) {
	if w.overinflated > MaxOverinflatedBytes && overinflatedSize(place, file) > 0 {
		return search.Copy{Place: place, Source: place.Name, Loader: place.Loader, File: file, Err: errOverinflated}, true
	}
	return w.Path.CopyIn(place, file)
}
