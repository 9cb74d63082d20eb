package lda

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/regbayes/regbayes/corpus"
)

func TestPlantedTopicsAreRecovered(t *testing.T) {
	// Sampling noise alone puts 10,000 tokens of a topic about 0.04 from the truth.
	const topicTolerance, proportionTolerance = 0.08, 0.04
	for seed := range uint64(3) {
		docs, thetas := standard.draw(t, seed)
		m := fit(t, docs, "", Config{Topics: standard.topics, Seed: seed})
		for planted := range standard.topics {
			k, distance := standard.nearest(m, planted)
			assert.Less(t, distance, topicTolerance)
			miss := 0.0
			for d, theta := range thetas {
				miss += math.Abs(float64(m.Training().Documents.Row(d)[k])-theta[planted]) / float64(len(thetas))
			}
			assert.Less(t, miss, proportionTolerance)
		}
	}
}

func TestLearnedAlphaFollowsThePlantedOne(t *testing.T) {
	const softCountBias = 2.5 // expected counts vary less than real ones, so a small α comes out high
	for _, alpha := range []float64{0.05, 0.7} {
		docs, _ := planting{topics: 5, docs: 600, length: 80, alpha: alpha}.draw(t, 1)
		learned, _ := fit(t, docs, "", Config{Topics: 5}).Priors()
		assert.InDelta(t, math.Log(alpha), math.Log(stat.Mean(learned, nil)), math.Log(softCountBias))
	}
}

func TestVeryShortDocumentsKeepDistinctTopics(t *testing.T) {
	short := planting{topics: 5, docs: 4000, length: 4, alpha: 0.1}
	docs, _ := short.draw(t, 1)
	m := fit(t, docs, "", Config{Topics: 5, Sweeps: 600})
	for planted := range short.topics {
		_, distance := short.nearest(m, planted)
		assert.Less(t, distance, 0.15)
	}
}

// plainLDA is textbook CVB0, token by token in float64, from a given start. It returns φ by word.
func plainLDA(docs *corpus.Corpus, start func(d int, word string) []float64, topics int, alpha, beta float64) map[string][]float64 {
	words := docs.Words()
	table := func(rows int) [][]float64 {
		t := make([][]float64, rows)
		for i := range t {
			t[i] = make([]float64, topics)
		}
		return t
	}
	psi, byDoc, byWord, totals := table(len(docs.Tokens())), table(docs.Len()), table(len(words)), make([]float64, topics)
	phi := func(w corpus.Word, k int) float64 {
		return (byWord[w][k] + beta) / (totals[k] + float64(len(words))*beta)
	}
	for sweep := range 100 {
		for i, w := range docs.Tokens() {
			d := docs.DocumentOf(i)
			count := func(sign float64) {
				for _, row := range [][]float64{byDoc[d], byWord[w], totals} {
					floats.AddScaled(row, sign, psi[i])
				}
			}
			count(-1)
			for k := range topics {
				psi[i][k] = (byDoc[d][k] + alpha) * phi(w, k)
			}
			if sweep == 0 {
				psi[i] = start(d, words[w])
			}
			floats.Scale(1/floats.Sum(psi[i]), psi[i])
			count(1)
		}
	}
	result := map[string][]float64{}
	for w, word := range words {
		for k := range topics {
			result[word] = append(result[word], phi(corpus.Word(w), k))
		}
	}
	return result
}

