package intrinsic

import (
	"encoding/binary"
	"math/big"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/object"
)

const bigInteger = "java/math/BigInteger"

func numberRows() []group {
	return []group{
		{bigInteger, []Row{
			{Method: "multiplyToLen([II[II[I)[I", ID: MultiplyWords},
			{Method: "implMultiplyToLen([II[II[I)[I", Leaf: multiplyToLen},
			{Method: "implMulAdd([I[IIII)I", ID: MultiplyAddWords, Leaf: mulAdd},
			{Method: "implSquareToLen([II[II)[I", ID: SquareWords},
			{Method: "oddModPow(Ljava/math/BigInteger;Ljava/math/BigInteger;)Ljava/math/BigInteger;", Body: oddModPow},
		}},
	}
}

// addProduct adds in*k to out, which is as long, and returns the carry. The highest word is first.
func addProduct(out, in []uint32, k uint32) (carry uint32) {
	for i := len(in) - 1; i >= 0; i-- {
		sum := uint64(in[i])*uint64(k) + uint64(out[i]) + uint64(carry)
		out[i], carry = uint32(sum), uint32(sum>>32)
	}
	return carry
}

func multiplyToLen(t *object.Mutator, a Args) (heap.Value, bool) {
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
func mulAdd(t *object.Mutator, a Args) (heap.Value, bool) {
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
func oddModPow(t *object.Mutator, a Args) (heap.Value, bool, error) {
	var base, exponent, modulus big.Int
	for i, n := range [...]*big.Int{&base, &exponent, &modulus} {
		var magnitude []byte
		for _, word := range heap.Elements[uint32](t.Heap, t.Fields(a[i].Ref(), bigInteger).Ref("mag")) {
			magnitude = binary.BigEndian.AppendUint32(magnitude, word)
		}
		n.SetBytes(magnitude)
	}
	if base.Sign() == 0 || exponent.BitLen() <= 1 { // The library answers with an object that it has.
		return heap.Void, false, nil
	}
	t.Blocking(func() { base.Exp(&base, &exponent, &modulus) })
	result, err := newBigInteger(t, t.Classes.ClassOf(a[0].Ref()).Ancestor(bigInteger), &base)
	return result.Value(), true, err
}

// newBigInteger makes a number that is not negative. The fields that it leaves zero are caches.
func newBigInteger(t *object.Mutator, c *class.Class, n *big.Int) (heap.Ref, error) {
	const wordSize = 4
	digits := n.FillBytes(make([]byte, (n.BitLen()+31)/32*wordSize))
	magnitude, err := t.AllocateArray(t.Classes.Primitive(classfile.Int).Array.Load(), int32(len(digits)/wordSize))
	if err != nil {
		return heap.Null, err
	}
	words := heap.Elements[uint32](t.Heap, magnitude)
	for i := range words {
		words[i] = binary.BigEndian.Uint32(digits[i*wordSize:])
	}
	result, err := t.Allocate(c)
	if err != nil {
		return heap.Null, err
	}
	fields := t.Fields(result, bigInteger)
	fields.SetInt("signum", int32(n.Sign()))
	fields.SetRef("mag", magnitude)
	return result, nil
}
