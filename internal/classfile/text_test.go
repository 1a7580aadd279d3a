package classfile

import (
	"slices"
	"strings"
	"testing"
)

func TestModifiedUTF8(t *testing.T) {
	for _, tt := range []struct {
		text, modified string
		units          []uint16
	}{
		{"aé€", "aé€", []uint16{'a', 0xE9, 0x20AC}},
		{"\x00", "\xc0\x80", []uint16{0}},
		{"😀", "\xed\xa0\xbd\xed\xb8\x80", []uint16{0xD83D, 0xDE00}},
	} {
		if FromUTF8(tt.text) != tt.modified || ToUTF8(tt.modified) != tt.text ||
			EncodeUTF16(tt.units) != tt.modified || !slices.Equal(DecodeUTF16(tt.modified), tt.units) {
			t.Errorf("%q, %q and %x do not convert to one another", tt.text, tt.modified, tt.units)
		}
	}
}

func TestDescriptors(t *testing.T) {
	const method = "(J[[La/b);Z)[D" // A class name may contain a parenthesis.
	var names []string
	for parameter := range Parameters(method) {
		names = append(names, TypeName(parameter))
	}
	if want := []string{"long", "a.b)[][]", "boolean"}; !slices.Equal(names, want) {
		t.Errorf("parameters are %q, want %q", names, want)
	}
	if result, slots := ReturnType(method), ParameterSlots(method); result != "[D" || slots != 4 {
		t.Errorf("result is %q and parameters take %d slots, want [D and 4", result, slots)
	}
}

func TestValidClassName(t *testing.T) {
	for name, want := range map[string]bool{
		"a/b-c": true, "[[La;": true, "[I": true,
		"": false, "a.b": false, "a;": false, "a//b": false, "/a": false, "[V": false, "[La": false, "[L[I;": false,
	} {
		if ValidClassName(name) != want {
			t.Errorf("ValidClassName(%q) is not %v", name, want)
		}
	}
}

func TestInstructionLength(t *testing.T) {
	const table, lookup, wide = byte(OpTableswitch), byte(OpLookupswitch), byte(OpWide)
	for _, tt := range []struct {
		rule      string
		code      []byte
		bci, want int
	}{
		{"fixed", []byte{byte(OpSipush), 0, 0}, 0, 3},
		{"truncated", []byte{byte(OpSipush), 0}, 0, 0},
		{"unknown", []byte{0xca}, 0, 0},
		{"wide iinc", []byte{wide, byte(OpIinc), 0, 0, 0, 0}, 0, 6},
		{"wide nop", []byte{wide, 0, 0, 0}, 0, 0},
		{"a switch is padded", []byte{0, lookup, 11: 0}, 1, 11},
		{"unless it is aligned", []byte{3: table, 19: 0}, 3, 17},
		{"low above high", []byte{3: table, 11: 1, 19: 0}, 3, 0},
		{"a negative count", []byte{3: lookup, 8: 0xff, 19: 0}, 3, 0},
	} {
		if got := InstructionLength(tt.code, tt.bci); got != tt.want {
			t.Errorf("%s: got %d, want %d", tt.rule, got, tt.want)
		}
	}
}

func TestEachPlaceOfALongNameIsChecked(t *testing.T) {
	for length := 2; length < 40; length++ {
		for at := range length {
			for part, want := range map[string]bool{".": false, ";": false, "[": false, "//": false, "/": true, "/x/": true, "\xAE\xAF\xAF": true} {
				name := strings.Repeat("a", at+1) + part + strings.Repeat("b", length-at)
				if ValidClassName(name) != want {
					t.Fatalf("ValidClassName(%q) is not %v", name, want)
				}
			}
		}
	}
}

func TestEachPlaceOfATextIsCheckedForASCII(t *testing.T) {
	for n := 1; n <= 20; n++ {
		for at := range n + 8 {
			for _, odd := range []byte{0, 0x80} {
				data := slices.Repeat([]byte{1}, n+8)
				data[at] = odd
				if got := startsWithASCII(data, n); got != (at >= n) {
					t.Errorf("with %#x at %d, the first %d bytes give %t", odd, at, n, got)
				}
			}
		}
	}
}
