package fpmath

import "math"

const (
	turnSteps    = 256 // The entries of sinTable, which spans a full turn.
	quarterSteps = turnSteps / 4
)

// An angle is a number of steps of sinTable and a distance r, of at most half a step, in radians.
type angle struct {
	steps            int32
	r                pair    // Shortened.
	sinRest, cosRest float64 // sin r - r and cos r - 1.
}

// toSteps subtracts the nearest whole number of steps from an x below 2**17, to within 2**-94.
func toSteps(x float64) (steps int32, r pair) {
	// π in three pieces, the first two short enough that their multiples are exact.
	const pi1, pi2 = 0x1.921fb54p1, 0x442d184p-55
	const pi3, perPi = math.Pi - pi1 - pi2, turnSteps / 2
	n, steps := nearestInteger(mul(x, perPi/math.Pi))
	r = exactSum(x-mul(n, pi1/perPi), mul(n, -pi2/perPi))
	return steps, pair{r.hi, r.lo - mul(n, pi3/perPi)}
}

// set takes a finite x apart.
func (a *angle) set(x float64) {
	steps, distance := toSteps(x)
	if size := math.Abs(x); size >= 0x1p17 || math.Abs(distance.hi) < 0x1p-26 && size > 1 {
		// Too few of those bits are right, should this be near a zero of the function.
		quadrant, reduced, tail := reduce(x)
		steps, distance = toSteps(reduced)
		steps += quadrant * quarterSteps
		distance.lo += tail
	}
	r := distance.rounded()
	z := r * r
	a.steps, a.r = steps, distance.shortened()
	a.sinRest = mul(r*z, -1.0/6+mul(z, 1.0/120-mul(z, 1.0/5040)))
	a.cosRest = mul(z, (-1.0/2+mul(z, 1.0/24))+mul(z*z, -1.0/720+mul(z, 1.0/40320)))
}

// sin returns the sine of the angle plus some steps: sin(p + r) = sin p * cos r + cos p * sin r.
func (a *angle) sin(ahead int32) pair {
	sin := sinTable[(a.steps+ahead)&(turnSteps-1)]
	cos := sinTable[(a.steps+ahead+quarterSteps)&(turnSteps-1)]
	sum := exactSum(sin.hi, mul(cos.hi, a.r.hi))
	cutOff := sum.lo + (sin.lo + mul(cos.lo, a.r.hi))
	return pair{sum.hi, cutOff + (mul(cos.rounded(), a.r.lo+a.sinRest) + mul(sin.rounded(), a.cosRest))}
}

func NearestSin(x float64) float64 {
	if m := magnitude(x); m < highTiny || m >= highInf {
		return Sin(x)
	}
	var a angle
	a.set(x)
	return a.sin(0).rounded()
}

func NearestCos(x float64) float64 {
	if m := magnitude(x); m < highTiny || m >= highInf {
		return Cos(x)
	}
	var a angle
	a.set(x)
	return a.sin(quarterSteps).rounded()
}

func NearestTan(x float64) float64 {
	if m := magnitude(x); m < highTiny || m >= highInf {
		return Tan(x)
	}
	var a angle
	a.set(x)
	return a.sin(0).over(a.sin(quarterSteps))
}
