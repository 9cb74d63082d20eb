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
	"github.com/regbayes/regbayes/posterior"
)

// together reads off the fitted topics how often a token of one list shares a topic with one of the other.
func together(m *Model, these, those []string) (share float64) {
	for k := range m.Names() {
		share += shareInTopic(m, k, these...) * shareInTopic(m, k, those...)
	}
	return share
}

func TestLinksLandOnTheirTargets(t *testing.T) {
	docs, _ := standard.draw(t, 1)
	linked, apart := []string{"a1", "b1", "c1"}, []string{"d2"}
	for _, target := range []float64{0.55, 0.8, 1} {
		m := fit(t, docs, fmt.Sprintf(`
			rule must:   must_link({"a1", "b1", "c1"}) share %g
			rule cannot: cannot_link("d2", "d3")
			rule seed:   seed(1, {"e0", "a1"}) share 0.5
			rule docs:   docseed(2, half, 1) share 0.3`, target), Config{Topics: 6, Beta: 0.001})
		for _, r := range m.Rules() {
			assert.Equal(t, posterior.Met, r.Status, "%+v", r)
		}
		assert.InDelta(t, target, together(m, linked, linked), 0.003)
		assert.InDelta(t, 0, together(m, apart, []string{"d3"}), 0.002)
		assert.InDelta(t, 1.0/3, m.Rules()[0].Before, 0.05, "three words of three planted topics")
		assert.Less(t, m.Rules()[1].Before, 0.6)
	}
}

// mixing counts the documents with more than two tokens of the first topic that have the second, and that lack it.
func mixing(m *Model) (both, alone int) {
	x := m.Training().Documents
	for d := range x.Len() {
		if row := x.Row(d); row[0] > 0.2 && row[1] > 0.04 {
			both++
		} else if row[0] > 0.2 {
			alone++
		}
	}
	return both, alone
}

func TestInclusionAndExclusionShapeDocuments(t *testing.T) {
	docs, _ := planting{topics: 4, docs: 400, length: 12, alpha: 0.5}.draw(t, 1) // each is one sentence
	const seeds = `rule a: seed(1, "a0") share >= 0.5  rule b: seed(2, "b0") share >= 0.5  `
	cfg := Config{Topics: 4, Alpha: 0.1}
	both, alone := mixing(fit(t, docs, seeds, cfg))
	require.Greater(t, min(both, alone), 30)

	excluded := fit(t, docs, seeds+"rule r: exclusion(1, 2) hard", cfg)
	both, alone = mixing(excluded)
	assert.Zero(t, both)
	assert.Greater(t, alone, 30)
	assert.EqualValues(t, 400*12*11, excluded.Rules()[2].Groundings)

	both, alone = mixing(fit(t, docs, seeds+"rule r: inclusion(1, 2)", cfg))
	assert.Zero(t, alone)
	assert.Greater(t, both, 30)
}

var linkingRules = []string{
	`rule must: must_link({"a1", "b1"}) share 0.7`,
	`rule apart: exclusion(1, 2) share >= 0.99`,
	`rule next: forall i: word(i) = "c0" -> topic(i + 1) = topic(i)  share 0.9`,
	`rule some: forall d: d.half = 1 -> exists i in d: topic(i) = last  share 0.9`,
	`rule seed: seed(3, "c1") share 0.8`,
}

func TestLinkedFitsDependOnNeitherThreadsNorOrder(t *testing.T) {
	docs, _ := planting{topics: 5, docs: 1000, length: 15, alpha: 0.2}.draw(t, 1)
	m := fit(t, docs, strings.Join(linkingRules, "\n"), Config{Topics: 6, Threads: 1, NoBaseline: true})
	for _, r := range m.Rules() {
		assert.Less(t, math.Max(r.Low-r.After, r.After-r.High), 0.01, "%+v", r)
	}
	reversed := slices.Clone(linkingRules)
	slices.Reverse(reversed)
	assert.Equal(t, m.phi, fit(t, docs, strings.Join(reversed, "\n"), Config{Topics: 6, Threads: 2, NoBaseline: true}).phi)

	test, _ := planting{topics: 5, docs: 200, length: 15, alpha: 0.2}.draw(t, 2)
	e, err := m.Evaluate(t.Context(), test, Options{})
	require.NoError(t, err)
	assert.InDelta(t, 0.9, e.Rules[2].After, 0.01)
}

func TestImpossibleHardLinksAreAnError(t *testing.T) {
	docs, err := corpus.New(slices.Repeat([]string{"apple pear plum"}, 5), nil, tokenized)
	require.NoError(t, err)
	_, err = Fit(t.Context(), docs, parse(t, `rule a: seed(1, {"apple", "pear"}) hard  rule b: cannot_link("apple", "pear") hard`), Config{Topics: 3})
	assert.ErrorContains(t, err, "the hard rule b reached only 0")
}

func BenchmarkMustLink(b *testing.B) {
	for _, each := range []int{25_000, 100_000, 400_000} {
		b.Run(fmt.Sprint("tokens=", 2*each), func(b *testing.B) {
			texts := make([]string, each/5)
			for d := range texts {
				texts[d] = strings.Repeat([]string{"x a b ", "y c d "}[d%2], 10)
			}
			docs, err := corpus.New(texts, nil, tokenized)
			require.NoError(b, err)
			for b.Loop() {
				fit(b, docs, `rule r: must_link({"x", "y"})`, Config{NoBaseline: true})
			}
		})
	}
}

// Each sentence starts with a token that is surely of topic 3, and ends with one that could be of topic 2.
func TestTheLikeliestTokenMeetsAnInclusion(t *testing.T) {
	docs, _ := standard.draw(t, 1)
	m := fit(t, docs, `rule a: seed(1, "a0")  rule b: seed(2, "b0")  rule c: seed(3, "c0")`, Config{Topics: 5, Alpha: 0.1, NoBaseline: true})
	texts := slices.Repeat([]string{"c0 c0 c0 a0 a0 a0 a0 a0 a0 a0 a0 e39"}, 10_000)
	sentences, err := corpus.New(texts, nil, tokenized)
	require.NoError(t, err)
	p, err := m.Predict(t.Context(), sentences, Options{Rules: parse(t, `rule r: inclusion(1, 2)`)})
	require.NoError(t, err)
	assert.Equal(t, posterior.Met, p.Rules[0].Status)
	const prior, total = 0.1, 12.5
	assert.InDeltaSlice(t, []float64{(8 + prior) / total, (1 + prior) / total, (3 + prior) / total}, p.Row(0)[:3], 0.01)
}
