package table

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestGridAgreesWithTheGeneralReader(t *testing.T) {
	cell := rapid.SampledFrom([]string{"a", "1.5", "b c ", "é", "", " d", "\u00a0e", `"f"`, `""`, ` "g"`, "h\r", `"i,j"`, `k"`,
		`"l""m"`, `""""`, `"n"o`, `"p" `, `"q`, "\"r\ns\"", "\"t\r\n\n,\tu\"", "\"\n\""})
	rapid.Check(t, func(t *rapid.T) {
		delimiter := rapid.SampledFrom([]rune{',', '\t'}).Draw(t, "delimiter")
		var text strings.Builder
		for _, row := range rapid.SliceOfN(rapid.SliceOfN(cell, 2, 2), 1, 3).Draw(t, "rows") {
			text.WriteString(strings.Join(row, string(delimiter)))
			text.WriteString(rapid.SampledFrom([]string{"\n", "\r\n", "\n\n", ""}).Draw(t, "line end"))
		}
		got, _, gotErr := readRows("t", text.String(), delimiter, delimiter == '\t', Options{})
		records, _, err := split(text.String(), delimiter, delimiter == '\t')
		if err != nil {
			require.Error(t, gotErr)
			return
		}
		want, err := fromRecords("t", records, Options{})
		require.Equal(t, err, gotErr)
		require.Equal(t, want, got)
	})
}
