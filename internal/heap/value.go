package heap

import "math"

// A Ref names an object by its offset from [Heap.Base], in units of 8 bytes.
type Ref uint32

// Null is Java's null.
const Null Ref = 0

// A Value is the content of one register. An int, float or reference lives in the low 32 bits,
// and readers ignore the upper half.
type Value uint64

// Void is the result of a method that returns nothing.
const Void Value = 0

// Int returns the Value of an int, or of a narrower type widened to int.
func Int(i int32) Value { return Value(uint32(i)) }

// Long returns the Value of a long.
func Long(l int64) Value { return Value(l) }

// Bool returns the Value of a boolean.
func Bool(b bool) Value {
	if b {
		return 1
	}
	return 0
}

// Float returns the Value of a float.
func Float(f float32) Value { return Value(math.Float32bits(f)) }

// Double returns the Value of a double.
func Double(d float64) Value { return Value(math.Float64bits(d)) }

// Value returns the Value of a reference.
func (r Ref) Value() Value { return Value(r) }

// Int reads v as an int.
func (v Value) Int() int32 { return int32(v) }

// Long reads v as a long.
func (v Value) Long() int64 { return int64(v) }

// Bool reads v as a boolean.
func (v Value) Bool() bool { return uint32(v) != 0 }

// Float reads v as a float.
func (v Value) Float() float32 { return math.Float32frombits(uint32(v)) }

// Double reads v as a double.
func (v Value) Double() float64 { return math.Float64frombits(uint64(v)) }

// Ref reads v as a reference.
func (v Value) Ref() Ref { return Ref(v) }
