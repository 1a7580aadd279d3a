package class

import (
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
)

func TestDictionaryLosesNoClassWhileItGrows(t *testing.T) {
	const count = 5000
	var d dictionary
	var added atomic.Int64
	var reader sync.WaitGroup
	reader.Go(func() {
		for n := int64(0); n < count; n = added.Load() {
			if name := strconv.FormatInt(n/2, 10); n > 0 && d.find(name) == nil {
				t.Errorf("class %s is missing among %d", name, n)
				return
			}
		}
	})
	for i := range count {
		d.add(&Class{Name: strconv.Itoa(i)})
		added.Add(1)
	}
	reader.Wait()
	if got := len(slices.Collect(d.all())); got != count || d.find("absent") != nil || d.find("7").Name != "7" {
		t.Errorf("it has %d classes, or finds a wrong one", got)
	}
	d.clear()
	if d.find("7") != nil {
		t.Error("a class has outlasted clear")
	}
}
