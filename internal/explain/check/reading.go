package check

import (
	"strings"
	"sync"
	"sync/atomic"

	"gojava/internal/classfile"
	"gojava/internal/explain/search"
)

// A reading is a world's one attempt to read a class.
type reading struct {
	once     sync.Once
	copy     *search.Copy // Nil if there is none.
	examined atomic.Bool  // This world has checked the whole class.
}

// winner returns the copy of a class that is used, or nil. It is read only once, although each
// loader asks.
func (w *world) winner(name string) *search.Copy {
	known, ok := w.winners.Load(name)
	if !ok {
		known, _ = w.winners.LoadOrStore(name, new(reading))
	}
	r := known.(*reading)
	r.once.Do(func() {
		r.copy = w.inherited[name]
		if r.copy == nil {
			r.copy = w.read(classfile.ToUTF8(name))
		}
		if r.copy != nil && !r.copy.Place.InJDK {
			w.filesRead.Add(1)
			w.bytesRead.Add(int64(len(r.copy.Data)))
		}
	})
	return r.copy
}

func (w *world) read(name string) *search.Copy {
	for _, place := range w.placesOf(name) {
		if c, ok := w.copyIn(place, name+".class"); ok && c.HiddenBy == "" {
			return &c
		}
	}
	return nil
}

func (w *world) noteExamined(name string) {
	if known, ok := w.winners.Load(name); ok {
		known.(*reading).examined.Store(true)
	}
}

// bequest returns the files that the next world is likely to need, so that it need not inflate them
// again. Those are the ones that this world read for the sake of other classes: either their turn is still to
// come, or many use them. What is left of the room goes to those that it inherited and did not need.
func (w *world) bequest(room int64) map[string]*search.Copy {
	files := map[string]*search.Copy{}
	add := func(name string, c *search.Copy) {
		if c != nil && !c.Place.InJDK && int64(len(c.Data)) <= room {
			room -= int64(len(c.Data))
			files[strings.Clone(name)] = c // The name may point into another class's file.
		}
	}
	for name, known := range w.winners.Range {
		if r := known.(*reading); !r.examined.Load() {
			add(name.(string), r.copy)
		}
	}
	for name, c := range w.inherited {
		if _, needed := w.winners.Load(name); !needed {
			add(name, c)
		}
	}
	return files
}
