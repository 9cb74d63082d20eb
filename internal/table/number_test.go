package table

import (
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestParseNumber(t *testing.T) {
	for cell, want := range map[string]float64{
		" 0.8 ": 0.8, "0,8": 0.8, "0,125": 0.125, ".5": 0.5, "80%": 0.8, "7 %": 0.07, "12,5%": 0.125,
		"1e3": 1000, "1,5E-03": 0.0015, "−2": -2, "+3": 3, "1.234": 1.234, "-1.234": -1.234, "1234,567": 1234.567,
		"1,234.5": 1234.5, "1.234,5": 1234.5, "1,234,567": 1234567, "1.234.567": 1234567,
		"1\u00a0234,5": 1234.5, "1'234.5": 1234.5, "1 234": 1234, "４．５": 4.5,
	} {
		got, ok := ParseNumber(cell)
		assert.True(t, ok, cell)
		assert.InDelta(t, want, got, 0, cell)
	}
	for _, cell := range []string{"", " ", "-", "%", "1,234", "-12,500", "1,2,3", "1.2.3", "4 5", "NaN", "inf", "1e999", "0x10", "1_000", "3 stars"} {
		_, ok := ParseNumber(cell)
		assert.False(t, ok, cell)
	}
}

func TestParseNumbersLetsTheColumnDecide(t *testing.T) {
	for _, c := range []struct {
		cells []string
		want  []float64
	}{
		{[]string{"1,234", "0,5"}, []float64{1.234, 0.5}},
		{[]string{"1,234", "0.5"}, []float64{1234, 0.5}},
		{[]string{"1.234", "0,5"}, []float64{1234, 0.5}},
		{[]string{"1.234", "0,5", "0.5"}, []float64{1.234, 0.5, 0.5}},
		{[]string{"1.234", "7"}, []float64{1.234, 7}},
	} {
		got, bad := ParseNumbers(c.cells)
		assert.Equal(t, -1, bad, c.cells)
		assert.Equal(t, c.want, got, c.cells)
	}
	values, bad := ParseNumbers([]string{"7", "", "1,234", "x"})
	assert.Equal(t, 2, bad)
	assert.True(t, math.IsNaN(values[1]))
}

func TestReadingsFollowTheirGrammar(t *testing.T) {
	grammars := []struct {
		mark, other byte
		syntax      *regexp.Regexp
		toPlain     *strings.Replacer
	}{
		{'.', ',', regexp.MustCompile(`^[+-]?(\d*|[1-9]\d{0,2}([, ']\d{3})+)(\.\d*)?([eE][+-]?\d+)?$`), strings.NewReplacer(",", "", " ", "", "'", "")},
		{',', '.', regexp.MustCompile(`^[+-]?(\d*|[1-9]\d{0,2}([. ']\d{3})+)(,\d+)?([eE][+-]?\d+)?$`), strings.NewReplacer(".", "", " ", "", "'", "", ",", ".")},
	}
	pieces := []string{"0", "1", "23", "456", ",789", ".012", " 345", "'678", ",", ".", "-", "+", "e", "E-2", "x"}
	random := rand.New(rand.NewPCG(1, 1))
	for range 50_000 {
		cell := ""
		for range random.IntN(6) {
			cell += pieces[random.IntN(len(pieces))]
		}
		for _, g := range grammars {
			want, err := strconv.ParseFloat(g.toPlain.Replace(cell), 64)
			if got := readWith(cell, g.mark, g.other); got.ok != (err == nil && g.syntax.MatchString(cell)) || got.ok && got.value != want {
				t.Fatalf("%q with the mark %c gives %v, want %v", cell, g.mark, got, want)
			}
		}
	}
}
