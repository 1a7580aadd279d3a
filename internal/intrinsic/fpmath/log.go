package fpmath

import "math"

// The coefficients of log(1+f) = 2s + s*(lg1*s**2 + lg2*s**4 + ...), where s = f/(2+f).
const (
	lg1 = 0x1.5555555555593p-1
	lg2 = 0x1.999999997fa04p-2
	lg3 = 0x1.2492494229359p-2
	lg4 = 0x1.c71c51d8e78afp-3
	lg5 = 0x1.7466496cb03dep-3
	lg6 = 0x1.39a09d078c69fp-3
	lg7 = 0x1.2f112df3e5244p-3
)

// logAtEdge returns the logarithm, to any base, of an x that is not both positive and finite.
func logAtEdge(x float64) (log float64, atEdge bool) {
	switch {
	case x == 0:
		return math.Inf(-1), true
	case x < 0:
		return invalid(x), true
	}
	return x, magnitude(x) >= highInf
}

// normalize writes a positive finite x as f * 2**k, with f in [1, 2).
func normalize(x float64) (f float64, k int32) {
	if high(x) < highUnit {
		x, k = x*0x1p54, -54
	}
	return withHigh(x, high(x)&highFrac|highOne), k + high(x)>>20 - 1023
}

// Log is StrictMath.log.
func Log(x float64) float64 {
	if log, atEdge := logAtEdge(x); atEdge {
		return log
	}
	x, k := normalize(x)
	fraction := high(x) & highFrac
	if fraction >= 0x6a09c { // sqrt 2
		x, k = scaleNormal(x, -1), k+1
	}
	f := x - 1
	hi, lo := mul(float64(k), ln2Hi), mul(float64(k), ln2Lo)
	if (fraction+2)&highFrac < 3 { // |f| < 2**-20
		return hi - ((mul(f*f, 0.5-mul(1.0/3, f)) - lo) - f)
	}
	s := f / (2 + f)
	z := s * s
	w := z * z
	series := mul(z, poly(w, lg1, lg3, lg5, lg7)) + mul(w, poly(w, lg2, lg4, lg6))
	if fraction >= 0x6147a && fraction <= 0x6b851 { // f is large.
		halfSquare := mul(0.5*f, f)
		return hi - ((halfSquare - (mul(s, halfSquare+series) + lo)) - f)
	}
	return hi - ((mul(s, f-series) - lo) - f)
}

// Log10 is StrictMath.log10.
func Log10(x float64) float64 {
	if log, atEdge := logAtEdge(x); atEdge {
		return log
	}
	x, k := normalize(x)
	if k < 0 { // Keep the two terms of one sign.
		x, k = scaleNormal(x, -1), k+1
	}
	n := float64(k)
	return mul(n, 0x1.9fef311f12b36p-42) + mul(0x1.bcb7b1526e50ep-2, Log(x)) + mul(n, 0x1.34413509f6p-2)
}

// Log1p is StrictMath.log1p.
func Log1p(x float64) float64 {
	if log, atEdge := logAtEdge(1 + x); atEdge {
		return log
	}
	switch m := magnitude(x); {
	case m < 0x3c900000: // 2**-54
		return x
	case m < 0x3e200000: // 2**-29
		return x - mul(x*x, 0.5)
	case x > 0 && m < 0x3fda827a, x < 0 && m <= 0x3fd2bec3: // 1+x is within a factor of sqrt 2 of 1.
		return log1pKernel(x, 0, 0, false)
	}
	sum, lost := x, 0.0
	if x < 0x1p53 {
		sum = 1 + x
		if sum >= 2 {
			lost = (1 - (sum - x)) / sum
		} else {
			lost = (x - (sum - 1)) / sum
		}
	}
	sum, k := normalize(sum)
	distance := high(sum) & highFrac
	if distance >= 0x6a09e { // sqrt 2
		sum, k, distance = scaleNormal(sum, -1), k+1, (highUnit-distance)>>2
	}
	if k == 0 {
		lost = 0
	}
	return log1pKernel(sum-1, float64(k), lost, distance == 0)
}

// log1pKernel returns log(1+f) + k*ln 2 + lost. An f below 2**-20 is tiny.
func log1pKernel(f, k, lost float64, tiny bool) float64 {
	hi, lo := mul(k, ln2Hi), mul(k, ln2Lo)+lost
	halfSquare := mul(0.5*f, f)
	if tiny {
		return hi - ((mul(halfSquare, 1-mul(2.0/3, f)) - lo) - f)
	}
	s := f / (2 + f)
	z := s * s
	series := mul(z, poly(z, lg1, lg2, lg3, lg4, lg5, lg6, lg7))
	return hi - ((halfSquare - (mul(s, halfSquare+series) + lo)) - f)
}
