package fol

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyRulesWithinADocumentGoRowByRow(t *testing.T) {
	for formula, want := range map[string]bool{
		`forall d: d.age < 18 -> label(d) = "a" hard`:                true,
		`forall d: (exists i in d: word(i) = "x") -> label(d) = "a"`: true,
		`forall i: word(i) = "x" -> label(doc(i)) = "a" weight 2`:    true,
		`forall d: label(d) = "a" share 0.5`:                         false,
		`forall d: label(d) = "a" weight learned`:                    false,
		`forall d, e: d.thread = e.thread -> label(d) = label(e)`:    false,
		`forall d: (exists e: e.age > d.age) -> label(d) = "a"`:      false,
		`forall d: (exists i: word(i) = "x") -> label(d) = "a"`:      false,
		`valid_tags()`: true,
		`forall d, i in d: has(d, "x") and tag(i) = "O" -> tag(i + 1) = "O"`: true,
		`forall i: tag(i - 1) = "O" -> tag(i + 1) = "O"`:                     false,
		`forall s: exists i in s: tag(i) = "O"`:                              false,
		`exists d: label(d) = "a"`:                                           false,
		`forall d, i in d, j in d: word(i) = word(j) -> label(d) = "a"`:      false,
		`forall d: label(d) = "a" rule s: forall d: undefined(d) weight 1`:   false,
	} {
		rules, err := Parse("t.rules", "rule r: "+formula)
		require.NoError(t, err)
		assert.Equal(t, want, rules.RowByRow(), formula)
	}
}
