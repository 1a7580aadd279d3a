package fpmath

import "math"

const (
	highQuarterPi = 0x3fe921fb

	pi        = 0x1.921fb54442d18p1
	halfPi    = pi / 2
	quarterPi = pi / 4
	halfPiLo  = 0x1.1a62633145c07p-54 // What halfPi lacks.

	// π/2 in three pieces of 33 bits, each with all that follows it.
	halfPi1, halfPi1Rest = 0x1.921fb544p0, 0x1.0b4611a626331p-34
	halfPi2, halfPi2Rest = 0x1.0b4611a6p-34, 0x1.3198a2e037073p-69
	halfPi3, halfPi3Rest = 0x1.3198a2ep-69, 0x1.b839a252049c1p-104
)

// reduce writes a finite x beyond π/4 as quadrant*π/2 + r + tail, with r within π/4 of zero.
// Only the last bits of quadrant are right.
func reduce(x float64) (quadrant int32, r, tail float64) {
	switch m := magnitude(x); {
	case m < 0x4002d97c: // 3π/4
		quadrant = 1
		r, tail = reduceOnce(math.Abs(x))
	case m <= 0x413921fb: // 2**19 * π/2
		quadrant, r, tail = reduceMedium(math.Abs(x))
	default:
		quadrant, r, tail = reduceLarge(math.Abs(x))
	}
	if x < 0 {
		return -quadrant, -r, -tail
	}
	return quadrant, r, tail
}

func reduceOnce(x float64) (r, tail float64) {
	z, rest := x-halfPi1, halfPi1Rest
	if high(x) == high(halfPi) {
		z, rest = z-halfPi2, halfPi2Rest
	}
	r = z - rest
	return r, (z - r) - rest
}

// reduceMedium subtracts as many pieces of π/2 as the cancellation calls for.
func reduceMedium(x float64) (quadrant int32, r, tail float64) {
	quadrant = int32(mul(x, 0x1.45f306dc9c883p-1) + 0.5)
	n := float64(quadrant)
	z, rest := x-mul(n, halfPi1), mul(n, halfPi1Rest)
	lostBits := func() int32 { return high(x)>>20 - magnitude(z-rest)>>20 }
	subtract := func(piece, pieceRest float64) {
		before, part := z, mul(n, piece)
		z -= part
		rest = mul(n, pieceRest) - ((before - z) - part)
	}
	if (quadrant >= 32 || high(x) == high(n*halfPi)) && lostBits() > 16 {
		subtract(halfPi2, halfPi2Rest)
		if lostBits() > 49 {
			subtract(halfPi3, halfPi3Rest)
		}
	}
	r = z - rest
	return quadrant, r, (z - r) - rest
}

// Large arguments are multiplied by 2/π in digits of 24 bits (Payne and Hanek).
const (
	digitBits = 24
	radix     = 1 << digitBits
	minDigits = 4 // Of the fraction, for 53 bits and a tail.
	maxDigits = 20
)

// twoOverPi holds the digits of 2/π.
var twoOverPi = [...]int32{
	0xa2f983, 0x6e4e44, 0x1529fc, 0x2757d1, 0xf534dd, 0xc0db62, 0x95993c, 0x439041, 0xfe5163, 0xabdebb, 0xc561b7,
	0x246e3a, 0x424dd2, 0xe00649, 0x2eea09, 0xd1921c, 0xfe1deb, 0x1cb129, 0xa73ee8, 0x8235f5, 0x2ebb44, 0x84e99c,
	0x7026b4, 0x5f7e41, 0x3991d6, 0x398353, 0x39f49c, 0x845f8b, 0xbdf928, 0x3b1ff8, 0x97ffde, 0x05980f, 0xef2f11,
	0x8b5a0a, 0x6d1f6d, 0x367ecf, 0x27cb09, 0xb74f46, 0x3f669e, 0x5fea2d, 0x7527ba, 0xc7ebe5, 0xf17b3d, 0x0739f7,
	0x8a5292, 0xea6bfb, 0x5fb11f, 0x8d5d08, 0x560330, 0x46fc7b, 0x6babf0, 0xcfbc20, 0x9af436, 0x1da9e3, 0x91615e,
	0xe61b08, 0x659985, 0x5f14a0, 0x68408d, 0xffd880, 0x4d7327, 0x310606, 0x1556ca, 0x73a8c9, 0x60e27b, 0xc08c6b,
}

