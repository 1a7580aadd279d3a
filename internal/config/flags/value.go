package flags

import (
	"math"
	"strconv"
	"strings"
)

// A Type is HotSpot's name for the values that a flag takes. Those not named here are integers.
type Type string

// The types that are not integers.
const (
	Bool   Type = "bool"
	Double Type = "double"
	String Type = "ccstr"
	List   Type = "ccstrlist" // Each use of the flag adds a line.
)

// Parse checks the text after "=" in an option, and returns it as -XX:+PrintFlagsFinal would show it.
func (t Type) Parse(text string) (value string, ok bool) {
	switch t {
	case String, List:
		return text, true
	case Bool: // These are set with a sign.
		return "", false
	case Double:
		number, err := strconv.ParseFloat(text, 64)
		if err != nil {
			whole, ok := ParseNumber(text)
			return strconv.FormatFloat(float64(whole), 'f', 6, 64), ok
		}
		return strconv.FormatFloat(number, 'f', 6, 64), !math.IsNaN(number) && !math.IsInf(number, 0)
	}
	digits, negative := strings.CutPrefix(text, "-")
	number, ok := ParseNumber(digits)
	signed := t == "int" || t == "intx"
	limit := uint64(math.MaxUint64)
	if t == "int" || t == "uint" {
		limit = math.MaxUint32
	}
	if signed {
		limit /= 2
	}
	value = strconv.FormatUint(number, 10)
	if negative {
		return "-" + value, ok && signed && number <= limit+1
	}
	return value, ok && number <= limit
}

// ParseNumber reads a decimal or 0x number, then perhaps k, m, g or t.
func ParseNumber(text string) (uint64, bool) {
	text = strings.ToLower(text)
	shift := 0
	base := 10
	if last := len(text) - 1; last > 0 {
		if unit := strings.IndexByte("kmgt", text[last]); unit >= 0 {
			text = text[:last]
			shift = 10 * (unit + 1)
		}
	}
	if hex, ok := strings.CutPrefix(text, "0x"); ok {
		text, base = hex, 16
	}
	number, err := strconv.ParseUint(text, base, 64)
	if err != nil || number > math.MaxUint64>>shift {
		return 0, false
	}
	return number << shift, true
}

// Values holds flags' values by name, in the form that [Type.Parse] gives.
type Values map[string]string

// On reports whether a flag of type bool has been turned on.
func (v Values) On(name string) bool { return v[name] == "true" }

// Number returns the value of a numeric flag, and whether it has one.
func (v Values) Number(name string) (float64, bool) {
	number, err := strconv.ParseFloat(v[name], 64)
	return number, err == nil
}
