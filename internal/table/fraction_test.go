package table

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestFractionsAreSpeltAsStrconvDoes(t *testing.T) {
	agrees := func(x float64) (taken bool) {
		got, taken := appendFraction(nil, x)
		if want := strconv.FormatFloat(x, 'g', -1, 64); taken && string(got) != want {
			t.Fatalf("%s is spelt %s", want, got)
		}
		return taken
	}
	for _, x := range []float64{0, 1, -0.3, 2.5, 5e-324, math.Inf(1), math.NaN()} {
		require.False(t, agrees(x))
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 100_000 {
		require.True(t, agrees((0.1+0.9*random.Float64())*math.Pow10(-random.IntN(11))))
		short := float64(random.IntN(1000)) / math.Pow10(random.IntN(16))
		halfway := math.Ldexp(float64(random.IntN(1<<18)), -random.IntN(50)) // its exact digits end in 5
		for _, x := range []float64{short, halfway, float64(random.Float32())} {
			agrees(x)
			agrees(math.Nextafter(x, 0))
			agrees(math.Nextafter(x, 1))
		}
	}
}