func TestNoRulesGivesPlainLDA(t *testing.T) {
	const topics, alpha, beta = 3, 1, 1 // with smaller priors, CVB0 has many fixed points close together
	docs, _ := planting{topics: topics, docs: 300, length: 50, alpha: 0.3}.draw(t, 1)
	cfg := Config{Topics: topics, Alpha: alpha, Beta: beta, Sweeps: 300}
	m, err := Fit(t.Context(), docs, nil, cfg)
	require.NoError(t, err)

	const fifthOfAToken = 4e-5 // of a topic's 5,000; the sweep leaves a token's own ψ in N_k

	// The reference starts from the planted truth, and knows of the fit only the order of its topics.
	order := make([]int, topics)
	for planted := range order {
		order[planted], _ = planting{topics: topics}.nearest(m, planted)
	}
	want := plainLDA(docs, func(_ int, word string) []float64 {
		psi := make([]float64, topics)
		psi[order[word[0]-'a']] = 1
		return psi
	}, topics, alpha, beta)
	for k := range topics {
		for word, p := range probabilities(m, k) {
			require.InDelta(t, want[word][k], p, fifthOfAToken, "topic %d, %s", k, word)
		}
	}
	assert.Equal(t, m.phi, fit(t, docs, `topics a  rule r: seed(a, "absent")`, cfg).phi, "an unused rule changes nothing")
}

func TestThreadsChangeNoByte(t *testing.T) {
	docs, _ := standard.draw(t, 1)
	const rules = `rule a: seed(1, {"a0", "b0"}) share 0.7  rule b: docseed(2, half, 1) share 0.4`
	one := fit(t, docs, rules, Config{Topics: 9, Threads: 1})
	two := fit(t, docs, rules, Config{Topics: 9, Threads: 2})
	assert.Equal(t, saved(t, one), saved(t, two))
	assert.Equal(t, one.Training().Documents, two.Training().Documents)
	assert.NotEqual(t, one.phi, fit(t, docs, rules, Config{Topics: 9, Seed: 2}).phi)
}

func TestSmallAndOddCorpora(t *testing.T) {
	for name, texts := range map[string][]string{
		"one word":         {"apple"},
		"empty documents":  {"", "apple pear", "the", "pear plum"},
		"one word, often":  {strings.Repeat("apple ", 70000) + "pear"},
		"all alike":        slices.Repeat([]string{"apple pear"}, 50),
		"a word each only": {"apple", "pear", "plum"},
	} {
		docs, err := corpus.New(texts, nil, corpus.Options{})
		require.NoError(t, err)
		for _, topics := range []int{1, 2, 30} {
			m := fit(t, docs, `rule r: seed(1, "apple")`, Config{Topics: topics})
			x := m.Training().Documents
			require.Equal(t, len(texts), x.Len())
			for d, text := range texts {
				sum := 0.0
				for _, p := range x.Row(d) {
					sum += float64(p)
				}
				_, hasTopic := x.Top(d)
				assert.InDelta(t, 1, sum, 1e-5, name)
				assert.Equal(t, text != "" && text != "the", hasTopic, name)
			}
			for k := range topics {
				assert.InDelta(t, 1, floats.Sum(slices.Collect(maps.Values(probabilities(m, k)))), 1e-4, name)
			}
		}
	}
}

func TestFitRefusesBadInput(t *testing.T) {
	docs, _ := planting{topics: 2, docs: 10, length: 5, alpha: 1}.draw(t, 1)
	for want, cfg := range map[string]Config{
		"the number of topics is -1": {Topics: -1},
		"alpha is NaN":               {Alpha: math.NaN()},
		"beta is -1":                 {Beta: -1},
		"cannot be negative":         {Sweeps: -1},
		"no word is left":            {MinDocs: 11},
	} {
		_, err := Fit(t.Context(), docs, nil, cfg)
		require.ErrorContains(t, err, want)
	}
	ctx, cancel := context.WithCancel(t.Context())
	_, err := Fit(ctx, docs, nil, Config{Progress: func(Progress) { cancel() }})
	require.ErrorIs(t, err, context.Canceled)
}

func BenchmarkFit(b *testing.B) {
	docs, _ := planting{topics: 20, docs: 5000, length: 100, alpha: 0.1}.draw(b, 1)
	for _, topics := range []int{20, 100} {
		b.Run(fmt.Sprint("topics=", topics), func(b *testing.B) {
			for b.Loop() {
				fit(b, docs, "", Config{Topics: topics, Sweeps: 20})
			}
		})
	}
}
