package math

import (
	"math"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
)

// Tables returns the replaced methods of Math, and the natives of StrictMath. Each release has
// fewer of those, and JDK 21 has none.
func Tables(host *native.Host) []native.Table {
	return []native.Table{mathTable(host.Release), {Class: "java/lang/StrictMath", Methods: []native.Method{
		{Method: "sin(D)D", Func: unary(Sin)},
		{Method: "cos(D)D", Func: unary(Cos)},
		{Method: "tan(D)D", Func: unary(Tan)},
		{Method: "asin(D)D", Func: unary(Asin)},
		{Method: "acos(D)D", Func: unary(Acos)},
		{Method: "atan(D)D", Func: unary(Atan)},
		{Method: "atan2(DD)D", Func: binary(Atan2)},
		{Method: "sinh(D)D", Func: unary(Sinh)},
		{Method: "cosh(D)D", Func: unary(Cosh)},
		{Method: "tanh(D)D", Func: unary(Tanh)},
		{Method: "exp(D)D", Func: unary(Exp)},
		{Method: "expm1(D)D", Func: unary(Expm1)},
		{Method: "log(D)D", Func: unary(Log)},
		{Method: "log10(D)D", Func: unary(Log10)},
		{Method: "log1p(D)D", Func: unary(Log1p)},
		{Method: "pow(DD)D", Func: binary(Pow)},
		{Method: "sqrt(D)D", Func: unary(math.Sqrt)},
		{Method: "cbrt(D)D", Func: unary(Cbrt)},
		{Method: "hypot(DD)D", Func: binary(Hypot)},
		{Method: "IEEEremainder(DD)D", Func: binary(IEEERemainder)},
	}}}
}

func unary(f func(float64) float64) java.Native {
	return func(_ *java.Env, a java.Args) (heap.Value, error) { return heap.Double(f(a[0].Double())), nil }
}

func binary(f func(x, y float64) float64) java.Native {
	return func(_ *java.Env, a java.Args) (heap.Value, error) {
		return heap.Double(f(a[0].Double(), a[1].Double())), nil
	}
}

// mathTable replaces the methods of Math that HotSpot does. The rest call StrictMath, as under java.
func mathTable(release int) native.Table {
	sin, cos, tan := nearestSin, nearestCos, nearestTan
	if release == 8 {
		sin, cos, tan = unreduced(sin, Sin), unreduced(cos, Cos), unreduced(tan, Tan)
	}
	rows := []native.Intrinsic{
		{Method: "sin(D)D", Func: unaryIntrinsic(sin)},
		{Method: "cos(D)D", Func: unaryIntrinsic(cos)},
		{Method: "tan(D)D", Func: unaryIntrinsic(tan)},
		{Method: "exp(D)D", Func: unaryIntrinsic(nearestExp)},
		{Method: "log(D)D", Func: unaryIntrinsic(nearestLog)},
		{Method: "log10(D)D", Func: unaryIntrinsic(nearestLog10)},
		{Method: "pow(DD)D", Func: powIntrinsic},
	}
	if release >= 24 {
		rows = append(rows, native.Intrinsic{Method: "tanh(D)D", Func: unaryIntrinsic(nearestTanh)})
	}
	if release >= 25 {
		rows = append(rows, native.Intrinsic{Method: "cbrt(D)D", Func: unaryIntrinsic(nearestCbrt)})
	}
	// An intrinsic serves only direct calls that are linked. The Java method has other results, so
	// a hook takes the rest: a site's first call, reflection and method handles.
	table := native.Table{Class: "java/lang/Math", Intrinsics: rows}
	for _, row := range rows {
		table.Hooks = append(table.Hooks, native.Hook{Method: row.Method, Func: asHook(row.Func)})
	}
	return table
}

// unreduced keeps the more exact function to angles within π/4. Beyond, JDK 8 has StrictMath's results.
func unreduced(nearest, strict func(float64) float64) func(float64) float64 {
	return func(x float64) float64 {
		if math.Abs(x) <= quarterPi {
			return nearest(x)
		}
		return strict(x)
	}
}

// number leaves it to the library to choose the bits of a NaN.
func number(x float64) (heap.Value, bool) { return heap.Double(x), !math.IsNaN(x) }

func unaryIntrinsic(f func(float64) float64) java.Intrinsic {
	return func(_ *java.Env, a java.Args) (heap.Value, bool) { return number(f(a[0].Double())) }
}

func powIntrinsic(_ *java.Env, a java.Args) (heap.Value, bool) {
	base, exponent := a[0].Double(), a[1].Double()
	return number(nearestPow(base, exponent))
}

func asHook(intrinsic java.Intrinsic) java.Hook {
	return func(t *java.Env, a java.Args) (heap.Value, bool, error) {
		result, done := intrinsic(t, a)
		return result, done, nil
	}
}
