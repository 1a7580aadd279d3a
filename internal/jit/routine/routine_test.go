package routine

import (
	"encoding/base64"
	"encoding/binary"
	"testing"

	"gojava/internal/heap"
	"gojava/internal/intrinsic"
	"gojava/internal/jdk"
)

// The routines themselves run in TestRoutines of package test, beside java.

func TestEachRowHasItsRoutine(t *testing.T) {
	for _, release := range jdk.Releases() {
		for className, row := range intrinsic.NewTable(release, false).All() {
			if isWritten := emitterOf(row.ID) != nil; isWritten != row.ID.HasRoutine() {
				t.Errorf("%s.%s: a routine is written: %v", className, row.Method, isWritten)
			}
			if row.ID == intrinsic.CallsLeaf && row.Leaf == nil {
				t.Errorf("%s.%s has no leaf to call", className, row.Method)
			}
		}
	}
}

// The tables are read here as the vector instructions read them.
func TestBase64Tables(t *testing.T) {
	for a, encoding := range map[alphabet]*base64.Encoding{basicAlphabet: base64.RawStdEncoding, urlAlphabet: base64.RawURLEncoding} {
		encoder, decoder := a.encodingTables(), a.decodingTables()
		valueOf := map[byte]byte{}
		for value := range byte(64) {
			want := encoding.EncodeToString([]byte{value << 2})[0]
			valueOf[want] = value
			run := max(value, 51) - 51 + min(value/26, 1)
			if got := value + encoder[run]; got != want || encoder[xmmSize+value] != want {
				t.Errorf("%d is encoded as %q, want %q", value, got, want)
			}
		}
		for c := range 256 {
			want, isValid := valueOf[byte(c)]
			got := byte(c) + decoder[rowOffsets+c>>4]
			if byte(c) == decoder[lastCharacter] {
				got = 63
			}
			passes := decoder[validRows+c&15]>>(c>>4)&1 != 0
			if passes != isValid || int8(decoder[values+c]) >= 0 != isValid || isValid && (got != want || decoder[values+c] != want) {
				t.Errorf("%q is valid: %v, and is decoded as %d", byte(c), passes, got)
			}
		}
	}
}

func TestSizeClassesAreTheHeaps(t *testing.T) {
	byUnits, cellUnits := sizeClasses()
	for size := int64(1); size < 1<<16; size++ {
		wantClass, wantUnits, small := heap.SizeClass(size)
		units := int(size+7) >> heap.RefShift
		if small != (units < len(byUnits)) {
			t.Fatalf("%d bytes are small: %v, with a table of %d", size, small, len(byUnits))
		}
		if small && (byUnits[units] != wantClass || heap.Ref(binary.LittleEndian.Uint16(cellUnits[2*int(wantClass):])) != wantUnits) {
			t.Fatalf("%d bytes get class %d, want %d", size, byUnits[units], wantClass)
		}
	}
}
