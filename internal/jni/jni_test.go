package jni

import (
	"slices"
	"testing"

	"gojava/internal/heap"
)

func TestEveryFunctionIsThere(t *testing.T) {
	const reserved = 4
	for slot, f := range functions() {
		if (f == nil) != (slot < reserved) {
			t.Errorf("slot %d: has a function: %t", slot, f != nil)
		}
	}
}

func TestSymbols(t *testing.T) {
	short, long := Symbols("a/b_c/D$E", "fé", "([ILa/B;)V")
	if want := "Java_a_b_1c_D_00024E_f_000e9"; short != want || long != want+"___3ILa_B_2" {
		t.Errorf("got %s and %s", short, long)
	}
}

func TestScopesKeepToTheirOwnPlaces(t *testing.T) {
	var locals table
	first, second := locals.add(10), locals.add(20)
	locals.remove(first)
	outer := locals.open()
	if place := locals.add(30); place <= second {
		t.Errorf("the inner scope took place %d, which outlives it", place)
	}
	locals.close(outer)
	locals.add(40)
	if !slices.Equal(locals.refs, []heap.Ref{40, 20}) {
		t.Errorf("the table has %v", locals.refs)
	}
}