// halfPiDigits holds π/2 in pieces of 24 bits.
var halfPiDigits = [minDigits + 1]float64{0x1.921fb4p0, 0x1.4442dp-24, 0x1.846988p-48, 0x1.8cc516p-72, 0x1.01b838p-96}

// A turns is x*2/π, as the nearest integer modulo 8 and the distance from it.
type turns struct {
	quadrant int32
	negative bool             // Whether x*2/π lies below the integer.
	digits   [maxDigits]int64 // Of the distance, least significant first.
	count    int              // Without leading zeros.
	scale    int              // The first digit counts in units of 2**scale.
}

func reduceLarge(x float64) (quadrant int32, r, tail float64) {
	// Near a multiple of π/2 the leading digits cancel, and as many more are needed at the other end.
	n := minDigits
	t := toTurns(x, n)
	for t.count <= minDigits {
		n += minDigits + 1 - t.count
		t = toTurns(x, n)
	}
	r, tail = t.radians()
	return t.quadrant, negateIf(t.negative, r), negateIf(t.negative, tail)
}

// toTurns multiplies x by 2/π in n+1 columns, leaving out those that only add multiples of 8.
func toTurns(x float64, n int) turns {
	exponent := int(high(x)>>20) - 1046 // Of the first of x's three digits.
	fraction := int64(math.Float64bits(x)&(1<<52-1) | 1<<52)
	factor := [3]int64{fraction >> 29, fraction >> 5 % radix, fraction << 19 & (radix - 1)}
	skipped := max((exponent-3)/digitBits, 0)
	t := turns{scale: exponent - digitBits*(skipped+1+n)}

	// The point lies within the digits, so there is room for a carry above the last column.
	var carry int64
	for i := range n + 2 {
		for j, digit := range factor {
			if k := skipped + n - i - j; i <= n && k >= 0 {
				carry += digit * int64(twoOverPi[k])
			}
		}
		t.digits[i], carry = carry%radix, carry/radix
	}
	t.digits[n+2] = carry

	point := -t.scale
	bit := func(i int) int32 { return int32(t.digits[i/digitBits] >> (i % digitBits) & 1) }
	t.quadrant = bit(point+2)<<2 + bit(point+1)<<1 + bit(point) + bit(point-1)
	t.negative = bit(point-1) != 0
	top := point / digitBits
	if t.negative {
		var borrow int64
		for i := range top + 1 {
			difference := borrow - t.digits[i]
			t.digits[i], borrow = difference&(radix-1), difference>>digitBits
		}
	}
	t.digits[top] &= 1<<(point%digitBits) - 1
	for t.count = top + 1; t.count > 0 && t.digits[t.count-1] == 0; {
		t.count--
	}
	return t
}

// radians multiplies the distance by π/2.
func (t *turns) radians() (r, tail float64) {
	var columns [maxDigits]float64 // Most significant first.
	for i := range t.count {
		for k, piece := range halfPiDigits[:min(i, minDigits)+1] {
			place := t.count - 1 - i + k
			columns[i] += mul(piece, math.Ldexp(float64(t.digits[place]), t.scale+digitBits*place))
		}
	}
	for i := t.count - 1; i >= 0; i-- {
		r += columns[i]
	}
	tail = columns[0] - r
	for _, column := range columns[1:t.count] {
		tail += column
	}
	return r, tail
}
