package fpmath

import "math"

// Math allows an error of one unit in the last place, but HotSpot's results are nearly always the
// double nearest to the true value, and programs rely on that: Math.pow(10, -5) == 1e-5. So these
// functions work to about 65 bits and round once, which misses less than one result in a thousand.
//
// Each looks up a point near its argument in a table and covers the distance with a short Taylor
// series. For exp(1) the point is 185/128 * ln 2 = 1.00181, so the result is
//
//	2 * 2**(57/128) * exp(-0.00181)
//
// Only the leading terms need more than 53 bits. Their factors are cut to 26 bits, so that the
// products are exact, and what was cut off joins the small terms. That needs no fused
// multiply-add, so every processor gives the same bits.

// A pair is the unrounded sum hi + lo, where lo is much the smaller.
type pair struct{ hi, lo float64 }

func (p pair) rounded() float64 { return p.hi + p.lo }

// leading returns the first 26 bits of x.
func leading(x float64) float64 { return math.Float64frombits(math.Float64bits(x) &^ (1<<27 - 1)) }

// shortened returns the same number with a hi of 26 bits.
func (p pair) shortened() pair {
	hi := leading(p.rounded())
	return pair{hi, (p.hi - hi) + p.lo}
}

// exactSum adds y to an x that is zero or at least as large (Dekker's Fast2Sum).
func exactSum(x, y float64) pair {
	hi := x + y
	return pair{hi, y - (hi - x)}
}

// times multiplies two shortened pairs.
func (p pair) times(q pair) pair {
	return pair{mul(p.hi, q.hi), mul(p.hi, q.lo) + mul(p.lo, q.rounded())}
}

// over returns the rounded quotient: a guess of 26 bits, corrected by its remainder.
func (p pair) over(divisor pair) float64 {
	inverse, d := 1/divisor.rounded(), divisor.shortened()
	guess := leading(p.rounded() * inverse)
	remainder := (p.hi - mul(guess, d.hi)) + (p.lo - mul(guess, d.lo))
	return guess + mul(remainder, inverse)
}

// nearestInteger rounds an x below 2**31, by adding a number whose last place is 1.
func nearestInteger(x float64) (float64, int32) {
	const shift = 0x1.8p52
	shifted := x + shift
	return shifted - shift, int32(math.Float64bits(shifted))
}

// twoTo returns 2**k, which must be a normal number.
func twoTo(k int32) float64 { return math.Float64frombits(uint64(k+1023) << 52) }
