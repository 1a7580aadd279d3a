// Package fpmath implements StrictMath, whose results are defined to the last bit by the
// algorithms of fdlibm 5.3. Go's math package uses other algorithms for most functions.
// The files named nearest hold the functions of Math that are more exact than those.
//
// The order of every operation matters, and so does the rounding of every product. Go may fuse
// x*y + z into one instruction, even across statements, unless the product is converted
// explicitly, so a product that feeds a sum is always written mul(x, y).
//
// Ranges are told apart by the high word of the argument, as the definition does: a comparison
// with a rounded decimal would put the boundary elsewhere.
package fpmath

import "math"

const (
	highOne  = 0x3ff00000 // The high word of 1.
	highInf  = 0x7ff00000 // The high word of infinity; NaNs lie at and above it.
	highUnit = 0x00100000 // One step of the exponent, and the high word of the least normal number.
	highFrac = highUnit - 1

	// ln 2 in two parts, the first short enough that its product with any exponent is exact.
	ln2Hi = 0x1.62e42feep-1
	ln2Lo = 0x1.a39ef35793c76p-33
)

// mul returns the rounded product.
func mul(x, y float64) float64 { return float64(x * y) }

// poly evaluates c[0] + x*(c[1] + x*(...)).
func poly(x float64, c ...float64) float64 {
	sum := c[len(c)-1]
	for i := len(c) - 2; i >= 0; i-- {
		sum = c[i] + mul(x, sum)
	}
	return sum
}

// high returns the sign, the exponent and the first 20 bits of the fraction.
func high(x float64) int32 { return int32(math.Float64bits(x) >> 32) }

// magnitude returns the high word without the sign.
func magnitude(x float64) int32 { return high(x) & math.MaxInt32 }

func fromHigh(word int32) float64 { return math.Float64frombits(uint64(word) << 32) }

func withHigh(x float64, word int32) float64 {
	return math.Float64frombits(uint64(word)<<32 | math.Float64bits(x)&math.MaxUint32)
}

// head returns the first 21 bits of x. The product of two heads is exact.
func head(x float64) float64 { return fromHigh(high(x)) }

// scaleNormal multiplies x by 2**k, where both x and the result are normal.
func scaleNormal(x float64, k int32) float64 { return withHigh(x, high(x)+k<<20) }

// invalid returns the NaN of an operation outside its domain, or x if that is already one.
func invalid(x float64) float64 {
	zero := x - x // Not zero for an infinity or a NaN.
	return zero * math.Inf(1)
}

// negateIf returns -x if the condition holds.
func negateIf(condition bool, x float64) float64 {
	if condition {
		return -x
	}
	return x
}
