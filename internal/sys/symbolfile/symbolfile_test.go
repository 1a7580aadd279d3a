//go:build !static

package symbolfile

import (
	"fmt"
	"testing"
	"unsafe"

	"gojava/internal/sys/c"
)

func TestTheDynamicLinkerFindsEverySymbol(t *testing.T) {
	thread, err := c.NewThread(0)
	if err != nil {
		t.Fatal(err)
	}
	defer thread.Close()
	l := Library{Soname: "libsymbolfile_test.so", Version: "TEST_1"}
	for i := range 300 {
		l.Symbols = append(l.Symbols, Symbol{fmt.Sprint("a_rather_long_name_", i), uintptr(4096 + i)})
	}
	if err := l.Load(thread); err != nil {
		t.Fatal(err)
	}
	handle, err := thread.Open(l.Soname, c.Now|c.NoLoad)
	if err != nil {
		t.Fatal("the soname is not known: ", err)
	}
	versioned := func(name, version string) uintptr {
		return thread.Call(thread.Symbol(c.Process, "dlvsym"), uintptr(handle), uintptr(unsafe.Pointer(c.String(name))), uintptr(unsafe.Pointer(c.String(version))))
	}
	for _, s := range l.Symbols {
		got := [...]uintptr{uintptr(thread.Symbol(c.Process, s.Name)), versioned(s.Name, l.Version), versioned(s.Name, "TEST_2")}
		if want := [...]uintptr{s.Address, s.Address, 0}; got != want {
			t.Errorf("%s with no version, its own and another is at %x; want %x", s.Name, got, want)
		}
	}
}
