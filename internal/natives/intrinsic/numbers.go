package intrinsic

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
)

const bigInteger = "java/math/BigInteger"

func numberTables() []native.Table {
	return []native.Table{
		{Class: "java/lang/Math", Intrinsics: []native.Intrinsic{
			{Method: "floor(D)D", Func: unary(math.Floor)},
			{Method: "ceil(D)D", Func: unary(math.Ceil)},
			{Method: "rint(D)D", Func: unary(math.RoundToEven)},
			{Method: "multiplyHigh(JJ)J", Func: multiplyHigh},
		}, Hooks: []native.Hook{ // The library computes these with BigDecimal.
			{Method: "fma(DDD)D", Func: fusedDouble},
			{Method: "fma(FFF)F", Func: fusedFloat},
		}},
		{Class: bigInteger, Intrinsics: []native.Intrinsic{
			{Method: "implMultiplyToLen([II[II[I)[I", Func: multiplyToLen},
			{Method: "implMulAdd([I[IIII)I", Func: mulAdd},
		}, Hooks: []native.Hook{
			{Method: "oddModPow(Ljava/math/BigInteger;Ljava/math/BigInteger;)Ljava/math/BigInteger;", Func: oddModPow},
		}},
	}
}

// number leaves it to the library to choose the bits of a NaN.
func number(x float64) (heap.Value, bool) { return heap.Double(x), !math.IsNaN(x) }

func unary(f func(float64) float64) java.Intrinsic {
	return func(_ *java.Env, a java.Args) (heap.Value, bool) { return number(f(a[0].Double())) }
}

func multiplyHigh(_ *java.Env, a java.Args) (heap.Value, bool) {
	x, y := a[0].Long(), a[1].Long()
	high, _ := bits.Mul64(uint64(x), uint64(y))
	return heap.Long(int64(high) - x>>63&y - y>>63&x), true
}

func fusedDouble(_ *java.Env, a java.Args) (heap.Value, bool, error) {
	result := math.FMA(a[0].Double(), a[1].Double(), a[2].Double())
	return heap.Double(result), !math.IsNaN(result), nil
}

// fusedFloat works in doubles, where the product is exact. Rounding the sum to odd keeps the second
// rounding, to float, from going the wrong way.
func fusedFloat(_ *java.Env, a java.Args) (heap.Value, bool, error) {
	product, addend := float64(float64(a[0].Float())*float64(a[1].Float())), float64(a[2].Float())
	sum := product + addend
	share := sum - product
	if lost := (product - (sum - share)) + (addend - share); lost != 0 && math.Float64bits(sum)&1 == 0 && !math.IsInf(sum, 0) {
		sum = math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
	}
	return heap.Float(float32(sum)), !math.IsNaN(sum), nil
}

// addProduct adds in*k to out, which is as long, and returns the carry. The highest word is first.
func addProduct(out, in []uint32, k uint32) (carry uint32) {
	for i := len(in) - 1; i >= 0; i-- {
		sum := uint64(in[i])*uint64(k) + uint64(out[i]) + uint64(carry)
		out[i], carry = uint32(sum), uint32(sum>>32)
	}
	return carry
}

func multiplyToLen(t *java.Env, a java.Args) (heap.Value, bool) {
	x, _ := part[uint32](t, a[0], 0, a[1].Int())
	y, _ := part[uint32](t, a[2], 0, a[3].Int())
	z, ok := part[uint32](t, a[4], 0, int32(len(x)+len(y)))
	if !ok || len(x) == 0 || len(y) == 0 || a[4].Ref() == a[0].Ref() || a[4].Ref() == a[2].Ref() {
		return heap.Void, false
	}
	clear(z)
	for i := len(x) - 1; i >= 0; i-- {
		z[i] = addProduct(z[i+1:], y, x[i])
	}
	return a[4], true
}

// mulAdd has an offset that counts from the low end of its output.
func mulAdd(t *java.Env, a java.Args) (heap.Value, bool) {
	all, _ := whole[uint32](t, a[0])
	n := a[3].Int()
	out, hasOut := part[uint32](t, a[0], int32(len(all))-a[2].Int()-n, n)
	in, hasIn := part[uint32](t, a[1], 0, n)
	if !hasOut || !hasIn {
		return heap.Void, false
	}
	return heap.Int(int32(addProduct(out, in, uint32(a[4].Int())))), true
}

// oddModPow is given no negative number. Like the library's, it does not take constant time.
func oddModPow(t *java.Env, a java.Args) (heap.Value, bool, error) {
	var base, exponent, modulus big.Int
	for i, n := range [...]*big.Int{&base, &exponent, &modulus} {
		var magnitude []byte
		for _, word := range heap.Elements[uint32](t.Heap, t.Object(a[i].Ref(), bigInteger).Ref("mag")) {
			magnitude = binary.BigEndian.AppendUint32(magnitude, word)
		}
		n.SetBytes(magnitude)
	}
	if base.Sign() == 0 || exponent.BitLen() <= 1 { // The library answers with an object that it has.
		return heap.Void, false, nil
	}
	t.Blocking(func() { base.Exp(&base, &exponent, &modulus) })
	magnitude, err := t.AllocateArray(t.Classes.Known.Bytes, int32(base.BitLen()+7)/8)
	if err != nil {
		return heap.Void, false, err
	}
	base.FillBytes(t.Heap.Bytes(magnitude))
	result, err := t.New(bigInteger, "(I[B)V", heap.Int(1), magnitude.Value())
	return result.Value(), true, err
}
