package ec

import "math/big"

// A curve is y² = x³ + ax + b over the integers modulo the prime p, with a generator of order n
// (SEC 1 §3.1.1).
type curve struct {
	p, a, b, n *big.Int
	generator  *point
}

// A point is in affine coordinates, and never changes. Nil is the point at infinity.
type point struct{ x, y *big.Int }

func byteLength(n *big.Int) int { return (n.BitLen() + 7) / 8 }

func product(x, y, modulus *big.Int) *big.Int {
	z := new(big.Int).Mul(x, y)
	return z.Mod(z, modulus)
}

func sum(x, y *big.Int) *big.Int        { return new(big.Int).Add(x, y) }
func difference(x, y *big.Int) *big.Int { return new(big.Int).Sub(x, y) }

// quotient needs a divisor that is no multiple of the prime.
func quotient(x, y, prime *big.Int) *big.Int {
	return product(x, new(big.Int).ModInverse(y, prime), prime)
}

// add is the group law (SEC 1 §2.2.1).
func (c *curve) add(u, v *point) *point {
	var slope *big.Int
	switch {
	case u == nil:
		return v
	case v == nil:
		return u
	case u.x.Cmp(v.x) != 0:
		slope = quotient(difference(v.y, u.y), difference(v.x, u.x), c.p)
	case u.y.Cmp(v.y) != 0 || u.y.Sign() == 0:
		return nil
	default:
		square := product(u.x, u.x, c.p)
		slope = quotient(sum(sum(square, square), sum(square, c.a)), sum(u.y, u.y), c.p)
	}
	x := difference(product(slope, slope, c.p), sum(u.x, v.x))
	x.Mod(x, c.p)
	y := difference(product(slope, difference(u.x, x), c.p), u.y)
	return &point{x, y.Mod(y, c.p)}
}

// multiply is Montgomery's ladder, which makes the same steps for every scalar.
func (c *curve) multiply(u *point, k *big.Int) *point {
	ladder := [2]*point{nil, u}
	for i := max(k.BitLen(), c.n.BitLen()) - 1; i >= 0; i-- {
		bit := k.Bit(i)
		ladder[1-bit], ladder[bit] = c.add(ladder[0], ladder[1]), c.add(ladder[bit], ladder[bit])
	}
	return ladder[0]
}

// uncompressed marks the only encoding of points that the library uses (SEC 1 §2.3.3).
const uncompressed = 4

// pair returns two numbers side by side, each as long as the modulus.
func pair(first, second, modulus *big.Int) []byte {
	size := byteLength(modulus)
	return append(first.FillBytes(make([]byte, size)), second.FillBytes(make([]byte, size))...)
}

func halves(data []byte) (first, second *big.Int) {
	return new(big.Int).SetBytes(data[:len(data)/2]), new(big.Int).SetBytes(data[len(data)/2:])
}

func (c *curve) encode(u *point) []byte { return append([]byte{uncompressed}, pair(u.x, u.y, c.p)...) }

// decode returns nil for anything but a point of the curve.
func (c *curve) decode(data []byte) *point {
	if len(data) != 1+2*byteLength(c.p) || data[0] != uncompressed {
		return nil
	}
	x, y := halves(data[1:])
	right := sum(product(sum(product(x, x, c.p), c.a), x, c.p), c.b)
	if x.Cmp(c.p) >= 0 || y.Cmp(c.p) >= 0 || product(y, y, c.p).Cmp(right.Mod(right, c.p)) != 0 {
		return nil
	}
	return &point{x, y}
}

// scalar turns random bytes, many more than n has, into a number from 1 to n-1 (FIPS 186-4 §B.4.1).
func (c *curve) scalar(seed []byte) *big.Int {
	k, one := new(big.Int).SetBytes(seed), big.NewInt(1)
	return sum(k.Mod(k, difference(c.n, one)), one)
}

// message returns the leftmost bits of a digest, as many as n has.
func (c *curve) message(digest []byte) *big.Int {
	e := new(big.Int).SetBytes(digest)
	return e.Rsh(e, uint(max(0, 8*len(digest)-c.n.BitLen())))
}

// sign returns r and s (SEC 1 §4.1.3), or nil in the rare case that the nonce k does not serve.
func (c *curve) sign(digest []byte, private, k *big.Int) []byte {
	r := new(big.Int).Mod(c.multiply(c.generator, k).x, c.n)
	s := quotient(sum(c.message(digest), product(r, private, c.n)), k, c.n)
	if r.Sign() == 0 || s.Sign() == 0 {
		return nil
	}
	return pair(r, s, c.n)
}

// verify follows SEC 1 §4.1.4.
func (c *curve) verify(signature, digest []byte, public *point) bool {
	r, s := halves(signature)
	if len(signature)%2 != 0 || len(signature) > 2*byteLength(c.n) || r.Sign() == 0 || s.Sign() == 0 || r.Cmp(c.n) >= 0 || s.Cmp(c.n) >= 0 {
		return false
	}
	u := c.add(c.multiply(c.generator, quotient(c.message(digest), s, c.n)), c.multiply(public, quotient(r, s, c.n)))
	return u != nil && new(big.Int).Mod(u.x, c.n).Cmp(r) == 0
}
