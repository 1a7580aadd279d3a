package world

import (
	"maps"
	"slices"
	"testing"

	"gojava/internal/classfile"
	et "gojava/internal/explain/explaintest"
	"gojava/internal/explain/search"
)

func TestTheNextWorldInheritsWhatWasReadForOthers(t *testing.T) {
	cfg := et.Layout(t, "app.jar", et.Jar(t, "app.jar", et.Empty(t, "Done"), et.Empty(t, "Used"), et.Empty(t, "Unread")))
	path, err := search.New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	w, err := New(NewCatalog(path), cfg)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"Done", "Used", classfile.ObjectClass} {
		if w.FileOf(name) == nil {
			t.Fatalf("%s was not read", name)
		}
	}
	w.NoteExamined("Done")
	if got := slices.Collect(maps.Keys(w.bequest(1 << 20))); !slices.Equal(got, []string{"Used"}) {
		t.Errorf("got %q", got)
	}
	if got := w.bequest(10); len(got) > 0 {
		t.Errorf("%d files fit in 10 bytes", len(got))
	}
	if err := w.Close(); err != nil {
		t.Error(err)
	}
}
