package intrinsic

import (
	"math/big"
	"math/bits"

	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/object"
)

const bigInteger = "java/math/BigInteger"

func numberRows() []group {
	return []group{
		{bigInteger, []Row{
			{Method: "multiplyToLen([II[II[I)[I", ID: MultiplyWords, Body: multiplyToLen},
			{Method: "implMulAdd([I[IIII)I", ID: MultiplyAddWords, Leaf: mulAdd},
			{Method: "implSquareToLen([II[II)[I", ID: SquareWords},
			{Method: "oddModPow(Ljava/math/BigInteger;Ljava/math/BigInteger;)Ljava/math/BigInteger;", Body: oddModPow},
		}},
	}
}

// A BigInteger's magnitude has 32-bit words, the highest first. Go's has larger ones, the lowest first.
const wordsPerGoWord = bits.UintSize / 32

func numberOf(magnitude []uint32) *big.Int {
	words := make([]big.Word, (len(magnitude)+wordsPerGoWord-1)/wordsPerGoWord)
	for i := range magnitude {
		words[i/wordsPerGoWord] |= big.Word(magnitude[len(magnitude)-1-i]) << (i % wordsPerGoWord * 32)
	}
	return new(big.Int).SetBits(words)
}

// newMagnitude returns an array of a length that is enough for a number.
func newMagnitude(t *object.Mutator, n *big.Int, length int) (heap.Ref, error) {
	array, err := t.AllocateArray(t.Classes.Primitive(classfile.Int).Array.Load(), int32(length))
	if err != nil {
		return heap.Null, err
	}
	magnitude, words := heap.Elements[uint32](t.Heap, array), n.Bits()
	for i := range min(length, len(words)*wordsPerGoWord) {
		magnitude[length-1-i] = uint32(words[i/wordsPerGoWord] >> (i % wordsPerGoWord * 32))
	}
	return array, nil
}

// multiplyToLen takes only a call that gives no array for the result. Early updates of JDK 8 have a receiver.
func multiplyToLen(t *object.Mutator, a Args) (heap.Value, bool, error) {
	const parameters = 5
	if len(a) != parameters || a[4].Ref() != heap.Null {
		return heap.Void, false, nil
	}
	x, _ := part[uint32](t, a[0], 0, a[1].Int())
	y, _ := part[uint32](t, a[2], 0, a[3].Int())
	if len(x) == 0 || len(y) == 0 {
		return heap.Void, false, nil
	}
	var product big.Int
	work(t, len(x)*len(y), func() { product.Mul(numberOf(x), numberOf(y)) })
	result, err := newMagnitude(t, &product, len(x)+len(y))
	return result.Value(), true, err
}

// mulAdd adds in*k to out, and returns the carry. Its offset counts from the low end of out.
func mulAdd(t *object.Mutator, a Args) (heap.Value, bool) {
	offset, n, k := a[2].Int(), a[3].Int(), uint64(uint32(a[4].Int()))
	all, _ := whole[uint32](t, a[0])
	out, hasOut := part[uint32](t, a[0], int32(len(all))-offset-n, n)
	in, hasIn := part[uint32](t, a[1], 0, n)
	if !hasOut || !hasIn {
		return heap.Void, false
	}
	var carry uint64
	for i := len(in) - 1; i >= 0; i-- {
		sum := uint64(in[i])*k + uint64(out[i]) + carry
		out[i], carry = uint32(sum), sum>>32
	}
	return heap.Int(int32(carry)), true
}

// oddModPow is given no negative number. Like the library's, it does not take constant time.
func oddModPow(t *object.Mutator, a Args) (heap.Value, bool, error) {
	operand := func(v heap.Value) *big.Int {
		return numberOf(heap.Elements[uint32](t.Heap, t.Fields(v.Ref(), bigInteger).Ref("mag")))
	}
	base, exponent, modulus := operand(a[0]), operand(a[1]), operand(a[2])
	if base.Sign() == 0 || exponent.BitLen() <= 1 { // The library answers with an object that it has.
		return heap.Void, false, nil
	}
	var power big.Int
	words := len(modulus.Bits()) * wordsPerGoWord
	work(t, words*(words*exponent.BitLen()+len(base.Bits())), func() { power.Exp(base, exponent, modulus) })
	magnitude, err := newMagnitude(t, &power, (power.BitLen()+31)/32)
	if err != nil {
		return heap.Void, false, err
	}
	result, err := t.Allocate(t.Classes.ClassOf(a[0].Ref()).Ancestor(bigInteger))
	if err != nil {
		return heap.Void, false, err
	}
	fields := t.Fields(result, bigInteger) // The others are caches.
	fields.SetInt("signum", int32(power.Sign()))
	fields.SetRef("mag", magnitude)
	return result.Value(), true, nil
}
