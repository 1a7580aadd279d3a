package intrinsic

import (
	"math"
	"math/bits"
	"slices"

	"gojava/internal/heap"
	"gojava/internal/intrinsic/fpmath"
	"gojava/internal/jdk"
	"gojava/internal/object"
)

func mathRows(release jdk.Release) []group {
	exact := []Row{
		{Method: "sqrt(D)D", ID: SquareRoot},
		{Method: "min(II)I", ID: MinInt},
		{Method: "max(II)I", ID: MaxInt},
		{Method: "min(JJ)J", ID: MinLong},
		{Method: "max(JJ)J", ID: MaxLong},
		{Method: "abs(I)I", ID: AbsInt},
		{Method: "abs(J)J", ID: AbsLong},
		{Method: "abs(D)D", ID: AbsDouble},
	}
	sin, cos, tan := fpmath.NearestSin, fpmath.NearestCos, fpmath.NearestTan
	if !release.ReplacesWideAngles() {
		sin, cos, tan = unreduced(sin, fpmath.Sin), unreduced(cos, fpmath.Cos), unreduced(tan, fpmath.Tan)
	}
	power := defining("pow(DD)D", dyadic(fpmath.NearestPow))
	power.ID = Power
	rows := []Row{
		{Method: "floor(D)D", ID: Floor, Leaf: unary(math.Floor)},
		{Method: "ceil(D)D", ID: Ceil, Leaf: unary(math.Ceil)},
		{Method: "rint(D)D", ID: Rint, Leaf: unary(math.RoundToEven)},
		{Method: "multiplyHigh(JJ)J", ID: MultiplyHigh, Leaf: multiplyHigh},
		{Method: "fma(DDD)D", ID: FusedMultiplyAdd, Body: fusedDouble}, // The library computes these two with BigDecimal.
		{Method: "fma(FFF)F", ID: FusedMultiplyAdd, Body: fusedFloat},

		// The methods that HotSpot does not replace call StrictMath, as under java.
		defining("sin(D)D", unary(sin)),
		defining("cos(D)D", unary(cos)),
		defining("tan(D)D", unary(tan)),
		defining("exp(D)D", unary(fpmath.NearestExp)),
		defining("log(D)D", unary(fpmath.NearestLog)),
		defining("log10(D)D", unary(fpmath.NearestLog10)),
		power,
	}
	if release.ReplacesTanh() {
		rows = append(rows, defining("tanh(D)D", unary(fpmath.NearestTanh)))
	}
	if release.ReplacesCbrt() {
		rows = append(rows, defining("cbrt(D)D", unary(fpmath.NearestCbrt)))
	}
	return []group{{"java/lang/StrictMath", slices.Concat(exact, strictRows())}, {"java/lang/Math", append(rows, exact...)}}
}

// strictRows spare StrictMath's natives the trip through the driver.
func strictRows() []Row {
	native := func(method string, leaf Leaf) Row {
		return Row{Method: method, ID: CallsLeaf, Leaf: leaf, OnlyNative: true}
	}
	return []Row{
		native("sin(D)D", unary(fpmath.Sin)), native("cos(D)D", unary(fpmath.Cos)), native("tan(D)D", unary(fpmath.Tan)),
		native("asin(D)D", unary(fpmath.Asin)), native("acos(D)D", unary(fpmath.Acos)), native("atan(D)D", unary(fpmath.Atan)),
		native("sinh(D)D", unary(fpmath.Sinh)), native("cosh(D)D", unary(fpmath.Cosh)), native("tanh(D)D", unary(fpmath.Tanh)),
		native("log(D)D", unary(fpmath.Log)), native("log10(D)D", unary(fpmath.Log10)), native("log1p(D)D", unary(fpmath.Log1p)),
		native("expm1(D)D", unary(fpmath.Expm1)), native("atan2(DD)D", dyadic(fpmath.Atan2)),
	}
}

// defining returns the row of a method whose Java code has other results. A leaf serves only direct calls
// that are linked, so a body takes the rest: a call's first execution, reflection and method handles.
func defining(method string, leaf Leaf) Row {
	return Row{Method: method, ID: CallsLeaf, Leaf: leaf, Defining: true, Body: func(t *object.Mutator, a Args) (heap.Value, bool, error) {
		result, done := leaf(t, a)
		return result, done, nil
	}}
}

// unreduced keeps the more exact function to angles within π/4.
func unreduced(nearest, strict func(float64) float64) func(float64) float64 {
	return func(x float64) float64 {
		if math.Abs(x) <= math.Pi/4 {
			return nearest(x)
		}
		return strict(x)
	}
}

// number leaves it to the library to choose the bits of a NaN.
func number(x float64) (heap.Value, bool) { return heap.Double(x), !math.IsNaN(x) }

func unary(f func(float64) float64) Leaf {
	return func(_ *object.Mutator, a Args) (heap.Value, bool) { return number(f(a[0].Double())) }
}

func dyadic(f func(x, y float64) float64) Leaf {
	return func(_ *object.Mutator, a Args) (heap.Value, bool) { return number(f(a[0].Double(), a[1].Double())) }
}

func multiplyHigh(_ *object.Mutator, a Args) (heap.Value, bool) {
	x, y := a[0].Long(), a[1].Long()
	high, _ := bits.Mul64(uint64(x), uint64(y))
	return heap.Long(int64(high) - x>>63&y - y>>63&x), true
}

func fusedDouble(_ *object.Mutator, a Args) (heap.Value, bool, error) {
	result := math.FMA(a[0].Double(), a[1].Double(), a[2].Double())
	return heap.Double(result), !math.IsNaN(result), nil
}

// fusedFloat works in doubles, where the product is exact. Rounding the sum to odd keeps the second
// rounding, to float, from going the wrong way.
func fusedFloat(_ *object.Mutator, a Args) (heap.Value, bool, error) {
	product, addend := float64(float64(a[0].Float())*float64(a[1].Float())), float64(a[2].Float())
	sum := product + addend
	share := sum - product
	if lost := (product - (sum - share)) + (addend - share); lost != 0 && math.Float64bits(sum)&1 == 0 && !math.IsInf(sum, 0) {
		sum = math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
	}
	return heap.Float(float32(sum)), !math.IsNaN(sum), nil
}
