package class_test

import (
	"runtime"
	"testing"
	"weak"

	"gojava/internal/class"
	"gojava/internal/loader/loadertest"
)

func TestClassesThatCallEachOtherLetOldVersionsGo(t *testing.T) {
	const rounds, running = 40, 3
	vm := loadertest.New(t, 17)
	l := vm.NewLoader(nil, "class A | run ()V", "class B | run ()V")
	pair := [...]*class.Class{l.Class("A"), l.Class("B")}
	var versions []weak.Pointer[class.Version]
	for range rounds {
		for i, c := range pair {
			anchor, err := vm.NewAnchor(c)
			loadertest.Must(t, err)
			c.Supersede(new(*c.File), class.Origin{}, anchor)
			c.DropVersions(func(v *class.Version) bool { return v.Number == running })
			c.Current.Settle(1, &class.Resolution{Method: &pair[1-i].Methods[0]})
			versions = append(versions, weak.Make(c.Current))
		}
	}
	runtime.GC()
	for i, pointer := range versions[:rounds] {
		number, v := i/2+1, pointer.Value()
		switch {
		case number == running && (v == nil || v.IsDropped() || v.Resolved(1) == nil):
			t.Errorf("version %d has a frame, and is not whole", number)
		case number != running && number != running-1 && v != nil: // The running one names the one before.
			t.Errorf("version %d is still in memory", number)
		}
	}
	runtime.KeepAlive(pair)
}
