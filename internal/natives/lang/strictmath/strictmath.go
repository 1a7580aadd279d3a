// Package strictmath holds the natives of java.lang.StrictMath.
package strictmath

import (
	"math"

	"gojava/internal/heap"
	"gojava/internal/intrinsic/fpmath"
	"gojava/internal/java"
	"gojava/internal/natives/native"
)

// Tables returns the natives of StrictMath. Each release has fewer of those, and JDK 21 has none.
func Tables(*native.Host) []native.Table {
	return []native.Table{{Class: "java/lang/StrictMath", Until: 17, Methods: []native.Method{
		{Method: "sin(D)D", Func: unary(fpmath.Sin)},
		{Method: "cos(D)D", Func: unary(fpmath.Cos)},
		{Method: "tan(D)D", Func: unary(fpmath.Tan)},
		{Method: "asin(D)D", Func: unary(fpmath.Asin)},
		{Method: "acos(D)D", Func: unary(fpmath.Acos)},
		{Method: "atan(D)D", Func: unary(fpmath.Atan)},
		{Method: "atan2(DD)D", Func: binary(fpmath.Atan2)},
		{Method: "sinh(D)D", Func: unary(fpmath.Sinh)},
		{Method: "cosh(D)D", Func: unary(fpmath.Cosh)},
		{Method: "tanh(D)D", Func: unary(fpmath.Tanh)},
		{Method: "exp(D)D", Func: unary(fpmath.Exp), Until: 8},
		{Method: "expm1(D)D", Func: unary(fpmath.Expm1)},
		{Method: "log(D)D", Func: unary(fpmath.Log)},
		{Method: "log10(D)D", Func: unary(fpmath.Log10)},
		{Method: "log1p(D)D", Func: unary(fpmath.Log1p)},
		{Method: "pow(DD)D", Func: binary(fpmath.Pow), Until: 8},
		{Method: "sqrt(D)D", Func: unary(math.Sqrt)},
		{Method: "cbrt(D)D", Func: unary(fpmath.Cbrt), Until: 8},
		{Method: "hypot(DD)D", Func: binary(fpmath.Hypot), Until: 8},
		{Method: "IEEEremainder(DD)D", Func: binary(fpmath.IEEERemainder)},
	}}}
}

func unary(f func(float64) float64) java.Native {
	return func(_ *java.Env, a java.Args) (heap.Value, error) {
		x := a[0].Double()
		return heap.Double(f(x)), nil
	}
}

func binary(f func(x, y float64) float64) java.Native {
	return func(_ *java.Env, a java.Args) (heap.Value, error) {
		x, y := a[0].Double(), a[1].Double()
		return heap.Double(f(x, y)), nil
	}
}
