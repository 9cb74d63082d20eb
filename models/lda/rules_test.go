package lda

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/dual"
	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/posterior"
)

// shareInTopic reads a seed's share off the fitted topics, without the rule table.
func shareInTopic(m *Model, topic int, words ...string) float64 {
	inside, all := 0.0, 0.0
	for k, size := range m.Sizes() {
		for _, word := range words {
			mass := probabilities(m, k)[word] * size
			if all += mass; k == topic {
				inside += mass
			}
		}
	}
	return inside / all
}

func TestSeedsNameThePlantedTopics(t *testing.T) {
	docs, _ := standard.draw(t, 1)
	m := fit(t, docs, `topics third, first  rule x: seed(third, {"c1", "c5"})  rule y: seed(first, "a3")`, Config{Topics: 5})
	for k, planted := range []int{2, 0} {
		nearest, distance := standard.nearest(m, planted)
		assert.Equal(t, k, nearest)
		assert.Less(t, distance, 0.08)
		r := m.Rules()[k]
		assert.Equal(t, posterior.Met, r.Status)
		assert.InDelta(t, 0.97, r.Before, 0.03, "the planted topic holds about that much of its own words")
	}
	assert.Equal(t, []string{"third", "first", "topic_3", "topic_4", "topic_5"}, m.Names())
}

func TestSharesLandOnTheirTargets(t *testing.T) {
	docs, _ := standard.draw(t, 1)
	for _, target := range []float64{0, 0.3, 0.7, 1} {
		for _, sweeps := range []int{0, 1, 7} {
			m := fit(t, docs, fmt.Sprintf(`rule r: seed(1, {"a0", "b0", "c0"}) share %g`, target),
				Config{Topics: 5, Beta: 0.001, Sweeps: sweeps, NoBaseline: true})
			r := m.Rules()[0]
			assert.InDelta(t, target, r.After, 0.001)
			assert.InDelta(t, r.After, shareInTopic(m, 0, "a0", "b0", "c0"), 1e-4, "the table must describe the topics")
			assert.True(t, r.Low <= r.After && r.After <= r.High)
			assert.True(t, math.IsNaN(r.Before))
		}
	}
}

var mixedRules = []string{
	`rule seed: seed({1, 2}, {"a0", "b0", "c1"}) share 0.8`,
	`rule docs: docseed(3, half, 1) share 0.5`,
	`rule never: forall i: word(i) = "d0" -> topic(i) != 3 hard`,
	`rule next: forall i: follows(i, "e0", 1) -> topic(i) = last share 0.2..0.3`,
	`rule free: seed(4, "e*") share <= 0.999`,
}

func TestOverlappingRulesAllLandInAnyOrder(t *testing.T) {
	docs, _ := standard.draw(t, 1)
	m := fit(t, docs, strings.Join(mixedRules, "\n"), Config{Topics: 6})
	for _, r := range m.Rules() {
		assert.True(t, r.Low <= r.After && r.After <= r.High, "%+v", r)
	}
	assert.Equal(t, posterior.Slack, m.Rules()[4].Status)
	assert.True(t, math.IsInf(m.Rules()[2].Multiplier, 1))
	inTopic := 0.0
	for d := 0; d < docs.Len(); d += 2 {
		inTopic += float64(m.Training().Documents.Row(d)[2]) * 2 / float64(docs.Len())
	}
	assert.InDelta(t, 0.5, inTopic, 0.02, "the prior shrinks proportions a little")

	reversed := slices.Clone(mixedRules)
	slices.Reverse(reversed)
	other := fit(t, docs, strings.Join(reversed, "\n"), Config{Topics: 6})
	assert.Equal(t, m.phi, other.phi)
	assert.Equal(t, fmt.Sprint(m.Rules()[0]), fmt.Sprint(other.Rules()[4]))
}

func TestWeightsSettleConflicts(t *testing.T) {
	docs, _ := standard.draw(t, 1)
	m := fit(t, docs, `rule strong: seed(1, "a0") weight 20  rule weak: seed(2, "a0") weight 2`, Config{Topics: 5})
	strong, weak := m.Rules()[0], m.Rules()[1]
	assert.Equal(t, posterior.Met, strong.Status)
	assert.Equal(t, posterior.Limited, weak.Status)
	assert.InDelta(t, 2, weak.Multiplier, 1e-12)
	assert.Contains(t, m.Training().Warnings[0], "rule weak reached")

	_, err := Fit(t.Context(), docs, parse(t, `rule x: seed(1, "a0") share >= 0.6 hard  rule y: seed(2, "a0") share >= 0.6 hard`), Config{})
	require.ErrorContains(t, err, `t.rules:1:6: the hard rules "x", "y" cannot all hold`)
	require.ErrorAs(t, err, new(*dual.InfeasibleError))
}

func TestListedWordsStayInTheVocabulary(t *testing.T) {
	docs, err := corpus.New([]string{"the bill of rights", "tax law", "tax law", "not rare"}, nil, corpus.Options{})
	require.NoError(t, err)
	m := fit(t, docs, `rule r: seed(1, {"not", "bill of rights", "rar*"})`, Config{Topics: 2, MinDocs: 2})
	assert.ElementsMatch(t, []string{"bill", "rights", "tax", "law", "not"}, m.Vocabulary())
	assert.EqualValues(t, 3, m.Rules()[0].Groundings)
}

func TestBaselineSampleCoversRareRules(t *testing.T) {
	texts := slices.Repeat([]string{"common"}, 5000)
	texts[1234] = "rare"
	docs, err := corpus.New(texts, nil, tokenized)
	require.NoError(t, err)
	program, err := fol.Bind(parse(t, `rule r: seed(1, "rare")`), docs, fol.Domain{Topics: 8})
	require.NoError(t, err)
	text, _, err := chooseVocabulary(docs, nil, Config{})
	require.NoError(t, err)
	g, err := newGuide(t.Context(), program, text, nil, nil)
	require.NoError(t, err)

	sample := g.sample(text, 100<<20, 8) // as if the documents were long
	assert.InDelta(t, 5000*1.5/100, len(sample), 5)
	assert.Contains(t, sample, 1234)
}
