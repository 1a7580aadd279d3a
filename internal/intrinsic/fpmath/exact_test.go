package fpmath

import (
	"math"
	"math/big"
)

// The functions here work to 200 bits, by the plainest series. The tables and tests rest on them.

const exactBits = 200

func exact(x float64) *big.Float { return new(big.Float).SetPrec(exactBits).SetFloat64(x) }

func plus(x, y *big.Float) *big.Float     { return exact(0).Add(x, y) }
func minus(x, y *big.Float) *big.Float    { return exact(0).Sub(x, y) }
func product(x, y *big.Float) *big.Float  { return exact(0).Mul(x, y) }
func quotient(x, y *big.Float) *big.Float { return exact(0).Quo(x, y) }

func toDouble(x *big.Float) float64 {
	nearest, _ := x.Float64()
	return nearest
}

// sumSeries adds up first and the terms that follow, each the one before times x over divisor(n).
func sumSeries(first, x *big.Float, divisor func(n float64) float64) *big.Float {
	sum, term := first, first
	for n := 1.0; term.Sign() != 0 && term.MantExp(nil) > sum.MantExp(nil)-exactBits; n++ {
		term = quotient(product(term, x), exact(divisor(n)))
		sum = plus(sum, term)
	}
	return sum
}

func exactExp(x *big.Float) *big.Float {
	const halvings = 12
	y := sumSeries(exact(1), quotient(x, exact(1<<halvings)), func(n float64) float64 { return n })
	for range halvings {
		y = product(y, y)
	}
	return y
}

// exactLog improves a guess by Halley's method, which triples the bits at each step.
func exactLog(x *big.Float) *big.Float {
	y := exact(Log(toDouble(x)))
	for range 2 {
		e := exactExp(y)
		y = plus(y, product(exact(2), quotient(minus(x, e), plus(x, e))))
	}
	return y
}

// exactPi follows x + sin x to its fixed point, with enough bits to reduce any double.
func exactPi() *big.Float {
	const bits = 1400
	wide := func(x float64) *big.Float { return new(big.Float).SetPrec(bits).SetFloat64(x) }
	x := wide(math.Pi)
	for range 3 {
		sin, term, square := wide(0), wide(0).Set(x), wide(0).Mul(x, x)
		for n := 2.0; term.MantExp(nil) > -bits; n += 2 {
			sin.Add(sin, term)
			term.Mul(term, square).Quo(term, wide(-n*(n+1)))
		}
		x.Add(x, sin)
	}
	return x
}

// exactSin returns the sine of x plus some quarter turns.
func exactSin(x *big.Float, quarters float64, pi *big.Float) *big.Float {
	halfTurns := new(big.Float).Quo(x, pi)
	halfTurns.Add(halfTurns, exact(quarters/2))
	whole, _ := halfTurns.Int(nil)
	r := product(halfTurns.Sub(halfTurns, new(big.Float).SetInt(whole)), pi)
	sin := sumSeries(r, product(r, r), func(n float64) float64 { return -2 * n * (2*n + 1) })
	if whole.Bit(0) == 1 {
		return exact(0).Neg(sin)
	}
	return sin
}
