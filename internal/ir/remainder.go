package ir

import "math"

// Remainder is drem and, on widened operands, frem (JVMS §6.5).
//
// [math.Mod] takes a step for each bit of the quotient. While that is an exact integer, one fused
// step does: its result is exact, and off by one y if the division rounded up to an integer.
func Remainder(x, y float64) float64 {
	a, b := math.Abs(x), math.Abs(y)
	quotient := math.Trunc(a / b)
	if !(quotient < 1<<52) || b > math.MaxFloat64 {
		return math.Mod(x, y)
	}
	rest := math.FMA(-quotient, b, a)
	if rest < 0 {
		rest += b
	}
	return math.Copysign(rest, x)
}
