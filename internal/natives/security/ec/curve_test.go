package ec

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha512"
	"math/big"
	"slices"
	"testing"
)

// curveOf converts one of NIST's curves, in all of which a is -3.
func curveOf(nist elliptic.Curve) *curve {
	p := nist.Params()
	return &curve{p: p.P, a: difference(p.P, big.NewInt(3)), b: p.B, n: p.N, generator: &point{p.Gx, p.Gy}}
}

// The digest is longer than the order of P-224, and shorter than that of P-521, which ends within a byte.
func TestAgreesWithCryptoECDSA(t *testing.T) {
	digest := sha512.Sum512([]byte("message"))
	for _, nist := range []elliptic.Curve{elliptic.P224(), elliptic.P521()} {
		t.Run(nist.Params().Name, func(t *testing.T) {
			c := curveOf(nist)
			private := c.scalar(bytes.Repeat([]byte("key"), 40))
			public := c.multiply(c.generator, private)
			key, err := ecdsa.ParseRawPrivateKey(nist, private.FillBytes(make([]byte, byteLength(c.n))))
			if err != nil {
				t.Fatal(err)
			}
			if want, err := key.PublicKey.Bytes(); err != nil || !bytes.Equal(c.encode(public), want) {
				t.Errorf("the public key is %x, want %x, %v", c.encode(public), want, err)
			}

			r, s := halves(c.sign(digest[:], private, c.scalar(bytes.Repeat([]byte("nonce"), 40))))
			if !ecdsa.Verify(&key.PublicKey, digest[:], r, s) {
				t.Error("our signature is refused")
			}
			r, s, err = ecdsa.Sign(rand.Reader, key, digest[:])
			if err != nil || !c.verify(pair(r, s, c.n), digest[:], public) {
				t.Errorf("their signature is refused: %v", err)
			}
			if c.verify(pair(r, s, c.n), digest[1:], public) {
				t.Error("it passes for another digest too")
			}
		})
	}
}

func TestMalformedSignaturesAreRefused(t *testing.T) {
	c := curveOf(elliptic.P521()) // Its numbers have spare bits, so a sum with n still fits.
	digest, private, zero := []byte("digest"), big.NewInt(12345), new(big.Int)
	public := c.multiply(c.generator, private)
	good := c.sign(digest, private, big.NewInt(67890))
	r, s := halves(good)
	for rule, signature := range map[string][]byte{
		"nothing":     nil,
		"zeros":       pair(zero, zero, c.n),
		"s is zero":   pair(r, zero, c.n),
		"s is n":      pair(r, c.n, c.n),
		"r exceeds n": pair(sum(r, c.n), s, c.n),
		"s exceeds n": pair(r, sum(s, c.n), c.n),
		"a byte more": append(slices.Clone(good), 0),
	} {
		if c.verify(signature, digest, public) {
			t.Errorf("%s: accepted", rule)
		}
	}
}

func TestOnlyPointsOfTheCurveAreDecoded(t *testing.T) {
	c := curveOf(elliptic.P521())
	g := c.generator
	good := c.encode(g)
	if c.decode(good) == nil {
		t.Error("the generator is refused")
	}
	for rule, data := range map[string][]byte{
		"nothing":       nil,
		"cut short":     good[:len(good)-1],
		"another form":  append([]byte{6}, good[1:]...),
		"off the curve": c.encode(&point{g.x, sum(g.y, big.NewInt(1))}),
		"x exceeds p":   c.encode(&point{sum(g.x, c.p), g.y}),
		"y exceeds p":   c.encode(&point{g.x, sum(g.y, c.p)}),
	} {
		if c.decode(data) != nil {
			t.Errorf("%s: accepted", rule)
		}
	}
}
