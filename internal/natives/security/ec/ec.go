// Package ec has the natives of the SunEC provider of JDK 8 and 11: ECDSA and ECDH on the named
// curves over prime fields. The curves' parameters come from the library's own table.
//
// The arithmetic is math/big's, whose time depends on its operands. The library uses private keys
// on P-256, P-384 and P-521 in its own constant-time Java code, and comes here only to verify.
package ec

import (
	"math/big"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/throw"
)

const (
	badParameters throw.Class = "java/security/InvalidAlgorithmParameterException"
	badKey        throw.Class = "java/security/KeyException"
)

// Tables returns the natives of this area.
func Tables(*native.Host) []native.Table {
	return []native.Table{
		{Class: "sun/security/ec/ECKeyPairGenerator", Until: 11, Methods: []native.Method{
			{Method: "isCurveSupported([B)Z", Func: isSupported},
			{Method: "generateECKeyPair(I[B[B)[Ljava/lang/Object;", Func: onCurve(1, generateKeyPair)},
		}},
		{Class: "sun/security/ec/ECDSASignature", Until: 11, Methods: []native.Method{
			{Method: "signDigest([B[B[B[BI)[B", Func: onCurve(2, signDigest)},
			{Method: "verifySignedDigest([B[B[B[B)Z", Func: onCurve(3, verifyDigest)},
		}},
		{Class: "sun/security/ec/ECDHKeyAgreement", Until: 11, Methods: []native.Method{
			{Method: "deriveKey([B[B[B)[B", Func: onCurve(2, deriveKey)},
		}},
	}
}

// namedCurve returns the curve for an encoded object identifier, or nil if it is not over a prime field.
func namedCurve(t *java.Env, identifier heap.Ref) (*curve, error) {
	const spec = "java/security/spec/"
	found, err := t.CallStatic("sun/security/util/ECUtil", "getECParameterSpec(Ljava/security/Provider;[B)L"+spec+"ECParameterSpec;",
		heap.Null.Value(), identifier.Value())
	if err != nil || found.Ref() == heap.Null {
		return nil, err
	}
	parameters := t.Fields(found.Ref(), spec+"ECParameterSpec")
	equation, generator := t.Fields(parameters.Ref("curve"), spec+"EllipticCurve"), t.Fields(parameters.Ref("g"), spec+"ECPoint")
	field := equation.Ref("field")
	if t.Classes.ClassOf(field).Ancestor(spec+"ECFieldFp") == nil {
		return nil, nil
	}
	return &curve{
		p: magnitude(t, t.Fields(field, spec+"ECFieldFp").Ref("p")), n: magnitude(t, parameters.Ref("n")),
		a: magnitude(t, equation.Ref("a")), b: magnitude(t, equation.Ref("b")),
		generator: &point{magnitude(t, generator.Ref("x")), magnitude(t, generator.Ref("y"))},
	}, nil
}

// magnitude returns the absolute value of a BigInteger.
func magnitude(t *java.Env, integer heap.Ref) *big.Int {
	n := new(big.Int)
	for _, word := range heap.Elements[int32](t.Heap, t.Fields(integer, "java/math/BigInteger").Ref("mag")) {
		n.Or(n.Lsh(n, 32), big.NewInt(int64(uint32(word))))
	}
	return n
}

func isSupported(t *java.Env, a java.Args) (heap.Value, error) {
	identifier := a[0].Ref()
	c, err := namedCurve(t, identifier)
	return heap.Bool(c != nil), err
}

// An operation gets the curve, and the native's arguments.
type operation func(t *java.Env, c *curve, a java.Args) (heap.Value, error)

// onCurve makes a native of an operation, given which argument names the curve.
func onCurve(identifier int, run operation) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) {
		c, err := namedCurve(t, a[identifier].Ref())
		if err != nil {
			return heap.Void, err
		}
		if c == nil {
			return heap.Void, throw.New(badParameters, "gojava supports only the named curves over prime fields")
		}
		return run(t, c, a)
	}
}

func generateKeyPair(t *java.Env, c *curve, a java.Args) (heap.Value, error) {
	seed := a[2].Ref()
	k := c.scalar(t.Heap.Bytes(seed))
	private, err := t.NewBytes(k.Bytes())
	if err != nil {
		return heap.Void, err
	}
	public, err := t.NewBytes(c.encode(c.multiply(c.generator, k)))
	if err != nil {
		return heap.Void, err
	}
	return native.Object(t.NewArrayOf(t.Classes.Known.Object, private, public))
}

func signDigest(t *java.Env, c *curve, a java.Args) (heap.Value, error) {
	digest, private, seed := a[0].Ref(), a[1].Ref(), a[3].Ref()
	signature := c.sign(t.Heap.Bytes(digest), new(big.Int).SetBytes(t.Heap.Bytes(private)), c.scalar(t.Heap.Bytes(seed)))
	if signature == nil {
		return heap.Void, throw.New(badKey, "the random seed gives no signature")
	}
	return native.Object(t.NewBytes(signature))
}

func verifyDigest(t *java.Env, c *curve, a java.Args) (heap.Value, error) {
	signature, digest, encoded := a[0].Ref(), a[1].Ref(), a[2].Ref()
	public := c.decode(t.Heap.Bytes(encoded))
	return heap.Bool(public != nil && c.verify(t.Heap.Bytes(signature), t.Heap.Bytes(digest), public)), nil
}

func deriveKey(t *java.Env, c *curve, a java.Args) (heap.Value, error) {
	private, public := a[0].Ref(), a[1].Ref()
	shared := c.multiply(c.decode(t.Heap.Bytes(public)), new(big.Int).SetBytes(t.Heap.Bytes(private)))
	if shared == nil {
		return heap.Void, throw.New(badKey, "the keys give no point of the curve")
	}
	return native.Object(t.NewBytes(shared.x.FillBytes(make([]byte, byteLength(c.p)))))
}
