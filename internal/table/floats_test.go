package table

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestParseFloats(t *testing.T) {
	for _, c := range []struct {
		cells, respelled []string
		values           string
		bad              int
	}{
		{[]string{"1.50", "-inf", "nan", "NA", ""}, []string{"1.50", "-inf", "nan", "NA", ""}, "[1.5 -Inf NaN NaN NaN]", -1},
		{[]string{"0,5", "1.234", "-inf", " Inf", "2"}, []string{"0.5", "1234", "-inf", "+Inf", "2"}, "[0.5 1234 -Inf +Inf 2]", -1},
		{[]string{"0,5", "1_0"}, []string{"0,5", "1_0"}, "[0.5 NaN]", 1},
	} {
		values, bad := ParseFloats([][]string{c.cells})
		assert.Equal(t, c.values, fmt.Sprint(values[0]))
		assert.Equal(t, c.bad, bad[0])
		assert.Equal(t, c.respelled, c.cells)
	}
}
