package ir

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestRemainderIsExact(t *testing.T) {
	values := []float64{0, 1, 0.1, 3, 1 << 52, 1 << 53, math.MaxFloat64, math.SmallestNonzeroFloat64, math.Inf(1), math.NaN()}
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		v := math.Ldexp(random.Float64(), random.IntN(70))
		multiple := v * float64(random.IntN(1000))
		values = append(values, v, math.Nextafter(multiple, 0), multiple, math.Float64frombits(random.Uint64()))
	}
	for _, y := range values {
		for _, x := range values {
			for _, x := range [...]float64{x, -x} {
				got, want := Remainder(x, y), math.Mod(x, y)
				if math.Float64bits(got) != math.Float64bits(want) && !math.IsNaN(want) || math.IsNaN(got) != math.IsNaN(want) {
					t.Fatalf("Remainder(%v, %v) = %v, want %v", x, y, got, want)
				}
			}
		}
	}
}
