package math

import (
	"math"

	"gojava/internal/heap"
	"gojava/internal/interp"
	"gojava/internal/natives/native"
)

// Tables returns StrictMath's natives. Each release has fewer, and JDK 21 has none.
func Tables(*native.Host) []native.Table {
	return []native.Table{{Class: "java/lang/StrictMath", Methods: []native.Method{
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

func unary(f func(float64) float64) interp.Native {
	return func(_ *interp.Thread, a interp.Args) (heap.Value, error) { return heap.Double(f(a[0].Double())), nil }
}

func binary(f func(x, y float64) float64) interp.Native {
	return func(_ *interp.Thread, a interp.Args) (heap.Value, error) {
		return heap.Double(f(a[0].Double(), a[1].Double())), nil
	}
}
