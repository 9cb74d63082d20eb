package lda

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/internal/kernel"
	"github.com/regbayes/regbayes/internal/parallel"
)

func TestPeaksRecoverTopicsAndMeetRulesOnAnyThreads(t *testing.T) {
	const rules = `rule s: seed(1, "c9")  rule l: must_link({"a9", "b9"}) share 0.7`
	docs, _ := standard.draw(t, 1)
	for _, sample := range []sampleSize{0, smallSample} {
		cfg := Config{Topics: 5, Threads: 1, NoBaseline: true, sample: sample, keepsPeaks: true}
		m := fit(t, docs, rules, cfg)
		for planted := range standard.topics {
			k, distance := standard.nearest(m, planted)
			assert.Less(t, distance, 0.09)
			assert.Equal(t, planted == 2, k == 0)
		}
		assert.InDelta(t, 0.7, m.Rules()[1].After, 0.001)
		cfg.Threads = 2
		assert.Equal(t, saved(t, m), saved(t, fit(t, docs, rules, cfg)))
	}
}

func TestTopicsThatLoseTheirPeaksHaveNoTopWords(t *testing.T) {
	docs, err := corpus.New(slices.Repeat([]string{"a b c", "x y z"}, 5), nil, tokenized)
	require.NoError(t, err)
	cfg := Config{Topics: 400, Alpha: 10, Beta: 10, NoBaseline: true, keepsPeaks: true}
	_, err = Fit(t.Context(), docs, nil, cfg)
	require.ErrorContains(t, err, "no token favours any of the 400 topics")

	m := fit(t, docs, `rule s: seed(1, {"x", "y", "z"}) hard`, cfg)
	assert.Equal(t, []string{"399 of 400 topics have no tokens, and so no top words; ask for fewer topics (-k), or give smaller priors or none (--alpha, --beta)"},
		m.Training().Warnings)
	assert.Len(t, m.TopWords(0, 3), 3)
	assert.Empty(t, m.TopWords(1, 3))
	assert.Len(t, m.TopWords(1, 0), 6)
}

func TestEveryTopicHasAFounderUnlessRulesAskForIt(t *testing.T) {
	const empty = 100 // so that the fewest documents average under a token
	for _, docs := range []int{2, 7, 200} {
		s := &state{grid: &grid{lengths: make([]int32, empty+docs), tokens: 10 * docs}, topics: 7}
		fill(s.lengths[empty:], 10)
		f, founded := s.chooseFounders(1, []bool{3: true, 6: false}), map[int]bool{}
		for row := range int32(empty + docs) {
			for random := range uint32(12) {
				if k, ok := f.topicFor(kernel.Cell{Doc: row}, random); ok {
					founded[k] = true
					assert.NotZero(t, s.lengths[row])
				}
			}
		}
		assert.Equal(t, map[int]bool{0: true, 1: true, 2: true, 4: true, 5: true, 6: true}, founded)
	}
}

func TestATradeOfPeaksSwapsTheCountsAndKeepsTheLikelihood(t *testing.T) {
	docs, _ := standard.draw(t, 1)
	text, _, err := chooseVocabulary(docs, nil, Config{Topics: 5})
	require.NoError(t, err)
	team := parallel.NewTeam(1)
	s := newState(newGrid(text, indexes(docs.Len()), marks{}, true, team), 5, team)
	fill(s.alpha, 0.1)
	s.beta = 0.01
	s.scatter(1, nil)
	s.sweep(make([][]float32, 1), pass{})
	row, likelihood := slices.Clone(s.wordRow(0)), s.freeLikelihood()
	s.trade([][2]int{{1, 4}})
	s.recount()
	assert.Equal(t, []float32{row[0], row[4], row[2], row[3], row[1]}, s.wordRow(0))
	assert.InEpsilon(t, likelihood, s.freeLikelihood(), 1e-5)
}

func TestPeaksAreKeptOnlyWhereTheyAreNeededAndSharp(t *testing.T) {
	draw := func(docs, length int) text {
		drawn, _ := planting{topics: 20, docs: docs, length: length, alpha: 1}.draw(t, 1)
		text, _, err := chooseVocabulary(drawn, nil, Config{Topics: 20})
		require.NoError(t, err)
		return text
	}
	many, few := draw(20_000, 20), draw(4, 100_000)
	assert.True(t, needsPeaks(many, Config{Topics: MaxTopics}))
	assert.False(t, needsPeaks(few, Config{Topics: MaxTopics}), "repeats of a word share a cell")
	assert.False(t, needsPeaks(many, Config{Topics: 1000}))
	assert.False(t, needsPeaks(many, Config{Topics: MaxTopics, Beta: 0.1}))
}
