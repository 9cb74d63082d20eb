package table

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

func agreesWithStrconv(t *testing.T, text string) (taken bool) {
	got, taken := parseDecimal(text)
	if want, err := strconv.ParseFloat(text, 64); taken && (err != nil || math.Float64bits(got) != math.Float64bits(want)) {
		t.Fatalf("%q gives %v, want %v (%v)", text, got, want, err)
	}
	return taken
}

func TestDecimalsAreRoundedAsStrconvDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 100_000 {
		x := (random.Float64() + 0.1) * math.Pow10(random.IntN(24)-7)
		require.True(t, agreesWithStrconv(t, strconv.FormatFloat(-x, 'f', -1, 64)))
		agreesWithStrconv(t, strconv.FormatFloat(x, 'f', random.IntN(30), 64))
		agreesWithStrconv(t, strconv.FormatFloat(x, 'e', random.IntN(20), 64))
		halfway := strconv.FormatUint(1<<52+random.Uint64N(1<<52), 10) + ".5"
		require.True(t, agreesWithStrconv(t, halfway) && agreesWithStrconv(t, halfway+"01"))
	}
}

func FuzzDecimal(f *testing.F) {
	for _, text := range []string{"", "-", ".", "-0", "5.", "5.e-01", "1e-0x", "1e+-1", "1.5E+01", "1.2.3", "1234567:", "9007199254740993", "9999999999999999999", "18446744073709551616", "0.000000000000000000000000001"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { agreesWithStrconv(t, text) })
}
