package fol

import (
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regbayes/regbayes/corpus"
)

// FuzzRules checks that in every domain any text is either grounded or refused with a place.
func FuzzRules(f *testing.F) {
	for text := range groundingCases {
		f.Add("topics graphics, mac rule r: " + text)
	}
	for _, text := range []string{
		`must_link({"ray", "apple"}) share 0.5 rule s: cannot_link("ray", "a*") rule t: inclusion(1, 2) rule u: exclusion(1, {2, 3})`,
		`forall d, e: d.group = e.group and d < e -> label(d) = label(e) weight 2`,
		`forall d: label(d) = "mac" -> exists e: e.stars > d.stars and label(e) = e.group`,
		`valid_tags() rule s: forall i, j: counterpart(i, j) or j = i + 1 -> near(i, j)`,
		`forall s, i: i in s -> (exists j: sentence(j) = s and kind(j) = kind(i)) <-> tag(i - 1) matches "^B" hard`,
		`draw."theta[1]" > draw.tau rule s: draw.theta.1 / draw.tau mean 1..2`,
	} {
		f.Add("rule r: " + text)
	}
	docs, err := corpus.New([]string{"Ray, apple and GIF. But", "", "apple"}, map[string][]string{
		"group": {"Graphics", "", "mac "}, "stars": {"5", "", "1.0"}, "trust": {"0.25", "", "yes"}, "tags": {`["a","b"]`, "", "[]"},
	}, corpus.Options{})
	require.NoError(f, err)
	domains := []Domain{
		{Topics: 3},
		{Labels: []string{"graphics", "mac"}},
		{Tags: []string{"O", "B-X", "I-X"}, Probabilities: slices.Repeat([]float64{0.5, 0.3, 0.2}, len(docs.Tokens()))},
		{Draws: []Parameter{{"tau", []float64{0, 1}}, {"theta.1", []float64{2, -1}}}},
	}
	f.Fuzz(func(t *testing.T, text string) {
		rules := &Rules{parts: []part{{Name: "t.rules", Text: text}}} // not Parse, which would open files
		faults := []error{rules.parts[0].declare()}
		for i := 0; faults[0] == nil && i < len(domains); i++ {
			data := docs
			if domains[i].Draws != nil {
				data = nil
			}
			_, _, err := ground(rules, data, domains[i])
			faults = append(faults, err)
		}
		for _, err := range faults {
			if err != nil {
				fault, ok := errors.AsType[*Error](err)
				require.True(t, ok)
				require.Positive(t, fault.Line)
			}
		}
	})
}
